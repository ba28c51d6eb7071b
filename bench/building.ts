import {availableParallelism} from "node:os";
import {MeshBVH, SAH} from "three-mesh-bvh";
import {buildTree, withThreads} from "../cli/commands/trace/build-tree.js";
import type {Scope} from "../gpu/device/scope.js";
import {time, timeBatch} from "../gpu/device/timing.js";
import {readScene} from "../gpu/scene/read.js";
import type {Scene} from "../gpu/scene/scene.js";
import {DEFAULT_TREE, treeDefaults} from "../gpu/trees/options.js";
import {plocJob} from "../gpu/trees/builders/ploc.js";
import type {RunStage} from "../gpu/trees/stages.js";
import {sheetAsPly} from "./sheet.js";
import {printTable} from "./table.js";
import {welded} from "./tracing/three.js";

const ROUNDS = 3;
const PACE = {runs: 20, warmUpMs: 400};

export const BINNED_SAH = {spatialSplits: false, reinsertionPasses: 0, packetWidth: 0};

type Row = Record<string, string | number>;

/**
 * Times binned SAH on the CPU beside three-mesh-bvh's, each after a first build that warms its code.
 * That gets shared vertices for nothing, and stops at leaves of ten triangles where ours go to one.
 */
export async function benchmarkCpuBuilds(scenes: Record<string, Scene>): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [scene, {positions}] of Object.entries(scenes)) {
    const geometry = await welded(positions);
    const [three, ours] = await withThreads({positions}, (runStage) =>
      race(
        () => new MeshBVH(geometry.clone(), {strategy: SAH}),
        () => buildAndPack(positions, runStage)
      )
    );
    rows.push({
      scene,
      "three-mesh-bvh": three.laterMs,
      "binned SAH": ours.laterMs,
      "speed-up": three.laterMs / ours.laterMs,
      "our first, which starts the threads": ours.firstMs
    });
  }
  const title = `Milliseconds to build on ${availableParallelism()} cores (measured; the median of ${ROUNDS})`;
  return printTable(title, rows);
}

/** The CPU's share of a bvh2's build: all but the upload. */
async function buildAndPack(positions: Float32Array, runStage: RunStage): Promise<void> {
  const settings = {...DEFAULT_TREE, ...BINNED_SAH};
  const bvh = await runStage("buildSahBvh", {positions, settings});
  await runStage("packBvh", {bvh, width: 2, settings, triangles: positions.length / 9});
}

/** Times the build on the GPU by its timestamps, as driver_rt's is, and from the call to the tree. */
export async function benchmarkGpuBuilds(
  scope: Scope,
  scenes: Record<string, Scene>
): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, scene] of Object.entries(scenes)) {
    const stages = await timeStages(scope, scene);
    const build = (scene: Scene): Promise<unknown> =>
      scope.within((scope) => buildTree(scope, scene, {builder: "ploc"}));
    const [again] = await race(() => build(scene));
    // With another number of triangles each time, no build can use the last one's scratch memory.
    let {positions} = scene;
    const [fresh] = await race(() =>
      build({...scene, positions: (positions = positions.subarray(9))})
    );
    const {statistics} = await scope.within((scope) => buildTree(scope, scene));
    const {buildMs: defaultTreeMs, bytes, triangles} = statistics;
    const usual = {defaultTreeMs, itsBytesEach: bytes / triangles};
    rows.push({
      scene: name,
      ...stages,
      callMs: again.laterMs,
      newSizeCallMs: fresh.laterMs,
      ...usual
    });
  }
  return printTable("Building on the GPU, beside the default tree (measured)", rows);
}

/** Builds for sheets of up to ten million triangles, and prints the time that each triangle took. */
export async function benchmarkBuildGrowth(scope: Scope): Promise<Row[]> {
  const rows: Row[] = [];
  for (const height of [50, 500, 5000]) {
    const scene = await readScene("sheet.ply", async () => sheetAsPly(height));
    await scope.within(async (scope) => {
      const {triangles, buildMs, bytes} = (await buildTree(scope, scene)).statistics;
      const row = {
        triangles,
        bytesEach: bytes / triangles,
        defaultMs: buildMs,
        defaultNsEach: (1e6 * buildMs) / triangles
      };
      if (scope.gpu.adapter.software) return void rows.push(row);
      const {gpuMs} = await timeStages(scope, scene);
      rows.push({...row, gpuMs, gpuNsEach: (1e6 * gpuMs) / triangles});
    });
  }
  return printTable("Building for ever larger sheets (measured)", rows);
}

function timeStages(scope: Scope, scene: Scene): Promise<Record<string, number>> {
  return scope.within(async (scope) => {
    const job = await plocJob(scope, scene, treeDefaults({builder: "ploc"}));
    job.load(scene);
    const stages = await time(scope, job);
    const gpuMs = await timeBatch(scope, job, PACE);
    return {
      ...Object.fromEntries(stages.map(({stage, ms}) => [`${stage}Ms`, ms])),
      gpuMs
    };
  });
}

/** Each task's first time, and the median of its later ones, taken in turns. */
async function race(...tasks: (() => unknown)[]): Promise<{firstMs: number; laterMs: number}[]> {
  const times = tasks.map((): number[] => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, task] of tasks.entries()) {
      const start = performance.now();
      await task();
      times[index].push(performance.now() - start);
    }
  }
  return times.map(([firstMs, ...later]) => ({
    firstMs,
    laterMs: later.sort((a, b) => a - b)[ROUNDS >> 1]
  }));
}
