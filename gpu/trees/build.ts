import type {Scope} from "../device/scope.js";
import type {Scene} from "../scene/scene.js";
import {type BvhLayout, packBvh} from "./bvh.js";
import type {Hierarchy} from "./hierarchy.js";
import {buildKd, type KdOptions} from "./kd.js";
import {MAX_LEAF_SIZE} from "./leaves.js";
import {NODE_ORDERS} from "./node-order.js";
import {checkOptions, type Rules} from "../device/options.js";
import {makePrimitives, PRIMITIVE_WORDS, type Primitives} from "./primitives.js";
import {reinsert} from "./reinsertion.js";
import {buildSah} from "./sah.js";
import {checkFits, type PackedTree, type Tree, type TreeKind, uploadTree} from "./tree.js";

export interface TreeOptions extends BvhLayout, KdOptions {
  kind: TreeKind;
  /** Whether two triangles that share an edge are stored and tested as one primitive. */
  pairs: boolean;
  /** Whether a BVH may cut a primitive in two, where that parts overlapping children. */
  spatialSplits: boolean;
  /** How many times a BVH's largest nodes are moved to better places. */
  reinsertionPasses: number;
}

type Packer = (primitives: Primitives, options: TreeOptions, triangles: number) => PackedTree;

const packers: Partial<Record<TreeKind, Packer>> = {
  "kd-ropes": buildKd,
  bvh2: (primitives, options, n) =>
    packBvh(hierarchy(primitives, options, n), primitives, 2, options),
  bvh4: (primitives, options, n) =>
    packBvh(hierarchy(primitives, options, n), primitives, 4, options)
};

/** The fastest tree that we know. */
export const DEFAULT_TREE: TreeOptions = {
  kind: "bvh2",
  leafSize: 1,
  pairs: true,
  spatialSplits: true,
  reinsertionPasses: 2,
  boxes: "quantised",
  nodeOrder: "depth-first",
  primitiveCost: 1.5,
  emptyBonus: 0.2,
  optimiseRopes: true
};

const RULES: Rules<TreeOptions> = {
  kind: Object.keys(packers) as TreeKind[],
  leafSize: {min: 1, max: MAX_LEAF_SIZE, whole: true},
  pairs: [true, false],
  spatialSplits: [true, false],
  reinsertionPasses: {min: 0, max: 100, whole: true},
  boxes: ["full", "quantised"],
  nodeOrder: NODE_ORDERS,
  primitiveCost: {min: 0.01, max: 100},
  emptyBonus: {min: 0, max: 0.9},
  optimiseRopes: [true, false]
};

/** Spatial splits stop at this many leaves a triangle, which keeps a tree under 120 bytes each. */
const MAX_LEAVES_PER_TRIANGLE = 1.07;

function hierarchy(primitives: Primitives, options: TreeOptions, triangles: number): Hierarchy {
  const spareLeaves = MAX_LEAVES_PER_TRIANGLE * triangles - primitives.count;
  const tree = buildSah(primitives, options.spatialSplits ? spareLeaves : 0);
  reinsert(tree, options.reinsertionPasses);
  return tree;
}

/** What to build. It is plain data, so that a worker can do it. */
export interface PackRequest {
  positions: Float32Array;
  options: TreeOptions;
}

/** Builds a tree on this thread. */
export function packTree({positions, options}: PackRequest): PackedTree {
  const start = performance.now();
  const primitives = makePrimitives(positions, options);
  const tree = packers[options.kind]!(primitives, options, positions.length / 9);
  tree.statistics.buildMs = performance.now() - start;
  return tree;
}

/** Builds a scene's tree and puts it on the GPU. A page passes a `pack` that uses a worker. */
export async function buildTree(
  scope: Scope,
  scene: Scene,
  given: Partial<TreeOptions> = {},
  pack: (request: PackRequest) => PackedTree | Promise<PackedTree> = packTree
): Promise<Tree> {
  const options = checkOptions("buildTree", given, DEFAULT_TREE, RULES);
  const fewestPrimitives = Math.ceil(scene.positions.length / 9 / (options.pairs ? 2 : 1));
  checkFits(scope, scene, "primitives", 4 * PRIMITIVE_WORDS * fewestPrimitives);
  return uploadTree(scope, scene, await pack({positions: scene.positions, options}));
}
