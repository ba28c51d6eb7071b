import fc from "fast-check";
import {expect, test} from "vitest";
import {merge} from "./merge.js";
import {createCell} from "./notebook.js";
import {insert, move, remove, update} from "./operations.js";
import {readNotebook} from "./read.js";
import {blankNotebook} from "./write.js";

const base = {
  ...readNotebook(blankNotebook("Test")),
  cells: [1, 2, 3, 4].map((id) => createCell(id, {text: `base ${id}`}))
};

/** A notebook after a few edits. New cells' ids may be the other side's too. */
const edited = (side) => {
  const [id, index] = [fc.integer({min: 1, max: 4}), fc.nat(4)];
  const edit = fc.oneof(
    id.map((id) => update([id], {text: `${side} ${id}`})),
    id.map((id) => update([id], {pinned: false})),
    id.map((id) => remove([id])),
    fc.tuple(id, index).map(([id, index]) => move([id], index)),
    fc.tuple(id, index).map(([id, index]) => {
      const add = insert(index, [createCell(id + 4, {text: `${side} ${id + 4}`})]);
      return (notebook) => add(remove([id + 4])(notebook));
    })
  );
  return fc.array(edit, {maxLength: 3}).map((edits) => edits.reduce((n, edit) => edit(n), base));
};

const check = (...args) => fc.assert(fc.property(...args), {seed: 7, numRuns: 1000});

test("a merge with a side that changed nothing is the other side", () => {
  check(edited("ours"), (notebook) => {
    expect(merge(base, notebook, base)).toEqual({notebook, conflict: false});
    expect(merge(base, base, notebook)).toEqual({notebook, conflict: false});
  });
});

test("whatever either side wrote is in the merge, unless a conflict is raised", () => {
  let clean = 0;
  check(edited("ours"), edited("theirs"), (ours, theirs) => {
    const {notebook, conflict} = merge(base, ours, theirs);
    if (conflict) return;
    clean++;
    const written = [...ours.cells, ...theirs.cells].filter(({text}) => !text.startsWith("base"));
    const texts = notebook.cells.map(({text}) => text);
    for (const {text} of written) expect(texts).toContain(text);
    expect(new Set(notebook.cells.map(({id}) => id)).size).toBe(texts.length);
  });
  expect(clean).toBeGreaterThan(700);
});
