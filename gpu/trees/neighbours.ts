/** Most edges find their twin among the last few thousand, in a table that stays in the cache. */
const RECENT_BITS = 14;

/**
 * For each corner of the triangles that count, the corner of another that faces it across their
 * edge, or -1. Corners are numbered three a triangle through the scene.
 */
export function findNeighbours(
  positions: Float32Array,
  counts: (triangle: number) => boolean
): Int32Array {
  const bits = new Int32Array(positions.buffer, positions.byteOffset, positions.length);
  const hashes = hashEdges(bits);
  const across = new Int32Array(hashes.length).fill(-1);
  const left = matchRecent(bits, hashes, across, counts);
  matchRest(bits, hashes, across, counts, left);
  return across;
}

/** By corner, a hash of the edge that it faces, which is the same from either end. */
function hashEdges(bits: Int32Array): Int32Array {
  const hashes = new Int32Array(bits.length / 3);
  for (let corner = 0; corner < hashes.length; corner += 3) {
    const a = hashPoint(bits, 3 * corner);
    const b = hashPoint(bits, 3 * corner + 3);
    const c = hashPoint(bits, 3 * corner + 6);
    hashes[corner] = b + c;
    hashes[corner + 1] = c + a;
    hashes[corner + 2] = a + b;
  }
  return hashes;
}

/** Keeps one corner a slot and forgets the one before. Returns how many are left unmatched. */
function matchRecent(
  bits: Int32Array,
  hashes: Int32Array,
  across: Int32Array,
  counts: (triangle: number) => boolean
): number {
  const table = new Int32Array(1 << RECENT_BITS).fill(-1);
  let left = hashes.length;
  for (let corner = 0; corner < hashes.length; corner++) {
    if (!counts((corner / 3) | 0)) continue;
    const slot = hashes[corner] >>> (32 - RECENT_BITS);
    const other = table[slot];
    if (other >= 0 && hashes[other] === hashes[corner] && faceOneEdge(bits, corner, other)) {
      across[(across[other] = corner)] = other;
      table[slot] = -1;
      left -= 2;
    } else {
      table[slot] = corner;
    }
  }
  return left;
}

/** Forgets nothing: an open-addressed table with room for all that are left. */
function matchRest(
  bits: Int32Array,
  hashes: Int32Array,
  across: Int32Array,
  counts: (triangle: number) => boolean,
  left: number
): void {
  const shift = Math.clz32(1.5 * left + 1);
  const table = new Int32Array(2 ** (32 - shift)).fill(-1);
  for (let corner = 0; corner < hashes.length; corner++) {
    if (across[corner] >= 0 || !counts((corner / 3) | 0)) continue;
    for (let slot = hashes[corner] >>> shift; ; slot = (slot + 1) & (table.length - 1)) {
      const other = table[slot];
      if (other >= 0) {
        if (hashes[other] !== hashes[corner] || !faceOneEdge(bits, corner, other)) continue;
        if (across[other] < 0) {
          across[(across[other] = corner)] = other;
          break;
        }
      }
      // A third triangle on one edge takes the slot, so that copies of a face form no long run.
      table[slot] = corner;
      break;
    }
  }
}

function faceOneEdge(bits: Int32Array, corner: number, other: number): boolean {
  const p = next(corner);
  const q = next(p);
  const r = next(other);
  const s = next(r);
  return (same(bits, p, s) && same(bits, q, r)) || (same(bits, p, r) && same(bits, q, s));
}

function same(bits: Int32Array, i: number, j: number): boolean {
  return (
    bits[3 * i] === bits[3 * j] &&
    bits[3 * i + 1] === bits[3 * j + 1] &&
    bits[3 * i + 2] === bits[3 * j + 2]
  );
}

function next(corner: number): number {
  return corner % 3 === 2 ? corner - 2 : corner + 1;
}

function hashPoint(bits: Int32Array, at: number): number {
  return mix(mix(mix(bits[at]) ^ bits[at + 1]) ^ bits[at + 2]);
}

function mix(value: number): number {
  const product = Math.imul(value ^ (value >>> 16), 0x9e3779b1);
  return product ^ (product >>> 15);
}
