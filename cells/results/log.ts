import type {Row} from "./file.js";

/** What one sweep has measured so far. */
export interface SweepLog {
  /** The variable that holds the sweep, once it is known. */
  name?: string;
  size: number;
  /** By each point's place in the sweep. */
  points: Map<number, Row[]>;
  /** All its rows, when it has ended. */
  finished: PromiseLike<Row[]>;
  /** Its rows are recorded ones, since this browser has no GPU. */
  standsIn?: boolean;
}

/** The sweep behind each array of rows that a sweep has handed out. */
export const logs = new WeakMap<object, SweepLog>();

/** The latest sweep that each variable has held. */
export const namedLogs = new Map<string, SweepLog>();

/** Names a sweep after the first variable to hold it, for as long as that run of its cell lasts. */
export function nameLog(log: SweepLog, name: string, signal: AbortSignal): void {
  if (log.name || !name) return;
  namedLogs.set((log.name = name), log);
  signal.addEventListener("abort", () => namedLogs.get(name) === log && namedLogs.delete(name));
}
