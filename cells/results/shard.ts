import type {Graph} from "../runtime/graph.js";
import type {Shard} from "./file.js";

let plan: {shard: Shard; graph: Graph; feeding: Set<number>} | undefined;

/** Has this page's sweeps run one shard of their points. Returns the cells that the shard needs. */
export function planShard(shard: Shard, graph: Graph, printed: string[]): Set<number> {
  const sweeping = [...graph.cells].flatMap(([id, {inputs, outputs}]) =>
    inputs.has("sweep") && outputs.length > 0 ? id : []
  );
  plan = {shard, graph, feeding: new Set(sweeping.flatMap((id) => graph.ancestors(id)))};
  const wanted = [...sweeping, ...printed.map((name) => graph.declarer(name)!)];
  return new Set(wanted.flatMap((id) => [id, ...graph.ancestors(id)]));
}

/** Points are dealt out in turn, so that each shard gets both cheap and costly ones. */
export function inShard(point: number): boolean {
  return !plan || point % plan.shard.count === plan.shard.index - 1;
}

/** A sweep on whose rows another sweep may depend has to run whole in every shard. */
export function maySplit(cell: number, awaited: boolean): boolean {
  if (!plan || plan.feeding.has(cell)) return false;
  return !awaited || plan.graph.cells.get(cell)!.outputs.length === 1;
}
