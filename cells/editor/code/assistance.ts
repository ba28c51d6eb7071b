import type {Extension} from "@codemirror/state";
import type {Cell} from "../../format/notebook.js";
import type {Store} from "../store.js";

export function assistance(_store: Store, _cell: Cell): Extension {
  return [];
}
