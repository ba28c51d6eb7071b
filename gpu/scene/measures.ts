import type {Bounds} from "./scene.js";
import {add, length, scale, subtract, vectorAt, type Vec3} from "./vectors.js";

export function boundsOf(points: ArrayLike<number>): Bounds {
  if (points.length === 0) return {min: [0, 0, 0], max: [0, 0, 0]};
  let [x0, y0, z0] = vectorAt(points, 0);
  let [x1, y1, z1] = vectorAt(points, 0);
  for (let i = 3; i < points.length; i += 3) {
    if (points[i] < x0) x0 = points[i];
    if (points[i] > x1) x1 = points[i];
    if (points[i + 1] < y0) y0 = points[i + 1];
    if (points[i + 1] > y1) y1 = points[i + 1];
    if (points[i + 2] < z0) z0 = points[i + 2];
    if (points[i + 2] > z1) z1 = points[i + 2];
  }
  return {min: [x0, y0, z0], max: [x1, y1, z1]};
}

export function centreOf({min, max}: Bounds): Vec3 {
  return scale(add(min, max), 0.5);
}

/** Half the diagonal, or 1 for a point, so that it can always serve as a scale. */
export function radiusOf({min, max}: Bounds): number {
  return length(subtract(max, min)) / 2 || 1;
}

export function contains({min, max}: Bounds, point: Vec3): boolean {
  return point.every((value, axis) => min[axis] < value && value < max[axis]);
}

/** The triangle's normal, by its winding, with its area as length. */
export function areaVector(positions: Float32Array, triangle: number): Vec3 {
  const i = 9 * triangle;
  const ux = positions[i + 3] - positions[i];
  const uy = positions[i + 4] - positions[i + 1];
  const uz = positions[i + 5] - positions[i + 2];
  const vx = positions[i + 6] - positions[i];
  const vy = positions[i + 7] - positions[i + 1];
  const vz = positions[i + 8] - positions[i + 2];
  return [(uy * vz - uz * vy) / 2, (uz * vx - ux * vz) / 2, (ux * vy - uy * vx) / 2];
}

export function centroidOf(positions: Float32Array, triangle: number): Vec3 {
  const i = 9 * triangle;
  const mean = (k: number): number => (positions[k] + positions[k + 3] + positions[k + 6]) / 3;
  return [mean(i), mean(i + 1), mean(i + 2)];
}

export function areaOf(positions: Float32Array): number {
  let area = 0;
  for (let i = 0; i < positions.length / 9; i++) area += length(areaVector(positions, i));
  return area;
}
