import {createBuffer} from "../device/buffers.js";
import type {Scope} from "../device/scope.js";
import {formatCount} from "../format.js";
import type {Scene} from "../scene/scene.js";
import type {BuildRequest, NodeLayout} from "./builder.js";
import type {layouts} from "./layouts/layouts.js";

/** The name of a shipped layout. */
export type TreeKind = keyof typeof layouts;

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
  /** The size of a node, in 16-byte vectors, if the accessors can also read separate arrays. */
  nodeVectors?: number;
  /** The most entries that a traversal can have on its stack. */
  stackSize: number;
  /** The most primitives in a BVH's leaf. */
  leafSize: number;
  /** The lanes of a packet, if there are nodes for packets. */
  packetWidth?: number;
  /** For `@if` in the shaders. */
  conditions: Record<string, boolean>;
}

/** A tree as a layout packs it: plain data, which can leave a worker. */
export interface PackedTree extends TreeShape {
  /** By the name of the WGSL variable that reads each. */
  arrays: Record<string, ArrayBufferView>;
  statistics: Omit<TreeStatistics, "triangles" | "bytes" | "buildMs">;
}

/** A tree on the GPU. */
export interface Tree extends TreeShape {
  /** Its layout's name. */
  kind: string;
  layout: NodeLayout;
  scene: Scene;
  /** The owner of its buffers, and of whatever else should last as long as the tree. */
  scope: Scope;
  buffers: Record<string, GPUBuffer>;
  statistics: TreeStatistics;
}

/** Copies a packed tree to the GPU. */
export function uploadTree(
  {scope, scene, layout}: BuildRequest,
  {arrays, ...packed}: PackedTree
): Tree {
  const buffers: Record<string, GPUBuffer> = {};
  let bytes = 0;
  for (const [name, words] of Object.entries(arrays)) {
    checkFits(scope, scene, name, words.byteLength);
    buffers[name] = createBuffer(scope, name, words);
    bytes += words.byteLength;
  }
  const triangles = scene.positions.length / 9;
  const statistics = {triangles, buildMs: 0, ...packed.statistics, bytes};
  return {...packed, kind: layout.name, layout, scene, scope, buffers, statistics};
}

/** Refuses an array that is larger than this device can bind. */
export function checkFits({device}: Scope, scene: Scene, what: string, bytes: number): void {
  const limit = device.limits.maxStorageBufferBindingSize;
  if (bytes <= limit) return;
  const [triangles, needed, held] = [scene.positions.length / 9, bytes, limit].map((count) =>
    formatCount(count)
  );
  throw new RangeError(
    `${scene.name}: its ${triangles} triangles need ${needed} bytes or more for their ${what}, ` +
      `and a kernel on this device can read ${held} bytes of one buffer`
  );
}
