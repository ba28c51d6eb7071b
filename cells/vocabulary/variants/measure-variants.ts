import {type AgreementOptions, agreeOnGpu, JobComparer} from "../../../gpu/check/agreement.js";
import {type Job, runAhead} from "../../../gpu/device/job.js";
import type {Scope} from "../../../gpu/device/scope.js";
import {type StageTime, timeTogether} from "../../../gpu/device/timing.js";
import {type Measurement, measurement} from "../../../gpu/profile/measure.js";
import {profile, type ProfileOptions} from "../../../gpu/profile/profile.js";
import {type Agreement, hasRival} from "../../../gpu/variants/comparer.js";
import {checkedJobs} from "./check-variants.js";
import {steadiest} from "./steadiest.js";

export interface VariantMeasurement extends Measurement, Agreement {
  variant: string;
}

export interface VariantOptions<J extends Job> extends ProfileOptions, AgreementOptions<J> {
  /** False for jobs that are meant to compute different things. */
  compare?: boolean;
}

/**
 * Like `measure`, for rival jobs by name: `measureVariants({before, after})`. They are timed in
 * alternation, so that a drifting clock favours none, and again if they were disturbed. With
 * `stages: []`, nothing is counted. Their outputs are compared too: the rows of one that is not the
 * first's, or the `reference`, say how it `differs`, and it never wins.
 */
export async function measureVariants<J extends Job>(
  scope: Scope,
  jobs: Record<string, J>,
  options: VariantOptions<J> = {}
): Promise<VariantMeasurement[]> {
  const agreements = await compareAll(scope, jobs, options);
  const time = (): Promise<StageTime[][]> => timeTogether(scope, Object.values(jobs));
  const times = await (scope.gpu.adapter.software ? time() : steadiest(time));
  const rows: VariantMeasurement[] = [];
  for (const [index, [variant, job]] of Object.entries(jobs).entries()) {
    const profiles = options.stages?.length === 0 ? [] : await profile(scope, job, options);
    for (const timed of times[index]) {
      rows.push({variant, ...measurement(scope, timed, profiles), ...agreements[index]});
    }
  }
  return rows;
}

async function compareAll<J extends Job>(
  scope: Scope,
  jobs: Record<string, J>,
  options: VariantOptions<J>
): Promise<Agreement[]> {
  const {compare = true, read, reference, tolerance, outliers} = options;
  if (!compare) return [];
  const all = Object.values(jobs);
  if (!read && !reference && all.every((job) => checkedJobs.has(job))) {
    return all.map(() => ({agrees: true}));
  }
  const asUsual = [read, reference, tolerance, outliers].every((it) => it === undefined);
  if (asUsual && all.every(({answer}) => answer && "agreesWith" in answer)) {
    for (const job of all) await runAhead(scope, job);
    if (await agreeOnGpu(all)) return all.map((job) => (hasRival(job, all) ? {agrees: true} : {}));
  }
  const comparer = new JobComparer(scope, options);
  const agreements: Agreement[] = [];
  for (const [variant, job] of Object.entries(jobs)) {
    const isAlone = !read && !reference && !hasRival(job, all);
    agreements.push(isAlone ? {} : await comparer.compare(variant, job));
  }
  return agreements;
}
