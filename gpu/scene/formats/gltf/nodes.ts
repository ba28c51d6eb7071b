import type {GLTF} from "@gltf-transform/core";
import {fromAxes, IDENTITY, multiply, type Matrix} from "../../matrices.js";
import {scale, vectorAt, type Vec3} from "../../vectors.js";
import type {Accessors} from "./accessors.js";
import {at, entry, extension, numbers, type Json} from "./json.js";

/** A node of the scene, with its transform to world space. */
export interface Placed {
  index: number;
  node: GLTF.INode;
  world: Matrix;
  visible: boolean;
}

type Instancing = {attributes?: Record<string, number>};

/** The nodes of the default scene, depth first. A file without scenes shows all its roots. */
export function placeNodes(json: Json): Placed[] {
  const children = new Set(json.nodes?.flatMap((node) => node.children ?? []));
  const roots = json.scenes?.length
    ? at("scene", () => entry(json, "scenes", json.scene ?? 0).nodes ?? [])
    : (json.nodes ?? []).map((_, index) => index).filter((index) => !children.has(index));
  const placed = new Map<number, Placed>();
  const pending: {index: number; parent?: Placed}[] = roots.map((index) => ({index})).reverse();
  for (let next; (next = pending.pop());) {
    const {index, parent} = next;
    const node = at(parent ? `nodes[${parent.index}]` : "scene", () => entry(json, "nodes", index));
    if (placed.has(index)) throw new Error(`nodes[${index}]: it has two parents, or is in a cycle`);
    const world = multiply(
      parent?.world ?? IDENTITY,
      at(`nodes[${index}]`, () => localMatrix(node))
    );
    const hidden = extension<{visible?: boolean}>(node, "KHR_node_visibility")?.visible === false;
    const here = {index, node, world, visible: !hidden && parent?.visible !== false};
    placed.set(index, here);
    for (const child of node.children?.toReversed() ?? [])
      pending.push({index: child, parent: here});
  }
  return [...placed.values()];
}

function instancingOf(node: GLTF.INode): Record<string, number> {
  return extension<Instancing>(node, "EXT_mesh_gpu_instancing")?.attributes ?? {};
}

export function countInstances(node: GLTF.INode, accessors: Accessors): number {
  const counts = Object.values(instancingOf(node)).map((index) => accessors.count(index));
  if (new Set(counts).size > 1) throw new Error("the attributes of its instances differ in count");
  return counts[0] ?? 1;
}

/** The transform of each copy of a node's mesh. */
export function* instancesOf({node, world}: Placed, accessors: Accessors): Generator<Matrix> {
  const attributes = instancingOf(node);
  const read = (name: string, width: number): Float32Array | undefined =>
    name in attributes ? accessors.floats(attributes[name], width) : undefined;
  const [moves, turns, scales] = [read("TRANSLATION", 3), read("ROTATION", 4), read("SCALE", 3)];
  for (let i = 0, count = countInstances(node, accessors); i < count; i++) {
    const local = compose(
      moves ? vectorAt(moves, 3 * i) : [0, 0, 0],
      turns ? [...turns.subarray(4 * i, 4 * i + 4)] : [0, 0, 0, 1],
      scales ? vectorAt(scales, 3 * i) : [1, 1, 1]
    );
    yield multiply(world, local);
  }
}

function localMatrix(node: GLTF.INode): Matrix {
  if (node.matrix) return numbers("matrix", node.matrix, Array.from(IDENTITY));
  return compose(
    numbers<Vec3>("translation", node.translation, [0, 0, 0]),
    numbers("rotation", node.rotation, [0, 0, 0, 1]),
    numbers<Vec3>("scale", node.scale, [1, 1, 1])
  );
}

function compose(translation: Vec3, [x, y, z, w]: number[], factors: Vec3): Matrix {
  // Dividing by the norm keeps a rounded or quantised quaternion a pure rotation.
  const s = 2 / (x * x + y * y + z * z + w * w || 1);
  return fromAxes(
    scale([1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)], factors[0]),
    scale([s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)], factors[1]),
    scale([s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)], factors[2]),
    translation
  );
}
