import {Emitter} from "./emitter.js";

/** A value that changes. A reader that falls behind skips to the latest. */
export class Stream<T = unknown> {
  readonly #changed = new Emitter();
  #latest?: {value: T};
  #end?: {error?: unknown};

  push(value: T): void {
    if (this.#end) return;
    this.#latest = {value};
    this.#changed.emit();
  }

  /** Readers keep the last value. If there was none, they get the reason as an error. */
  close(reason?: unknown): void {
    this.#end ??= this.#latest ? {} : {error: reason};
    this.#changed.emit();
  }

  fail(error: unknown): void {
    this.#end ??= {error};
    this.#changed.emit();
  }

  async *read(): AsyncGenerator<T> {
    let seen;
    for (;;) {
      if (this.#end && "error" in this.#end) throw this.#end.error;
      if (this.#latest !== seen) yield (seen = this.#latest!).value;
      else if (this.#end) return;
      else await this.#changed.next();
    }
  }
}

/** A value that has a say in what the variable holding it does: an input, or a sweep. */
export interface Live<T = unknown> {
  [follow](follower: Follower): Stream<T>;
}

export const follow = Symbol("follow");

/** Members for a live value, which would otherwise pass for NaN or no rows in its own cell. */
export function refusingUse(advice: string): object {
  const refuse = (): never => {
    throw new TypeError(advice);
  };
  return {[Symbol.toPrimitive]: refuse, [Symbol.iterator]: refuse};
}

/** The run whose variable holds a live value. */
export interface Follower {
  /** The variable's name, or empty if the value is only displayed. */
  name: string;
  signal: AbortSignal;
  track(work: PromiseLike<unknown>): void;
  progress(done: number, total: number): void;
}
