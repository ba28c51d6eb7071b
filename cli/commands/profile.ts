import {Command} from "commander";
import type {Value} from "../../gpu/profile/wgsl/values.js";
import {
  entryOption,
  named,
  overrideOption,
  readInput,
  readShader,
  readText,
  wholeNumber
} from "../profile/options.js";
import {withGpu} from "../with-gpu.js";

interface Options {
  workgroups: number[];
  lanes: number;
  entry?: string;
  override?: Record<string, number>;
  buffer?: Record<string, string>;
  sampleWarps: number;
  seed: number;
  json?: boolean;
}

export const profile = new Command("profile")
  .description("count what each line of a WGSL kernel does")
  .argument("<kernel>", "a .wgsl file")
  .requiredOption("--workgroups <x[,y,z]>", "how many to dispatch", (text) =>
    text.split(",").map(wholeNumber)
  )
  .option("--lanes <n>", "lanes in a warp, 32 or 64", wholeNumber, 32)
  .addOption(entryOption)
  .addOption(overrideOption)
  .option(
    "--buffer <name=file|count>",
    "a .json file, a file of raw bytes, a runtime array's length or a texture's WxH; zero-filled unless given",
    named(String)
  )
  .option(
    "--sample-warps <n|all>",
    "how many warps to trace",
    (text) => (text === "all" ? Infinity : wholeNumber(text)),
    8192
  )
  .option("--seed <n>", "picks the sample", wholeNumber, 1)
  .option("--json", "print one JSON object")
  .action(async (file: string, options: Options) => {
    const {workgroups, lanes, entry: entryPoint, override: overrides, sampleWarps, seed} = options;
    const shader = await readShader(file);
    const buffers: Record<string, Value> = {};
    for (const [name, given] of Object.entries(options.buffer ?? {}))
      buffers[name] = await readValue(given);
    const [{kernelJob}, profiler, {assumptions}, {listing}] = await Promise.all([
      import("../../gpu/profile/kernel-job.js"),
      import("../../gpu/profile/profile.js"),
      import("../../gpu/profile/memory-model.js"),
      import("../profile/listing.js")
    ]);
    await withGpu(async (scope) => {
      const job = await kernelJob(scope, shader, {workgroups, entryPoint, overrides, buffers});
      const [stage] = await profiler.profile(scope, job, {lanes, sampleWarps, seed});
      const {adapter} = scope.gpu;
      const report = {...stage, shaders: undefined, warps: undefined, assumptions, adapter};
      console.log(options.json ? JSON.stringify(report) : listing(stage));
    });
  });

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
