import {createBuffer} from "../device/buffers.js";
import type {Scope} from "../device/scope.js";
import type {Scene} from "../scene/scene.js";

export type TreeKind = "kd-ropes" | "bvh2" | "bvh4" | "bvh8";

/** Counted from the tree, but for `sahCost`, which is modelled, and `buildMs`, which is measured. */
export interface TreeStatistics {
  triangles: number;
  /** Triangles and pairs of triangles in leaves, with each copy counted. */
  references: number;
  nodes: number;
  leaves: number;
  depth: number;
  bytes: number;
  /** The expected cost of a ray through the root's box, in visits to a node. */
  sahCost: number;
  buildMs: number;
}

/** What kernels need to know of a tree besides its bytes. */
export interface TreeShape {
  kind: TreeKind;
  /** The size of a node, in 16-byte vectors, for laying nodes out as separate arrays. */
  nodeVectors: number;
  /** The most entries that a traversal can have on its stack. */
  stackSize: number;
  /** The most primitives in a BVH's leaf. */
  leafSize: number;
  /** How many children the nodes for packets have, if there are such nodes. */
  packetWidth?: number;
  /** For `@if` in the shaders. */
  conditions: Record<string, boolean>;
}

/** A tree as a builder returns it: plain data, which can leave a worker. */
export interface PackedTree extends TreeShape {
  /** By the name of the WGSL variable that reads each. */
  arrays: Record<string, Uint32Array>;
  statistics: Omit<TreeStatistics, "triangles" | "bytes" | "buildMs">;
}

/** A tree on the GPU. */
export interface Tree extends TreeShape {
  scene: Scene;
  buffers: Record<string, GPUBuffer>;
  statistics: TreeStatistics;
}

/** Copies a packed tree to the GPU. */
export function uploadTree(scope: Scope, scene: Scene, {arrays, ...packed}: PackedTree): Tree {
  const buffers: Record<string, GPUBuffer> = {};
  let bytes = 0;
  for (const [name, words] of Object.entries(arrays)) {
    checkFits(scope, scene, name, words.byteLength);
    buffers[name] = createBuffer(scope, name, words);
    bytes += words.byteLength;
  }
  const triangles = scene.positions.length / 9;
  const statistics = {triangles, buildMs: 0, ...packed.statistics, bytes};
  return {...packed, scene, buffers, statistics};
}

/** Refuses a scene of which one array is more than a kernel can be given on this device. */
export function checkFits({device}: Scope, scene: Scene, what: string, bytes: number): void {
  const limit = device.limits.maxStorageBufferBindingSize;
  if (bytes <= limit) return;
  const [triangles, needed, held] = [scene.positions.length / 9, bytes, limit].map((count) =>
    count.toLocaleString("en")
  );
  throw new RangeError(
    `${scene.name}: its ${triangles} triangles need ${needed} bytes or more for their ${what}, ` +
      `and a kernel on this device can read ${held} bytes of one buffer`
  );
}
