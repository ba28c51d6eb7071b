import {
  addPoint,
  type Boxes,
  clearBox,
  emptyBoxes,
  overlapBox,
  roundDown,
  roundUp
} from "./boxes.js";
import {findPartners} from "./pairs.js";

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
  const solid = Uint8Array.from({length: positions.length / 9}, (_, i) => +hasArea(positions, i));
  const partners = pairs ? findPartners(positions, solid) : undefined;
  const leads = (triangle: number): boolean =>
    solid[triangle] === 1 && !(partners && partners.corner[triangle] === -2);
  let count = 0;
  for (let triangle = 0; triangle < solid.length; triangle++) count += +leads(triangle);
  count = Math.max(count, 1);

  const corners = new Float32Array(12 * count);
  const triangles = new Uint32Array(2 * count);
  let to = 0;
  const append = (corner: number): void => {
    for (let axis = 0; axis < 3; axis++) corners[to++] = positions[3 * corner + axis];
  };
  for (let triangle = 0, index = 0; triangle < solid.length; triangle++) {
    if (!leads(triangle)) continue;
    const paired = partners && partners.corner[triangle] >= 0;
    const b = paired ? partners.corner[triangle] : 1;
    const c = 3 * triangle + ((b + 1) % 3);
    const d = paired ? partners.apex[triangle] : c;
    append(3 * triangle + ((b + 2) % 3));
    append(3 * triangle + b);
    append(c);
    append(d);
    triangles[index++] = triangle;
    triangles[index++] = Math.floor(d / 3);
  }
  return {count, corners, triangles};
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

export function primitiveBoxes({count, corners}: Primitives): Boxes {
  const boxes = emptyBoxes(count);
  for (let i = 0; i < 4 * count; i++) addPoint(boxes, 6 * (i >> 2), corners, 3 * i);
  return boxes;
}

/** The five edges, as offsets of their ends among a primitive's corners. */
const EDGES = Uint8Array.of(0, 3, 3, 6, 6, 9, 9, 0, 0, 6);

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
