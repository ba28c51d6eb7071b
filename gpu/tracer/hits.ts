import {shaders} from "../../shaders/shaders.js";
import {createBuffer, readBuffer} from "../device/buffers.js";
import {type Answer, type Job, type Outputs, runAhead} from "../device/job.js";
import type {Scope} from "../device/scope.js";
import {workgroupsFor} from "../parallel/workgroups.js";
import type {Tree} from "../trees/tree.js";
import type {Rays} from "./rays.js";
import {compileWithParts} from "./roles.js";

export const HIT_BYTES = 8;
const TOLERANCE = 2e-3;

/** A job that leaves a hit for each ray, in the rays' order. */
export interface TraceJob extends Job {
  hits: GPUBuffer[];
}

/** Hits by ray. A miss has t = -1 and the triangle 0xffffffff. */
export interface Hits {
  t: Float32Array;
  triangle: Uint32Array;
}

/** Rivals may hit different triangles of one edge, and round a grazing ray differently. */
export function answerOf(scope: Scope, job: TraceJob, {scene}: Tree, rays: Rays): Answer {
  const outliers = Math.max(1e-4, 2 / rays.count);
  return {
    question: [scene, rays],
    tolerance: TOLERANCE,
    outliers,
    async read(): Promise<Outputs> {
      const {t} = await readHits(scope, job);
      return rays.anyHit ? {hit: {values: t.map((it) => +(it >= 0))}} : {t: {values: t}};
    },
    agreesWith: async (rival) =>
      "hits" in rival &&
      (await countDiffering(scope, job, rival as TraceJob, rays.anyHit)) <= outliers * rays.count
  };
}

function countDiffering(
  parent: Scope,
  found: TraceJob,
  expected: TraceJob,
  anyHit: boolean
): Promise<number> {
  return parent.within(async (scope) => {
    const kernel = await compileWithParts(scope, [], {
      label: "compare",
      main: shaders["rays/compare"],
      overrides: {anyHit: +anyHit, tolerance: TOLERANCE}
    });
    const differing = createBuffer(scope, "differing", 4);
    const dispatches = found.hits.map((hits, batch) => ({
      stage: "compare",
      kernel,
      bindings: {found: hits, expected: expected.hits[batch], differing},
      workgroups: workgroupsFor(hits.size / HIT_BYTES, 256)
    }));
    await runAhead(scope, {dispatches});
    return new Uint32Array(await scope.turn(() => readBuffer(scope, differing)))[0];
  });
}

/** Returns what each ray hit, when the job has been run. */
export async function readHits(scope: Scope, job: TraceJob): Promise<Hits> {
  const count = job.hits.reduce((sum, {size}) => sum + size / HIT_BYTES, 0);
  const bits = new Uint32Array(count);
  const triangle = new Uint32Array(count);
  let ray = 0;
  for (const buffer of job.hits) {
    const words = new Uint32Array(await readBuffer(scope, buffer));
    for (let at = 0; at < words.length; ray++) {
      bits[ray] = words[at++];
      triangle[ray] = words[at++];
    }
  }
  return {t: new Float32Array(bits.buffer), triangle};
}
