import {type Boxes, boxesAround, halfArea, unionArea} from "./boxes.js";
import {findNeighbours} from "./neighbours.js";

/** Which triangles are tested together, by triangle. */
export interface Partners {
  /** Its corner (0 to 2) opposite the shared edge, or ALONE, or LEFT_OUT. */
  corner: Int8Array;
  /** The partner's corner opposite the shared edge, counting three a triangle through the scene. */
  apex: Int32Array;
}

export const ALONE = -1;
/** A triangle that has no area, or that its partner brings along. */
export const LEFT_OUT = -2;

/** A pair's box may have this share of the area of its triangles' two boxes. */
export const MAX_AREA_SHARE = 1.1;
/** Those that fill their box well, as the halves of a quad do, get the first pick. */
const FIRST_PICK_SHARE = 0.6;

/** Pairs the triangles that are alone, where two share an edge and fit a box well. */
export function findPartners(positions: Float32Array, partners: Partners): void {
  const across = findNeighbours(positions, (triangle) => partners.corner[triangle] === ALONE);
  const boxes = boxesAround(positions, 3);
  pick(FIRST_PICK_SHARE, across, boxes, partners);
  pick(MAX_AREA_SHARE, across, boxes, partners);
}

function pick(limit: number, across: Int32Array, boxes: Boxes, {corner, apex}: Partners): void {
  for (let triangle = 0; triangle < corner.length; triangle++) {
    if (corner[triangle] !== ALONE) continue;
    let best = limit;
    for (let side = 0; side < 3; side++) {
      const opposite = across[3 * triangle + side];
      const other = (opposite / 3) | 0;
      if (opposite < 0 || corner[other] !== ALONE) continue;
      const share =
        unionArea(boxes, 6 * triangle, boxes, 6 * other) /
        (halfArea(boxes, 6 * triangle) + halfArea(boxes, 6 * other));
      if (share >= best) continue;
      best = share;
      corner[triangle] = side;
      apex[triangle] = opposite;
    }
    if (best < limit) corner[(apex[triangle] / 3) | 0] = LEFT_OUT;
  }
}
