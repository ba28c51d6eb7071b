// How each shader's kernels were made, so that they can be made ahead of time for a draft of it.

import type {Shader} from "../wgsl/shader.js";
import type {Kernel} from "./kernel.js";
import type {Scope} from "./scope.js";

const KEPT_RECIPES = 12;

export interface Recipe {
  kernel: Kernel;
  /** Compiles the kernel again, with what `swap` gives for each of its shaders. */
  compile(scope: Scope, swap: (shader: Shader) => Shader): Promise<Kernel>;
}

const recipes = new WeakMap<Shader, Map<GPUComputePipeline, Recipe>>();

export function noteRecipe(shaders: Shader[], recipe: Recipe): void {
  for (const shader of shaders.filter((it) => it instanceof Object)) {
    const known = recipes.get(shader) ?? recipes.set(shader, new Map()).get(shader)!;
    known.set(recipe.kernel.pipeline, recipe);
    if (known.size > KEPT_RECIPES) known.delete(known.keys().next().value!);
  }
}

/** Those of a shader's latest kernels, in the order in which they were first made. */
export function recipesOf(shader: Shader): Recipe[] {
  return [...(recipes.get(shader)?.values() ?? [])];
}
