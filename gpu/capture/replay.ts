import {createBuffer, readBuffer, writeBuffer} from "../device/buffers.js";
import {type Binding, type Job, run, submit} from "../device/job.js";
import {compileTree} from "../device/kernel.js";
import {recursionBindings} from "../device/recursion.js";
import type {Scope} from "../device/scope.js";
import {viewOf} from "../device/textures.js";
import {type EntryOptions, kernelSource} from "../profile/kernel-job.js";
import {moduleOf} from "../profile/instrument/instrument.js";
import {roundUp} from "../wgsl/layout.js";
import type {Shader} from "../wgsl/shader.js";
import type {Call} from "../wire/messages.js";
import {Player} from "../wire/player.js";
import depthCode from "./depth.wgsl?raw";
import {type Difference, differenceOf, floatsOf} from "./difference.js";
import {
  type CapturedBinding,
  type CapturedDispatch,
  type Digest,
  kernelOf,
  largestDispatch,
  type OpenCapture
} from "./format.js";
import {isDepth, levelLayout} from "./texels.js";

export interface CapturedJobOptions extends EntryOptions {
  /** Stands in for the captured shader. Its variables are bound by name, or else by binding. */
  shader?: Shader;
  /** Which of the kernel's dispatches, from 0: the first of its largest unless given. */
  dispatch?: number;
  workgroups?: number | readonly number[];
  /** Buffers, views and samplers of your own, by name, for variables that the shader has gained. */
  bindings?: Record<string, Binding>;
}

/** One captured dispatch, which starts from the captured contents each time it runs. */
export interface CapturedJob extends Job {
  /** The buffers that the captured kernel could write, by name. */
  outputs: Record<string, GPUBufferBinding>;
  /** Runs it, and says where it leaves other bytes than the program's own run did. */
  differences(): Promise<Difference[]>;
}

/** Makes the job of one captured dispatch, to run, time, profile or check. */
export async function capturedJob(
  scope: Scope,
  capture: OpenCapture,
  label: string,
  options: CapturedJobOptions = {}
): Promise<CapturedJob> {
  const captured = kernelOf(capture, label);
  const {shader = {name: captured.name, code: captured.code}} = options;
  const {dispatch: index = largestDispatch(captured)} = options;
  const dispatch = captured.dispatches[index];
  if (!dispatch) {
    const last = captured.dispatches.length - 1;
    throw new RangeError(`The dispatches of ${label} go from 0 to ${last}, not to ${index}`);
  }
  const source = await kernelSource(shader, {
    ...options,
    entryPoint: options.entryPoint ?? captured.entryPoint,
    overrides: {...captured.overrides, ...options.overrides}
  });
  const memory = new ReplayMemory(scope, capture, dispatch);
  const [kernel] = await Promise.all([
    compileTree(scope, source.tree, {...source, label: shader.name ?? label}),
    memory.load()
  ]);
  const workgroups = [options.workgroups ?? dispatch.workgroups].flat();
  const bindings = {...recursionBindings(scope, kernel, workgroups), ...options.bindings};
  for (const {name, group, binding} of kernel.resources) {
    const match =
      dispatch.bindings.find((it) => it.name === name) ??
      dispatch.bindings.find((it) => it.group === group && it.binding === binding);
    if (Object.hasOwn(bindings, name)) continue;
    if (!match) throw new Error(`The capture has nothing for ${name}: give it in bindings`);
    bindings[name] = memory.bindings.get(match)!;
  }
  const job: Job = {
    dispatches: [{stage: label, kernel, bindings, workgroups}],
    reset: (encoder) => memory.resets.forEach((reset) => reset(encoder))
  };
  const written = dispatch.bindings.filter((it) => it.kind === "buffer" && it.after);
  return {
    ...job,
    outputs: Object.fromEntries(
      written.map((it) => [it.name, memory.bindings.get(it) as GPUBufferBinding])
    ),
    async differences() {
      await run(scope, job);
      const found: Difference[] = [];
      for (const {name, after, format, read} of memory.outputs) {
        const floats = floatsOf(format ?? moduleOf(kernel).variable(name)?.type);
        const [actual, expected] = await Promise.all([scope.turn(read), capture.read(after)]);
        const difference = differenceOf(name, new Uint8Array(actual), expected, floats);
        if (difference) found.push(difference);
      }
      return found;
    }
  };
}

type BufferBinding = CapturedBinding & {kind: "buffer"};
type TextureBinding = CapturedBinding & {kind: "texture"};

/** A dispatch's buffers, textures and samplers, made again. */
class ReplayMemory {
  readonly bindings = new Map<CapturedBinding, Binding>();
  readonly resets: ((encoder: GPUCommandEncoder) => void)[] = [];
  readonly outputs: {
    name: string;
    after: Digest;
    format?: GPUTextureFormat;
    read: () => Promise<ArrayBuffer>;
  }[] = [];
  readonly #contents = new Map<Digest, Uint8Array>();
  readonly #player: Player;

  constructor(
    readonly scope: Scope,
    readonly capture: OpenCapture,
    readonly dispatch: CapturedDispatch
  ) {
    this.#player = new Player(scope.device);
  }

  async load(): Promise<void> {
    const {bindings, calls} = this.dispatch;
    const buffers = bindings.filter((it) => it.kind === "buffer");
    const textures = bindings.filter((it) => it.kind === "texture");
    const needed = new Set(
      [...buffers, ...textures.flatMap((it) => it.levels)].map((it) => it.before)
    );
    await Promise.all(
      [...needed].map(async (digest) => this.#contents.set(digest, await this.capture.read(digest)))
    );
    await this.scope.turn(() => {
      for (const call of calls) {
        // The profiler must know a view's format, so views are made apart.
        if (call[1] !== "createView") this.#player.play(this.#adapted(call, textures));
      }
      // Ranges of one buffer stay in one, so that they overlap and share cache lines as they did.
      const key = ({buffer, after}: BufferBinding): string => `${buffer} ${!after}`;
      for (const shared of new Set(buffers.map(key))) {
        this.#addBuffer(buffers.filter((it) => key(it) === shared));
      }
      for (const binding of textures) this.#addTexture(binding);
      for (const it of bindings)
        if (it.kind === "sampler") this.bindings.set(it, this.#get(it.sampler));
    });
    this.#contents.clear();
  }

  /** A texture gets the usage and the formats that a replay needs of it. */
  #adapted(call: Call, textures: TextureBinding[]): Call {
    const [target, method, [shape], id] = call as [number, string, [GPUTextureDescriptor], number];
    if (method !== "createTexture") return call;
    const {COPY_SRC, COPY_DST, TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT} =
      GPUTextureUsage;
    const isStorage = textures.some(({texture, storage}) => texture === id && storage);
    const filling = isDepth(shape) ? RENDER_ATTACHMENT : COPY_SRC | COPY_DST;
    const usage = TEXTURE_BINDING | filling | (isStorage ? STORAGE_BINDING : 0);
    const viewFormats = this.dispatch.calls
      .flatMap(([of, , [view]]) => (of === id && (view as GPUTextureViewDescriptor).format) || [])
      .filter(() => !isDepth(shape));
    return [target, method, [{...shape, usage, viewFormats}], id];
  }

  #get<T>(id: number): T {
    return this.#player.revive({$: id}) as T;
  }

  #addBuffer(ranges: BufferBinding[]): void {
    const {scope} = this;
    const bytesOf = ({before}: BufferBinding): Uint8Array => this.#contents.get(before)!;
    const base = Math.floor(Math.min(...ranges.map(({offset}) => offset)) / 256) * 256;
    const end = Math.max(...ranges.map((it) => it.offset + bytesOf(it).length));
    const buffer = createBuffer(scope, ranges[0].name, roundUp(end - base, 16));
    for (const range of ranges) {
      const {name, after, group} = range;
      const [offset, size] = [range.offset - base, bytesOf(range).length];
      // Immediate data is read as a uniform, whose type may be padded.
      this.bindings.set(range, group === undefined ? {buffer} : {buffer, offset, size});
      writeBuffer(scope.device, buffer, bytesOf(range), offset);
      if (!after) continue;
      const initial = createBuffer(scope, `${name}, at first`, bytesOf(range));
      this.resets.push((encoder) => encoder.copyBufferToBuffer(initial, 0, buffer, offset, size));
      this.outputs.push({name, after, read: () => readBuffer(scope, buffer, {offset, size})});
    }
  }

  #addTexture(binding: TextureBinding): void {
    const {scope} = this;
    const {device} = scope;
    const texture = scope.own(this.#get<GPUTexture>(binding.texture));
    const [, , [view]] = this.dispatch.calls.find(([, , , id]) => id === binding.view)!;
    this.bindings.set(binding, viewOf(texture, view as GPUTextureViewDescriptor));
    for (const {level: mipLevel, before, after} of binding.levels) {
      const {size, bytes, ...rows} = levelLayout(texture, mipLevel);
      const contents = this.#contents.get(before)!;
      if (isDepth(texture)) this.#drawDepth(texture, mipLevel, contents);
      else device.queue.writeTexture({texture, mipLevel}, contents, rows, size);
      if (!after) continue;
      const initial = {buffer: createBuffer(scope, `${binding.name}, at first`, contents), ...rows};
      this.resets.push((encoder) =>
        encoder.copyBufferToTexture(initial, {texture, mipLevel}, size)
      );
      const read = (): Promise<ArrayBuffer> =>
        scope.within(async (scope) => {
          const buffer = createBuffer(scope, binding.name, bytes);
          await submit(device, (encoder) =>
            encoder.copyTextureToBuffer({texture, mipLevel}, {buffer, ...rows}, size)
          );
          return readBuffer(scope, buffer);
        });
      this.outputs.push({name: binding.name, after, format: texture.format, read});
    }
  }

  #drawDepth(texture: GPUTexture, level: number, contents: Uint8Array): void {
    const {device} = this.scope;
    const {size, bytesPerRow, rowsPerImage} = levelLayout(texture, level);
    const module = device.createShaderModule({code: depthCode});
    const pipeline = device.createRenderPipeline({
      layout: "auto",
      vertex: {module},
      fragment: {module, targets: []},
      depthStencil: {format: texture.format, depthWriteEnabled: true, depthCompare: "always"}
    });
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const plane = size.slice(0, 2);
    const source = this.scope.own(device.createTexture({size: plane, format: "r32float", usage}));
    const entries = [{binding: 2, resource: source.createView()}];
    const group = device.createBindGroup({layout: pipeline.getBindGroupLayout(0), entries});
    const stencil = {stencilLoadOp: "clear", stencilStoreOp: "store"} as const;
    for (let layer = 0; layer < size[2]; layer++) {
      const offset = layer * bytesPerRow * rowsPerImage;
      device.queue.writeTexture({texture: source}, contents, {offset, bytesPerRow}, plane);
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginRenderPass({
        colorAttachments: [],
        depthStencilAttachment: {
          view: texture.createView({
            dimension: "2d",
            baseMipLevel: level,
            mipLevelCount: 1,
            baseArrayLayer: layer
          }),
          depthLoadOp: "load",
          depthStoreOp: "store",
          ...(texture.format.includes("stencil") && stencil)
        }
      });
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group);
      pass.draw(3);
      pass.end();
      device.queue.submit([encoder.finish()]);
    }
  }
}
