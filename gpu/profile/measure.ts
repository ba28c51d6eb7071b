import type {Job} from "../device/job.js";
import type {Scope} from "../device/scope.js";
import {type StageTime, time} from "../device/timing.js";
import type {Totals} from "./counters.js";
import {profile, type ProfileOptions, type StageProfile} from "./profile.js";

/** A stage's measured time beside its counted totals. */
export interface Measurement extends StageTime, Totals {
  /** For pictures and lines. It is left out of JSON. */
  profile: StageProfile;
}

/** Times a job and profiles it, and gives a row for each stage (or each of `stages`). */
export async function measure(
  scope: Scope,
  job: Job,
  options?: ProfileOptions
): Promise<Measurement[]> {
  const profiles = await profile(scope, job, options);
  const times = await time(scope, job);
  return profiles.map((details) => ({
    ...times.find(({stage}) => stage === details.stage)!,
    ...details.totals,
    profile: Object.defineProperty(details, "toJSON", {value: () => undefined})
  }));
}
