import {type Cell, CONTENT_KEYS, type Notebook, sameContent} from "./notebook.js";

export interface Merged {
  notebook: Notebook;
  /** Both sides changed the same thing in different ways. Theirs was taken. */
  conflict: boolean;
}

/** Combines two versions of a notebook that grew from one, cell by cell. */
export function merge(base: Notebook, ours: Notebook, theirs: Notebook): Merged {
  const [baseCells, ourCells, theirCells] = [base, ours, theirs].map(
    ({cells}) => new Map(cells.map((cell) => [cell.id, cell]))
  );
  let conflict = false;

  function mergeCell(id: number): Cell | undefined {
    const [was, our, their] = [baseCells.get(id), ourCells.get(id), theirCells.get(id)];
    if (!our || !their) {
      const kept = our ?? their!;
      if (!was) return kept;
      if (sameContent(was, kept)) return undefined;
      conflict = true;
      return their;
    }
    let cell = their;
    for (const key of CONTENT_KEYS) {
      if (our[key] === their[key] || our[key] === was?.[key]) continue;
      if (their[key] === was?.[key]) cell = {...cell, [key]: our[key]};
      else conflict = true;
    }
    return cell;
  }

  const shared = ({cells}: Notebook): string =>
    cells
      .map(({id}) => id)
      .filter((id) => baseCells.has(id) && ourCells.has(id) && theirCells.has(id))
      .join();
  const theyMoved = shared(theirs) !== shared(base);
  if (theyMoved && ![shared(base), shared(theirs)].includes(shared(ours))) conflict = true;
  const order = theyMoved ? interleave(theirs, ours) : interleave(ours, theirs);
  const cells = order.flatMap((id) => mergeCell(id) ?? []);
  const {title, head} = theirs.head === base.head ? ours : theirs;
  if (head !== ours.head && ours.head !== base.head) conflict = true;
  return {notebook: {...theirs, title, head, cells}, conflict};
}

/** The ids of the first notebook, and those only the second has after what they follow there. */
function interleave(first: Notebook, second: Notebook): number[] {
  const START = 0;
  const groups = new Map<number, number[]>([[START, []]]);
  for (const {id} of first.cells) groups.set(id, [id]);
  let group = groups.get(START)!;
  for (const {id} of second.cells) {
    if (groups.has(id)) group = groups.get(id)!;
    else group.push(id);
  }
  return [...groups.values()].flat();
}
