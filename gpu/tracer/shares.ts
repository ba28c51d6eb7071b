import {createBuffer} from "../device/buffers.js";
import type {Job} from "../device/job.js";
import {withRecursionBound} from "../device/recursion.js";
import type {Scope} from "../device/scope.js";
import {timeOnce} from "../device/timing.js";

/** Windows resets a GPU that is busy with one submission for 2 s, and a page should not wait. */
const SUBMISSION_MS = 100;
const FIRST_PROBE = 1024;
/** Other rays may be far slower, so an earlier pace only sizes the first probe, and is divided by this. */
const CAUTION = 16;
/** Browsers round timestamps, so a time may be this long and read as nothing. */
const LEAST_MS = 0.1;

/** Makes the job that does `count` items, given the buffer to bind as `share`. */
export type ShareJob = (share: GPUBuffer, count: number) => Job;

/** What earlier work with the same kernel and tree has shown of their speed. */
export interface Pace {
  itemsPerSubmission?: number;
}

/** Cuts work on `total` items into jobs that each keep the GPU for a short time only. */
export async function divide(
  scope: Scope,
  total: number,
  jobFor: ShareJob,
  {most = total, pace = {}}: {most?: number; pace?: Pace} = {}
): Promise<Job[]> {
  const parts = Math.ceil(
    total / Math.min(most, await itemsPerSubmission(scope, total, most, jobFor, pace))
  );
  // Whole workgroups, so that dividing changes no warp's lanes.
  const size = Math.ceil(total / parts / 256) * 256;
  const jobs: Job[] = [];
  for (let first = 0; first < total; first += size) {
    const count = Math.min(size, total - first);
    const job = withRecursionBound(scope, jobFor(createShare(scope, first, 1, count), count));
    jobs.push({...job, dispatches: job.dispatches.map((it) => ({...it, continues: first > 0}))});
  }
  return jobs;
}

export function createShare(scope: Scope, first: number, stride: number, count: number): GPUBuffer {
  return createBuffer(scope, "share", Uint32Array.of(first, stride, count, 0));
}

/** Tries ever larger samples, spread over all the items, until one is slow enough to judge by. */
async function itemsPerSubmission(
  scope: Scope,
  total: number,
  most: number,
  jobFor: ShareJob,
  pace: Pace
): Promise<number> {
  const wanted = Math.min(total, most);
  const guess = Math.floor(Math.min(pace.itemsPerSubmission ?? 0, 2 * wanted) / CAUTION);
  let safe = FIRST_PROBE;
  for (let count = Math.max(FIRST_PROBE, guess); safe < wanted;) {
    const ms = await scope.within((scope) => {
      const share = createShare(scope, 0, Math.floor(total / count), count);
      return probe(scope, withRecursionBound(scope, jobFor(share, count)));
    });
    safe = Math.max(safe, Math.floor((count * SUBMISSION_MS) / ms));
    pace.itemsPerSubmission = safe;
    if (ms > SUBMISSION_MS / 3) break;
    count = Math.min(safe, Math.max(8 * count, Math.floor(safe / 4)));
  }
  return safe;
}

/** The shorter of two runs, since a driver may finish compiling during the first. */
async function probe(scope: Scope, job: Job): Promise<number> {
  const first = await longestTrace(scope, job);
  return first < SUBMISSION_MS / 3 ? first : Math.min(first, await longestTrace(scope, job));
}

/**
 * Only a dispatch that walks a tree can take long: a sort takes the same however small the share.
 * The GPU's own clock counts, as a busy page would make a quick GPU seem slow.
 */
async function longestTrace(scope: Scope, job: Job): Promise<number> {
  const times = await timeOnce(scope, job);
  const tracing = job.dispatches.filter(({kernel}) =>
    kernel.resources.some(({name}) => name === "primitives")
  );
  return Math.max(LEAST_MS, ...tracing.map(({stage}) => times.get(stage)!));
}
