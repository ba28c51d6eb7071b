import {blankNotebook} from "../format/write.js";
import {createNotebook, deleteNotebook, renameNotebook} from "../runtime/notebooks.js";
import {SHIPPED} from "../runtime/protocol.js";
import {address} from "../runtime/server.js";
import {askForText, askToConfirm} from "./dialogs.js";

/** A notebook's path without the mark of a shipped one, or the extension. */
export function stemOf(notebook: string): string {
  return notebook.replace(SHIPPED, "").replace(/\.html$/i, "");
}

export function pageOf(notebook: string): string {
  return address(".", {notebook});
}

/** Makes this page that of another file, without loading it again. */
export function become(notebook: string): void {
  history.replaceState(null, "", pageOf(notebook));
}

export async function askAndCreate(): Promise<void> {
  const title = await askForText("Title of the new notebook", "Create");
  if (!title) return;
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["untitled"];
  const name = `${stemOf(words.join("-").slice(0, 60))}.html`;
  location.assign(pageOf((await createNotebook(name, blankNotebook(title))).notebook));
}

/** Resolves to the new name, unless the user thought better of it. */
export async function askAndRename(notebook: string): Promise<string | undefined> {
  const answer = await askForText("File name", "Rename", stemOf(notebook));
  if (!answer || stemOf(answer) === stemOf(notebook)) return;
  const name = `${stemOf(answer)}.html`;
  await renameNotebook(notebook, name);
  return name;
}

export async function duplicate(notebook: string, text: string): Promise<string> {
  return (await createNotebook(`${stemOf(notebook)}-copy.html`, text, notebook)).notebook;
}

export async function askAndDelete(notebook: string): Promise<boolean> {
  const sure = await askToConfirm(
    `Delete ${notebook} from the disk? This cannot be undone.`,
    "Delete"
  );
  if (sure) await deleteNotebook(notebook);
  return sure;
}
