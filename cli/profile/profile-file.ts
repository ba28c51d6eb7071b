import {kernelJob} from "../../gpu/profile/kernel-job.js";
import {assumptions} from "../../gpu/profile/memory-model.js";
import {profile} from "../../gpu/profile/profile.js";
import type {Value} from "../../gpu/wgsl/values.js";
import {withGpu} from "../with-gpu.js";
import {listing} from "./listing.js";
import {readInput, readShader, readText} from "./options.js";

export interface ProfileFlags {
  workgroups: number[];
  lanes: number;
  entry?: string;
  override?: Record<string, number>;
  buffer?: Record<string, string>;
  sampleWarps: number;
  seed: number;
  json?: boolean;
}

/** Does the work of `warpbook profile`, and returns what it is to print. */
export async function profileFile({
  file,
  ...flags
}: ProfileFlags & {file: string}): Promise<string> {
  const {workgroups, lanes, entry: entryPoint, override: overrides, sampleWarps, seed} = flags;
  const shader = await readShader(file);
  const buffers: Record<string, Value> = {};
  for (const [name, given] of Object.entries(flags.buffer ?? {}))
    buffers[name] = await readValue(given);
  return withGpu(async (scope) => {
    const job = await kernelJob(scope, shader, {workgroups, entryPoint, overrides, buffers});
    const [stage] = await profile(scope, job, {lanes, sampleWarps, seed});
    if (!flags.json) return listing(stage);
    const {adapter} = scope.gpu;
    return JSON.stringify({...stage, shaders: undefined, warps: undefined, assumptions, adapter});
  });
}

async function readValue(given: string): Promise<Value> {
  if (/^\d+$/.test(given)) return Number(given);
  if (/^\d+(x\d+){1,2}$/.test(given)) return given.split("x").map(Number);
  if (!/\.json$/i.test(given)) return readInput(given);
  const text = await readText(given);
  try {
    return JSON.parse(text) as Value;
  } catch (error) {
    throw new Error(`${given}: ${(error as Error).message}`, {cause: error});
  }
}
