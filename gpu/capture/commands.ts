// Watches one command encoder. Copies cannot be made inside a pass, so a pass is ended before and
// after each picked dispatch, and begun again with the same state.

import {INTERFACES} from "../wire/interfaces.js";
import {bytesOf} from "../bytes.js";
import {type BufferRange, Writes} from "./buffer-cache.js";
import type {CapturedBinding, CapturedDispatch, Digest} from "./format.js";
import type {DeviceObjects, Resource, Slot, WatchedPipeline} from "./objects.js";
import {patch, unpatched} from "./patch.js";
import {type Snapshot, type Snapshots, Uncapturable} from "./snapshots.js";
import {levelLayout} from "./texels.js";

/** Contents that are on their way from the GPU, are to be fetched at the submission, or are here. */
export type Source = Snapshot | BufferRange | Uint8Array<ArrayBuffer>;

/** A picked dispatch. Once its sources have been read, it can be put as a capture has it. */
export interface Picked {
  watched: WatchedPipeline;
  /** Set if it is left out. */
  reason?: string;
  sources: Source[];
  /** Where an indirect dispatch's launch will be. */
  launch?: Snapshot;
  describe(digestOf: (source: Source) => Digest): CapturedDispatch;
}

/** What an encoder needs of the watcher of its device. */
export interface Watcher {
  readonly objects: DeviceObjects;
  readonly snapshots: Snapshots;
  frame(): number;
  /** Whether the user wants this dispatch, or else why it must be left out although they do. */
  picks(watched: WatchedPipeline, passLabel: string, pickedSoFar: number): boolean | string;
}

interface PassState {
  pipeline?: GPUComputePipeline;
  groups: Map<number, {group: GPUBindGroup | null | undefined; offsets: number[]}>;
  immediates?: Uint8Array<ArrayBuffer>;
  debugGroups: string[];
}

type Launch = {workgroups: number[]} | {buffer: GPUBuffer; offset: number};
type Bound = {slot: Slot; resource: Resource | undefined};

const UNKNOWN_PIPELINE: WatchedPipeline = {
  pipeline: {label: "unknown", code: "", entryPoint: "", overrides: {}},
  labels: [],
  slots: "its pipeline was made before the capture began"
};

export class WatchedEncoder {
  readonly picked: Picked[] = [];
  /** All that the encoder's dispatches ran, picked or not. */
  readonly pipelines = new Set<WatchedPipeline>();
  readonly snapshots: Snapshot[] = [];
  /** Those that its dispatches meet as they are when it is submitted. */
  readonly ranges: BufferRange[] = [];
  readonly writes = new Writes();
  marker?: Snapshot;
  readonly #real: GPUCommandEncoder;
  /** The snapshots that nothing has outdated, by resource and then by part. */
  readonly #current = new Map<object, Map<string, Snapshot>>();

  constructor(
    readonly watcher: Watcher,
    encoder: GPUCommandEncoder
  ) {
    const real = (this.#real = unpatched(encoder));
    for (const name of Object.keys(INTERFACES.GPUCommandEncoder)) {
      const method = Reflect.get(real, name) as (...args: unknown[]) => unknown;
      patch(encoder, {[name]: (...args: unknown[]) => (this.#touch(args), method(...args))});
    }
    patch(encoder, {
      beginComputePass: (descriptor = {}) => this.#begin(descriptor),
      beginRenderPass: (descriptor) => this.#watchDrawing(real.beginRenderPass(descriptor))
    });
  }

  /** Takes any buffer among a command's arguments for written. */
  #touch(args: unknown[]): void {
    this.#current.clear();
    for (const arg of args) {
      const {buffer = arg as GPUBuffer} = Object(arg) as Partial<GPUTexelCopyBufferInfo>;
      if (this.watcher.objects.bufferIds.has(buffer)) this.writes.buffers.add(buffer);
    }
  }

  /** A fragment shader may write whatever buffer it is given. */
  #watchDrawing(pass: GPURenderPassEncoder): GPURenderPassEncoder {
    const real = unpatched(pass);
    this.#current.clear();
    return patch(pass, {
      setBindGroup: (index, group, ...rest: unknown[]) => {
        this.#touch([...(this.watcher.objects.groups.get(group!)?.values() ?? [])]);
        return real.setBindGroup(index, group, ...(rest as []));
      },
      executeBundles: (bundles) => ((this.writes.isUnknown = true), real.executeBundles(bundles))
    });
  }

  #begin(descriptor: GPUComputePassDescriptor): GPUComputePassEncoder {
    const first = this.#real.beginComputePass(descriptor);
    const {label = "", timestampWrites: {querySet, endOfPassWriteIndex} = {}} = descriptor;
    const timestampWrites =
      endOfPassWriteIndex === undefined ? undefined : {querySet: querySet!, endOfPassWriteIndex};
    const state: PassState = {groups: new Map(), debugGroups: []};
    let pass = unpatched(first);

    const outside = (task: () => void): void => {
      state.debugGroups.forEach(() => pass.popDebugGroup());
      pass.end();
      task();
      pass = this.#real.beginComputePass({label, ...(timestampWrites && {timestampWrites})});
      for (const name of state.debugGroups) pass.pushDebugGroup(name);
      if (state.pipeline) pass.setPipeline(state.pipeline);
      for (const [index, {group, offsets}] of state.groups) {
        if (group) pass.setBindGroup(index, group, offsets);
      }
      if (state.immediates) pass.setImmediates(0, state.immediates);
    };
    const dispatch = (launch: Launch, encode: () => undefined): undefined => {
      this.#dispatch(state, label, launch, outside, encode);
    };

    return patch(first, {
      setPipeline: (pipeline) => pass.setPipeline((state.pipeline = pipeline)),
      setBindGroup: (index, group, ...rest: unknown[]) => {
        const [given = [], start = 0, length = Infinity] = rest as [
          Iterable<number>?,
          number?,
          number?
        ];
        const offsets = [...given].slice(start, start + length);
        state.groups.set(index, {group, offsets});
        return pass.setBindGroup(index, group, offsets);
      },
      ...("setImmediates" in first && {
        setImmediates: (offset, data, start = 0, length = Infinity) => {
          const unit = (data as Uint8Array).BYTES_PER_ELEMENT ?? 1;
          const bytes = bytesOf(data).slice(unit * start, unit * (start + length));
          const all = new Uint8Array(
            Math.max(state.immediates?.length ?? 0, offset + bytes.length)
          );
          all.set(state.immediates ?? []);
          all.set(bytes, offset);
          state.immediates = all;
          return pass.setImmediates(offset, bytes);
        }
      }),
      pushDebugGroup: (name) => (state.debugGroups.push(name), pass.pushDebugGroup(name)),
      popDebugGroup: () => (state.debugGroups.pop(), pass.popDebugGroup()),
      insertDebugMarker: (name) => pass.insertDebugMarker(name),
      dispatchWorkgroups: (x, y = 1, z = 1) =>
        dispatch({workgroups: [x, y, z].map(Math.trunc)}, () => pass.dispatchWorkgroups(x, y, z)),
      dispatchWorkgroupsIndirect: (buffer, offset) =>
        dispatch({buffer, offset}, () => pass.dispatchWorkgroupsIndirect(buffer, offset)),
      end: () => pass.end()
    });
  }

  #dispatch(
    state: PassState,
    passLabel: string,
    launch: Launch,
    outside: (task: () => void) => void,
    encode: () => void
  ): void {
    const {watcher} = this;
    const watched = watcher.objects.pipelines.get(state.pipeline!)?.() ?? UNKNOWN_PIPELINE;
    this.pipelines.add(watched);
    const picks = watcher.picks(watched, passLabel, this.picked.filter((it) => !it.reason).length);
    let bound: Bound[] | undefined;
    try {
      if (typeof picks === "string") throw new Uncapturable(picks);
      if (picks) bound = this.#bound(watched, state, launch);
    } catch (error) {
      if (!(error instanceof Uncapturable)) throw error;
      this.picked.push({watched, reason: error.message, sources: [], describe: () => undefined!});
    }
    if (!bound) {
      this.#current.clear();
      this.#noteWrites(watched, state);
      return encode();
    }

    let [before, after]: Source[][][] = [[], []];
    let indirect: Snapshot | undefined;
    outside(() => {
      this.marker ??= this.#noted(watcher.snapshots.ofMarker(this.#real));
      before = bound.map(({resource}) => (resource ? this.#take(resource) : [state.immediates!]));
      if ("buffer" in launch) {
        const {buffer, offset} = launch;
        indirect = this.#noted(watcher.snapshots.ofBuffer(this.#real, buffer, offset, 12));
      }
    });
    encode();
    this.#noteWrites(watched, state);
    outside(() => {
      const written = bound.map(({slot, resource}) => (slot.writable ? resource : undefined));
      for (const resource of written) if (resource) this.#current.delete(memoryOf(resource));
      after = written.map((resource) => (resource ? this.#take(resource) : []));
    });
    const frame = watcher.frame();
    this.picked.push({
      watched,
      sources: [...before, ...after].flat(),
      launch: indirect,
      describe: (digestOf) => ({
        frame,
        workgroups: "workgroups" in launch ? launch.workgroups : [],
        calls: [
          ...new Set(bound.flatMap(({resource: it}) => (it && "calls" in it ? it.calls : [])))
        ],
        bindings: bound.map((it, i) =>
          describe(it, before[i].map(digestOf), after[i].map(digestOf))
        )
      })
    });
  }

  #noteWrites({slots}: WatchedPipeline, {groups}: PassState): void {
    if (typeof slots === "string") return void (this.writes.isUnknown = true);
    for (const slot of slots.filter(({writable}) => writable)) {
      const {group} = groups.get(slot.group!) ?? {};
      const resource = this.watcher.objects.groups.get(group!)?.get(slot.binding!);
      if (resource?.kind === "buffer") this.writes.buffers.add(resource.buffer);
    }
  }

  /** What each of a kernel's variables is bound to. Immediate data has no resource. */
  #bound({slots}: WatchedPipeline, {groups, immediates}: PassState, launch: Launch): Bound[] {
    const {objects, snapshots} = this.watcher;
    if (typeof slots === "string") throw new Uncapturable(slots);
    if ("buffer" in launch && !objects.bufferIds.has(launch.buffer)) {
      throw new Uncapturable("its indirect buffer was made before the capture began");
    }
    const bound = slots.map((slot): Bound => {
      if (slot.group === undefined && immediates) return {slot, resource: undefined};
      const {group, offsets} = groups.get(slot.group!) ?? {};
      const resource = objects.groups.get(group!)?.get(slot.binding!);
      if (!resource) {
        const cause = "an external texture, or was made before the capture began";
        throw new Uncapturable(`${slot.name} is ${cause}`);
      }
      if (
        resource.kind === "texture" &&
        (resource.texture.sampleCount > 1 || resource.hasStencil)
      ) {
        throw new Uncapturable(`${slot.name} is a multisampled or a stencil texture`);
      }
      if (resource.kind !== "buffer") return {slot, resource};
      const offset = resource.offset + (offsets![resource.dynamic] ?? 0);
      // A uniform's size need not be whole words, and a copy's must.
      const size = Math.min(resource.size + 3, resource.buffer.size - offset);
      return {slot, resource: {...resource, offset, size: Math.max(0, size - (size % 4))}};
    });
    const copied = bound.filter(
      ({slot, resource}) => slot.writable || !this.#isUntouched(resource)
    );
    snapshots.checkRoom(copied.flatMap(({resource}) => (resource ? sizesOf(resource) : [])));
    return bound;
  }

  #isUntouched(resource: Resource | undefined): boolean {
    return resource?.kind === "buffer" && !this.writes.has(resource.buffer);
  }

  /** The contents of a buffer's range, or of each mip level of a view. */
  #take(resource: Resource): Source[] {
    if (resource.kind === "sampler") return [];
    if (resource.kind === "buffer" && this.#isUntouched(resource)) {
      this.ranges.push(resource);
      return [resource];
    }
    const {snapshots} = this.watcher;
    const known = this.#current.get(memoryOf(resource)) ?? new Map<string, Snapshot>();
    this.#current.set(memoryOf(resource), known);
    const once = (part: string, take: () => Snapshot): Snapshot => {
      if (!known.has(part)) known.set(part, this.#noted(take()));
      return known.get(part)!;
    };
    if (resource.kind === "texture") {
      return resource.levels.map((level) =>
        once(`${level}`, () => snapshots.ofLevel(this.#real, resource.texture, level))
      );
    }
    const {buffer, offset, size} = resource;
    return [once(`${offset} ${size}`, () => snapshots.ofBuffer(this.#real, buffer, offset, size))];
  }

  #noted(snapshot: Snapshot): Snapshot {
    this.snapshots.push(snapshot);
    return snapshot;
  }
}

function memoryOf(resource: Resource): object {
  if (resource.kind === "sampler") return resource;
  return resource.kind === "buffer" ? resource.buffer : resource.texture;
}

function sizesOf(resource: Resource): number[] {
  if (resource.kind !== "texture") return resource.kind === "buffer" ? [resource.size] : [];
  return resource.levels.map((level) => levelLayout(resource.texture, level).bytes);
}

function describe({slot, resource}: Bound, before: Digest[], after: Digest[]): CapturedBinding {
  const {writable: _, ...place} = slot;
  const contents = (index: number) => ({before: before[index], after: after[index]});
  if (!resource || resource.kind === "buffer") {
    const {id: buffer = 0, offset = 0} = resource ?? {};
    return {...place, kind: "buffer", buffer, offset, ...contents(0)};
  }
  const [made, view] = resource.calls.map(([, , , result]) => result!);
  if (resource.kind === "sampler") return {...place, kind: "sampler", sampler: made};
  const levels = resource.levels.map((level, index) => ({level, ...contents(index)}));
  return {...place, kind: "texture", texture: made, view, levels};
}
