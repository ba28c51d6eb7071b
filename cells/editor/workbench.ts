import type {Engine} from "../runtime/engine.js";
import type {Autosave} from "./autosave.js";
import type {Runner} from "./runner.js";
import type {Selection} from "./selection.js";
import type {Store} from "./store.js";

/** An open notebook, without its view. */
export interface Workbench {
  store: Store;
  selection: Selection;
  engine: Engine;
  runner: Runner;
  autosave: Autosave;
}
