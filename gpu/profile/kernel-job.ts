import {createBuffer, readBuffer} from "../device/buffers.js";
import type {Binding, Job} from "../device/job.js";
import {compileTree, type Kernel} from "../device/kernel.js";
import {formatList} from "../format.js";
import {compileTrusting} from "../languages/barriers.js";
import {byVariable} from "../languages/bindings.js";
import {
  entryPointsIn,
  hasSpirv,
  needsCompiler,
  type SourceOptions,
  withSpirv
} from "../languages/compile.js";
import {namesIn, readSpirv, type Translation} from "../languages/spirv/read.js";
import {link} from "../wgsl/link.js";
import {recursionBindings} from "../device/recursion.js";
import {noteRecipe} from "../device/recipes.js";
import type {Scope} from "../device/scope.js";
import {viewOf} from "../device/textures.js";
import type {Place, Shader} from "../wgsl/shader.js";
import {roundUp, runtimeArray} from "../wgsl/layout.js";
import {type Specialization, specialize} from "../wgsl/passes/specialize.js";
import type {Variable} from "../wgsl/module.js";
import {
  chooseEntryPoint,
  entryPoints,
  type KernelSource,
  kernelSourceOf,
  overrideOf,
  overridesOf,
  type RecursionOptions
} from "../wgsl/source.js";
import {type Tree, writtenName} from "../wgsl/tree.js";
import type {TextureType} from "../wgsl/types.js";
import {TypedTree} from "../wgsl/typed-tree.js";
import {byteLength, decode, encode, type Value} from "../wgsl/values.js";
import {type Fill, filled, isFill, lengthOf} from "./fills.js";
import {gridOf} from "./grid.js";
import {moduleOf} from "./instrument/instrument.js";
import {launchSampler, type SamplerName} from "./launch-sampler.js";
import {formatsIn, launchTexture, type TextureContents, viewDimension} from "./launch-texture.js";

export interface EntryOptions extends RecursionOptions, Specialization {
  /** Needed only where there are several. */
  entryPoint?: string;
  overrides?: Record<string, number | boolean>;
  /** For `@if`. One that is not given is false. */
  conditions?: Record<string, boolean>;
}

export interface KernelJobOptions extends EntryOptions, SourceOptions {
  workgroups?: number | readonly number[];
  /** In place of `workgroups`: the invocations wanted, which are rounded up to whole workgroups. */
  threads?: number | readonly number[];
  /**
   * By its name in the source: a value, a runtime-sized array's length, a fill such as
   * "random" or "ramp:1024", a texture's size or image, a sampler's filter, or a buffer, texture or sampler of your own.
   * What is left out is zero-filled.
   */
  buffers?: Record<string, Value | Fill | TextureContents | SamplerName | Binding | GPUTexture>;
  /** The length of each runtime-sized array that `buffers` leaves out. */
  arrayLength?: number;
  /** The shader's name, or else the entry point's, unless given. */
  stage?: string;
}

/** Launches a variant as a job was launched, with those of its buffers and overrides that it declares. */
export interface VariantOptions extends Partial<KernelJobOptions> {
  like: KernelJob;
}

/** A job of one dispatch, whose buffers can be read as values. */
export interface KernelJob extends Job {
  kernel: Kernel;
  launch: KernelJobOptions;
  /** The buffers made for the kernel that it can write, by name. */
  outputs: Record<string, GPUBuffer>;
  /** Its textures, by name. A cell shows one as a picture. */
  textures: Record<string, GPUTexture>;
  /** Reads one of the outputs, in the form in which it was given. */
  // oxlint-disable-next-line typescript/no-explicit-any
  read<T = any>(name: string): Promise<T>;
}

/** Links or translates a shader, and settles which entry point and overrides are meant. */
export async function kernelSource(
  main: Shader,
  options: EntryOptions & Pick<KernelJobOptions, "buffers">,
  features?: ReadonlySet<string>
): Promise<KernelSource & {translation?: Translation}> {
  const {conditions, constants, workgroupSize} = options;
  if (hasSpirv(main)) {
    if (workgroupSize || Object.keys({...conditions, ...constants}).length > 0) {
      throw new Error(
        "conditions, constants and workgroupSize are for WGSL; define a macro instead"
      );
    }
    const translation = readSpirv(main, {
      ...options,
      features,
      formats: formatsIn(options.buffers)
    });
    const {tree} = translation;
    return {...kernelSourceOf(tree, writtenName(entryPoints(tree)[0]), {}), translation};
  }
  const tree = specialize(link({main, conditions}), options);
  const names = entryPoints(tree).map(writtenName);
  let entryPoint: string;
  try {
    entryPoint = chooseEntryPoint(main.name ?? "The kernel", names, options.entryPoint);
  } catch (error) {
    const [first] = entryPoints(tree);
    const place = first ? tree.locate(first.at ?? 0) : {shader: main, line: 1, column: 1};
    throw placed(error as Error, place);
  }
  const typed = new TypedTree(tree);
  const declared = overridesOf(typed);
  const overrides: Record<string, number> = {};
  for (const [name, value] of Object.entries(options.overrides ?? {})) {
    const override = declared.find((it) => it.name === name || it.key === name);
    if (!override) {
      const others =
        declared.length > 0 ? `, only: ${declared.map((it) => it.name).join(", ")}` : "";
      throw new Error(`${main.name ?? "The kernel"} has no override ${name}${others}`);
    }
    // WebGPU would drop the fraction without a word.
    if (/^[iu]32$/.test(override.type) && !Number.isInteger(+value)) {
      throw new RangeError(`The override ${name} is ${value}, which no ${override.type} can hold`);
    }
    overrides[override.key] = +value;
  }
  for (const used of typed.reachedFrom(entryPoints(tree)[names.indexOf(entryPoint)])) {
    if (used.kind !== "override" || used.init) continue;
    const {name, key} = overrideOf(typed, used);
    if (!(key in overrides)) typed.fail(used, `${name} is an override with no value: give it one`);
  }
  return kernelSourceOf(tree, entryPoint, overrides, options);
}

async function compileShader(
  scope: Scope,
  main: Shader,
  options: KernelJobOptions
): Promise<{kernel: Kernel; translation?: Translation}> {
  const source = await kernelSource(main, options, scope.device.features);
  const {tree, entryPoint, overrides, translation} = source;
  const label = main.name ?? writtenName(entryPoints(tree).find((it) => it.name === entryPoint)!);
  const compile = (tree: Tree) => compileTree(scope, tree, {label, entryPoint, overrides});
  return {
    kernel: await (translation ? compileTrusting(tree, compile) : compile(tree)),
    translation
  };
}

/** The recipe lasts as long as the shader, so it leaves out the buffers, which may be large. */
function noteShader(main: Shader, launch: KernelJobOptions, kernel: Kernel): void {
  const {buffers: _, ...options} = launch;
  noteRecipe([main], {
    kernel,
    compile: async (scope, swap) => (await compileShader(scope, swap(main), options)).kernel
  });
}

/** Makes a job of any compute kernel, laying out its buffers from the kernel's own types. */
export async function kernelJob(
  scope: Scope,
  shader: Shader | string,
  asked: KernelJobOptions | VariantOptions
): Promise<KernelJob> {
  const written = typeof shader === "string" ? {code: shader} : shader;
  const main = await withSpirv(written, sourceOptions(written, asked), scope.toolchain);
  const launch = "like" in asked ? inherit(main, asked) : asked;
  const {arrayLength, stage, ...options} = launch;
  const {kernel, translation} = await compileShader(scope, main, options);
  if (!translation) noteShader(main, options, kernel);
  const {label} = kernel;
  const module = moduleOf(kernel);
  const grid = gridOf(scope.device, module, launch);
  const buffers = byVariable(module, translation, launch.buffers ?? {});
  const unknown = Object.keys(buffers).find((name) => !module.variable(name));
  if (unknown) {
    const names = kernel.resources.map(({name}) => name).join(", ");
    throw new Error(`${label} binds nothing named ${unknown}, only: ${names}`);
  }
  const bindings: Record<string, Binding> = recursionBindings(scope, kernel, grid);
  const outputs: Record<string, GPUBuffer> = {};
  const textures: Record<string, GPUTexture> = {};
  const zeroFilled: string[] = [];
  const defaultSamplers: string[] = [];
  const resets: ((encoder: GPUCommandEncoder) => void)[] = [];

  function bind({name, type, layout, space, writable}: Variable): Binding {
    const given = Object.hasOwn(buffers, name) ? buffers[name] : undefined;
    if (given instanceof GPUTexture)
      return viewOf((textures[name] = given), {dimension: viewDimension(type as TextureType)});
    if (isBinding(given)) return given;
    if (type.kind === "sampler") {
      if (given === undefined && !type.comparison) defaultSamplers.push(name);
      return launchSampler(scope.device, name, type.comparison, given);
    }
    if (type.kind === "texture") {
      const {texture, view, isBlank} = launchTexture(scope, name, type, given);
      if (isBlank) zeroFilled.push(name);
      textures[name] = texture;
      if (type.access === "read_write") {
        const initial = launchTexture(scope, name, type, given);
        const size = [texture.width, texture.height, texture.depthOrArrayLayers];
        resets.push((encoder) => encoder.copyTextureToTexture(initial, {texture}, size));
      }
      return view;
    }
    if (typeof given === "string" && !isFill(given)) {
      throw new TypeError(
        `${name} is given "${given as string}", and the fills are random and ramp`
      );
    }
    const {maxStorageBufferBindingSize, maxUniformBufferBindingSize} = scope.device.limits;
    const limit = space === "uniform" ? maxUniformBufferBindingSize : maxStorageBufferBindingSize;
    const length = runtimeArray(layout) && ((isFill(given) && lengthOf(given)) || arrayLength);
    const value = isFill(given) ? length : ((given as Value) ?? length);
    const bytes = byteLength(layout, value, name);
    if (bytes > limit)
      throw new RangeError(`${name} needs ${bytes} bytes, and this device binds ${limit} at most`);
    // Another language's uniforms may be read as whole vec4s.
    const padded = space === "uniform" ? roundUp(bytes, 16) : bytes;
    const contents = isFill(given)
      ? filled(layout, given, name, {length, bytes: padded})
      : encode(layout, value, name, padded);
    if (typeof contents === "number") zeroFilled.push(name);
    const buffer = createBuffer(scope, name, contents);
    if (!writable) return buffer;
    const initial =
      typeof contents !== "number" && createBuffer(scope, `${name}, at first`, contents);
    resets.push((encoder) =>
      initial
        ? encoder.copyBufferToBuffer(initial, 0, buffer, 0, buffer.size)
        : encoder.clearBuffer(buffer)
    );
    return (outputs[name] = buffer);
  }

  const variables = kernel.resources
    .filter(({name}) => !Object.hasOwn(bindings, name))
    .map(({name}) => module.variable(name)!);
  const unsized = variables.filter(
    ({name, type, layout}) =>
      !Object.hasOwn(buffers, name) &&
      (type.kind === "texture" || (type.kind !== "sampler" && runtimeArray(layout) && !arrayLength))
  );
  await scope.turn(() => {
    for (const variable of variables) {
      try {
        bindings[variable.name] = bind(variable);
      } catch (error) {
        if (variable === unsized[0]) nameAll(error as Error, unsized);
        const [{at}] = [...module.variables].find(([, other]) => other === variable)!;
        throw placed(error as Error, module.placeOf(at));
      }
    }
  });
  return {
    kernel,
    launch,
    outputs,
    textures,
    dispatches: [
      {stage: stage ?? label, kernel, bindings, workgroups: grid, zeroFilled, defaultSamplers}
    ],
    reset: (encoder) => resets.forEach((reset) => reset(encoder)),
    async read<T>(name: string) {
      if (!Object.hasOwn(outputs, name)) {
        throw new Error(`${label} has no output ${name}, only: ${Object.keys(outputs).join(", ")}`);
      }
      const bytes = await scope.turn(() => readBuffer(scope, outputs[name]));
      const like = isFill(buffers[name]) ? undefined : (buffers[name] as Value);
      return decode(module.variable(name)!.layout, bytes, like) as T;
    }
  };
}

/** A variant inherits macros if it has a preprocessor, and an entry point if it has that one. */
function sourceOptions(shader: Shader, asked: KernelJobOptions | VariantOptions): SourceOptions {
  if (!("like" in asked) || !needsCompiler(shader)) return asked;
  const {entryPoint, defines} = asked.like.launch;
  return {
    entryPoint: asked.entryPoint ?? entryPointsIn(shader.code).find((it) => it === entryPoint),
    defines: {...defines, ...asked.defines}
  };
}

/** The launch that a variant gets from the job that it is like. */
export function inherit(main: Shader, {like: {launch}, ...own}: VariantOptions): KernelJobOptions {
  const {conditions = launch.conditions} = own;
  const names = new Set(hasSpirv(main) ? namesIn(main) : namesInWgsl(link({main, conditions})));
  const declared = <T>(given: Record<string, T> = {}): Record<string, T> =>
    Object.fromEntries(Object.entries(given).filter(([name]) => names.has(name)));
  return {
    ...launch,
    ...((own.workgroups ?? own.threads) && {workgroups: undefined, threads: undefined}),
    stage: undefined,
    conditions: hasSpirv(main) ? undefined : conditions,
    entryPoint: names.has(launch.entryPoint!) ? launch.entryPoint : undefined,
    ...own,
    defines: {...launch.defines, ...own.defines},
    buffers: {...declared(launch.buffers), ...own.buffers},
    constants: {...declared(launch.constants), ...own.constants},
    overrides: {...declared(launch.overrides), ...own.overrides}
  };
}

function namesInWgsl(tree: Tree): string[] {
  return [
    ...tree.declarations.flatMap((it) => ("name" in it && it.kind !== "fn" ? writtenName(it) : [])),
    ...entryPoints(tree).map(writtenName),
    ...overridesOf(new TypedTree(tree)).map(({key}) => key)
  ];
}

/** The error of a launch that leaves out the sizes of these textures and runtime-sized arrays. */
export type UnsizedError = Error & {unsized: Variable[]};

/** Has the error about the first name the rest too, so that one more try is enough. */
function nameAll(error: Error, unsized: Variable[]): UnsizedError {
  const others = unsized.slice(1).map(({name}) => name);
  if (others.length > 0) error.message += `; likewise ${formatList(others)}`;
  return Object.assign(error, {unsized});
}

/** Has the editor show an error of the launch at the kernel's line that it concerns. */
function placed(error: Error, place: Place): Error {
  return Object.assign(error, {place, reason: error.message});
}

function isBinding(given: unknown): given is Binding {
  if (given instanceof GPUBuffer || given instanceof GPUTextureView || given instanceof GPUSampler)
    return true;
  return (given as GPUBufferBinding | undefined)?.buffer instanceof GPUBuffer;
}
