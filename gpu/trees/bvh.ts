import type {Hierarchy} from "./hierarchy.js";
import {Leaves, padBoxes} from "./leaves.js";
import {type NodeOrder, placeNodes} from "./node-order.js";
import {packPacketNodes} from "./packet-nodes.js";
import {packPrimitives, type Primitives} from "./primitives.js";
import type {PackedTree} from "./tree.js";
import {centreBox, widen} from "./wide-nodes.js";

export interface BvhLayout {
  leafSize: number;
  /** Quantised nodes keep half-sizes in 16 bits, and take 48 bytes to the full ones' 64. */
  boxes: "full" | "quantised";
  nodeOrder: NodeOrder;
  /** How many children the nodes have that packets of rays walk, or 0 for no such nodes. */
  packetWidth: number;
}

/** The nodes for packets are left out of a large tree that they would take past this size. */
const MAX_BYTES_PER_TRIANGLE = 120;
const SMALL_TREE_BYTES = 2 ** 20;

/** A box that no ray enters. Its child is a real leaf, in case rounding lets one in. */
const NO_CHILD = {box: [0, 0, 0, -1e9, -1e9, -1e9], reference: ~0};

/**
 * Packs a hierarchy as shaders/trees/bvh.wesl reads it. A record holds two children's boxes, and a
 * 4-wide node is two records.
 */
export function packBvh(
  tree: Hierarchy,
  primitives: Primitives,
  width: 2 | 4,
  {leafSize, boxes, nodeOrder, packetWidth}: BvhLayout,
  triangles: number
): PackedTree {
  padBoxes(tree, primitives);
  const leaves = new Leaves(tree, leafSize);
  const wide = widen(tree, leaves, width);
  const places = placeNodes(wide.depths, nodeOrder);
  const recordWords = boxes === "full" ? 16 : 12;
  const records = width / 2;
  // A reference of 0 ends a traversal, so the first place stays empty.
  const words = new Uint32Array(recordWords * records * (1 + places.length));
  const write = (boxes === "full" ? fullWriter : quantisedWriter)(words);
  const box = [...NO_CHILD.box];

  for (let slot = 0; slot < wide.children.length; slot++) {
    const child = wide.children[slot];
    const record = records * (1 + places[Math.floor(slot / width)]) + ((slot % width) >> 1);
    if (child < 0) {
      write(recordWords * record, slot & 1, NO_CHILD.box, NO_CHILD.reference);
      continue;
    }
    centreBox(tree.boxes, child, box);
    const reference = leaves.isLeaf(child)
      ? leaves.claim(child)
      : records * (1 + places[wide.indices[child]]);
    write(recordWords * record, slot & 1, box, reference);
  }

  const arrays: PackedTree["arrays"] = {
    nodes: words,
    primitives: packPrimitives(primitives, leaves.order)
  };
  const room =
    Math.max(MAX_BYTES_PER_TRIANGLE * triangles, SMALL_TREE_BYTES) -
    words.byteLength -
    arrays.primitives.byteLength;
  const packetNodes =
    width === 2 && packetWidth > 0 && packPacketNodes(tree, leaves, packetWidth, room);
  if (packetNodes) arrays.packetNodes = packetNodes;

  const depth = wide.depths.reduce((a, b) => Math.max(a, b));
  return {
    kind: width === 2 ? "bvh2" : "bvh4",
    nodeVectors: recordWords / 4,
    stackSize: depth * (width - 1),
    leafSize: leaves.largest,
    conditions: {
      quantisedBoxes: boxes === "quantised",
      fourWide: width === 4,
      packets: !!packetNodes
    },
    arrays,
    statistics: {
      references: leaves.references,
      nodes: places.length,
      leaves: leaves.count,
      depth,
      sahCost: leaves.sahCost
    }
  };
}

/** Writes one child, whose box is a centre and a half-size, to the record that starts at `at`. */
type Writer = (at: number, side: number, box: number[], reference: number) => void;

function fullWriter(words: Uint32Array): Writer {
  const floats = new Float32Array(words.buffer);
  return (at, side, box, reference) => {
    for (let i = 0; i < 4; i++) floats[at + 4 * side + i] = box[i];
    floats[at + 8 + 2 * side] = box[4];
    floats[at + 9 + 2 * side] = box[5];
    words[at + 12 + side] = reference;
  };
}

function quantisedWriter(words: Uint32Array): Writer {
  const floats = new Float32Array(words.buffer);
  const bitsOf = (value: number, at: number): number => ((floats[at] = value), words[at]);
  return (at, side, box, reference) => {
    for (let i = 0; i < 4; i++) floats[at + 4 * side + i] = box[i];
    // The whole word is read as y, with z's top half as its low bits. Both round up.
    const z = (bitsOf(box[5], at + 8 + side) + 0xffff) >>> 16;
    const y = (bitsOf(box[4], at + 8 + side) + 0xffff - z) >>> 16;
    words[at + 8 + side] = (y << 16) | z;
    words[at + 10 + side] = reference;
  };
}
