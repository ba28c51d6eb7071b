import {shaders} from "../../../shaders/shaders.js";
import type {NodeLayout} from "../builder.js";
import type {WorkerPool} from "../workers.js";
import type {Bvh} from "../hierarchy.js";
import {Leaves} from "../leaves.js";
import {type NodeOrder, placeNodes} from "./node-order.js";
import {packPacketNodes} from "./packet-nodes.js";
import {packPrimitives, PRIMITIVE_WORDS} from "../primitives.js";
import {inRanges, shared} from "../ranges.js";
import {MAX_BYTES_PER_TRIANGLE, RECORD_WORDS, type Records} from "./records.js";
import type {PackedTree} from "../tree.js";
import {type WideNodes, widen} from "./wide-nodes.js";

export interface BvhLayout {
  leafSize: number;
  /** Quantised nodes keep half-sizes in 16 bits, and take 48 bytes to the full ones' 64. */
  boxes: "full" | "quantised";
  nodeOrder: NodeOrder;
  /** The lanes of the packets that a second set of nodes is made for, or 0 for no such nodes. */
  packetWidth: number;
}

/** A tree under this size always has room for the nodes that packets walk. */
const SMALL_TREE_BYTES = 2 ** 20;

/** The reference in a slot that has no child: a real leaf, in case rounding lets a ray in. */
const NO_CHILD = ~0;

export const bvh2: NodeLayout = {
  name: "bvh2",
  module: "trees/bvh2",
  traversals: {
    packets: shaders["traversals/packets"],
    capped: shaders["traversals/capped"],
    speculative: shaders["traversals/speculative"],
    "while-while": shaders["traversals/while_while"],
    "if-if": shaders["traversals/if_if"]
  },
  shortStack: true,
  pack: packer(2)
};

export const bvh4: NodeLayout = {
  name: "bvh4",
  module: "trees/bvh4",
  traversals: {capped: shaders["traversals/four_wide"]},
  shortStack: true,
  pack: packer(4)
};

function packer(width: number): NodeLayout["pack"] {
  return async (structures, request) => {
    const {scene, settings, runStage} = request;
    const triangles = scene.positions.length / 9;
    return runStage("packBvh", {bvh: await structures.bvh(request), width, settings, triangles});
  };
}

/**
 * Packs a BVH as shaders/trees/bvh.wesl reads it. A record holds two children's boxes, and a
 * 4-wide node is two records.
 */
export async function packBvh(
  {
    bvh,
    width,
    settings,
    triangles
  }: {bvh: Bvh; width: number; settings: BvhLayout; triangles: number},
  pool: WorkerPool
): Promise<PackedTree> {
  const {hierarchy: tree, primitives} = bvh;
  const {boxes, packetWidth} = settings;
  const {children, leaves, shape} = linkNodes(bvh, width, settings);
  const nodes = shared(Uint32Array, (RECORD_WORDS[boxes] * children.length) / 4);
  const records = {format: boxes, children, boxes: tree.boxes, words: nodes};
  const writing = Promise.all([
    packPrimitives(primitives, leaves.order, pool),
    inRanges(pool, "writeRecords", records, children.length / 2)
  ]);

  // This thread packs the packets' nodes while the pool writes the rest.
  const allowed = Math.max(MAX_BYTES_PER_TRIANGLE * triangles, SMALL_TREE_BYTES);
  const room = allowed - nodes.byteLength - 4 * PRIMITIVE_WORDS * leaves.order.length;
  const packetNodes =
    width === 2 && packetWidth > 0 && packPacketNodes(tree, leaves, packetWidth, room);
  const [packed] = await writing;
  return {
    ...shape,
    nodeVectors: RECORD_WORDS[boxes] / 4,
    conditions: {quantisedBoxes: boxes === "quantised", fourWide: width === 4},
    ...(packetNodes && {packetWidth}),
    arrays: {nodes, primitives: packed, ...(packetNodes && {packetNodes})}
  };
}

interface LinkedNodes {
  children: Records["children"];
  leaves: Leaves;
  shape: Pick<PackedTree, "stackSize" | "leafSize" | "statistics">;
}

/** Chooses a BVH's leaves and its nodes of `width` children: all of packing but the bytes. */
export function linkNodes(bvh: Bvh, width: number, {leafSize, nodeOrder}: BvhLayout): LinkedNodes {
  const leaves = new Leaves(bvh, leafSize);
  const wide = widen(bvh.hierarchy, leaves, width);
  const children = linkChildren(wide, leaves, width, nodeOrder);
  const depth = greatest(wide.depths);
  const {references, count, sahCost} = leaves;
  const statistics = {references, nodes: wide.depths.length, leaves: count, depth, sahCost};
  return {
    children,
    leaves,
    shape: {stackSize: depth * (width - 1), leafSize: leaves.largest, statistics}
  };
}

/** Puts the nodes in their order in memory, and gives each child its reference. */
function linkChildren(
  {children, depths, indices}: WideNodes,
  leaves: Leaves,
  width: number,
  order: NodeOrder
): Records["children"] {
  const places = placeNodes(depths, order);
  // A reference of 0 ends a traversal, so the first place stays empty.
  const linked = shared(Int32Array, 2 * width * (1 + places.length)).fill(-1, 0, 2 * width);
  for (let node = 0, slot = 0; node < places.length; node++) {
    for (let at = 2 * width * (1 + places[node]); slot < width * (node + 1); at += 2) {
      const child = (linked[at] = children[slot++]);
      if (child < 0) linked[at + 1] = NO_CHILD;
      else if (leaves.isLeaf(child)) linked[at + 1] = leaves.claim(child);
      else linked[at + 1] = (width >> 1) * (1 + places[indices[child]]);
    }
  }
  return linked;
}

function greatest(depths: Uint8Array): number {
  let depth = 0;
  for (let i = 0; i < depths.length; i++) if (depths[i] > depth) depth = depths[i];
  return depth;
}
