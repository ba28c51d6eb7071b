import {writeBuffer} from "../../device/buffers.js";
import type {Scope} from "../../device/scope.js";
import {formatCount} from "../../format.js";
import {boundsOf} from "../../scene/measures.js";
import {flatten, type Mesh} from "../../scene/mesh.js";
import {plocJob, runPloc, treeOf} from "../../trees/builders/ploc.js";
import {DEFAULT_TREE} from "../../trees/options.js";
import type {Tree} from "../../trees/tree.js";
import {surfacesOf} from "./surfaces.js";

/** The scene's triangles at so many seconds. Only their positions and normals may change. */
export type Animate = (seconds: number) => Mesh | Promise<Mesh>;

/** A tree whose buffers stay the same while its triangles move, so kernels need no new bindings. */
export interface MovingTree {
  tree: Tree;
  /** Moves the triangles and rebuilds the tree on the GPU. */
  pose: (seconds: number) => Promise<void>;
}

export async function movingTree(
  scope: Scope,
  {scene}: Tree,
  animate: Animate
): Promise<MovingTree> {
  if (typeof animate !== "function") {
    throw new TypeError("viewport: animate must be a function (seconds) => mesh");
  }
  // A tree that serves for one frame does not repay reinsertion.
  const job = await plocJob(scope, scene, {...DEFAULT_TREE, reinsertionPasses: 0});
  const tree = treeOf(scope, scene, DEFAULT_TREE, job);
  const {words, starts} = surfacesOf(scope, tree);

  async function pose(seconds: number): Promise<void> {
    const {positions, normals} = flatten("animate", await animate(seconds));
    if (positions.length !== scene.positions.length) {
      const [now, before] = [positions, scene.positions].map(({length}) => formatCount(length / 9));
      throw new RangeError(
        `animate gave ${now} triangles at ${seconds.toFixed(1)} s, and the scene has ${before}`
      );
    }
    await scope.turn(() => {
      job.load({positions, bounds: boundsOf(positions)});
      writeBuffer(scope.device, words, positions);
      if (starts.normals) {
        const shading = normals ?? new Float32Array(positions.length);
        writeBuffer(scope.device, words, shading, 4 * starts.normals);
      }
      runPloc(scope.device, job);
    });
  }

  await pose(0);
  return {tree, pose};
}
