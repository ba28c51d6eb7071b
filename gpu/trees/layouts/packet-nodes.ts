import {halfArea} from "../boxes.js";
import type {Hierarchy} from "../hierarchy.js";
import type {Leaves} from "../leaves.js";
import {Collapse} from "./collapse.js";
import {centreBox} from "./wide-nodes.js";

const CHILD_WORDS = 8;
/** The share of a packet's lanes that a node has children for. The others hold nodes that are still open. */
const CHILD_SHARE = 3 / 4;
/** Rays whose origins lie further apart than this many usual leaves share too little. */
const REACH = 1;

/** Packets pay where a subgroup has 32 lanes. */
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
  lanes: number,
  roomBytes: number
): Uint32Array | undefined {
  if (4 * CHILD_WORDS * leaves.count > roomBytes) return;
  const {children, references} = layOutRows(tree, leaves, CHILD_SHARE * lanes);
  if (4 * CHILD_WORDS * children.length > roomBytes) return;
  const words = new Uint32Array(CHILD_WORDS * children.length);
  const floats = new Float32Array(words.buffer);
  const box = [0, 0, 0, 0, 0, 0];
  let areas = 0;
  let weightedSizes = 0;
  for (let place = 1; place < children.length; place++) {
    const child = children[place];
    const at = CHILD_WORDS * place;
    centreBox(tree.boxes, child, box);
    for (let i = 0; i < 3; i++) {
      floats[at + i] = box[i];
      floats[at + 4 + i] = box[3 + i];
    }
    if (leaves.isLeaf(child)) {
      const area = halfArea(tree.boxes, 6 * child);
      areas += area;
      weightedSizes += area * Math.sqrt(area);
      words[at + 3] = leaves.claim(child);
    } else words[at + 3] = references[child];
  }
  floats[0] = (REACH * weightedSizes) / areas || 0;
  words[3] = references[tree.root];
  return words;
}

/** The hierarchy's node at each place after the header, and by node, the reference to its row. */
function layOutRows(
  tree: Hierarchy,
  leaves: Leaves,
  width: number
): {children: Int32Array; references: Int32Array} {
  const collapse = new Collapse(tree, width, (node) => (leaves.isLeaf(node) ? 0 : Infinity));
  const children = new Int32Array(1 + tree.count);
  const references = new Int32Array(tree.count);
  let places = 1;
  for (const open = [tree.root]; open.length > 0;) {
    const node = open.pop()!;
    const row = collapse.spread(node);
    references[node] = (places << 5) | (row.length - 1);
    for (const child of row) {
      children[places++] = child;
      if (!leaves.isLeaf(child)) open.push(child);
    }
  }
  return {children: children.subarray(0, places), references};
}
