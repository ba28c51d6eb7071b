import type {Run} from "../runtime/run.js";

/** Resolves when this run of the cell ends: `invalidation.then(() => clearInterval(timer))`. */
export function invalidation({signal}: Run): PromiseLike<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    signal.addEventListener("abort", () => resolve());
  });
}

/** Shows how far this cell has got. It throws once the cell is interrupted, which ends a loop. */
export function progress(run: Run): (done: number, total: number) => void {
  return (done, total) => {
    run.signal.throwIfAborted();
    run.progress(done, total);
  };
}
