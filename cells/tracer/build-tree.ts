import type {Scope} from "../../gpu/device/scope.js";
import type {Scene} from "../../gpu/scene/scene.js";
import {buildTree as build, type TreeOptions} from "../../gpu/trees/build.js";
import type {PackedTree, Tree} from "../../gpu/trees/tree.js";
import {runTask} from "../workers/task.js";

/**
 * Builds a scene's tree in workers and puts it on the GPU. With no options it is the fastest to
 * trace; `kind` is "bvh2", "bvh4", "bvh8" or "kd-ropes". `tree.statistics` describes it.
 */
export function buildTree(
  scope: Scope,
  scene: Scene,
  options?: Partial<TreeOptions>
): Promise<Tree> {
  return build(scope, scene, options, (request) => {
    const worker = new Worker(new URL("./build-tree.worker.ts", import.meta.url), {type: "module"});
    return runTask<PackedTree>(worker, request, {signal: scope.signal});
  });
}
