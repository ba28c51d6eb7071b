import {version} from "../../package.json";
import type {Engine} from "../runtime/engine.js";
import {findAdapter, NO_ADAPTER} from "./devices.js";
import {digestOf} from "./digest.js";
import {FORMAT, type Provenance, type Results, type Row, VERSION} from "./file.js";
import {toJson} from "./json.js";
import {namedLogs} from "./log.js";
import {settingsOf} from "./settings.js";
import {inShard} from "./shard.js";

/** A row with more parts than this holds a scene or a buffer, by mistake. */
const ROW_PARTS = 100_000;

/** Where and how this page's notebook is running. */
export function provenanceOf(engine: Engine): Provenance {
  const browser = /(Firefox|Edg|Chrome|Version)\/(\d+)/g;
  const [, name = "", major = ""] = [...navigator.userAgent.matchAll(browser)].at(-1) ?? [];
  return {
    date: new Date().toISOString(),
    browser: `${{Edg: "Edge", Version: "Safari"}[name] ?? name} ${major}`.trim(),
    warpbook: version,
    settings: settingsOf(engine.options.params)
  };
}

/** All that the notebook's named sweeps have measured so far. */
export async function collectResults(
  engine: Engine,
  notebook: string,
  more?: Partial<Provenance>
): Promise<Results> {
  const sweeps: [string, Results["sweeps"][string]][] = [];
  for (const name of engine.graph.names) {
    const log = namedLogs.get(name);
    if (!log) continue;
    const points = [...log.points]
      .filter(([index]) => inShard(index))
      .map(([index, rows]) => ({index, rows: rows.map((row) => saveRow(name, row))}));
    sweeps.push([name, {code: (await digestOf(engine, name))!, size: log.size, points}]);
  }
  if (sweeps.length === 0) {
    throw new Error("there are no results to save: no variable holds a sweep that has run");
  }
  return {
    format: FORMAT,
    version: VERSION,
    notebook,
    adapter: (await findAdapter()) ?? NO_ADAPTER,
    runs: [{...provenanceOf(engine), ...more}],
    sweeps: Object.fromEntries(sweeps)
  };
}

function saveRow(sweep: string, row: Row): Row {
  const saved = toJson(row, ROW_PARTS);
  if (saved) return saved as Row;
  const column = Object.keys(row).findLast((key) => !toJson([row[key]], ROW_PARTS / 2));
  throw new Error(`${sweep} cannot be saved: ${column ?? "a row"} holds too many values`);
}
