import {type Job, type Outputs, run, type Tolerance} from "../device/job.js";
import type {Scope} from "../device/scope.js";
import {type Agreement, areRivals, Comparer} from "../variants/comparer.js";
import {readWritten} from "./written.js";

/** A flat array of numbers, or several by name. */
export type Numbers = ArrayLike<number> | Record<string, ArrayLike<number>>;

export interface AgreementOptions<J extends Job = Job> extends Tolerance {
  /** Reads what is to be compared from a job that has run, for variants that lay it out differently. */
  read?: (job: J) => Numbers | Promise<Numbers>;
  /** The right answer. The first variant's unless given. */
  reference?: Numbers;
}

/** Compares any jobs' outputs, one job at a time. */
export class JobComparer<J extends Job> {
  readonly #comparer: Comparer;

  constructor(
    readonly scope: Scope,
    readonly options: AgreementOptions<J> = {}
  ) {
    const {tolerance, outliers, reference} = options;
    for (const [name, value] of Object.entries({tolerance, outliers})) {
      if (value === undefined || value >= 0) continue;
      throw new RangeError(`${name} must be a number, 0 or more, not ${value}`);
    }
    this.#comparer = new Comparer(
      {tolerance, outliers},
      reference && named(reference, "reference")
    );
  }

  get isVacuous(): boolean {
    return this.#comparer.isVacuous;
  }

  async compare(name: string, job: J): Promise<Agreement> {
    const {scope, options} = this;
    const {read} = options;
    const answer = read
      ? {read: async () => named(await read(job), "what read gives")}
      : job.answer;
    if (answer) await run(scope, job);
    return this.#comparer.compare(name, answer ?? {read: () => readWritten(scope, job)});
  }
}

/** How the second job's outputs compare with the first's. */
export async function compareJobs(scope: Scope, jobs: [string, Job][]): Promise<Agreement> {
  const [comparer, [first, second]] = [new JobComparer(scope), jobs];
  if (!areRivals(first[1].answer, second[1].answer)) return {};
  await comparer.compare(...first);
  return comparer.compare(...second);
}

/** Whether jobs that have all run are known not to differ from their first rivals, with no output read back. */
export async function agreeOnGpu(jobs: Job[]): Promise<boolean> {
  async function agrees(job: Job): Promise<boolean> {
    const first = jobs.find(({answer}) => areRivals(answer, job.answer))!;
    if (!job.answer || job === first) return true;
    // Copies of a job write to one buffer, which now holds only the last one's output.
    if (jobs.some((other) => other !== job && other.answer === job.answer)) return false;
    return (await job.answer.agreesWith?.(first)) ?? false;
  }
  return (await Promise.all(jobs.map(agrees))).every(Boolean);
}

function named(numbers: Numbers, what: string): Outputs {
  const isFlat = (it: unknown): it is ArrayLike<number> =>
    (Array.isArray(it) || ArrayBuffer.isView(it)) && typeof (Reflect.get(it, 0) ?? 0) === "number";
  const entries = isFlat(numbers) ? [["", numbers] as const] : Object.entries(numbers ?? {});
  if (entries.length > 0 && entries.every(([, values]) => isFlat(values))) {
    return Object.fromEntries(entries.map(([name, values]) => [name, {values}]));
  }
  throw new TypeError(`${what} must be a flat array of numbers, or an object of such arrays`);
}
