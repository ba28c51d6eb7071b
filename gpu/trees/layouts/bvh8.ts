import {shaders} from "../../../shaders/shaders.js";
import {type Boxes, roundDown, roundUp} from "../boxes.js";
import type {NodeLayout} from "../builder.js";
import type {BvhLayout} from "./bvh.js";
import {Collapse} from "./collapse.js";
import type {WorkerPool} from "../workers.js";
import {withRoom} from "../growing.js";
import type {Bvh} from "../hierarchy.js";
import {OpenNodes} from "./node-order.js";
import {packPrimitives} from "../primitives.js";
import type {PackedTree} from "../tree.js";

const WIDTH = 8;
/** What a primitive's test costs, in visits to an 8-wide node. */
const PRIMITIVE_COST = 0.4;

/** The words of `Node` in shaders/trees/bvh8.wesl. */
const NODE_WORDS = 20;
const [FIRST_CHILD, FIRST_PRIMITIVE, CONTENTS, STEPS_YZ, PLANES] = [4, 5, 6, 7, 8];
const STEP_X = 3;

/** A slot has this many bits of `contents` for its primitives. */
const LEAF_BITS = 3;
/** The share of a grid step by which boxes grow, for the rounding in decoding them. */
const MARGIN = 1 / 64;

/** The compressed 8-wide BVH of Ylitie, Karras and Laine (2017). */
export const bvh8: NodeLayout = {
  name: "bvh8",
  module: "trees/bvh8",
  traversals: {capped: shaders["traversals/eight_wide"]},
  shortStack: false,
  async pack(structures, request) {
    const {settings, runStage} = request;
    return runStage("packBvh8", {...(await structures.bvh(request)), ...settings});
  }
};

export async function packBvh8(
  {hierarchy: tree, primitives, leafSize, nodeOrder}: Bvh & BvhLayout,
  pool: WorkerPool
): Promise<PackedTree> {
  const collapse = new Collapse(tree, WIDTH, (_, size) =>
    size <= Math.min(leafSize, LEAF_BITS) ? size * PRIMITIVE_COST : Infinity
  );
  const order = new Uint32Array(collapse.sizes[tree.root]);
  const statistics = {references: 0, nodes: 1, leaves: 0, depth: 0, sahCost: collapse.sahCost};
  let words = new Uint32Array(NODE_WORDS);
  let largestLeaf = 1;

  function place(node: number): void {
    const left = tree.children[2 * node];
    if (left < 0) order[statistics.references++] = ~left;
    else [left, tree.children[2 * node + 1]].forEach(place);
  }

  const open = new OpenNodes(nodeOrder, {node: tree.root, index: 0, depth: 1});
  for (const {node, index, depth} of open) {
    const slots = assignSlots(tree.boxes, node, collapse.spread(node));
    const at = NODE_WORDS * index;
    words = withRoom(words, NODE_WORDS * statistics.nodes);
    words[at + FIRST_CHILD] = statistics.nodes;
    words[at + FIRST_PRIMITIVE] = statistics.references;
    quantise(tree.boxes, node, slots, words.subarray(at, at + NODE_WORDS));
    statistics.depth = Math.max(statistics.depth, depth);
    for (const [slot, child] of slots.entries()) {
      if (child < 0) continue;
      if (collapse.isLeaf(child)) {
        words[at + CONTENTS] |= ((1 << collapse.sizes[child]) - 1) << (WIDTH + LEAF_BITS * slot);
        largestLeaf = Math.max(largestLeaf, collapse.sizes[child]);
        statistics.leaves++;
        place(child);
      } else {
        words[at + CONTENTS] |= 1 << slot;
        open.add({node: child, index: statistics.nodes++, depth: depth + 1});
      }
    }
  }

  return {
    nodeVectors: NODE_WORDS / 4,
    stackSize: statistics.depth,
    leafSize: largestLeaf,
    conditions: {},
    arrays: {
      nodes: words.slice(0, NODE_WORDS * statistics.nodes),
      primitives: await packPrimitives(primitives, order, pool)
    },
    statistics
  };
}

/** How far each child lies toward each corner, at `WIDTH * child + slot`. */
const leanings = new Float64Array(WIDTH * WIDTH);

/**
 * Gives each child the slot of the corner that it lies toward, or leaves a slot -1. A slot's bits
 * are its corner's sides, so the signs of a ray's direction put slots in order with no sorting.
 */
function assignSlots(boxes: Boxes, node: number, children: number[]): number[] {
  const end = WIDTH * children.length;
  leanings.fill(0);
  children.forEach((child, i) => {
    for (let axis = 0; axis < 3; axis++) {
      const [from, to] = [6 * node + axis, 6 * child + axis];
      const offset = boxes[to] + boxes[to + 3] - boxes[from] - boxes[from + 3];
      for (let slot = 0; slot < WIDTH; slot++) {
        leanings[WIDTH * i + slot] += (slot >> axis) & 1 ? offset : -offset;
      }
    }
  });
  const slots = Array<number>(WIDTH).fill(-1);
  for (let left = children.length; left > 0; left--) {
    let best = 0;
    for (let at = 1; at < end; at++) if (leanings[at] > leanings[best]) best = at;
    const slot = best % WIDTH;
    slots[slot] = children[(best - slot) / WIDTH];
    for (let i = 0; i < WIDTH; i++) {
      leanings[best - slot + i] = leanings[WIDTH * i + slot] = -Infinity;
    }
  }
  return slots;
}

const float = new Float32Array(1);
const floatBits = new Uint32Array(float.buffer);

function bitsOf(value: number): number {
  float[0] = value;
  return floatBits[0];
}

/** The least number with 16 bits of a float32 that is no smaller. */
function roundUpToHalfWord(value: number): number {
  floatBits[0] = (bitsOf(roundUp(value)) + 0xffff) & ~0xffff;
  return float[0];
}

/** Lays a grid of 255 steps over a node's box, and rounds its children's boxes outward to it. */
function quantise(boxes: Boxes, node: number, slots: number[], words: Uint32Array): void {
  for (let axis = 0; axis < 3; axis++) {
    const [low, high] = [boxes[6 * node + axis], boxes[6 * node + 3 + axis]];
    const origin = roundDown(low - (high - low) / 2048);
    const step = roundUpToHalfWord(Math.max((high - origin) / (255 - 2 * MARGIN), 2 ** -126));
    words[axis] = bitsOf(origin);
    words[axis === 0 ? STEP_X : STEPS_YZ] |= bitsOf(step) >>> (axis === 2 ? 16 : 0);
    for (let slot = 0; slot < WIDTH; slot++) {
      const from = 6 * slots[slot] + axis;
      if (from < 0) continue;
      const first = Math.max(0, Math.floor((boxes[from] - origin) / step - MARGIN));
      const last = Math.ceil((boxes[from + 3] - origin) / step + MARGIN);
      const at = PLANES + 4 * axis + (slot >> 2);
      words[at] |= first << (8 * (slot & 3));
      words[at + 2] |= last << (8 * (slot & 3));
    }
  }
}
