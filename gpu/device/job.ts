import type {Layout} from "../wgsl/layout.js";
import type {Kernel} from "./kernel.js";
import {checkDepth} from "./recursion.js";
import type {Scope} from "./scope.js";

export type Binding = GPUBuffer | GPUBufferBinding | GPUTextureView | GPUSampler;

const STEPS_A_TURN = 16;

/** One launch of a kernel. */
export interface Dispatch {
  /** Dispatches of one stage are timed and counted together. */
  stage: string;
  kernel: Kernel;
  /** By the WGSL variable's name. Those that the kernel does not use are ignored. */
  bindings: Record<string, Binding>;
  workgroups: readonly number[] | {indirect: GPUBuffer; offset?: number};
  /** Whether it is a further part of one launch, which was cut up only to keep submissions short. */
  continues?: boolean;
  /** The variables that hold zeros because nobody said what they should hold. */
  zeroFilled?: string[];
  /** The samplers of which nobody said how they should filter. */
  defaultSamplers?: string[];
}

/** What can be run, timed or profiled. */
export interface Job {
  dispatches: Dispatch[];
  /** Undoes whatever one run leaves behind that would change the next. */
  reset?: (encoder: GPUCommandEncoder) => void;
  /** What its rivals must agree on, if not the buffers that its last dispatch writes. */
  answer?: Answer;
}

export interface Tolerance {
  /** How far a value may be from the right `x`, in units of `1 + |x|`. */
  tolerance?: number;
  /** The share of the values that may be further off. */
  outliers?: number;
}

export interface Answer extends Tolerance {
  /** Jobs are rivals only if these are the same, such as the scene and the rays. */
  question?: unknown[];
  /** Gives what the job computed, once it has run. */
  read(): Promise<Outputs>;
  /** Compares it with a rival's on the GPU, once both have run, which is quicker than reading both. */
  agreesWith?(rival: Job): Promise<boolean>;
}

export type Outputs = Record<string, Output>;

export interface Output {
  values: ArrayLike<number>;
  /** Of the buffer whose scalars they are. */
  layout?: Layout;
  /** Whether that buffer held zeros before the run. */
  blank?: boolean;
  /** How far apart its format may put two values that were all but equal. */
  rounding?: {absolute?: number; relative?: number};
}

/** Chains jobs into one. */
export function sequence(...jobs: Job[]): Job {
  return {
    dispatches: jobs.flatMap(({dispatches}) => dispatches),
    reset: (encoder) => jobs.forEach(({reset}) => reset?.(encoder))
  };
}

/** Runs a job to its end. Each dispatch is a submission of its own, so none grows long. */
export async function run(scope: Scope, job: Job): Promise<void> {
  if (!scope.gpu.remote) return runAhead(scope, job);
  await scope.gpu.remote.run(scope, job);
  await checkDepth(scope, job.dispatches);
}

/** Runs a job whose results only later work on the GPU needs. A remote GPU is not waited for. */
export async function runAhead(scope: Scope, {dispatches, reset}: Job): Promise<void> {
  const {device} = scope;
  for (const [turn, group] of groupIntoTurns(dispatches).entries()) {
    const start = (dispatch: Dispatch, index: number): Promise<void> =>
      submit(device, (encoder) => {
        if (turn + index === 0) reset?.(encoder);
        encodeDispatch(device, encoder, dispatch);
      });
    await scope.turnAhead(() => Promise.all(group.map(start)));
  }
  await checkDepth(scope, dispatches);
}

/** The steps of a stage, such as a sort's, take less time than waiting for each would. */
function groupIntoTurns(dispatches: Dispatch[]): Dispatch[][] {
  const groups: Dispatch[][] = [];
  for (const dispatch of dispatches) {
    const last = groups.at(-1)?.at(-1);
    const isStep = last?.stage === dispatch.stage && last.kernel !== dispatch.kernel;
    if (isStep && !dispatch.continues && groups.at(-1)!.length < STEPS_A_TURN)
      groups.at(-1)!.push(dispatch);
    else groups.push([dispatch]);
  }
  return groups;
}

/** Submits what `encode` records, and resolves when the GPU has done it. */
export function submit(
  device: GPUDevice,
  encode: (encoder: GPUCommandEncoder) => void
): Promise<void> {
  const encoder = device.createCommandEncoder();
  encode(encoder);
  device.queue.submit([encoder.finish()]);
  return device.queue.onSubmittedWorkDone();
}

/** Records a dispatch as a pass of its own. */
export function encodeDispatch(
  device: GPUDevice,
  encoder: GPUCommandEncoder,
  dispatch: Dispatch,
  timestampWrites?: GPUComputePassTimestampWrites
): void {
  const {stage, kernel, workgroups} = dispatch;
  const groups = bindGroups(device, dispatch);
  const pass = encoder.beginComputePass({label: stage, timestampWrites});
  pass.setPipeline(kernel.pipeline);
  groups.forEach((group, index) => pass.setBindGroup(index, group));
  if ("indirect" in workgroups) {
    pass.dispatchWorkgroupsIndirect(workgroups.indirect, workgroups.offset ?? 0);
  } else {
    pass.dispatchWorkgroups(workgroups[0], workgroups[1] ?? 1, workgroups[2] ?? 1);
  }
  pass.end();
}

const madeGroups = new WeakMap<Dispatch, GPUBindGroup[]>();

function bindGroups(device: GPUDevice, dispatch: Dispatch): GPUBindGroup[] {
  const made = madeGroups.get(dispatch);
  if (made) return made;
  const {kernel, bindings} = dispatch;
  const entries: (GPUBindGroupEntry[] | undefined)[] = [];
  for (const {name, group, binding} of kernel.resources) {
    const given = bindings[name];
    if (!given) throw new Error(`${kernel.label} uses ${name}, and nothing is bound to it`);
    const resource = "mapAsync" in given ? {buffer: given} : given;
    (entries[group] ??= []).push({binding, resource});
  }
  const groups = Array.from(entries, (entries = [], index) =>
    device.createBindGroup({layout: kernel.pipeline.getBindGroupLayout(index), entries})
  );
  madeGroups.set(dispatch, groups);
  return groups;
}
