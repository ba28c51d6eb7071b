import {halfArea} from "./boxes.js";
import type {Hierarchy} from "./hierarchy.js";
import type {Leaves} from "./leaves.js";
import {centreBox, widen} from "./wide-nodes.js";

const CHILD_WORDS = 8;
/** Rays whose origins lie further apart than this share of a usual leaf share too little. */
const REACH = 0.3;

/** Packets pay where a subgroup has a lane for each of 32 children. */
export function usualPacketWidth({features, adapterInfo}: GPUDevice): number {
  return features.has("subgroups") && adapterInfo.subgroupMinSize! >= 32 ? 32 : 0;
}

/**
 * Packs a second, much wider set of nodes over the same leaves, as shaders/trees/packet_nodes.wesl
 * reads them, if they fit in so many bytes. A node's children lie in a row, 32 bytes each.
 */
export function packPacketNodes(
  tree: Hierarchy,
  leaves: Leaves,
  width: number,
  roomBytes: number
): Uint32Array | undefined {
  if (4 * CHILD_WORDS * leaves.count > roomBytes) return;
  const {children, depths, indices} = widen(tree, leaves, width);
  // The first child's place holds the header.
  const starts = new Uint32Array(depths.length + 1).fill(1);
  for (let slot = 0, used = 1; slot < children.length; slot++) {
    starts[Math.floor(slot / width) + 1] = used += +(children[slot] >= 0);
  }
  if (4 * CHILD_WORDS * starts[depths.length] > roomBytes) return;
  const referenceTo = (node: number): number =>
    (starts[node] << 5) | (starts[node + 1] - starts[node] - 1);

  const words = new Uint32Array(CHILD_WORDS * starts[depths.length]);
  const floats = new Float32Array(words.buffer);
  const box = [0, 0, 0, 0, 0, 0];
  let [at, areas, weightedSizes] = [CHILD_WORDS, 0, 0];
  for (const child of children) {
    if (child < 0) continue;
    centreBox(tree.boxes, child, box);
    for (let i = 0; i < 6; i++) floats[at + i + +(i > 2)] = box[i];
    words[at + 3] = leaves.isLeaf(child) ? leaves.claim(child) : referenceTo(indices[child]);
    at += CHILD_WORDS;
    const area = leaves.isLeaf(child) ? halfArea(tree.boxes, 6 * child) : 0;
    areas += area;
    weightedSizes += area * Math.sqrt(area);
  }
  floats[0] = (REACH * weightedSizes) / areas || 0;
  words[3] = referenceTo(0);
  return words;
}
