import {createBuffer} from "../device/buffers.js";
import type {Scope} from "../device/scope.js";

/** Origin, tmin, direction and tmax. */
export const RAY_BYTES = 32;

/** As many as the smallest binding that WebGPU guarantees, 128 MiB, can hold. */
export const BATCH_RAYS = 2 ** 22;

/** Rays on the GPU, in batches that each fit one binding. */
export interface Rays {
  count: number;
  batches: GPUBuffer[];
  /** Whether these only ask if anything is in the way, as shadow rays do. */
  anyHit: boolean;
}

/** Makes room for rays. */
export function allocateRays(scope: Scope, count: number, {anyHit = false} = {}): Rays {
  const batches: GPUBuffer[] = [];
  for (let first = 0; first < count; first += BATCH_RAYS) {
    batches.push(createBuffer(scope, "rays", RAY_BYTES * Math.min(BATCH_RAYS, count - first)));
  }
  return {count, batches, anyHit};
}

/** Copies rays to the GPU, eight numbers each: origin, tmin, direction and tmax. */
export function uploadRays(scope: Scope, numbers: Float32Array, {anyHit = false} = {}): Rays {
  if (numbers.length % 8 !== 0) {
    throw new RangeError(`a ray is 8 numbers, and ${numbers.length} is no multiple of 8`);
  }
  const batches: GPUBuffer[] = [];
  for (let at = 0; at < numbers.length; at += 8 * BATCH_RAYS) {
    batches.push(createBuffer(scope, "rays", numbers.subarray(at, at + 8 * BATCH_RAYS)));
  }
  return {count: numbers.length / 8, batches, anyHit};
}
