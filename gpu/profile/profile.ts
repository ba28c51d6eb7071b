import {type Dispatch, type Job, runAhead} from "../device/job.js";
import type {Kernel} from "../device/kernel.js";
import {checkDepth} from "../device/recursion.js";
import type {Scope} from "../device/scope.js";
import {MAX_ITERATIONS} from "../wgsl/passes/bound-loops.js";
import {instrument, type Instrumented, moduleOf} from "./instrument/instrument.js";
import {TraceRecorder} from "./instrument/trace.js";
import {workingCopy} from "./instrument/working-copy.js";
import {origins} from "./origins.js";
import {architecture} from "./registers/occupancy.js";
import {boundTextures} from "./replay/bound-textures.js";
import {countDispatch} from "./replay/count.js";
import {type Calibration, checkCalibration, H100} from "./speed/calibration.js";
import {residencyOf, type Target} from "./speed/residency.js";
import {type ModelledDispatch, workloadOf} from "./speed/work.js";
import {diagnose} from "./summary/findings.js";
import {notesOn} from "./summary/notes.js";
import {type StageProfile, summarize} from "./summary/stage-profile.js";
import {groups} from "./summary/sums.js";
import {measureGains} from "./what-if/measure-gains.js";

export type {StageProfile};

export interface ProfileOptions {
  /** The GPU to model, as `warpbook calibrate` measures it: an H100 unless given. */
  calibration?: Calibration;
  /** Whose sectors, caches and limits on occupancy to count with: the modelled GPU's unless given. */
  arch?: string;
  /** Lanes in a warp, 32 or 64: the architecture's unless given. */
  lanes?: number;
  /** Models the time and the gains of a launch this many times as large. The counts stay as run. */
  scale?: number;
  /** On a GPU, measures each finding's gain by timing the kernel without that waste. */
  timed?: boolean;
  /** About how many warps of each stage to trace: 1,536 unless given, all with Infinity. */
  sampleWarps?: number;
  /** The same seed picks the same warps. */
  seed?: number;
  /** The stages to profile. The others are only run. */
  stages?: string[];
  /** Leaves what the probed kernels wrote in the job's buffers, or in these of them. */
  keepResults?: boolean | GPUBuffer[];
  /** A loop is stopped, and named, once an invocation has made this many: 2,000,000 unless given. */
  maxIterations?: number;
  /** Hears what is being done, such as "tracing main". */
  onProgress?: (doing: string) => void;
}

const KEPT_WARPS = 48;
/** The dispatches of a stage share its sample, but none gets less than this. */
const LEAST_WARPS = 64;

/** Counts what the warps of each stage do, line by line. The job's buffers stay untouched. */
export async function profile(
  parent: Scope,
  job: Job,
  options: ProfileOptions = {}
): Promise<StageProfile[]> {
  const {sampleWarps = 1536, seed = 1, stages, keepResults = false} = options;
  const {maxIterations = MAX_ITERATIONS, scale = 1, onProgress} = options;
  if (!(Number.isInteger(maxIterations) && maxIterations >= 1 && maxIterations <= 2 ** 31)) {
    throw new RangeError(
      `maxIterations must be a whole number from 1 to 2³¹, not ${maxIterations}`
    );
  }
  if (!(scale > 0 && scale < Infinity)) throw new RangeError(`scale must be above 0, not ${scale}`);
  const target = targetOf(options);
  if (!(sampleWarps >= 1))
    throw new RangeError(`sampleWarps must be 1 or more, not ${sampleWarps}`);
  const all = [...new Set(job.dispatches.map(({stage}) => stage))];
  const unknown = stages?.find((stage) => !all.includes(stage));
  if (unknown) throw new RangeError(`The job has no stage "${unknown}", only: ${all.join(", ")}`);
  const wanted = ({stage}: Dispatch): boolean => stages?.includes(stage) ?? true;

  return parent.within(async (scope) => {
    onProgress?.("compiling the probes");
    const probed = await instrumentAll(scope, job.dispatches.filter(wanted), maxIterations);
    const copy = await workingCopy(scope, job);
    const recorder = new TraceRecorder(scope);
    const launches = launchesOf(copy.dispatches);
    const end = keepResults ? undefined : launches.findLastIndex(([first]) => wanted(first)) + 1;
    const counted: ModelledDispatch[] = [];
    const skipped: Dispatch[] = [];
    await copy.rewind();
    for (const [index, parts] of launches.slice(0, end).entries()) {
      const [dispatch] = parts;
      const {stage, kernel} = dispatch;
      if (!wanted(dispatch)) {
        skipped.push(...parts);
        continue;
      }
      await runAhead(scope, {dispatches: skipped.splice(0)});
      const earlier = launches.slice(0, index).flat();
      const siblings = launches.filter(([first]) => first.stage === stage).length;
      const before = counted.filter((it) => it.dispatch.stage === stage);
      const lasting = [...earlier, dispatch].map(lastingChange).find(Boolean);
      onProgress?.(`tracing ${stage}`);
      const trace = await recorder.trace(parts, probed.get(kernel)!, {
        lanes: target.lanes,
        sampleWarps: Math.max(sampleWarps / siblings, Math.min(sampleWarps, LEAST_WARPS)),
        seed: seed + 7919 * before.length,
        repeatable: !lasting,
        async undo() {
          lasting?.();
          await copy.rewind();
          await runAhead(scope, {dispatches: earlier});
        }
      });
      await checkDepth(scope, parts);
      onProgress?.(`counting ${stage}`);
      const residency = residencyOf(kernel, target);
      const counts = await countDispatch(dispatch, probed.get(kernel)!, trace, {
        machine: residency,
        textures: await boundTextures(scope, dispatch, probed.get(kernel)!),
        firstWarp: before.reduce((warps, {totalWarps}) => warps + totalWarps, 0),
        keepWarps: Math.ceil(KEPT_WARPS / siblings),
        signal: scope.signal
      });
      const workload = workloadOf(counts, residency, target.calibration, scale);
      counted.push({...counts, workload});
    }
    await runAhead(scope, {dispatches: skipped});
    const profiles: StageProfile[] = [];
    const measures = options.timed && !scope.gpu.adapter.software;
    for (const stage of groups(counted, ({dispatch}) => dispatch.stage)) {
      let diagnoses = diagnose(stage, target);
      if (measures) {
        await copy.rewind();
        diagnoses = await measureGains(scope, stage, diagnoses, {...target, launches, onProgress});
      } else if (options.timed) {
        diagnoses = diagnoses.map((it) => ({...it, unmeasured: "this adapter is software"}));
      }
      profiles.push(summarize(stage, target, diagnoses, notesOn(scope.gpu, stage, target)));
    }
    if (keepResults && measures) {
      await copy.rewind();
      await runAhead(scope, {dispatches: copy.dispatches});
    }
    if (keepResults) await copy.keep(keepResults === true ? undefined : keepResults);
    for (const stage of profiles) origins.set(stage, {scope: parent, job});
    return profiles;
  });
}

function targetOf(options: ProfileOptions): Target {
  const calibration = options.calibration ? checkCalibration(options.calibration) : H100;
  const {arch = calibration.arch, lanes = architecture(arch).lanes} = options;
  if (lanes !== 32 && lanes !== 64) throw new RangeError(`A warp has 32 or 64 lanes, not ${lanes}`);
  return {calibration, arch, lanes};
}

/** Joins the dispatches that continue each other, so that where a launch was cut changes no count. */
function launchesOf(dispatches: Dispatch[]): Dispatch[][] {
  const launches: Dispatch[][] = [];
  dispatches.forEach((dispatch, i) => {
    if (dispatch.continues && dispatch.kernel === dispatches[i - 1]?.kernel) {
      launches.at(-1)!.push(dispatch);
    } else launches.push([dispatch]);
  });
  return launches;
}

async function instrumentAll(
  scope: Scope,
  dispatches: Dispatch[],
  maxIterations: number
): Promise<Map<Kernel, Instrumented>> {
  const kernels = [...new Set(dispatches.map(({kernel}) => kernel))];
  const probed = await Promise.all(kernels.map((it) => instrument(scope, it, maxIterations)));
  return new Map(kernels.map((kernel, i) => [kernel, probed[i]]));
}

/**
 * A texture is bound by a view, through which it cannot be copied or put back. For a dispatch that
 * changes one, this gives the function that refuses a second run.
 */
function lastingChange({kernel}: Dispatch): (() => never) | undefined {
  const module = moduleOf(kernel);
  const changed = module
    .usedVariables()
    .find(({type}) => type.kind === "texture" && type.access === "read_write");
  const reason = `its trace overflowed, and a second run would find ${changed?.name} changed`;
  return changed && (() => module.refuse(module.entry, `${reason}. Sample fewer warps`));
}
