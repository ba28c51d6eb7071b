import {cross, dot, scale, vectorAt, type Vec3} from "./vectors.js";

/** An affine transform as sixteen numbers, column by column, as in glTF. */
export type Matrix = ArrayLike<number>;

export const IDENTITY: Matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export function fromAxes(x: Vec3, y: Vec3, z: Vec3, origin: Vec3 = [0, 0, 0]): Matrix {
  return [...x, 0, ...y, 0, ...z, 0, ...origin, 1];
}

/** The transform that applies `b`, then `a`. */
export function multiply(a: Matrix, b: Matrix): Matrix {
  const product: number[] = [];
  for (let column = 0; column < 16; column += 4) {
    for (let row = 0; row < 4; row++) {
      let sum = 0;
      for (let k = 0; k < 4; k++) sum += a[4 * k + row] * b[column + k];
      product.push(sum);
    }
  }
  return product;
}

/** Whether the transform turns a right hand into a left, and so reverses winding. */
export function mirrors(m: Matrix): boolean {
  return dot(cross(vectorAt(m, 0), vectorAt(m, 4)), vectorAt(m, 8)) < 0;
}

/** What turns normals, up to their length: the cofactors, which even a singular matrix has. */
export function normalMatrix(m: Matrix): Matrix {
  const [x, y, z] = [vectorAt(m, 0), vectorAt(m, 4), vectorAt(m, 8)];
  const cofactors = [cross(y, z), cross(z, x), cross(x, y)];
  const largest = Math.max(...cofactors.flat().map(Math.abs));
  const [a, b, c] = cofactors.map((axis) => scale(axis, (mirrors(m) ? -1 : 1) / largest));
  return fromAxes(a, b, c);
}

export function transformAll(m: Matrix, points: ArrayLike<number>): Float32Array {
  const moved = new Float32Array(points.length);
  for (let i = 0; i < points.length; i += 3) {
    for (let k = 0; k < 3; k++) {
      moved[i + k] =
        m[k] * points[i] + m[4 + k] * points[i + 1] + m[8 + k] * points[i + 2] + m[12 + k];
    }
  }
  return moved;
}
