import {addPoint, emptyBoxes, halfArea, unionArea} from "./boxes.js";

/** Which triangles are tested together, by triangle. */
export interface Partners {
  /** Its corner (0 to 2) opposite the shared edge; -1 if alone, -2 if its partner leads. */
  corner: Int8Array;
  /** The partner's corner opposite the shared edge, counting three a triangle through the scene. */
  apex: Int32Array;
}

/** A pair's box may have this share of the area of its triangles' two boxes. */
const MAX_AREA_SHARE = 1.1;
/** Those that fill their box well, as the halves of a quad do, get the first pick. */
const FIRST_PICK_SHARE = 0.6;

/** Pairs solid triangles that share an edge and fit a box well. */
export function findPartners(positions: Float32Array, solid: Uint8Array): Partners {
  const count = solid.length;
  const across = findNeighbours(positions, solid);
  const boxes = emptyBoxes(count);
  for (let i = 0; i < 3 * count; i++) addPoint(boxes, 6 * ((i / 3) | 0), positions, 3 * i);
  const corner = new Int8Array(count).fill(-1);
  const apex = new Int32Array(count);
  for (const limit of [FIRST_PICK_SHARE, MAX_AREA_SHARE]) {
    for (let triangle = 0; triangle < count; triangle++) {
      if (corner[triangle] !== -1) continue;
      let best = limit;
      for (let side = 0; side < 3; side++) {
        const opposite = across[3 * triangle + side];
        const other = (opposite / 3) | 0;
        if (opposite < 0 || corner[other] !== -1) continue;
        const apart = halfArea(boxes, 6 * triangle) + halfArea(boxes, 6 * other);
        const share = unionArea(boxes, 6 * triangle, boxes, 6 * other) / apart;
        if (share >= best) continue;
        best = share;
        corner[triangle] = side;
        apex[triangle] = opposite;
      }
      if (best < limit) corner[(apex[triangle] / 3) | 0] = -2;
    }
  }
  return {corner, apex};
}

/** For each corner, the corner of another triangle that faces it across their edge, or -1. */
function findNeighbours(positions: Float32Array, solid: Uint8Array): Int32Array {
  const bits = new Int32Array(positions.buffer, positions.byteOffset, positions.length);
  const across = new Int32Array(3 * solid.length).fill(-1);
  // An open-addressed table of corners, by the hash of the edge that each faces.
  const shift = Math.clz32(4 * solid.length + 1);
  const table = new Int32Array(2 ** (32 - shift)).fill(-1);
  const same = (i: number, j: number): boolean =>
    bits[3 * i] === bits[3 * j] &&
    bits[3 * i + 1] === bits[3 * j + 1] &&
    bits[3 * i + 2] === bits[3 * j + 2];
  const hash = (i: number): number =>
    mix(mix(mix(bits[3 * i]) ^ bits[3 * i + 1]) ^ bits[3 * i + 2]);

  for (let corner = 0; corner < across.length; corner++) {
    if (!solid[(corner / 3) | 0]) continue;
    const p = next(corner);
    const q = next(p);
    for (let slot = (hash(p) + hash(q)) >>> shift; ; slot = (slot + 1) & (table.length - 1)) {
      const other = table[slot];
      if (other >= 0) {
        const r = next(other);
        const s = next(r);
        if (!((same(p, s) && same(q, r)) || (same(p, r) && same(q, s)))) continue;
        if (across[other] < 0) {
          across[other] = corner;
          across[corner] = other;
          break;
        }
      }
      // A third triangle on one edge takes the slot, so that copies of a face form no long run.
      table[slot] = corner;
      break;
    }
  }
  return across;
}

function next(corner: number): number {
  return corner % 3 === 2 ? corner - 2 : corner + 1;
}

function mix(value: number): number {
  const product = Math.imul(value ^ (value >>> 16), 0x9e3779b1);
  return product ^ (product >>> 15);
}
