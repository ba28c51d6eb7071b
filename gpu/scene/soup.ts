import {checkTriangleCount, MAX_TRIANGLES} from "./limits.js";
import type {Scene} from "./scene.js";

export type Triangles = Pick<Scene, "positions" | "normals" | "uvs" | "materialIds">;

/** Indexed triangles, unrolled into a scene's flat arrays as they are added. */
export class Soup {
  count = 0;
  #positions = new Float32Array();
  #materialIds = new Uint32Array();
  #normals?: Float32Array<ArrayBuffer>;
  #uvs?: Float32Array<ArrayBuffer>;

  /** With the right `capacity`, nothing is ever copied. */
  constructor(capacity = 0) {
    checkTriangleCount(capacity);
    this.#resize(capacity);
  }

  /** Adds the triangle with these vertex indices. */
  add(positions: Float32Array, a: number, b: number, c: number, materialId: number): void {
    if (this.count === this.#materialIds.length) {
      checkTriangleCount(this.count + 1);
      this.#resize(Math.min(MAX_TRIANGLES, Math.max(64, 2 * this.count)));
    }
    const offset = 9 * this.count;
    copy3(positions, a, this.#positions, offset);
    copy3(positions, b, this.#positions, offset + 3);
    copy3(positions, c, this.#positions, offset + 6);
    this.#materialIds[this.count++] = materialId;
  }

  /** Shades the triangle last added with these unit normals, unless one is missing (zero). */
  smooth(normals: Float32Array, a: number, b: number, c: number): void {
    if (isZero(normals, a) || isZero(normals, b) || isZero(normals, c)) return;
    this.#normals ??= new Float32Array(this.#positions.length);
    const offset = 9 * (this.count - 1);
    copy3(normals, a, this.#normals, offset);
    copy3(normals, b, this.#normals, offset + 3);
    copy3(normals, c, this.#normals, offset + 6);
  }

  /** Gives the triangle last added these texture coordinates. */
  map(uvs: ArrayLike<number>, a: number, b: number, c: number): void {
    this.#uvs ??= new Float32Array(6 * this.#materialIds.length);
    const offset = 6 * (this.count - 1);
    copy2(uvs, a, this.#uvs, offset);
    copy2(uvs, b, this.#uvs, offset + 2);
    copy2(uvs, c, this.#uvs, offset + 4);
  }

  finish(): Triangles {
    if (this.count !== this.#materialIds.length) this.#resize(this.count);
    return {
      positions: this.#positions,
      materialIds: this.#materialIds,
      ...(this.#normals && {normals: this.#normals}),
      ...(this.#uvs && {uvs: this.#uvs})
    };
  }

  #resize(capacity: number): void {
    this.#positions = fill(new Float32Array(9 * capacity), this.#positions);
    this.#materialIds = fill(new Uint32Array(capacity), this.#materialIds);
    this.#normals &&= fill(new Float32Array(9 * capacity), this.#normals);
    this.#uvs &&= fill(new Float32Array(6 * capacity), this.#uvs);
  }
}

/** Scales each normal to unit length, in place. One with no direction becomes zero. */
export function normalizeAll(normals: Float32Array): Float32Array {
  for (let i = 0; i < normals.length; i += 3) {
    const length = Math.sqrt(normals[i] ** 2 + normals[i + 1] ** 2 + normals[i + 2] ** 2);
    const usable = length > 0 && length < Infinity;
    for (let k = i; k < i + 3; k++) normals[k] = usable ? normals[k] / length : 0;
  }
  return normals;
}

function fill<T extends Float32Array | Uint32Array>(target: T, source: T): T {
  target.set(source.subarray(0, target.length));
  return target;
}

function copy3(source: Float32Array, index: number, target: Float32Array, offset: number): void {
  target[offset] = source[3 * index];
  target[offset + 1] = source[3 * index + 1];
  target[offset + 2] = source[3 * index + 2];
}

function copy2(
  source: ArrayLike<number>,
  index: number,
  target: Float32Array,
  offset: number
): void {
  for (let k = 0; k < 2; k++) {
    const value = source[2 * index + k];
    target[offset + k] = Number.isFinite(value) ? value : 0;
  }
}

function isZero(vectors: Float32Array, index: number): boolean {
  return vectors[3 * index] === 0 && vectors[3 * index + 1] === 0 && vectors[3 * index + 2] === 0;
}
