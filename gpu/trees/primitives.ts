import {
  addPoint,
  type Boxes,
  boxesAround,
  clearBox,
  overlapBox,
  roundDown,
  roundUp
} from "./boxes.js";
import {ALONE, findPartners, LEFT_OUT, type Partners} from "./pairs.js";

/**
 * What leaves hold: the triangles abc and acd, which share the edge ac. A lone triangle has d = c.
 * A pair is tested for little more than one triangle costs, and halves the number of nodes.
 */
export interface Primitives {
  count: number;
  /** a, b, c and d: twelve numbers each. */
  corners: Float32Array;
  /** The two triangles' places in the scene. */
  triangles: Uint32Array;
}

/** The size of `Primitive` in shaders/geometry/primitives.wesl. */
export const PRIMITIVE_WORDS = 16;

/** Makes primitives of the triangles that have an area. There is always one, if only a point. */
export function makePrimitives(positions: Float32Array, {pairs}: {pairs: boolean}): Primitives {
  const corner = markSolid(positions);
  const partners = {corner, apex: new Int32Array(pairs ? corner.length : 0)};
  if (pairs) findPartners(positions, partners);
  const count = Math.max(1, countLeaders(corner));
  // Every thread of a build reads the corners.
  const corners = new Float32Array(new SharedArrayBuffer(48 * count));
  const primitives = {count, corners, triangles: new Uint32Array(2 * count)};
  gather(positions, partners, primitives);
  return primitives;
}

function markSolid(positions: Float32Array): Int8Array {
  const corner = new Int8Array(positions.length / 9);
  for (let i = 0; i < corner.length; i++) corner[i] = hasArea(positions, i) ? ALONE : LEFT_OUT;
  return corner;
}

function countLeaders(corner: Int8Array): number {
  let count = 0;
  for (let i = 0; i < corner.length; i++) count += +(corner[i] !== LEFT_OUT);
  return count;
}

function gather(
  positions: Float32Array,
  {corner, apex}: Partners,
  {corners, triangles}: Primitives
): void {
  for (let triangle = 0, index = 0; triangle < corner.length; triangle++) {
    if (corner[triangle] === LEFT_OUT) continue;
    const paired = corner[triangle] !== ALONE;
    const side = paired ? corner[triangle] : 1;
    const a = 3 * triangle + ((side + 2) % 3);
    const b = 3 * triangle + side;
    const c = 3 * triangle + ((side + 1) % 3);
    const d = paired ? apex[triangle] : c;
    for (let axis = 0; axis < 3; axis++) {
      corners[12 * index + axis] = positions[3 * a + axis];
      corners[12 * index + 3 + axis] = positions[3 * b + axis];
      corners[12 * index + 6 + axis] = positions[3 * c + axis];
      corners[12 * index + 9 + axis] = positions[3 * d + axis];
    }
    triangles[2 * index] = triangle;
    triangles[2 * index++ + 1] = d / 3;
  }
}

function hasArea(p: Float32Array, triangle: number): boolean {
  const a = 9 * triangle;
  const ux = p[a + 3] - p[a];
  const uy = p[a + 4] - p[a + 1];
  const uz = p[a + 5] - p[a + 2];
  const vx = p[a + 6] - p[a];
  const vy = p[a + 7] - p[a + 1];
  const vz = p[a + 8] - p[a + 2];
  return uy * vz !== uz * vy || uz * vx !== ux * vz || ux * vy !== uy * vx;
}

export function primitiveBoxes({corners}: Primitives): Boxes {
  return boxesAround(corners, 4);
}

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

/** Lays primitives out for the GPU, in the order given. */
export function packPrimitives({corners, triangles}: Primitives, order: Uint32Array): Uint32Array {
  const bits = new Uint32Array(corners.buffer);
  const words = new Uint32Array(PRIMITIVE_WORDS * order.length);
  order.forEach((primitive, index) => {
    const to = PRIMITIVE_WORDS * index;
    for (let i = 0; i < 12; i++) words[to + i] = bits[12 * primitive + i];
    words[to + 12] = triangles[2 * primitive];
    words[to + 13] = triangles[2 * primitive + 1];
  });
  return words;
}
