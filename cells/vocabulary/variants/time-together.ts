import {agreeOnGpu, JobComparer} from "../../../gpu/check/agreement.js";
import type {Job} from "../../../gpu/device/job.js";
import type {Scope} from "../../../gpu/device/scope.js";
import {type StageTime, timeTogether as timeAll} from "../../../gpu/device/timing.js";
import {hasRival} from "../../../gpu/variants/comparer.js";

/**
 * Times several jobs in alternation, so that a drifting clock favours none of them. Those that trace
 * the same rays, or render the same picture, are compared too: the rows of one that `differs` say how.
 */
export async function timeTogether(
  scope: Scope,
  jobs: Job[]
): Promise<(StageTime & {differs?: string})[][]> {
  const times = await timeAll(scope, jobs);
  if (await agreeOnGpu(jobs)) return times;
  const comparer = new JobComparer(scope);
  for (const [index, job] of jobs.entries()) {
    if (!job.answer || !hasRival(job, jobs)) continue;
    const {differs} = await comparer.compare(`job ${index + 1}`, job);
    if (differs) times[index] = times[index].map((row) => ({...row, differs}));
  }
  return times;
}
