import {addPoint, type Boxes, clearBox, overlapBox, roundDown, roundUp} from "./boxes.js";

/** The five edges, as offsets of their ends among a primitive's corners. */
export const EDGES = Uint8Array.of(0, 3, 3, 6, 6, 9, 9, 0, 0, 6);

/**
 * Cuts the part of a primitive that lies in a box by a plane. The boxes of the parts below and
 * above go to `halves`, rounded outward; one may be empty.
 */
export function cutPrimitive(
  corners: Float32Array,
  primitive: number,
  box: Boxes,
  at: number,
  axis: number,
  plane: number,
  halves: Boxes
): void {
  const base = 12 * primitive;
  clearBox(halves, 0);
  clearBox(halves, 6);
  for (let corner = base; corner < base + 12; corner += 3) {
    if (corners[corner + axis] <= plane) addPoint(halves, 0, corners, corner);
    if (corners[corner + axis] >= plane) addPoint(halves, 6, corners, corner);
  }
  for (let edge = 0; edge < EDGES.length; edge += 2) {
    const p = base + EDGES[edge];
    const q = base + EDGES[edge + 1];
    const from = corners[p + axis] - plane;
    const to = corners[q + axis] - plane;
    if (from * to >= 0) continue;
    const share = from / (from - to);
    for (let i = 0; i < 3; i++) {
      const value = i === axis ? plane : corners[p + i] + (corners[q + i] - corners[p + i]) * share;
      for (let side = i; side < 12; side += 6) {
        if (value < halves[side]) halves[side] = roundDown(value);
        if (value > halves[side + 3]) halves[side + 3] = roundUp(value);
      }
    }
  }
  overlapBox(halves, 0, box, at);
  overlapBox(halves, 6, box, at);
}
