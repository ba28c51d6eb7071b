import {checkOptions} from "../device/options.js";
import type {Scope} from "../device/scope.js";
import type {Scene} from "../scene/scene.js";
import {chooseBuilder} from "./builders/builders.js";
import {fromPacker} from "./layouts/from-packer.js";
import {layouts} from "./layouts/layouts.js";
import {usualPacketWidth} from "./layouts/packet-nodes.js";
import {DEFAULT_TREE, TREE_RULES, treeDefaults, type TreeOptions} from "./options.js";
import {choosePart, describeValue} from "./parts.js";
import {PRIMITIVE_WORDS} from "./primitives.js";
import {type RunStage, stagesOn} from "./stages.js";
import {checkFits, type Tree} from "./tree.js";
import {WorkerPool} from "./workers.js";

export {DEFAULT_TREE, type TreeOptions};

const LAYOUT = {
  option: "layout",
  shipped: layouts,
  written: "{pack, accessors}",
  adopt: fromPacker
};

/** Builds a scene's tree and puts it on the GPU. Pages and commands run its stages in threads. */
export async function buildTree(
  scope: Scope,
  scene: Scene,
  given: Partial<TreeOptions> = {},
  runStage: RunStage = stagesOn(new WorkerPool())
): Promise<Tree> {
  const start = performance.now();
  if (!scene?.positions || !scene.bounds) {
    throw new TypeError(`buildTree takes a scene that loadScene gave, not ${describeValue(scene)}`);
  }
  const defaults = {...treeDefaults(given), packetWidth: usualPacketWidth(scope.device)};
  const options = checkOptions("buildTree", given, defaults, TREE_RULES);
  const {kind, layout: givenLayout = kind, builder, split, modules, ...settings} = options;
  const layout = choosePart("buildTree", LAYOUT, givenLayout);
  const build = chooseBuilder(builder, split);
  const fewestPrimitives = Math.ceil(scene.positions.length / 9 / (settings.pairs ? 2 : 1));
  checkFits(scope, scene, "primitives", 4 * PRIMITIVE_WORDS * fewestPrimitives);
  const tree = await build({scope, scene, layout, settings, modules, runStage});
  tree.statistics.buildMs = performance.now() - start;
  return tree;
}
