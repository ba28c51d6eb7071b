import {Emitter} from "../runtime/emitter.js";
import {deviceLabel} from "./devices.js";
import type {Row, Source} from "./file.js";
import {type Merged, mergeShards} from "./merge.js";

/** The results of one device, under a label that no other recording on the page has. */
export interface Recording extends Merged {
  device: string;
}

/** What a row says of where it comes from. */
export interface Origin {
  device: string;
  recorded: boolean;
  software: boolean;
}

/** The results files that this page shows beside its own results. */
class Recordings {
  readonly changed = new Emitter();
  all: Recording[] = [];
  /** The names of the sweeps whose recorded rows some cell has asked for. */
  readonly asked = new Set<string>();
  #overlaid: Source[] = [];
  readonly #named = new Set<Source[]>();

  /** The files that the reader dropped, or named on the command line. */
  get overlaid(): Source[] {
    return this.#overlaid;
  }

  overlay(sources: Source[]): void {
    this.#update(sources);
  }

  /** Adds the files that a cell names, until the signal aborts. */
  include(sources: Source[], signal: AbortSignal): void {
    signal.throwIfAborted();
    this.#named.add(sources);
    this.#update();
    signal.addEventListener("abort", () => this.#named.delete(sources) && this.#update());
  }

  /** For each recording that has this sweep (or the whole of it), its rows. The reader's files come first. */
  rows(name: string, {whole = false} = {}): (Row & Origin)[][] {
    return this.all.flatMap(({device, results: {adapter, sweeps}}) => {
      if (!Object.hasOwn(sweeps, name)) return [];
      const {points, size} = sweeps[name];
      if (whole && points.length < size) return [];
      const origin = {device, recorded: true, software: adapter.software};
      const rows = points.flatMap(({rows}) => rows);
      return rows.length > 0 ? [rows.map((row) => ({...row, ...origin}))] : [];
    });
  }

  #update(overlaid = this.#overlaid): void {
    const merged = mergeShards([...overlaid, ...[...this.#named].flat()]);
    const taken = new Set<string>();
    this.#overlaid = overlaid;
    this.all = merged.map((recording) => {
      const {adapter} = recording.results;
      let device = deviceLabel(adapter, "recorded");
      for (let n = 2; taken.has(device); n++) device = deviceLabel(adapter, `recorded ${n}`);
      taken.add(device);
      return {...recording, device};
    });
    this.changed.emit();
  }
}

export const recordings = new Recordings();
