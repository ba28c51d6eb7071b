import {Emitter} from "../runtime/emitter.js";
import type {Engine} from "../runtime/engine.js";
import {deviceLabel} from "./devices.js";
import {compareSweeps, type Differences, isOutdated} from "./differences.js";
import type {Row, ResultsFile} from "./file.js";
import {SweepLogs} from "./log.js";
import {type MergedResults, mergeShards} from "./merge.js";
import {Settings} from "./settings.js";

/** The results of one device. */
export interface Recording extends MergedResults {
  /** "recorded", and a number if an earlier recording is of the same device. */
  title: string;
}

/** A recording, and how each of its sweeps differs from the page's. */
export interface Compared extends Recording {
  differences: Map<string, Differences>;
}

/** What a row says of where it comes from. */
export interface Origin {
  device: string;
  recorded: boolean;
  software: boolean;
  /** It was recorded with other code or settings than the page has now. */
  outdated: boolean;
  /** The page has no GPU, so this recorded row takes the place of its own. */
  standsIn?: boolean;
}

/** The results files that this page shows beside its own results. */
export class Recordings {
  readonly changed = new Emitter();
  /** The reader's files come first. */
  all: Recording[] = [];
  /** The names of the sweeps whose recorded rows some cell has asked for. */
  readonly asked = new Set<string>();
  #overlaid: ResultsFile[] = [];
  #comparing?: Promise<Compared[]>;
  readonly #named = new Set<ResultsFile[]>();
  readonly #logs: SweepLogs;
  /** The cells that recorded rows stand in for. */
  #standing = new Set<number>();

  constructor(readonly engine: Engine) {
    this.#logs = engine.service(SweepLogs);
  }

  /** The files that the reader dropped, or named on the command line. */
  get overlaid(): ResultsFile[] {
    return this.#overlaid;
  }

  overlay(sources: ResultsFile[]): void {
    this.#update(sources);
  }

  /** Adds the files that a cell names, until the signal aborts. */
  include(sources: ResultsFile[], signal: AbortSignal): void {
    signal.throwIfAborted();
    this.#named.add(sources);
    this.#update();
    signal.addEventListener("abort", () => this.#named.delete(sources) && this.#update());
  }

  /** Each recording, with how it differs from the page as it is now. */
  compare(): Promise<Compared[]> {
    // Every watcher asks after one change, and all get the answer that is worked out for the first.
    return (this.#comparing ??= Promise.resolve().then(() => {
      this.#comparing = undefined;
      return Promise.all(
        this.all.map(async (recording) => ({
          ...recording,
          differences: await compareSweeps(this.engine, recording.results)
        }))
      );
    }));
  }

  /** Calls back whenever `compare` may give another answer, until the signal aborts. */
  watch(changed: () => void, signal: AbortSignal): void {
    const {engine} = this;
    for (const emitter of [this.changed, engine.graphChanged, engine.service(Settings).changed]) {
      signal.addEventListener("abort", emitter.listen(changed));
    }
  }

  #update(overlaid = this.#overlaid): void {
    const merged = mergeShards([...overlaid, ...[...this.#named].flat()]);
    const counts = new Map<string, number>();
    this.#overlaid = overlaid;
    this.all = merged.map((recording) => {
      const name = deviceLabel(recording.results.adapter);
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      return {...recording, title: count > 1 ? `recorded ${count}` : "recorded"};
    });
    this.changed.emit();
    void this.#standIn();
  }

  /** On a page with no GPU, gives each sweep's variable its recorded rows. */
  async #standIn(): Promise<void> {
    const {engine} = this;
    if (await engine.gpu.findAdapter()) return;
    const read = new Set(
      [...engine.graph.cells.values()].flatMap(({inputs}) => [...inputs.keys()])
    );
    const before = this.#standing;
    this.#standing = new Set();
    for (const [id, {inputs, outputs}] of engine.graph.cells) {
      // A sweep's cell may have variables of its own, which nothing else misses.
      const values = outputs
        .map((name) => [name, this.#firstRows(name)] as const)
        .filter(([name, rows]) => rows || read.has(name));
      if (inputs.has("sweep") && values.length > 0 && values.every(([, rows]) => rows)) {
        this.#standing.add(id);
        engine.standIn(id, new Map(values));
      } else if (before.has(id)) engine.standIn(id, undefined);
    }
  }

  #firstRows(name: string): Row[] | undefined {
    const recording = this.all.find((recording) => rowsOf(recording, name).length > 0);
    if (!recording) return;
    const origin = originOf({...recording, differences: new Map()}, name);
    const rows = rowsOf(recording, name).map((row) => ({...row, ...origin}));
    this.#logs.behind.set(rows, {name, finished: Promise.resolve(rows), standsIn: true});
    return rows;
  }
}

/** A recording's rows of a sweep. With `whole`, there are none unless it has every point. */
export function rowsOf({results: {sweeps}}: Recording, sweep: string, {whole = false} = {}): Row[] {
  if (!Object.hasOwn(sweeps, sweep)) return [];
  const {points, size} = sweeps[sweep];
  return whole && points.length < size ? [] : points.flatMap(({rows}) => rows);
}

export function originOf(
  {title, results: {adapter}, differences}: Compared,
  sweep: string
): Origin {
  const found = differences.get(sweep);
  const outdated = found !== undefined && isOutdated(found);
  const note = outdated ? ", out of date" : found?.size ? ` at ${found.size} size` : "";
  const device = deviceLabel(adapter, title + note);
  return {device, recorded: true, software: adapter.software, outdated};
}
