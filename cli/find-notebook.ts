import {existsSync, readdirSync, realpathSync, statSync} from "node:fs";
import {basename, dirname} from "node:path";
import {SHIPPED} from "../cells/runtime/protocol.js";
import {shippedFolder} from "./server/shelf.js";

/** Turns a path, or a shipped notebook's name, into a folder to serve and a notebook in it. */
export function findNotebook(argument: string): {folder: string; notebook: string} {
  if (statSync(argument, {throwIfNoEntry: false})?.isFile()) {
    const path = realpathSync(argument);
    return {folder: dirname(path), notebook: basename(path)};
  }
  const files = existsSync(shippedFolder) ? readdirSync(shippedFolder) : [];
  const names = files.flatMap((file) => /^(.*)\.html$/.exec(file)?.[1] ?? []);
  if (names.includes(argument)) return {folder: ".", notebook: `${SHIPPED}${argument}.html`};
  throw new Error(`${argument}: no such notebook. The shipped ones are: ${names.join(", ")}`);
}
