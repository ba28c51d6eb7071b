import type {Gpu} from "./gpu.js";
import {Scope} from "./scope.js";

/** Long enough for the next move of a slider. */
const KEPT_MS = 2000;

interface Scratch<Value> {
  key: string;
  scope: Scope;
  value: Value;
}

/** Keeps the GPU memory of a device's last task for a moment, in case one like it follows. */
export class ScratchCache<Value> {
  readonly #idle = new WeakMap<Gpu, Scratch<Value>>();

  /** Lends the task what was made for this key, or else makes it. No two tasks have it at once. */
  async use<Result>(
    {gpu, toolchain}: Scope,
    keyed: unknown,
    make: (scope: Scope) => Promise<Value>,
    task: (value: Value) => Promise<Result>
  ): Promise<Result> {
    const key = JSON.stringify(keyed);
    const last = this.#idle.get(gpu);
    const reused = last?.key === key ? last : undefined;
    if (reused) this.#idle.delete(gpu);
    else this.#free(gpu);
    const scope = reused?.scope ?? new Scope(gpu, toolchain);
    try {
      const value = reused ? reused.value : await make(scope);
      const result = await task(value);
      this.#keep(gpu, {key, scope, value});
      return result;
    } catch (error) {
      scope.dispose();
      throw error;
    }
  }

  #keep(gpu: Gpu, scratch: Scratch<Value>): void {
    this.#free(gpu);
    this.#idle.set(gpu, scratch);
    // Unlike a timer, this does not keep Node from exiting.
    AbortSignal.timeout(KEPT_MS).addEventListener("abort", () => {
      if (this.#idle.get(gpu) === scratch) this.#free(gpu);
    });
  }

  #free(gpu: Gpu): void {
    this.#idle.get(gpu)?.scope.dispose();
    this.#idle.delete(gpu);
  }
}
