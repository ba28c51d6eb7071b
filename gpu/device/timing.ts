import {clockTickMs, timePasses} from "./clocks.js";
import type {Gpu} from "./gpu.js";
import type {Job} from "./job.js";
import {checkDepth} from "./recursion.js";
import type {Scope} from "./scope.js";

/** A stage's measured time: the median of the samples, and their second lowest and highest. */
export interface StageTime {
  stage: string;
  ms: number;
  msLow: number;
  msHigh: number;
  /** Whether a CPU imitated the GPU, in which case the time says nothing about GPUs. */
  software?: boolean;
}

export interface TimingOptions {
  /** Takes a few short samples, with no warm-up. Only the ratios of such times mean anything. */
  quick?: boolean;
}

/** With nine samples, the second lowest and highest hold the true median 96% of the time. */
const SAMPLES = 9;
const ROUGH_SAMPLES = 3;
/** Browsers round timestamps to 0.07 ms, so a sample is the mean of runs that fill this long. */
const SAMPLE_MS = 4;
const QUICK_SAMPLE_MS = 1;
/** Without timestamps, a sample also lasts this many ticks of the clock, which may be 100 ms each. */
const SAMPLE_TICKS = 10;
const MAX_TIMESTAMPS = 4096;
/** A GPU lowers its clock even if it works now and then, and takes about 0.3 s of work to raise it. */
const COOL_DOWN_MS = 50;
const WARM_UP_MS = 400;
/** Runs shorter than this are submitted together, so that the GPU does not wait between them. */
const SUBMISSION_MS = 100;

const lastTimed = new WeakMap<Gpu, number>();

/** Measures how long each stage of a job takes on this device. */
export async function time(scope: Scope, job: Job): Promise<StageTime[]> {
  return (await timeTogether(scope, [job]))[0];
}

/** Times several jobs in alternation, so that a drifting clock favours none of them. */
export async function timeTogether(
  scope: Scope,
  jobs: Job[],
  {quick = false}: TimingOptions = {}
): Promise<StageTime[][]> {
  const {remote} = scope.gpu;
  const times = await (remote?.timeTogether(scope, jobs, {quick}) ?? timeHere(scope, jobs, quick));
  for (const {dispatches} of jobs) await checkDepth(scope, dispatches);
  return times;
}

async function timeHere(scope: Scope, jobs: Job[], quick: boolean): Promise<StageTime[][]> {
  const {software} = scope.gpu.adapter;
  const rough = software || quick;
  const tickMs = await clockTickMs(scope);
  const sampleMs = Math.max(quick ? QUICK_SAMPLE_MS : SAMPLE_MS, SAMPLE_TICKS * tickMs);
  const idleMs = performance.now() - (lastTimed.get(scope.gpu) ?? -Infinity);
  // After a short rest, as long a warm-up will do.
  if (idleMs > COOL_DOWN_MS && !rough) await warmUp(scope, jobs[0], Math.min(idleMs, WARM_UP_MS));
  const runsPerSample: number[] = [];
  for (const job of jobs)
    runsPerSample.push(runsFilling(job, await roughRunMs(scope, job), sampleMs));
  const samples = jobs.map((): number[][] => []);
  for (let round = 0; round < (rough ? ROUGH_SAMPLES : SAMPLES); round++) {
    for (const [index, job] of jobs.entries()) {
      const runs = await timeRuns(scope, job, runsPerSample[index]);
      samples[index].push(runs[0].map((_, stage) => sum(runs.map((r) => r[stage])) / runs.length));
      if (!quick) lastTimed.set(scope.gpu, performance.now());
    }
  }
  return jobs.map((job, index) =>
    stagesOf(job).map((stage, column) => {
      const sorted = samples[index].map((sample) => sample[column]).sort((a, b) => a - b);
      const trim = rough ? 0 : 1;
      const doubtMs = tickMs / runsPerSample[index];
      const [msLow, msHigh] = [
        Math.max(0, sorted[trim] - doubtMs),
        sorted.at(-1 - trim)! + doubtMs
      ];
      return {stage, ms: median(sorted), msLow, msHigh, software};
    })
  );
}

/** The whole job's median time in a batch of runs, after a warm-up: how native benchmarks do it. */
export async function timeBatch(
  scope: Scope,
  job: Job,
  {runs, warmUpMs}: {runs: number; warmUpMs: number}
): Promise<number> {
  const together = warmUpMs > 0 ? await warmUp(scope, job, warmUpMs) : 1;
  const times: number[] = [];
  while (times.length < runs) {
    times.push(...(await timeRuns(scope, job, Math.min(together, runs - times.length))).map(sum));
  }
  return median(times.sort((a, b) => a - b));
}

/** Each stage's time in a single run. */
export async function timeOnce(scope: Scope, job: Job): Promise<Map<string, number>> {
  if (scope.gpu.remote) return scope.gpu.remote.timeOnce(scope, job);
  const [times] = await timeRuns(scope, job, 1);
  return new Map(stagesOf(job).map((stage, index) => [stage, times[index]]));
}

/** Keeps the GPU busy for a while, and returns how many runs make a submission. */
async function warmUp(scope: Scope, job: Job, ms: number): Promise<number> {
  const runMs = await roughRunMs(scope, job);
  let runs = runsFilling(job, runMs, SUBMISSION_MS / 4);
  // A lone run goes piece by piece, with gaps in which the clock would stay low.
  if (runs === 1) runs = runsFilling(job, runMs, SUBMISSION_MS);
  const start = performance.now();
  for (let bestMs = Infinity; ;) {
    const lastMs = sum((await timeRuns(scope, job, runs)).flat());
    bestMs = Math.min(bestMs, lastMs);
    // The clock follows the load with a lag, so it may fall just after the work has begun.
    const hasFallen = lastMs > 1.1 * bestMs;
    if (performance.now() - start >= (hasFallen ? 2 * ms : ms)) return runs;
  }
}

async function roughRunMs(scope: Scope, job: Job): Promise<number> {
  const tickMs = await clockTickMs(scope);
  for (let runs = 1; ; runs *= 4) {
    const totalMs = sum((await timeRuns(scope, job, runs)).flat());
    // Less than two ticks may be any time at all.
    if (totalMs < 2 * tickMs && 4 * runs <= mostRuns(job)) continue;
    return Math.max(totalMs / runs, 0.02);
  }
}

function runsFilling(job: Job, runMs: number, ms: number): number {
  return Math.max(1, Math.min(mostRuns(job), Math.floor(ms / runMs)));
}

function mostRuns({dispatches}: Job): number {
  return Math.floor(MAX_TIMESTAMPS / 2 / Math.max(dispatches.length, 1));
}

/** Milliseconds by run and stage. A lone run may be long, so it is submitted piece by piece. */
async function timeRuns(scope: Scope, job: Job, runs: number): Promise<number[][]> {
  const stages = stagesOf(job);
  const passes = Array.from({length: runs}, () => [...job.dispatches.keys()]).flat();
  const submissions = runs > 1 ? [passes] : passes.map((index) => [index]);
  const ms: number[] = [];
  for (const indices of submissions) {
    ms.push(...(await scope.turn(() => timePasses(scope, job, indices))));
  }
  const times = Array.from({length: runs}, () => stages.map(() => 0));
  passes.forEach((index, pass) => {
    const run = Math.floor(pass / job.dispatches.length);
    times[run][stages.indexOf(job.dispatches[index].stage)] += ms[pass];
  });
  return times;
}

function stagesOf({dispatches}: Job): string[] {
  return [...new Set(dispatches.map(({stage}) => stage))];
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function median(sorted: number[]): number {
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
