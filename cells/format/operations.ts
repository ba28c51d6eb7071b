import {
  type Cell,
  type CellContent,
  type CellType,
  createCell,
  isProse,
  isScript,
  type Notebook
} from "./notebook.js";
import {encodeEntities} from "./tag.js";

/** Every change to a notebook is one of these, so that undo and saving are written once. */
export type Operation = (notebook: Notebook) => Notebook;

function onCells(change: (cells: readonly Cell[]) => readonly Cell[]): Operation {
  return (notebook) => ({...notebook, cells: change(notebook.cells)});
}

export function update(ids: readonly number[], content: Partial<CellContent>): Operation {
  return onCells((cells) => cells.map((c) => (ids.includes(c.id) ? {...c, ...content} : c)));
}

export function insert(index: number, added: readonly Cell[]): Operation {
  return onCells((cells) => cells.toSpliced(index, 0, ...added));
}

export function remove(ids: readonly number[]): Operation {
  return onCells((cells) => cells.filter(({id}) => !ids.includes(id)));
}

/** Moves cells to just before the one that is now at the index. */
export function move(ids: readonly number[], index: number): Operation {
  const stays = ({id}: Cell): boolean => !ids.includes(id);
  return onCells((cells) => [
    ...cells.slice(0, index).filter(stays),
    ...cells.filter((cell) => !stays(cell)),
    ...cells.slice(index).filter(stays)
  ]);
}

/** Makes a cell another kind of cell, with the same text. */
export function convert(id: number, type: CellType): Operation {
  return (notebook) => {
    const cell = notebook.cells.find((cell) => cell.id === id)!;
    if (cell.type === type) return notebook;
    const name = type === "wgsl" ? freeName(notebook.cells, "shader") : "";
    const manual = cell.manual && isScript(type);
    return update([id], {type, name, manual, pinned: !isProse(type)})(notebook);
  };
}

/** Cuts a cell in two at an offset into its text. */
export function split(id: number, offset: number, newId: number): Operation {
  return onCells((cells) =>
    cells.flatMap((cell) => {
      if (cell.id !== id) return cell;
      const {type, text, pinned, manual} = cell;
      const name = type === "wgsl" ? freeName(cells, cell.name) : "";
      const rest = {type, name, pinned, manual, text: text.slice(offset).replace(/^\n+/, "")};
      const second = createCell(newId, type === "other" ? {...rest, type: "md"} : rest);
      return [{...cell, text: text.slice(0, offset).replace(/\n+$/, "")}, second];
    })
  );
}

/** Joins cells into the first of them. */
export function join(ids: readonly number[]): Operation {
  return (notebook) => {
    const [first, ...rest] = notebook.cells.filter(({id}) => ids.includes(id));
    const text = [first, ...rest].flatMap(({text}) => text || []).join("\n\n");
    return update([first.id], {text})(remove(rest.map(({id}) => id))(notebook));
  };
}

export function retitle(title: string): Operation {
  const element = `<title>${encodeEntities(title)}</title>`;
  return (notebook) => {
    const {head, newline} = notebook;
    const old = [...head.matchAll(/<!--[^]*?-->|(<title\b[^]*?<\/title\s*>)/gi)].find((m) => m[1]);
    if (!old) return {...notebook, title, head: `${head}${newline}  ${element}`};
    const rest = head.slice(old.index + old[0].length);
    return {...notebook, title, head: head.slice(0, old.index) + element + rest};
  };
}

/** A name like this one that no WGSL or prose cell has. */
export function freeName(cells: readonly Cell[], stem: string): string {
  let name = stem;
  for (let n = 2; cells.some((cell) => cell.name === name); n++) name = `${stem}${n}`;
  return name;
}
