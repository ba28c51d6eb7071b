import type {GLTF} from "@gltf-transform/core";
import {IDENTITY, multiply, normalMatrix, transformAll, type Matrix} from "../../matrices.js";
import type {Accessors} from "./accessors.js";
import {entry} from "./json.js";
import type {Primitive} from "./primitives.js";

/** The primitive with its morph targets added at these weights. */
export function morph(
  primitive: Primitive,
  targets: GLTF.IMeshPrimitive["targets"] = [],
  weights: number[] = [],
  accessors: Accessors
): Primitive {
  let {positions, normals} = primitive;
  targets.forEach((target, i) => {
    const shift = (values: Float32Array, name: string): Float32Array => {
      if (!weights[i] || !(name in target)) return values;
      const offsets = accessors.floats(target[name], 3, primitive.picks);
      if (offsets.length < values.length) throw new Error(`targets[${i}] has too few vertices`);
      return values.map((value, k) => value + weights[i] * offsets[k]);
    };
    positions = shift(positions, "POSITION");
    normals &&= shift(normals, "NORMAL");
  });
  return {...primitive, positions, normals};
}

/** For each joint of a skin, what takes a vertex from the mesh's space to the world's. */
export function jointMatrices(
  skin: number,
  worlds: Map<number, Matrix>,
  accessors: Accessors
): Matrix[] {
  const {joints, inverseBindMatrices} = entry(accessors.json, "skins", skin);
  const inverses =
    inverseBindMatrices === undefined ? undefined : accessors.floats(inverseBindMatrices, 16);
  return joints.map((joint, i) => {
    const world = worlds.get(joint);
    if (!world) throw new Error(`skins[${skin}]: its joint nodes[${joint}] is not in the scene`);
    return multiply(world, inverses?.subarray(16 * i, 16 * i + 16) ?? IDENTITY);
  });
}

/** The primitive in world space, as its joints stand. */
export function skin(primitive: Primitive, joints: Matrix[]): Primitive {
  const positions = primitive.positions.slice();
  const normals = primitive.normals?.slice();
  const blend = new Float64Array(16);
  for (let vertex = 0; 3 * vertex < positions.length; vertex++) {
    blend.fill(0);
    for (const influence of primitive.influences) {
      for (let i = 4 * vertex; i < 4 * vertex + 4; i++) {
        const [weight, joint] = [influence.weights[i], joints[influence.joints[i]]];
        if (weight === 0) continue;
        if (!joint)
          throw new Error(`vertex ${vertex}: joint ${influence.joints[i]} is out of range`);
        for (let k = 0; k < 16; k++) blend[k] += weight * joint[k];
      }
    }
    const move = (matrix: Matrix, values: Float32Array): void =>
      values.set(transformAll(matrix, values.subarray(3 * vertex, 3 * vertex + 3)), 3 * vertex);
    move(blend, positions);
    if (normals) move(normalMatrix(blend), normals);
  }
  return {...primitive, positions, normals};
}
