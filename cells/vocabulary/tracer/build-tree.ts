import type {Gpu} from "../../../gpu/device/gpu.js";
import type {Scope} from "../../../gpu/device/scope.js";
import type {Scene} from "../../../gpu/scene/scene.js";
import {sendSurfacesDuring} from "../../../gpu/tracer/render/surfaces.js";
import {buildTree as build, type TreeOptions} from "../../../gpu/trees/build.js";
import type {Tree} from "../../../gpu/trees/tree.js";
import {BuildWorkers} from "./build-workers.js";

/** All the builds for one device share their workers. */
const workersOf = new WeakMap<Gpu, BuildWorkers>();
const seen = new WeakSet<Scene>();

/**
 * Builds a scene's tree in workers and puts it on the GPU. With no options it is the fastest to
 * trace. `layout` is "bvh2", "bvh4", "bvh8", "kd-ropes" or your own `{pack, accessors}`, and
 * `builder` may be a function `(boxes) => root`. `tree.statistics` describes the result.
 */
export function buildTree(
  scope: Scope,
  scene: Scene,
  options?: Partial<TreeOptions>
): Promise<Tree> {
  const workers = workersOf.get(scope.gpu) ?? new BuildWorkers();
  workersOf.set(scope.gpu, workers);
  const building = workers.lend(scene?.positions?.length / 9, scope.signal, (runStage) =>
    build(scope, scene, options, runStage)
  );
  // A scene's first tree is nearly always drawn. Later ones may be only timed.
  if (!scope.gpu.remote || !scene?.bounds || seen.has(scene)) return building;
  seen.add(scene);
  return sendSurfacesDuring(building, scope, scene);
}
