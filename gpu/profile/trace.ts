import {createBuffer, readBuffer} from "../device/buffers.js";
import {type Dispatch, encodeDispatch, submit} from "../device/job.js";
import type {Scope} from "../device/scope.js";
import type {Instrumented} from "./instrument.js";

/** As in `probes.wgsl`. */
export const CHUNK_WORDS = 32;
const HEADER_WORDS = 256;
const EVENTS_AT = 7;

const CHUNK_BYTES = 4 * CHUNK_WORDS;
const HEADER_BYTES = 4 * HEADER_WORDS;

/** A sample is thinned until its trace fits in this. */
const BUDGET_BYTES = 48 << 20;

/** The room a lane gets on the first try: a thousand events. */
const FIRST_CHUNKS_A_LANE = 32;

export interface Sampling {
  lanes: number;
  /** About how many warps of a dispatch to trace. */
  sampleWarps: number;
  seed: number;
}

/** What the sampled workgroups of one dispatch did. */
export interface Trace {
  words: Uint32Array;
  /** The sampled workgroups, each with the chunk at which its first lane starts. */
  sample: {workgroup: number; chunk: number}[];
  workgroups: number;
  /** Events in all lanes, sampled or not. */
  events: number;
}

/** Runs dispatches with probes, in a buffer that grows as they need. */
export class Tracer {
  #buffer?: GPUBuffer;

  constructor(
    readonly scope: Scope,
    readonly sampling: Sampling
  ) {}

  /** Traces a dispatch. When the trace overflows, `undo` must take back what the dispatch wrote. */
  async trace(dispatch: Dispatch, probed: Instrumented, undo: () => Promise<void>): Promise<Trace> {
    const {lanes, sampleWarps, seed} = this.sampling;
    const {module} = probed;
    const {workgroupSize} = module;
    const grid = await this.#grid(dispatch);
    const workgroups = grid[0] * grid[1] * grid[2];
    if (workgroups >= 2 ** 32) module.refuse(module.entry.name, "it has 2³² workgroups or more");
    const {maxStorageBufferBindingSize, maxBufferSize} = this.scope.device.limits;
    const limit = Math.min(maxStorageBufferBindingSize, maxBufferSize, 2 ** 31) - HEADER_BYTES;
    const budget = sampleWarps === Infinity ? limit : BUDGET_BYTES;
    let wanted = Math.min(workgroups, Math.ceil(sampleWarps / Math.ceil(workgroupSize / lanes)));
    // The least that a workgroup is known to need, and the room it is to get.
    let neededBytes = (workgroupSize + 1) * CHUNK_BYTES;
    let roomBytes = neededBytes * FIRST_CHUNKS_A_LANE;
    while (wanted > 0) {
      if (sampleWarps < Infinity) wanted = Math.min(wanted, Math.floor(budget / neededBytes) || 1);
      if (wanted * neededBytes > limit) {
        const [need, have] = [wanted * neededBytes, limit].map((it) => Math.round(it / 2 ** 20));
        const remedy = wanted > 1 ? "Sample fewer warps" : "Give each invocation less work";
        module.refuse(
          module.entry.name,
          `its trace needs ${need} MiB, over ${have} MiB. ${remedy}`
        );
      }
      const stratum = Math.ceil(workgroups / wanted);
      const sample = pickWorkgroups(workgroups, stratum, seed);
      const bytes = Math.min(sample.length * roomBytes, wanted > 1 ? budget : limit);
      const result = await this.scope.turn(() =>
        this.#run(dispatch, probed, grid, stratum, sample, bytes)
      );
      if (typeof result !== "number") return result;
      // A kernel that shares out work with atomics needs a little more or less each time.
      neededBytes = Math.max(neededBytes, result / sample.length) * 1.125;
      roomBytes = neededBytes * 1.5;
      await undo();
    }
    return {words: new Uint32Array(), sample: [], workgroups, events: 0};
  }

  /** Gives the trace, or the bytes it would have needed. */
  async #run(
    dispatch: Dispatch,
    {module: {workgroupSize}, traced: kernel}: Instrumented,
    [x, y, z]: number[],
    stratum: number,
    sample: number[],
    bytes: number
  ): Promise<Trace | number> {
    const {scope} = this;
    const size = HEADER_BYTES + Math.floor(bytes / CHUNK_BYTES) * CHUNK_BYTES;
    if (!this.#buffer || this.#buffer.size < size) {
      this.#buffer?.destroy();
      this.#buffer = createBuffer(scope, "trace", size);
    }
    const buffer = this.#buffer;
    const capacity = (buffer.size - HEADER_BYTES) / CHUNK_BYTES;
    const firstChunk = Math.ceil(sample.length / CHUNK_WORDS);
    const start = new Uint32Array(HEADER_WORDS + sample.length);
    const taken = firstChunk + sample.length * workgroupSize;
    start.set([taken, capacity, firstChunk, workgroupSize, x, y, stratum]);
    start.set(sample, HEADER_WORDS);
    scope.device.queue.writeBuffer(buffer, 0, start);
    const bindings = {...dispatch.bindings, warpbook_trace: buffer};
    await submit(scope.device, (encoder) =>
      encodeDispatch(scope.device, encoder, {...dispatch, kernel, bindings})
    );
    const header = new Uint32Array(await readBuffer(scope, buffer, {size: HEADER_BYTES}));
    const [used] = header;
    if (used > capacity) return used * CHUNK_BYTES;
    const chunks = await readBuffer(scope, buffer, {
      offset: HEADER_BYTES,
      size: used * CHUNK_BYTES
    });
    return {
      words: new Uint32Array(chunks),
      sample: sample.map((workgroup, i) => ({workgroup, chunk: firstChunk + i * workgroupSize})),
      workgroups: x * y * z,
      events: header.subarray(EVENTS_AT).reduce((sum, events) => sum + events, 0)
    };
  }

  async #grid({workgroups}: Dispatch): Promise<number[]> {
    if (!("indirect" in workgroups)) return [0, 1, 2].map((axis) => workgroups[axis] ?? 1);
    const {scope} = this;
    const {indirect, offset} = workgroups;
    const grid = new Uint32Array(
      await scope.turn(() => readBuffer(scope, indirect, {offset, size: 12}))
    );
    // WebGPU skips an indirect dispatch that is over the limit.
    const {maxComputeWorkgroupsPerDimension: limit} = scope.device.limits;
    return Array.from(grid, (count) => (count > limit ? 0 : count));
  }
}

/** Picks one workgroup from each run of `stratum`, so that the sample covers the whole dispatch. */
function pickWorkgroups(workgroups: number, stratum: number, seed: number): number[] {
  return Array.from({length: Math.ceil(workgroups / stratum)}, (_, index) => {
    const first = index * stratum;
    return first + (mix(mix(seed) + index) % Math.min(stratum, workgroups - first));
  });
}

/** MurmurHash3's finalizer. */
function mix(x: number): number {
  x = Math.imul(x ^ (x >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return (x ^ (x >>> 16)) >>> 0;
}
