import {trustBarriers} from "../languages/barriers.js";
import {link, type LinkOptions} from "../wgsl/link.js";
import {Module} from "../wgsl/module.js";
import {runInTurns} from "../wgsl/passes/turns/run-in-turns.js";
import {type Shader, ShaderError} from "../wgsl/shader.js";
import {
  entryPoints,
  type KernelSource,
  kernelSourceOf,
  type RecursionOptions
} from "../wgsl/source.js";
import type {Tree} from "../wgsl/tree.js";
import {LruCache} from "../lru-cache.js";
import {noteRecipe} from "./recipes.js";
import {type Resource, usedResources} from "./resources.js";
import type {Scope} from "./scope.js";

export interface CompileOptions extends RecursionOptions {
  label: string;
  /** "main" unless given. */
  entryPoint?: string;
  /** Values for the kernel's `override` declarations. */
  overrides?: Record<string, number>;
  /** Refuses a workgroup too large for a software device, which would otherwise run it in turns. */
  asWritten?: boolean;
}

export interface KernelOptions extends CompileOptions, LinkOptions {}

/** A compiled compute entry point. It keeps its tree, for passes to rewrite. */
export interface Kernel extends KernelSource {
  label: string;
  resources: Resource[];
  pipeline: GPUComputePipeline;
}

type Prepared = Omit<Kernel, "pipeline">;

/** Experiments compile the same kernels again whenever a slider moves. */
const caches = new WeakMap<GPUDevice, KernelCache>();
const CACHED_KERNELS = 128;
/** Of any GPU. */
const LARGEST_WORKGROUP = 1024;

class KernelCache {
  readonly pipelines = new LruCache<GPUComputePipeline>(CACHED_KERNELS);
  readonly #linked = new LruCache<Prepared>(CACHED_KERNELS);
  readonly #versions = new WeakMap<Shader, {code: string; id: number}>();
  readonly #kernels = new WeakMap<Prepared, Kernel>();
  #nextId = 0;

  static of(device: GPUDevice): KernelCache {
    return caches.get(device) ?? caches.set(device, new KernelCache()).get(device)!;
  }

  /** Shaders count as the same only if they are one object, since a kernel's lines point to them. */
  link(options: KernelOptions): Promise<Prepared> {
    const {label, entryPoint, overrides, maxDepth, stack, conditions, constants} = options;
    const modules = Object.entries({...options.modules, "": options.main}).map(([path, shader]) => [
      path,
      shader instanceof Object && this.#idOf(shader)
    ]);
    const key = [label, entryPoint, overrides, maxDepth, stack, conditions, constants, modules];
    return this.#linked.get(key, async () => prepare(link(options), options));
  }

  /** The same options give the same object, so that what is derived from a kernel can be kept. */
  async compile(scope: Scope, options: KernelOptions): Promise<Kernel> {
    const source = await this.link(options);
    const kernel = await withPipeline(scope, source, options);
    if (this.#kernels.get(source)?.pipeline !== kernel.pipeline) this.#kernels.set(source, kernel);
    return this.#kernels.get(source)!;
  }

  #idOf(shader: Shader): number {
    const {code} = shader;
    if (this.#versions.get(shader)?.code !== code || !code) {
      this.#versions.set(shader, {code, id: this.#nextId++});
    }
    return this.#versions.get(shader)!.id;
  }
}

/** Links and compiles a kernel. A fault in it is a ShaderError. */
export async function compileKernel(scope: Scope, options: KernelOptions): Promise<Kernel> {
  await scope.giveWay();
  const kernel = await KernelCache.of(scope.device).compile(scope, options);
  const {main, modules = {}} = options;
  noteRecipe([main, ...Object.values(modules)], {
    kernel,
    compile(scope, swap) {
      const swapped = Object.entries(modules).map(([path, shader]) => [path, swap(shader)]);
      const drafted = {...options, main: swap(main), modules: Object.fromEntries(swapped)};
      return KernelCache.of(scope.device).compile(scope, drafted);
    }
  });
  return kernel;
}

/** Compiles a tree, such as a pass's output. */
export async function compileTree(
  scope: Scope,
  tree: Tree,
  options: CompileOptions
): Promise<Kernel> {
  return withPipeline(scope, prepare(tree, options), options);
}

function prepare(
  tree: Tree,
  {label, entryPoint = "main", overrides = {}, maxDepth, stack}: CompileOptions
): Prepared {
  const source = kernelSourceOf(tree, entryPoint, overrides, {maxDepth, stack});
  return {label, ...source, resources: usedResources(source)};
}

async function withPipeline(
  scope: Scope,
  source: Prepared,
  {asWritten}: CompileOptions
): Promise<Kernel> {
  const inTurns = scope.gpu.adapter.software && !asWritten;
  const make = (): Promise<GPUComputePipeline> =>
    compile(scope.device, source).catch((error: Error) => {
      if (!inTurns || !/workgroup.* exceeds the maximum allowed/.test(error.message)) throw error;
      return compileInTurns(scope.device, source, error);
    });
  const pipeline = await KernelCache.of(scope.device)
    .pipelines.get([source.code, source.entryPoint, source.overrides, inTurns], make)
    // The failure may be that of another caller's like kernel, and must name this caller's lines.
    .catch(make);
  scope.signal.throwIfAborted();
  return {...source, pipeline};
}

async function compileInTurns(
  device: GPUDevice,
  source: Prepared,
  tooLarge: Error
): Promise<GPUComputePipeline> {
  const module = new Module(source);
  if (module.workgroupSize > LARGEST_WORKGROUP) throw tooLarge;
  const most = device.limits.maxComputeWorkgroupSizeX;
  try {
    const tree = trustBarriers(runInTurns(module, most));
    const [{name}] = entryPoints(tree);
    return await compile(device, {label: source.label, ...kernelSourceOf(tree, name, {})});
  } catch (error) {
    if (!(error instanceof ShaderError)) throw error;
    throw new ShaderError(
      error.place,
      `this device runs workgroups of ${most} invocations at most, and ${module.workgroupSize} ` +
        `cannot take turns here (${error.reason}). Use a GPU, or a smaller workgroup`
    );
  }
}

async function compile(
  device: GPUDevice,
  {label, code, locate, entryPoint, overrides}: Omit<Kernel, "resources" | "pipeline">
): Promise<GPUComputePipeline> {
  device.pushErrorScope("validation");
  const module = device.createShaderModule({label, code});
  // Asked for together, so that a GPU on another machine costs one round trip.
  const compiling = device.createComputePipelineAsync({
    label,
    layout: "auto",
    compute: {module, entryPoint, constants: overrides}
  });
  const [invalid] = await Promise.all([device.popErrorScope(), compiling.catch(() => {})]);
  if (invalid) {
    const {messages} = await module.getCompilationInfo();
    const first = messages.find(({type}) => type === "error");
    throw first ? new ShaderError(locate(first.offset), first.message) : new Error(invalid.message);
  }
  return compiling;
}
