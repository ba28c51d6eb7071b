import type {Job} from "../../gpu/device/job.js";
import type {Scope} from "../../gpu/device/scope.js";
import {timeTogether} from "../../gpu/device/timing.js";
import type {ModelledTotals} from "../../gpu/profile/counters.js";
import type {Measurement} from "../../gpu/profile/measure.js";
import {profile, type ProfileOptions} from "../../gpu/profile/profile.js";

export interface VariantMeasurement extends Measurement {
  variant: string;
  modelled?: ModelledTotals;
}

/**
 * Like `measure`, for rival jobs by name: `measureVariants({before, after})`. They are timed in
 * alternation, so that a drifting clock favours none. With `stages: []`, nothing is counted.
 */
export async function measureVariants(
  scope: Scope,
  jobs: Record<string, Job>,
  options?: ProfileOptions
): Promise<VariantMeasurement[]> {
  const times = await timeTogether(scope, Object.values(jobs));
  const rows: VariantMeasurement[] = [];
  for (const [index, [variant, job]] of Object.entries(jobs).entries()) {
    const profiles = options?.stages?.length === 0 ? [] : await profile(scope, job, options);
    for (const time of times[index]) {
      const details = profiles.find(({stage}) => stage === time.stage);
      if (details) Object.defineProperty(details, "toJSON", {value: () => undefined});
      const counted = details && {...details.totals, modelled: details.modelled, profile: details};
      rows.push({variant, ...time, ...counted});
    }
  }
  return rows;
}
