import {radiusOf} from "./measures.js";
import type {Bounds} from "./scene.js";
import {subtract, type Vec3} from "./vectors.js";

/** A scene so many times as wide as it is high may be mostly ground. */
const WIDE = 3;

/** The box about what stands on a wide ground, which is all that is not level, or the whole box. */
export function subjectBounds(positions: Float32Array, whole: Bounds): Bounds {
  const [width, height, depth] = subtract(whole.max, whole.min);
  if (Math.max(width, depth) <= WIDE * height) return whole;
  // A ground that has been turned from z up to y up is level only to within rounding.
  const slack = 1e-6 * radiusOf(whole);
  const min: Vec3 = [Infinity, Infinity, Infinity];
  const max: Vec3 = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < positions.length; i += 9) {
    const y = positions[i + 1];
    if (Math.abs(positions[i + 4] - y) + Math.abs(positions[i + 7] - y) <= slack) continue;
    for (let axis = 0; axis < 3; axis++) {
      const k = i + axis;
      min[axis] = Math.min(min[axis], positions[k], positions[k + 3], positions[k + 6]);
      max[axis] = Math.max(max[axis], positions[k], positions[k + 3], positions[k + 6]);
    }
  }
  return min[0] < Infinity ? {min, max} : whole;
}
