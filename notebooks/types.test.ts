import {readdirSync, readFileSync} from "node:fs";
import {join} from "node:path";
import ts from "@typescript/typescript6";
import {expect, test} from "vitest";
import {Project} from "../cells/editor/types/project.js";
import {isScript} from "../cells/format/notebook.js";
import {readNotebook} from "../cells/format/read.js";
import {compile} from "../cells/runtime/compile.js";
import {vocabulary} from "../cells/vocabulary/table.js";

const kinds = Object.entries(vocabulary).map(([name, {kind}]) => [name, kind]);
const project = new Project(ts, Object.fromEntries(kinds));
const files = readdirSync(import.meta.dirname).filter((name) => name.endsWith(".html"));

test.each(files)("the editor underlines nothing in %s", (file) => {
  const notebook = readNotebook(readFileSync(join(import.meta.dirname, file), "utf8"));
  const cells = notebook.cells.map((cell) => ({
    ...cell,
    names: compile(cell).outputs,
    text: isScript(cell.type) ? cell.text : ""
  }));
  const errors = cells
    .filter(({type}) => type === "ts")
    .flatMap(({id, text}) =>
      project
        .errors(project.open(cells, id), text)
        .map(({from, to, message}) => `cell ${id}, ${text.slice(from, to)}: ${message}`)
    );
  expect(errors).toEqual([]);
});
