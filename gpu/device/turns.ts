/** Lets one task at a time use the GPU, so that a timing never overlaps other work. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  /** Runs the task after those before it, unless it is aborted while it waits. */
  take<T>(signal: AbortSignal, task: () => Promise<T>): Promise<T> {
    const result = this.#last.then(() => {
      signal.throwIfAborted();
      return task();
    });
    this.#last = result.catch(() => {});
    return result;
  }
}
