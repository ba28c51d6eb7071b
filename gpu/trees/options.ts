import type {Rules} from "../device/options.js";
import type {Shader} from "../wgsl/shader.js";
import type {builders, splitRules} from "./builders/builders.js";
import type {BuilderFunction} from "./builders/from-function.js";
import type {SplitRule} from "./builders/from-split-rule.js";
import type {Packer} from "./layouts/from-packer.js";
import type {BvhLayout} from "./layouts/bvh.js";
import type {KdOptions} from "./kd/kd.js";
import {MAX_LEAF_SIZE} from "./leaves.js";
import {NODE_ORDERS} from "./layouts/node-order.js";
import type {TreeKind} from "./tree.js";

/** The options that are plain data. Each builder and layout heeds those that apply to it. */
export interface TreeSettings extends BvhLayout, KdOptions {
  /** Whether two triangles that share an edge are stored and tested as one primitive. */
  pairs: boolean;
  /** Whether a BVH may cut a primitive in two, where that parts overlapping children. */
  spatialSplits: boolean;
  /** How many times a BVH's nodes are moved to better places: 2 unless given, or 6 on the GPU. */
  reinsertionPasses: number;
}

export interface TreeOptions extends TreeSettings {
  layout?: TreeKind | Packer;
  /** Another name for `layout`. */
  kind: TreeKind | Packer;
  /** "sah" builds on the CPU. "ploc" builds a bvh2 on the GPU, and heeds `pairs`, `boxes` and `reinsertionPasses`. */
  builder: keyof typeof builders | BuilderFunction;
  /** Where a kd-tree's cells are cut. */
  split?: keyof typeof splitRules | SplitRule;
  /** Stand-ins for the modules of a build on the GPU, by path. */
  modules: Record<string, Shader>;
}

/** The fastest tree that we know. */
export const DEFAULT_TREE: TreeOptions = {
  kind: "bvh2",
  builder: "sah",
  modules: {},
  leafSize: 1,
  pairs: true,
  spatialSplits: true,
  reinsertionPasses: 2,
  boxes: "quantised",
  nodeOrder: "depth-first",
  packetWidth: 32,
  primitiveCost: 1.5,
  emptyBonus: 0.2,
  optimiseRopes: true
};

/** The defaults, of which some follow from the options that are given. */
export function treeDefaults({split, builder}: Partial<TreeOptions>): TreeOptions {
  return {
    ...DEFAULT_TREE,
    ...(split && {kind: "kd-ropes"}),
    // Its passes are cheap, and later ones gain little.
    ...(builder === "ploc" && {reinsertionPasses: 6})
  };
}

export const TREE_RULES: Rules<TreeOptions> = {
  layout: "any",
  kind: "any",
  builder: "any",
  split: "any",
  modules: "any",
  leafSize: {min: 1, max: MAX_LEAF_SIZE, whole: true},
  pairs: [true, false],
  spatialSplits: [true, false],
  reinsertionPasses: {min: 0, max: 100, whole: true},
  boxes: ["full", "quantised"],
  nodeOrder: NODE_ORDERS,
  packetWidth: [0, 4, 8, 16, 32],
  primitiveCost: {min: 0.01, max: 100},
  emptyBonus: {min: 0, max: 0.9},
  optimiseRopes: [true, false]
};
