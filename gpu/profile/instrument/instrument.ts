import {compileTree, type Kernel} from "../../device/kernel.js";
import type {Scope} from "../../device/scope.js";
import {Module} from "../../wgsl/module.js";
import {boundLoops, type LoopBound, MAX_ITERATIONS} from "../../wgsl/passes/bound-loops.js";
import {expression} from "../../wgsl/quote.js";
import {ShaderError} from "../../wgsl/shader.js";
import type {Tree} from "../../wgsl/tree.js";
import {checkMemory} from "./dependencies.js";
import {PlanBuilder} from "./plan-builder.js";
import {planEntryPoint} from "./plan-statements.js";
import type {Plan} from "./plan.js";
import {insertProbes} from "./probes.js";

/** A kernel that writes a trace, and the plan by which to read it. */
export interface Instrumented {
  module: Module;
  plan: Plan;
  traced: Kernel;
  maxIterations: number;
}

const checked = new WeakSet<Module>();
/** A sweep profiles one kernel at many points. */
const probed = new WeakMap<Kernel, {maxIterations: number; result: Promise<Instrumented>}>();

/** A kernel's module, if its memory is of a kind that can be profiled. */
export function moduleOf(kernel: Kernel): Module {
  const module = Module.of(kernel);
  if (!checked.has(module)) checkMemory(module);
  checked.add(module);
  return module;
}

/** Compiles a copy of the kernel with probes in it, and a bound on its loops. */
export function instrument(
  scope: Scope,
  kernel: Kernel,
  maxIterations = MAX_ITERATIONS
): Promise<Instrumented> {
  const make = (): Promise<Instrumented> => compileProbed(scope, kernel, maxIterations);
  const known = probed.get(kernel);
  // An earlier caller's scope may have ended before its result came.
  const result = known?.maxIterations === maxIterations ? known.result.catch(make) : make();
  probed.set(kernel, {maxIterations, result});
  return result;
}

/** Has a kernel's probed copy ready, if the one that it is to replace was profiled. */
export async function instrumentLike(
  scope: Scope,
  kernel: Kernel,
  original: Kernel
): Promise<void> {
  const known = probed.get(original);
  if (known) await instrument(scope, kernel, known.maxIterations);
}

async function compileProbed(
  scope: Scope,
  kernel: Kernel,
  maxIterations: number
): Promise<Instrumented> {
  const module = moduleOf(kernel);
  const builder = new PlanBuilder(module);
  planEntryPoint(builder);
  const bound = {maxIterations, report: expression`warpbook_trace.stopped`};
  const traced = await compileBounded(scope, kernel, insertProbes(module, builder.probes), bound);
  return {module, plan: builder.plan, traced, maxIterations};
}

/** Compiles what a pass made of a kernel's module, with a bound on its loops. */
export function compileBounded(
  scope: Scope,
  kernel: Kernel,
  tree: Tree,
  bound: LoopBound
): Promise<Kernel> {
  const module = moduleOf(kernel).with(tree);
  // Only WebGPU's own analysis knows whether a barrier depends on what some loop computes.
  return compileRewritten(scope, kernel, boundLoops(module, bound)).catch(() =>
    compileRewritten(scope, kernel, boundLoops(module, {...bound, separately: true}))
  );
}

/** Compiles what a pass made of a kernel's module. If that fails, it is no fault of the kernel's. */
export async function compileRewritten(scope: Scope, kernel: Kernel, tree: Tree): Promise<Kernel> {
  const module = moduleOf(kernel);
  const limit = scope.device.limits.maxStorageBuffersPerShaderStage;
  const used = module.with(tree).usedVariables();
  if (used.filter(({space}) => space === "storage").length > limit) {
    module.refuse(
      module.entry,
      `it uses all ${limit} of this device's storage buffers, and the profiler needs one. ` +
        "Ask for a higher maxStorageBuffersPerShaderStage, or merge two buffers"
    );
  }
  try {
    const label = `${kernel.label}, probed`;
    return await compileTree(scope, tree, {label, entryPoint: module.entry.name});
  } catch (error) {
    if (!(error instanceof ShaderError)) throw error;
    return module.refuse(module.entry, `with probes it does not compile (${error.reason})`);
  }
}
