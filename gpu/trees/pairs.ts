import type {Neighbours} from "./neighbours.js";

/** A triangle's partner is the corner across their edge, numbered through the scene, or one of these. */
export const ALONE = -1;
/** A triangle that has no area, or that its partner brings along. */
export const LEFT_OUT = -2;

/** A pair's box may have this share of the area of its triangles' two boxes. */
export const MAX_AREA_SHARE = 1.1;
/** Those that fill their box well, as the halves of a quad do, get the earlier picks. */
const PICKS = [0.6, 0.8, MAX_AREA_SHARE];

/** Pairs the triangles that are alone, where two share an edge and fit a box well. */
export function findPartners(neighbours: Neighbours, partners: Int32Array): void {
  for (const limit of PICKS) pick(limit, neighbours, partners);
}

function pick(limit: number, {across, shares}: Neighbours, partners: Int32Array): void {
  for (let triangle = 0; triangle < partners.length; triangle++) {
    if (partners[triangle] !== ALONE) continue;
    let best = limit;
    for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
      const opposite = across[corner];
      if (!(shares[corner] < best) || opposite < 0 || partners[(opposite / 3) | 0] !== ALONE)
        continue;
      best = shares[corner];
      partners[triangle] = opposite;
    }
    if (best < limit) partners[(partners[triangle] / 3) | 0] = LEFT_OUT;
  }
}
