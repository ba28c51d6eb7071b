import {createBuffer, readBuffer} from "../../device/buffers.js";
import {type Dispatch, encodeDispatch} from "../../device/job.js";
import type {Scope} from "../../device/scope.js";
import {roundUp} from "../../wgsl/layout.js";
import {checkLoopsEnded} from "../../wgsl/passes/bound-loops.js";
import {deviceDependencies} from "./dependencies.js";
import type {Instrumented} from "./instrument.js";
import {type Census, type Extent, pickEvenly, Strata, type Weighed} from "./sample.js";

/** As in `probes.wgsl`. */
export const CHUNK_WORDS = 32;
const WARP_SLOTS = 1 << 18;
const ENTRY_WORDS = 3;
const CENSUS_AT = 64;
const BUSIEST_AT = CENSUS_AT + 4 * ENTRY_WORDS * WARP_SLOTS;
const GRID_AT = 16;
const STOPPED_WORD = 9;

const CHUNK_BYTES = 4 * CHUNK_WORDS;
const HEADER_BYTES = BUSIEST_AT + 4 * WARP_SLOTS;

/** The whole of a dispatch runs, however little of it is traced. */
const MAX_INVOCATIONS = 2 ** 31;

/** A sample is thinned until its trace fits in this. */
const BUDGET_BYTES = 40 << 20;

/** The room a lane gets on the first try: a thousand events. */
const FIRST_CHUNKS_A_LANE = 32;

export interface Sampling {
  lanes: number;
  /** About how many warps of the launch to trace. */
  sampleWarps: number;
  seed: number;
  /** Takes back what the launch wrote, so that it can be traced again. */
  undo: () => Promise<void>;
  /** Whether `undo` can succeed. If not, it is called only when there is no other way. */
  repeatable: boolean;
}

/** What the sampled workgroups of one launch did. */
export interface Trace extends Extent {
  words: Uint32Array;
  /** Each with the chunk at which its first lane starts. */
  sample: (Weighed & {workgroup: number; chunk: number})[];
}

/** A dispatch, or several that continue each other, whose workgroups are numbered as one list. */
interface Launch {
  parts: {dispatch: Dispatch; grid: number[]; before: number}[];
  probed: Instrumented;
  lanes: number;
  workgroups: number;
}

/** What came of one try at tracing a launch. */
interface Attempt {
  strata: Strata;
  firstChunk: number;
  /** The chunks that were needed, which may be more than there were. */
  usedBytes: number;
  fits: boolean;
  /** The chunks that were foreseen. */
  read?: ArrayBuffer;
}

/**
 * A kernel that does the same each time needs no second census, and its trace's size is about known.
 * One trip to the GPU then fetches all of a second run.
 */
interface Foreseen {
  strata: Strata;
  bytes: number;
}

/** Runs dispatches with probes, in a buffer that grows as they need. */
export class TraceRecorder {
  #buffer?: GPUBuffer;

  constructor(readonly scope: Scope) {}

  /**
   * The first run traces an even sample, and takes a census of all workgroups. If that shows the
   * sample to be lopsided or too large, a second run traces one that is chosen by the census.
   */
  async trace(dispatches: Dispatch[], probed: Instrumented, sampling: Sampling): Promise<Trace> {
    const {scope} = this;
    const {lanes, sampleWarps, seed} = sampling;
    const {module} = probed;
    const {workgroupSize} = module;
    const launch = await this.#launch(dispatches, probed, lanes);
    const {workgroups} = launch;
    if (workgroups === 0)
      return {
        words: new Uint32Array(),
        sample: [],
        workgroups,
        events: 0,
        mostEvents: 0,
        heaviestShare: 0
      };
    const {maxStorageBufferBindingSize, maxBufferSize} = scope.device.limits;
    const tableBytes = CHUNK_BYTES * tableChunks(workgroups);
    const limit =
      Math.min(maxStorageBufferBindingSize, maxBufferSize, 2 ** 31) - HEADER_BYTES - tableBytes;
    const budget = sampleWarps === Infinity ? limit : BUDGET_BYTES;
    const leastBytes = (workgroupSize + 1) * CHUNK_BYTES;
    const refuse = (bytes: number, sampled: number): never => {
      const [need, have] = [bytes, limit].map((it) => Math.round(it / 2 ** 20));
      const remedy = sampled > 1 ? "Sample fewer warps" : "Give each invocation less work";
      return module.refuse(
        module.entry,
        `its trace needs ${need} MiB, over ${have} MiB. ${remedy}`
      );
    };

    let wanted = Math.min(workgroups, Math.ceil(sampleWarps / Math.ceil(workgroupSize / lanes)));
    if (sampleWarps < Infinity) wanted = Math.min(wanted, Math.floor(budget / leastBytes));
    if (wanted * leastBytes > limit) refuse(wanted * leastBytes, wanted);
    let sample = pickEvenly(workgroups, wanted, seed);
    let bytes = Math.min(wanted * leastBytes * FIRST_CHUNKS_A_LANE, budget);
    let foreseen: Foreseen | undefined;
    // A kernel that shares out work with atomics needs a little more or less each time.
    for (let slack = 1; ; slack *= 1.5) {
      const {strata, firstChunk, usedBytes, fits, read} = await scope.turn(() =>
        this.#run(launch, sample, tableBytes + bytes, foreseen)
      );
      const isFinal = slack > 1 || !sampling.repeatable || strata.isCoveredBy(sample);
      if (fits && isFinal) {
        const chunks = {offset: HEADER_BYTES, size: usedBytes};
        const words = new Uint32Array(
          read && read.byteLength >= usedBytes
            ? read
            : await scope.turn(() => readBuffer(scope, this.#buffer!, chunks)),
          0,
          usedBytes / 4
        );
        const weighed = strata.weigh(sample).map((it, i) => ({
          ...it,
          workgroup: sample[i],
          chunk: firstChunk + i * workgroupSize
        }));
        return {words, sample: weighed, ...strata.extent};
      }
      const needed = (): number =>
        slack * sample.reduce((sum, it) => sum + leastBytes + 4.25 * strata.eventsOf(it), 0);
      sample = strata.pick(wanted, seed);
      while (sampleWarps < Infinity && needed() > budget && wanted > 1) {
        wanted = Math.floor(wanted * Math.min(0.9, budget / needed())) || 1;
        sample = strata.pick(wanted, seed);
      }
      if (needed() > limit) refuse(needed(), wanted);
      bytes = Math.min(limit, Math.max(budget === limit ? 0 : budget, 1.25 * needed()));
      const isSteady = deviceDependencies(module).size === 0;
      foreseen = isSteady ? {strata, bytes: tableBytes + needed()} : undefined;
      await sampling.undo();
    }
  }

  async #run(
    {parts, probed, lanes, workgroups}: Launch,
    sample: number[],
    bytes: number,
    foreseen?: Foreseen
  ): Promise<Attempt> {
    const {scope} = this;
    const {device} = scope;
    const {module, traced: kernel, maxIterations} = probed;
    const {workgroupSize} = module;
    const size = HEADER_BYTES + Math.floor(bytes / CHUNK_BYTES) * CHUNK_BYTES;
    if (!this.#buffer || this.#buffer.size < size) {
      this.#buffer?.destroy();
      this.#buffer = createBuffer(scope, "trace", size);
    }
    const buffer = this.#buffer;
    const capacity = (size - HEADER_BYTES) / CHUNK_BYTES;
    const warpsEach = Math.ceil(workgroupSize / lanes);
    const fold = Math.ceil(workgroups / Math.floor(WARP_SLOTS / warpsEach));
    const entries = Math.ceil(workgroups / fold);
    const censusBytes = 4 * ENTRY_WORDS * entries;
    const firstChunk = tableChunks(workgroups);
    const taken = firstChunk + sample.length * workgroupSize;
    const fields = [taken, capacity, firstChunk, workgroupSize, 0, 0, 0, lanes, fold, 0];
    device.queue.writeBuffer(buffer, 0, Uint32Array.from(fields));
    device.queue.writeBuffer(buffer, HEADER_BYTES, tableOf(sample, workgroups));
    for (const [index, {dispatch, grid, before}] of parts.entries()) {
      device.queue.writeBuffer(buffer, GRID_AT, Uint32Array.of(grid[0], grid[1], before));
      const encoder = device.createCommandEncoder();
      if (index === 0) {
        encoder.clearBuffer(buffer, CENSUS_AT, censusBytes);
        encoder.clearBuffer(buffer, BUSIEST_AT, 4 * entries * warpsEach);
      }
      const bindings = {...dispatch.bindings, warpbook_trace: buffer};
      encodeDispatch(device, encoder, {...dispatch, kernel, bindings});
      device.queue.submit([encoder.finish()]);
    }
    const early = foreseen && Math.min(roundUp(foreseen.bytes, CHUNK_BYTES), size - HEADER_BYTES);
    const [headerBytes, read] = await Promise.all([
      readBuffer(scope, buffer, {size: CENSUS_AT + (foreseen ? 0 : censusBytes)}),
      early ? readBuffer(scope, buffer, {offset: HEADER_BYTES, size: early}) : undefined
    ]);
    const header = new Uint32Array(headerBytes);
    checkLoopsEnded(module, header[STOPPED_WORD], maxIterations);
    const [used] = header;
    const census = header.subarray(CENSUS_AT / 4);
    return {
      strata: foreseen?.strata ?? new Strata(censusOf(census, workgroups, fold)),
      read,
      firstChunk,
      usedBytes: used * CHUNK_BYTES,
      fits: used <= capacity
    };
  }

  async #launch(dispatches: Dispatch[], probed: Instrumented, lanes: number): Promise<Launch> {
    const {module} = probed;
    const launch: Launch = {parts: [], probed, lanes, workgroups: 0};
    for (const dispatch of dispatches) {
      const grid = await this.#grid(dispatch);
      launch.parts.push({dispatch, grid, before: launch.workgroups});
      launch.workgroups += grid[0] * grid[1] * grid[2];
      if (launch.workgroups * module.workgroupSize > MAX_INVOCATIONS) {
        const size = `${grid.join(" × ")} workgroups of ${module.workgroupSize}`;
        module.refuse(module.entry, `${size} make over 2³¹ invocations. Launch fewer workgroups`);
      }
    }
    return launch;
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

function tableChunks(workgroups: number): number {
  return Math.ceil((2 * Math.ceil(workgroups / 32)) / CHUNK_WORDS);
}

/** For each 32 workgroups: a bit for each that is sampled, and the first one's place in the sample. */
function tableOf(sample: number[], workgroups: number): Uint32Array<ArrayBuffer> {
  const table = new Uint32Array(2 * Math.ceil(workgroups / 32));
  sample.forEach((workgroup, place) => {
    const entry = 2 * (workgroup >>> 5);
    if (table[entry] === 0) table[entry + 1] = place;
    table[entry] |= 1 << (workgroup & 31);
  });
  return table;
}

function censusOf(words: Uint32Array, workgroups: number, fold: number): Census {
  const length = words.length / ENTRY_WORDS;
  const size = (entry: number): number => Math.min(fold, workgroups - entry * fold);
  return {
    workgroups,
    fold,
    events: new Float64Array(length).map((_, entry) => words[ENTRY_WORDS * entry] / size(entry)),
    busiest: new Float64Array(length).map((_, entry) => words[ENTRY_WORDS * entry + 1]),
    arms: new Uint32Array(length).map((_, entry) => words[ENTRY_WORDS * entry + 2])
  };
}
