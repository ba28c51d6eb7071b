import {areaVector} from "./measures.js";
import {cross, dot, normalize, subtract, vectorAt, type Vec3} from "./vectors.js";

export interface Contact {
  distance: number;
  triangle: number;
  /** Whether the triangle's winding faces the ray. */
  front: boolean;
}

/**
 * The nearest triangles ahead of and behind a point, along a unit direction. It tries every
 * triangle, which suits the handful of lines that placing a camera or a light takes.
 */
export function probe(
  positions: Float32Array,
  origin: Vec3,
  direction: Vec3
): {ahead?: Contact; behind?: Contact} {
  const u = normalize(cross(direction, Math.abs(direction[0]) < 0.7 ? [1, 0, 0] : [0, 1, 0]));
  const v = cross(direction, u);
  const [uOrigin, vOrigin] = [dot(u, origin), dot(v, origin)];
  const along = (axis: Vec3, i: number): number =>
    axis[0] * positions[i] + axis[1] * positions[i + 1] + axis[2] * positions[i + 2];
  let ahead: Contact | undefined;
  let behind: Contact | undefined;
  for (let i = 0; i < positions.length; i += 9) {
    const au = along(u, i) - uOrigin;
    const bu = along(u, i + 3) - uOrigin;
    const cu = along(u, i + 6) - uOrigin;
    if ((au > 0 && bu > 0 && cu > 0) || (au < 0 && bu < 0 && cu < 0)) continue;
    const av = along(v, i) - vOrigin;
    const bv = along(v, i + 3) - vOrigin;
    const cv = along(v, i + 6) - vOrigin;
    const edges = [au * bv - av * bu, bu * cv - bv * cu, cu * av - cv * au];
    const triangle = i / 9;
    if (Math.min(...edges) < 0 && Math.max(...edges) > 0) continue;
    const normal = areaVector(positions, triangle);
    const slope = dot(normal, direction);
    const t = dot(normal, subtract(vectorAt(positions, i), origin)) / slope;
    if (t > 0 && t < (ahead?.distance ?? Infinity)) {
      ahead = {distance: t, triangle, front: slope < 0};
    } else if (t < 0 && -t < (behind?.distance ?? Infinity)) {
      behind = {distance: -t, triangle, front: slope > 0};
    }
  }
  return {ahead, behind};
}
