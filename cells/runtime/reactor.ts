import {Runtime, type Variable} from "@observablehq/runtime";
import {nextTask} from "./tasks.js";

/** Observable's runtime, and all that we need of its internals, for which its version is pinned. */
export class Reactor {
  readonly #runtime = new Runtime();
  readonly module = this.#runtime.module();

  constructor() {
    // It would wait for a frame, and so stall in a hidden tab.
    this.#runtime._computeSoon = () => nextTask().then(() => this.#runtime._computeNow());
  }

  /** Whether a change has yet to reach the variables that depend on it. */
  get propagating(): boolean {
    return this.#runtime._computing !== null;
  }

  /** Cuts a variable off from its inputs, without the recomputation that redefining it brings. */
  detach(variable: Variable): void {
    for (const input of variable._inputs) input._outputs.delete(variable);
    variable._inputs = [];
  }
}
