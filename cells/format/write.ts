import {encodeBody, MEDIA_TYPES} from "./body.js";
import type {Cell, CellContent, Notebook} from "./notebook.js";
import {encodeEntities, setAttribute} from "./tag.js";

/** Writes a notebook. Whatever was not edited comes out as it was read. */
export function writeNotebook({head, cells, tail, newline}: Notebook): string {
  return head + cells.map((cell) => writeCell(cell, newline)).join("") + tail;
}

/** The file of a new notebook. */
export function blankNotebook(title: string): string {
  const text = encodeEntities(title);
  const heading = text.replaceAll("${", "$\\{");
  return `<!doctype html>
<notebook>
  <title>${text}</title>
  <script id="1" type="text/markdown">
    # ${heading}
  </script>
  <script id="2" type="text/x-typescript" pinned="">

  </script>
</notebook>
`;
}

function writeCell(cell: Cell, newline: string): string {
  const {written, id, type, name} = cell;
  const changed = (key: keyof CellContent): boolean => cell[key] !== written?.content[key];
  let tag = written?.openTag ?? "<script>";
  if (id !== written?.id) tag = setAttribute(tag, "id", String(id));
  if (changed("type") && type !== "other") {
    tag = setAttribute(tag, "type", MEDIA_TYPES[type === "wgsl" ? "ts" : type]);
  }
  for (const flag of ["pinned", "hidden"] as const) {
    if (changed(flag)) tag = setAttribute(tag, flag, cell[flag] ? "" : undefined);
  }
  if (changed("name") && type !== "wgsl") tag = setAttribute(tag, "output", name || undefined);
  const edited = (["type", "text", "name", "manual"] as const).some(changed);
  const body = written && !edited ? written.body : encodeBody(cell, newline);
  return (written?.before ?? `${newline}  `) + tag + body + (written?.closeTag ?? "</script>");
}
