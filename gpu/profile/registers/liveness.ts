import type {Shader} from "../../wgsl/shader.js";
import {roundUp} from "../../wgsl/layout.js";
import {type KernelSource, Module} from "../../wgsl/module.js";
import {dataflowOf, type Scalar} from "./dataflow.js";
import {architecture} from "./occupancy.js";

/** What a kernel asks of a multiprocessor. */
export interface RegisterUse {
  /** For each lane. */
  registers: number;
  /** For each warp, on AMD. */
  scalarRegisters: number | null;
  /** Private memory that is not in registers, for each lane. */
  scratchBytes: number;
  sharedBytes: number;
  workgroupSize: number;
  source: "compiled" | "modelled";
}

export interface LiveLine {
  shader: string;
  line: number;
  /** The most 32-bit values that are live at once on this line, its callers' included. */
  live: number;
}

export interface RegisterEstimate extends RegisterUse {
  lines: LiveLine[];
  /** The modules that the lines are from. */
  shaders: Required<Shader>[];
}

/**
 * What each vendor's compiler does beyond keeping live values: the longest indexed array that it
 * holds in registers, and what it spends on addresses and on scheduling. See docs/profiler.md.
 */
const HABITS = {
  SIMD: {longestArray: 64, extra: 0, least: 4},
  SM: {longestArray: 0, extra: 8, least: 16}
};

/** By kernel and architecture. A sweep profiles one kernel at many points. */
const estimates = new WeakMap<KernelSource, Record<string, RegisterEstimate>>();

/** Estimates a kernel's registers from the values that are live at once. Modelled. */
export function estimateRegisters(
  kernel: KernelSource & {label?: string},
  {arch = "fiji"}: {arch?: string} = {}
): RegisterEstimate {
  const known = estimates.get(kernel) ?? estimates.set(kernel, {}).get(kernel)!;
  return (known[arch] ??= estimate(kernel, arch));
}

function estimate(kernel: KernelSource & {label?: string}, arch: string): RegisterEstimate {
  const chip = architecture(arch);
  const {longestArray, extra, least} = HABITS[chip.per];
  const module = Module.of(kernel);
  const {effects, loops, statements, end} = dataflowOf(module);

  // The loops around each time, outermost first.
  const around = Array.from({length: end + 1}, (): typeof loops => []);
  for (const loop of loops) around.fill([...around[loop.start], loop], loop.start, loop.end + 1);

  // Only what leads to an effect is kept, each until its last use.
  const lastUse = new Map<Scalar, number>([[effects, 0]]);
  for (const [{inputs}] of lastUse) {
    for (const {scalar, time} of inputs) {
      // What comes into a loop from outside is wanted again in the next round.
      const loop = around[time].find((it) => scalar.start < it.start);
      lastUse.set(scalar, Math.max(lastUse.get(scalar) ?? 0, loop?.end ?? time));
    }
  }
  const live = new Int32Array(end + 1);
  const spilled = new Map<number, number>();
  for (const [{kind, start, indexedAmong = 0}, last] of lastUse) {
    if (indexedAmong > longestArray) spilled.set(start, indexedAmong);
    else if (kind === "varying" && last > start)
      [live[start], live[last]] = [live[start] + 1, live[last] - 1];
  }
  for (let time = 1; time <= end; time++) live[time] += live[time - 1];

  const byOffset = new Map<number, number>();
  statements.forEach(({time, offset}, i) => {
    const during = live.subarray(time, statements[i + 1]?.time);
    byOffset.set(
      offset,
      during.reduce((a, b) => Math.max(a, b), byOffset.get(offset) ?? 0)
    );
  });
  const lines = new Map<string, LiveLine>();
  const shaders = new Map<string, Required<Shader>>();
  for (const [offset, count] of [...byOffset].sort(([a], [b]) => a - b)) {
    const {shader: written, line} = module.placeOf(offset);
    const shader = written.name ?? kernel.label ?? kernel.entryPoint;
    shaders.set(shader, {name: shader, code: written.code, language: written.language ?? "wgsl"});
    const key = `${line} ${shader}`;
    lines.set(key, {shader, line, live: Math.max(count, lines.get(key)?.live ?? 0)});
  }

  // RADV reports the registers that it is handed, and NVIDIA's driver those that it uses.
  const unit = chip.per === "SIMD" ? chip.registers.unit : 1;
  const wanted = roundUp(Math.max(least, Math.max(0, ...byOffset.values()) + extra), unit);
  const registers = Math.min(wanted, chip.registers.max);
  const shared = module.usedVariables().filter(({space}) => space === "workgroup");
  return {
    registers,
    scalarRegisters: null,
    scratchBytes: 4 * [...spilled.values()].reduce((a, b) => a + b, wanted - registers),
    sharedBytes: shared.reduce((sum, {layout}) => sum + roundUp(layout.size, 16), 0),
    workgroupSize: module.workgroupSize,
    source: "modelled",
    lines: [...lines.values()],
    shaders: [...shaders.values()]
  };
}
