import {once} from "node:events";
import {availableParallelism} from "node:os";
import {join} from "node:path";
import {Worker} from "node:worker_threads";
import {buffersIn} from "../cells/workers/task.js";
import type {Scope} from "../gpu/device/scope.js";
import type {Scene} from "../gpu/scene/scene.js";
import {buildTree as build, type TreeOptions} from "../gpu/trees/build.js";
import {crewOf, type Hand, handsFor} from "../gpu/trees/crew.js";
import {type PackRequest, packTree} from "../gpu/trees/pack.js";
import type {PackedTree, Tree} from "../gpu/trees/tree.js";
import {packageRoot} from "./package-root.js";

/** Builds a scene's tree with this machine's cores, and puts it on the GPU. */
export function buildTree(
  scope: Scope,
  scene: Scene,
  options?: Partial<TreeOptions>
): Promise<Tree> {
  return build(scope, scene, options, packInThreads);
}

/** Builds a tree on the CPU, with as many threads as are worth starting unless told. */
export async function packInThreads(
  request: PackRequest,
  threads = handsFor(request.options.kind, request.positions.length / 9, availableParallelism())
): Promise<PackedTree> {
  const script = join(packageRoot, "dist/cli/tree-hand.js");
  const workers = Array.from({length: threads}, () => new Worker(script, {execArgv: []}));
  // A thread can fail before it is given anything to do.
  const failure = new Promise<never>((_, reject) => workers.forEach((w) => w.on("error", reject)));
  try {
    return await Promise.race([failure, packTree(request, crewOf(workers.map(handOf)))]);
  } finally {
    for (const worker of workers) void worker.terminate();
  }
}

function handOf(worker: Worker): Hand {
  return async (order) => {
    worker.postMessage(order, buffersIn(order));
    return (await once(worker, "message"))[0];
  };
}
