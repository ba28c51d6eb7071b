import {packBvh} from "./bvh.js";
import {packBvh8} from "./bvh8.js";
import {alone, type Crew} from "./crew.js";
import {buildKd} from "./kd.js";
import type {TreeOptions} from "./options.js";
import {makePrimitives} from "./primitives.js";
import {reinsert} from "./reinsertion.js";
import {buildSah} from "./sah.js";
import type {PackedTree} from "./tree.js";

/** What to build. It is plain data, so that a worker can do it. */
export interface PackRequest {
  positions: Float32Array;
  options: TreeOptions;
}

/** Spatial splits stop at this many leaves a triangle, which keeps a tree under 120 bytes each. */
const MAX_LEAVES_PER_TRIANGLE = 1.07;
/** Stopping here leaves room for the packets' nodes too. It takes a scene that pairs up well. */
const ROOMY_LEAVES_PER_TRIANGLE = 0.8;

/** Builds a tree on the CPU: on this thread, but for a BVH's subtrees, which go to the crew. */
export async function packTree(
  {positions, options}: PackRequest,
  crew: Crew = alone
): Promise<PackedTree> {
  const primitives = makePrimitives(positions, options);
  if (options.kind === "kd-ropes") return buildKd(primitives, options);
  const triangles = positions.length / 9;
  const roomy = primitives.count < ROOMY_LEAVES_PER_TRIANGLE * triangles;
  const spareLeaves =
    (roomy ? ROOMY_LEAVES_PER_TRIANGLE : MAX_LEAVES_PER_TRIANGLE) * triangles - primitives.count;
  const tree = await buildSah(primitives, options.spatialSplits ? spareLeaves : 0, crew);
  reinsert(tree, options.reinsertionPasses);
  if (options.kind === "bvh8") return packBvh8(tree, primitives, options);
  return packBvh(tree, primitives, options.kind === "bvh2" ? 2 : 4, options, triangles);
}
