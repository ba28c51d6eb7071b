import type {Job} from "../device/job.js";
import type {Scope} from "../device/scope.js";
import {type StageTime, time} from "../device/timing.js";
import {ratio, type Totals} from "./counters.js";
import {profile, type ProfileOptions, type StageProfile} from "./profile.js";

/** A stage's measured time, beside its counted totals if it was profiled. */
export interface Measurement extends StageTime, Partial<Totals> {
  /** Whether a CPU imitated the GPU, in which case the time says nothing about GPUs. */
  software: boolean;
  /** The bytes of its sectors over its time, to set against `bandwidthCeilings`. */
  gigabytesPerSecond?: number;
  /** How much of its storage buffers it touches. Modelled. */
  workingSetBytes?: number;
  /** For pictures and lines. It is left out of JSON. */
  profile?: StageProfile;
}

/** Times a job and profiles it, and gives a row for each stage. Those not in `stages` have times alone. */
export async function measure(
  scope: Scope,
  job: Job,
  options?: ProfileOptions
): Promise<Measurement[]> {
  const profiles = await profile(scope, job, options);
  return (await time(scope, job)).map((timed) => {
    const times = {...timed, software: scope.gpu.adapter.software};
    const details = profiles.find(({stage}) => stage === times.stage);
    if (!details) return times;
    Object.defineProperty(details, "toJSON", {value: () => undefined});
    const {totals, buffers} = details;
    return {
      ...times,
      ...totals,
      gigabytesPerSecond: ratio(totals.bytesFetched / 1e6, times.ms),
      workingSetBytes: buffers.reduce((sum, {workingSetBytes}) => sum + workingSetBytes, 0),
      profile: details
    };
  });
}
