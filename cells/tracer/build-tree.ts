import type {Scope} from "../../gpu/device/scope.js";
import type {Scene} from "../../gpu/scene/scene.js";
import {buildTree as build, type TreeOptions} from "../../gpu/trees/build.js";
import type {PackRequest} from "../../gpu/trees/pack.js";
import type {PackedTree, Tree} from "../../gpu/trees/tree.js";
import {askWorker} from "../workers/task.js";

interface Builder {
  worker: Worker;
  /** How many it has built for, in all. */
  triangles: number;
  timer?: ReturnType<typeof setTimeout>;
}

/** The last build's workers, if they are kept. Their code is compiled, and so much quicker. */
const idle: Builder[] = [];
const IDLE_MS = 60_000;
/** Shared memory lasts until every worker has collected its garbage, so they are not kept forever. */
const MOST_TRIANGLES = 3_000_000;

/**
 * Builds a scene's tree in workers and puts it on the GPU. With no options it is the fastest to
 * trace; `kind` is "bvh2", "bvh4", "bvh8" or "kd-ropes". `tree.statistics` describes it.
 */
export function buildTree(
  scope: Scope,
  scene: Scene,
  options?: Partial<TreeOptions>
): Promise<Tree> {
  return build(scope, scene, options, (request) => pack(request, scope.signal));
}

async function pack(request: PackRequest, signal: AbortSignal): Promise<PackedTree> {
  signal.throwIfAborted();
  const builder = idle.pop() ?? startBuilder();
  clearTimeout(builder.timer);
  try {
    const packed = await askWorker<PackedTree>(builder.worker, request, {signal});
    builder.triangles += request.positions.length / 9;
    if (builder.triangles > MOST_TRIANGLES || idle.length > 0) builder.worker.terminate();
    else {
      idle.push(builder);
      builder.timer = setTimeout(() => idle.pop()!.worker.terminate(), IDLE_MS);
    }
    return packed;
  } catch (error) {
    builder.worker.terminate();
    throw error;
  }
}

function startBuilder(): Builder {
  const worker = new Worker(new URL("./build-tree.worker.ts", import.meta.url), {type: "module"});
  return {worker, triangles: 0};
}
