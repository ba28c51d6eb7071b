import type {Engine} from "../runtime/engine.js";
import type {Results} from "./file.js";
import {digestOf} from "./lineage.js";
import {Settings} from "./settings.js";

/** How a recorded sweep was run otherwise than the page would run it now. */
export interface Differences {
  code: boolean;
  /** Only the inputs and parameters that the sweep reads. */
  settings: {name: string; recorded: string; current: string}[];
  /** The recording's size, if the `sizePicker` is set to another. It outdates nothing. */
  size?: string;
}

/** The setting of a variable that no parameter overrides. */
const AS_WRITTEN = "as written";

/** By sweep, how these results differ from what the page would measure now. */
export async function compareSweeps(
  engine: Engine,
  results: Results
): Promise<Map<string, Differences>> {
  const current = engine.service(Settings).read();
  const compare = async (name: string) =>
    [name, await differencesOf(engine, results, name, current)] as const;
  return new Map(await Promise.all(Object.keys(results.sweeps).map(compare)));
}

async function differencesOf(
  engine: Engine,
  {sweeps, runs}: Results,
  sweep: string,
  current: Record<string, string>
): Promise<Differences> {
  const {graph} = engine;
  const id = graph.declarer(sweep);
  if (id === undefined) return {code: false, settings: []};
  const recorded = {...runs[0].settings, ...sweeps[sweep].settings};
  const differences: Differences = {code: false, settings: []};
  for (const ancestor of [id, ...graph.ancestors(id)]) {
    const {inputs, outputs} = graph.cells.get(ancestor)!;
    for (const name of outputs.filter((name) => recorded[name] !== current[name])) {
      // An input that could not be shown has no setting to compare.
      if (inputs.has("view") && !(name in current && name in recorded)) continue;
      const values = {recorded: recorded[name] ?? AS_WRITTEN, current: current[name] ?? AS_WRITTEN};
      if (inputs.has("sizePicker")) differences.size = values.recorded;
      else differences.settings.push({name, ...values});
    }
  }
  return {...differences, code: (await digestOf(engine, sweep)) !== sweeps[sweep].code};
}

export function isOutdated({code, settings}: Differences): boolean {
  return code || settings.length > 0;
}

/** Each setting that a sweep was recorded with, and that is otherwise on the page. */
export function describeSettings(differences: Map<string, Differences>): string[] {
  const settings = [...differences.values()].flatMap(({settings}) => settings);
  const texts = settings.map((it) => `${it.name} was ${it.recorded}, and is ${it.current} here`);
  return [...new Set(texts)];
}
