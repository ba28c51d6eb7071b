import {readFile, writeFile} from "node:fs/promises";
import {Command, Option} from "commander";
import type {Adapter} from "../../gpu/device/gpu.js";
import type {Scope} from "../../gpu/device/scope.js";
import {timeBatch} from "../../gpu/device/timing.js";
import {RAY_BYTES, uploadRays} from "../../gpu/tracer/rays.js";
import {traversals} from "../../gpu/tracer/traversals.js";
import type {TreeKind} from "../../gpu/trees/tree.js";
import {withGpu} from "../with-gpu.js";

interface Flags {
  output: string;
  any?: boolean;
  tree?: TreeKind;
  timed?: boolean;
  json?: boolean;
}

interface Summary {
  rays: number;
  buildMs: number;
  traceMs: number;
  mraysPerSecond: number;
  adapter: Adapter;
}

const EXAMPLES = `
Examples:
  warpbook trace room.glb camera.rays -o camera.hits
  warpbook trace room.glb shadow.rays -o shadow.hits --any --timed --json`;

export const traceCommand = new Command("trace")
  .description("cast a file of rays at a scene")
  .argument("<scene>", "a mesh file")
  .argument("<rays>", "8 float32 a ray: origin, tmin, direction, tmax")
  .requiredOption("-o, --output <hits>", "gets float32 t and uint32 triangle for each ray")
  .option("--any", "stop each ray at the first hit found, as shadow rays do")
  .addOption(
    new Option("--tree <kind>", "in place of the fastest").choices(Object.keys(traversals))
  )
  .option("--timed", "warm up for a second, then take the median of 20 runs")
  .option("--json", "print one JSON object")
  .addHelpText("after", EXAMPLES)
  .action(async (scenePath: string, raysPath: string, flags: Flags) => {
    const summary = await withGpu((scope) => castFile(scope, scenePath, raysPath, flags));
    console.log(flags.json ? JSON.stringify(summary) : describe(summary));
  });

async function castFile(
  scope: Scope,
  scenePath: string,
  raysPath: string,
  flags: Flags
): Promise<Summary> {
  const [{readSceneFile}, {buildTree}, {readHits, trace}] = await Promise.all([
    import("../scene-file.js"),
    import("../build-tree.js"),
    import("../../gpu/tracer/trace.js")
  ]);
  const rays = uploadRays(scope, await readRays(raysPath), {anyHit: flags.any});
  const tree = await buildTree(scope, await readSceneFile(scenePath, {textures: false}), {
    kind: flags.tree
  });
  const job = await trace(scope, tree, rays);
  const pace = flags.timed ? {runs: 20, warmUpMs: 1000} : {runs: 1, warmUpMs: 0};
  const traceMs = rays.count > 0 ? await timeBatch(scope, job, pace) : 0;
  const {t, triangle} = await readHits(scope, job);
  const words = new Uint32Array(2 * rays.count);
  new Uint32Array(t.buffer).forEach((bits, ray) => {
    words[2 * ray] = bits;
    words[2 * ray + 1] = triangle[ray];
  });
  await writeFile(flags.output, words);
  return {
    rays: rays.count,
    buildMs: tree.statistics.buildMs,
    traceMs,
    mraysPerSecond: traceMs > 0 ? rays.count / traceMs / 1e3 : 0,
    adapter: scope.gpu.adapter
  };
}

async function readRays(path: string): Promise<Float32Array> {
  const bytes = await readFile(path);
  if (bytes.length % RAY_BYTES !== 0) {
    throw new Error(
      `${path}: its ${bytes.length} bytes are no whole number of ${RAY_BYTES}-byte rays; ` +
        `ray ${Math.floor(bytes.length / RAY_BYTES)} is cut short`
    );
  }
  return new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
}

function describe({rays, buildMs, traceMs, mraysPerSecond, adapter}: Summary): string {
  const speed = Number(mraysPerSecond.toPrecision(4));
  return (
    `${rays.toLocaleString("en")} rays in ${traceMs.toFixed(3)} ms (${speed} Mrays/s), ` +
    `after a build of ${buildMs.toFixed(0)} ms.\n` +
    `Measured on ${adapter.name}${adapter.software ? ", which is software and no guide to a GPU" : ""}.`
  );
}
