import {deserialize, serialize, toNotebook} from "@observablehq/notebook-kit";
import fc from "fast-check";
import {JSDOM} from "jsdom";
import {expect, test} from "vitest";
import {merge} from "./merge.js";
import {createCell} from "./notebook.js";
import {insert, move, remove, retitle, update} from "./operations.js";
import {readNotebook} from "./read.js";
import {blankNotebook, writeNotebook} from "./write.js";

const {window} = new JSDOM();
const kitReads = (file) => deserialize(file, {parser: new window.DOMParser()});
function check(...args) {
  const holds = args.pop();
  fc.assert(
    fc.property(...args, (...values) => void holds(...values)),
    {seed: 7, numRuns: 300}
  );
}

const joined = (parts, maxLength = 12) =>
  fc.array(fc.constantFrom(...parts), {maxLength}).map((chosen) => chosen.join(""));

const PLAIN = [
  "a",
  " ",
  "    ",
  "\t",
  "\n",
  "\n\n",
  "é😀",
  "\u2028",
  "&amp;",
  '"',
  "`",
  "\\",
  "${"
];
const MARKUP = ["<", "/", ">", "script", "<!--", "-->", "</notebook>", "<title>", "<<<<<<< a"];
const TAGS = ["</script>", "</SCRIPT ", "</script/", "<\\/script>", "<script>", "<\\script>"];
const anyText = joined([...PLAIN, ...MARKUP, ...TAGS, "\n>>>>>>> b"]);

const content = (text = anyText) =>
  fc
    .record({
      type: fc.constantFrom("ts", "js", "wgsl", "md", "html", "tex"),
      text,
      pinned: fc.boolean(),
      hidden: fc.boolean(),
      manual: fc.boolean()
    })
    .map((cell) => ({
      ...cell,
      name: cell.type === "wgsl" ? "kernel" : "",
      manual: cell.manual && ["ts", "js"].includes(cell.type)
    }));

const fileOf = (contents) =>
  writeNotebook({
    ...readNotebook(blankNotebook("Test")),
    cells: contents.map((cell, index) => createCell(index + 1, cell))
  });

/** Files as people and other tools write them. */
const foreignFile = fc
  .record({
    bom: fc.constantFrom("", "\ufeff"),
    newline: fc.constantFrom("\n", "\r\n"),
    cells: fc.array(
      fc.record({
        before: fc.constantFrom(
          "\n  ",
          "\n\n\t",
          "\n  <!-- <script> -->\n  ",
          "\n  <p>aside</p>\n"
        ),
        attributes: fc.subarray([
          " id='4'",
          ' data-x="a > b"',
          " PINNED",
          ' type="application/sql" database=duck',
          "\n    hidden = ''"
        ]),
        body: joined(["x", "\n", "  ", "\t", "<\\/script>", "<!-- y -->"])
      }),
      {minLength: 1, maxLength: 5}
    )
  })
  .map(({bom, newline, cells}) => {
    const scripts = cells.map(
      (c) => `${c.before}<script${c.attributes.join("")}>${c.body}</script >`
    );
    const file = `<!DOCTYPE html>\n<notebook theme="ink" x>${scripts.join("")}\n</notebook>\n<!-- z -->`;
    return bom + file.replaceAll("\n", newline);
  });

test("any text, in any kind of cell, is read back as it was written", () => {
  check(fc.array(content(), {maxLength: 4}), (contents) => {
    expect(readNotebook(fileOf(contents)).cells).toMatchObject(contents);
  });
});

test("whatever the cells hold, an HTML parser finds the same cells as we do", () => {
  check(fc.array(content(), {maxLength: 4}), (contents) => {
    expect(kitReads(fileOf(contents)).cells).toMatchObject(
      contents.map(({type, pinned, hidden}) => ({mode: type.replace("wgsl", "ts"), pinned, hidden}))
    );
  });
});

test("Notebook Kit reads our cells' text, and a WGSL cell as TypeScript", () => {
  const text = joined([...PLAIN, "</script>", "<\\/script>", "<b>"]);
  const unflagged = content(text).filter(({type, manual}) => type !== "wgsl" && !manual);
  check(unflagged, (cell) => expect(kitReads(fileOf([cell])).cells[0].value).toBe(cell.text));
  const [{value}] = kitReads(fileOf([{type: "wgsl", name: "k", text: "fn f() {} // `f`"}])).cells;
  expect(value).toBe("const k = wgsl`\nfn f() {} // \\`f\\`\n`;");
});

test("we read what Notebook Kit writes as it does, and keep its other kinds of cell", () => {
  const value = joined([...PLAIN, "</script>", "<\\/script>", "<!-- a -->"]);
  const mode = fc.constantFrom("js", "ts", "md", "html", "tex", "sql", "python");
  check(fc.array(fc.record({value, mode, pinned: fc.boolean()}), {maxLength: 4}), (given) => {
    const cells = given.map((cell, index) => ({...cell, id: index + 1}));
    const file = serialize(toNotebook({title: "a < b & c", cells}), {document: window.document});
    const ours = readNotebook(file);
    expect(ours).toMatchObject({
      title: "a < b & c",
      cells: kitReads(file).cells.map(({id, value, mode, pinned}) => ({
        id,
        pinned,
        text: value,
        type: mode.replace(/sql|python/, "other")
      }))
    });
    expect(writeNotebook(ours)).toBe(file);
  });
});

test("opening and saving changes no byte", () => {
  check(foreignFile, (file) => expect(writeNotebook(readNotebook(file))).toBe(file));
});

test("editing a cell changes only what stands between its tags, in the file's own line ends", () => {
  check(foreignFile, fc.nat(), (file, pick) => {
    const notebook = readNotebook(file);
    const {id} = notebook.cells[pick % notebook.cells.length];
    const saved = writeNotebook(update([id], {text: "NEW\nTEXT"})(notebook));
    const body = ["", "    NEW", "    TEXT", "  "].join(file.includes("\r") ? "\r\n" : "\n");
    expect(saved.replace(body, notebook.cells.find((c) => c.id === id).written.body)).toBe(file);
  });
});

test("unknown attributes and types outlast moving, pinning, adding and removing cells", () => {
  check(foreignFile, (file) => {
    const notebook = readNotebook(file);
    const {id} = notebook.cells[0];
    const operations = [
      insert(0, [createCell(98), createCell(99)]),
      update([id], {pinned: false, hidden: true}),
      move([id], Infinity),
      remove([98])
    ];
    const saved = writeNotebook(operations.reduce((n, operation) => operation(n), notebook));
    const [first, ...rest] = kitReads(file).cells.map(({id: _id, ...cell}) => cell);
    expect(kitReads(saved).cells.slice(1)).toMatchObject([
      ...rest,
      {...first, pinned: false, hidden: true}
    ]);
    expect(saved.split("data-x")).toHaveLength(file.split("data-x").length);
  });
});

test("changing one line of a cell changes one line of the file", () => {
  const file = fileOf([{text: "a\nb"}, {type: "wgsl", name: "k", text: "c\nd\ne"}]);
  const saved = writeNotebook(update([2], {text: "c\nD\ne"})(readNotebook(file)));
  expect(saved).toBe(file.replace("    d\n", "    D\n"));
});

test("a new title is read back, and outlasts a merge with a change to a cell", () => {
  for (const head of ["", "<!-- <title>Not it</title> --><title>Old</title>"]) {
    const base = readNotebook(`<notebook>${head}<script id="1">1</script></notebook>`);
    const {notebook} = merge(
      base,
      retitle('$& </title> "a"')(base),
      update([1], {text: "2"})(base)
    );
    expect(readNotebook(writeNotebook(notebook))).toMatchObject({
      title: '$& </title> "a"',
      cells: [{text: "2"}]
    });
  }
});
