import {createBuffer} from "../device/buffers.js";
import {type Job, runAhead, sequence} from "../device/job.js";
import type {Kernel} from "../device/kernel.js";
import {checkOptions, type Rules} from "../device/options.js";
import type {Scope} from "../device/scope.js";
import type {Tree} from "../trees/tree.js";
import {answerOf, HIT_BYTES, type TraceJob} from "./hits.js";
import {layOut, RECORD_LAYOUTS, type RecordLayout} from "./record-layouts.js";
import {DEFAULT_QUERY, prepareQuery, QUERY_RULES, type QueryOptions} from "./query.js";
import {RAY_BYTES, type Rays} from "./rays.js";
import {shaders} from "../../shaders/shaders.js";
import {workgroupsFor} from "../parallel/workgroups.js";
import {divide, type Pace, type ShareJob} from "./shares.js";
import {DEFAULT_SORT, prepareSort, SORT_RULES, type SortOptions} from "./sort.js";

export {type Hits, readHits, type TraceJob} from "./hits.js";

export interface TraceOptions extends QueryOptions, SortOptions {
  rayLayout: RecordLayout;
  workgroupSize: number;
  /** Launches only this many workgroups, which take rays until none is left. */
  persistentWorkgroups?: number;
}

export const DEFAULT_TRACE: TraceOptions = {
  ...DEFAULT_QUERY,
  ...DEFAULT_SORT,
  rayLayout: "struct",
  workgroupSize: 128
};

const RULES: Rules<TraceOptions> = {
  ...QUERY_RULES,
  ...SORT_RULES,
  rayLayout: RECORD_LAYOUTS,
  workgroupSize: {min: 1, max: 1024, whole: true},
  persistentWorkgroups: {min: 1, max: 65535, whole: true}
};

const paces = new WeakMap<Tree, WeakMap<Kernel, Pace>>();

/** Makes the job that traces rays through a tree. Its stages are "sort", if asked for, and "trace". */
export async function trace(
  scope: Scope,
  tree: Tree,
  rays: Rays,
  given: Partial<TraceOptions> = {}
): Promise<TraceJob> {
  const options = checkOptions("trace", given, DEFAULT_TRACE, RULES);
  const {rayLayout, workgroupSize, persistentWorkgroups} = options;
  const conditions = {separateRays: rayLayout !== "struct", rayWords: rayLayout === "words"};
  const query = await prepareQuery(scope, tree, options);
  const sorted = options.sort !== "none";
  const kernel = await query.compile({
    label: "trace",
    main: shaders["rays/trace"],
    entryPoint: persistentWorkgroups ? "persistent" : "main",
    conditions: {...conditions, sorted, together: !persistentWorkgroups},
    overrides: {workgroupSize, anyHit: +rays.anyHit, raysMoved: +(options.sortMoves === "rays")}
  });

  // The number of persistent workgroups changes a kernel's speed many times over.
  const pace = persistentWorkgroups ? {} : paceOf(tree, kernel);
  const jobs: Job[] = [];
  const hits: GPUBuffer[] = [];
  for (const batch of rays.batches) {
    const count = batch.size / RAY_BYTES;
    hits.push(createBuffer(scope, "hits", HIT_BYTES * count));
    const bindings = {
      ...query.bindings,
      rays: await layOut(scope, batch, RAY_BYTES / 16, rayLayout, options.modules),
      hits: hits.at(-1)!
    };
    if (sorted) {
      const sort = await prepareSort(scope, tree.scene.bounds, bindings.rays, {
        ...options,
        conditions
      });
      await runAhead(scope, sort);
      jobs.push(sort);
      Object.assign(bindings, sort.bindings);
    }
    const jobFor: ShareJob = (share, count) => {
      const taken = createBuffer(scope, "taken", 4);
      const workgroups = persistentWorkgroups
        ? [persistentWorkgroups]
        : workgroupsFor(count, workgroupSize);
      return {
        dispatches: [{stage: "trace", kernel, bindings: {...bindings, share, taken}, workgroups}],
        reset: persistentWorkgroups ? (encoder) => encoder.clearBuffer(taken) : undefined
      };
    };
    jobs.push(...(await divide(scope, count, jobFor, {pace})));
  }
  const job = {...sequence(...jobs), hits};
  return {...job, answer: answerOf(scope, job, tree, rays)};
}

function paceOf(tree: Tree, kernel: Kernel): Pace {
  const ofTree = paces.get(tree) ?? paces.set(tree, new WeakMap()).get(tree)!;
  return ofTree.get(kernel) ?? ofTree.set(kernel, {}).get(kernel)!;
}
