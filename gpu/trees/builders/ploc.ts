import {createBuffer, readBuffer, writeBuffer} from "../../device/buffers.js";
import {type Binding, type Dispatch, encodeDispatch, type Job, submit} from "../../device/job.js";
import {compileKernel} from "../../device/kernel.js";
import type {Scope} from "../../device/scope.js";
import {ScratchCache} from "../../device/scratch-cache.js";
import type {Scene} from "../../scene/scene.js";
import {shaders} from "../../../shaders/shaders.js";
import {workgroupsFor} from "../../parallel/workgroups.js";
import {ITEM_BYTES, radixSort} from "../../parallel/sort-items.js";
import {halfArea} from "../boxes.js";
import type {BuildRequest} from "../builder.js";
import {MAX_DEPTH} from "../hierarchy.js";
import {bvh2} from "../layouts/bvh.js";
import {RECORD_WORDS} from "../layouts/records.js";
import {PADDING, PRIMITIVE_COST} from "../leaves.js";
import type {TreeOptions} from "../options.js";
import {MAX_AREA_SHARE} from "../pairs.js";
import {Incompatible} from "../parts.js";
import {PRIMITIVE_WORDS} from "../primitives.js";
import {checkFits, type Tree} from "../tree.js";

/** The clusters that a workgroup takes, and how many of them it may leave to the next level. */
const BLOCK = 256;
const KEPT = 64;
/** How far along the curve a cluster looks for another. */
const RADIUS = 16;
const PAIRING_ROUNDS = 3;
/** The step that counts the primitives. */
const LIST = "leaves.list";
/** The size of `Cluster` in shaders/build/cluster.wesl. */
const CLUSTER_BYTES = 48;
/** The size of `Child` in shaders/build/children.wesl. */
const CHILD_WORDS = 8;
const PRIMITIVE_BYTES = 4 * PRIMITIVE_WORDS;

type PlocOptions = Pick<TreeOptions, "pairs" | "boxes"> &
  Partial<Pick<TreeOptions, "modules" | "reinsertionPasses">>;

/** The job that builds a tree. Its buffers have room for a primitive for every triangle. */
export interface PlocJob extends Job {
  nodes: GPUBuffer;
  primitives: GPUBuffer;
  /** One u32: how many primitives there are. */
  count: GPUBuffer;
  /** One cluster. */
  root: GPUBuffer;
  /** Uploads the triangles for the next run, as many as the job's scene has. */
  load(triangles: Pick<Scene, "positions" | "bounds">): void;
}

/** Allocating and freeing a job's buffers takes several times as long as running it. */
const jobs = new ScratchCache<PlocJob>();

/** Builds a binary BVH wholly on the GPU. */
export async function ploc({scope, scene, layout, settings, modules}: BuildRequest): Promise<Tree> {
  if (layout !== bvh2) {
    throw new Incompatible(
      `buildTree: the builder "ploc" makes a bvh2 tree, not a ${layout.name} one`
    );
  }
  const options = {...settings, modules};
  const {device} = scope;
  const make = (scratch: Scope): Promise<PlocJob> => plocJob(scratch, scene, options);
  const key = [
    scene.positions.length,
    settings.pairs,
    settings.boxes,
    settings.reinsertionPasses,
    modules
  ];
  return jobs.use(scope, key, make, async (job) => {
    const {dispatches, reset} = job;
    const counted = dispatches.findIndex(({kernel}) => kernel.label === LIST) + 1;
    const count = await scope.turn(() => {
      job.load(scene);
      runPloc(device, {dispatches: dispatches.slice(0, counted), reset});
      return readBuffer(scope, job.count);
    });
    const leaves = Math.max(1, new Uint32Array(count)[0]);
    return scope.turn(async () => {
      runPloc(device, {dispatches: dispatches.slice(counted)});
      // The tree's own buffers are allocated while the GPU works.
      const nodes = createBuffer(scope, "nodes", recordBytes(options) * (leaves + 1));
      const primitives = createBuffer(scope, "primitives", PRIMITIVE_BYTES * leaves);
      const copying = submit(device, (encoder) => {
        encoder.copyBufferToBuffer(job.nodes, 0, nodes, 0, nodes.size);
        encoder.copyBufferToBuffer(job.primitives, 0, primitives, 0, primitives.size);
      });
      const [root] = await Promise.all([readBuffer(scope, job.root), copying]);
      return treeOf(scope, scene, options, {nodes, primitives}, describeRoot(root));
    });
  });
}

/** Submits a build in one piece, which is short on any GPU. */
export function runPloc(device: GPUDevice, {dispatches, reset}: Job): void {
  const encoder = device.createCommandEncoder();
  reset?.(encoder);
  for (const dispatch of dispatches) encodeDispatch(device, encoder, dispatch);
  device.queue.submit([encoder.finish()]);
}

/** The tree in a build's buffers. Unless its root has been read, it may be as deep as any. */
export function treeOf(
  scope: Scope,
  scene: Scene,
  options: PlocOptions,
  {nodes, primitives}: Pick<PlocJob, "nodes" | "primitives">,
  {depth, sahCost} = {depth: MAX_DEPTH, sahCost: NaN}
): Tree {
  const leaves = primitives.size / PRIMITIVE_BYTES;
  return {
    kind: bvh2.name,
    layout: bvh2,
    scope,
    nodeVectors: recordBytes(options) / 16,
    stackSize: depth,
    leafSize: 1,
    conditions: conditionsOf(options),
    scene,
    buffers: {nodes, primitives},
    statistics: {
      triangles: scene.positions.length / 9,
      references: leaves,
      nodes: Math.max(1, leaves - 1),
      leaves,
      depth,
      bytes: nodes.size + primitives.size,
      sahCost,
      buildMs: 0
    }
  };
}

/** Makes the job of a build. Its stages are "pair", "sort", "cluster" and "reinsert", as asked for. */
export async function plocJob(scope: Scope, scene: Scene, options: PlocOptions): Promise<PlocJob> {
  const triangles = scene.positions.length / 9;
  const room = Math.max(1, triangles);
  checkFits(scope, scene, "build on the GPU", PRIMITIVE_BYTES * (room + 1));
  const buffer = (label: string, bytesEach: number): GPUBuffer =>
    createBuffer(scope, label, bytesEach * room);
  const modules = {...shaders, ...options.modules};
  const shared = {
    positions: buffer("positions", 36),
    triangleCount: createBuffer(scope, "triangle count", Uint32Array.of(triangles)),
    scene: createBuffer(scope, "bounds", 32),
    edges: buffer("edges", 24),
    across: buffer("across", 12),
    wishes: buffer("wishes", 8),
    partners: buffer("partners", 8),
    count: createBuffer(scope, "count", 4),
    items: buffer("items", ITEM_BYTES),
    placed: buffer("primitives", PRIMITIVE_BYTES),
    leaves: buffer("leaves", CLUSTER_BYTES),
    records: createBuffer(scope, "nodes", recordBytes(options) * (room + 1))
  };

  const load: PlocJob["load"] = ({positions, bounds: {min, max}}) => {
    writeBuffer(scope.device, shared.positions, positions);
    writeBuffer(scope.device, shared.scene, Float32Array.of(...min, 0, ...max, 0));
  };

  async function step(
    stage: string,
    name: string,
    invocations: number,
    own: Record<string, Binding> = {}
  ): Promise<Dispatch> {
    const [module, entryPoint] = name.split(".");
    const kernel = await compileKernel(scope, {
      label: name,
      main: modules[`build/${module}`],
      modules,
      entryPoint,
      conditions: conditionsOf(options),
      constants: {BLOCK, MAX_AREA_SHARE, MAX_DEPTH, PADDING, PRIMITIVE_COST}
    });
    const workgroups = workgroupsFor(invocations, BLOCK);
    return {stage, kernel, bindings: {...shared, ...own}, workgroups};
  }

  async function reinsertion(passes: number, root: GPUBuffer): Promise<Dispatch[]> {
    const nodes = room + 1;
    const children = createBuffer(scope, "children", 2 * 4 * CHILD_WORDS * nodes);
    const own = {
      root,
      children,
      words: children,
      parents: createBuffer(scope, "parents", 4 * nodes),
      locks: createBuffer(scope, "locks", 2 * 4 * nodes),
      arrivals: createBuffer(scope, "arrivals", 4 * CHILD_WORDS * nodes),
      plans: createBuffer(scope, "plans", 16 * nodes)
    };
    const [unpack, refit, search, reinsert, pack] = await Promise.all([
      step("reinsert", "reinsert.unpack", 2 * nodes, own),
      step("reinsert", "refit", 2 * CHILD_WORDS * nodes, own),
      step("reinsert", "reinsert.search", nodes, own),
      step("reinsert", "reinsert.reinsert", nodes, own),
      step("reinsert", "reinsert.pack", 2 * nodes, own)
    ]);
    const rounds = Array.from({length: passes}, () => [search, reinsert, refit]);
    return [unpack, refit, ...rounds.flat(), pack];
  }

  const dispatches: Dispatch[] = [];
  if (options.pairs) {
    dispatches.push(
      await step("pair", "pairs.listEdges", 3 * room),
      await step("pair", "pairs.findNeighbours", 3 * room)
    );
    const round = [await step("pair", "pairs.wish", room), await step("pair", "pairs.agree", room)];
    for (let i = 0; i < PAIRING_ROUNDS; i++) dispatches.push(...round);
  }
  const {items, count, edges, across, partners, leaves, records} = shared;
  const sort = await radixSort(scope, {
    items,
    count: shared.triangleCount,
    bits: 32,
    stage: "sort",
    modules
  });
  dispatches.push(
    await step("sort", LIST, room),
    ...sort.dispatches,
    await step("cluster", "leaves.makeLeaves", room, {items: sort.sorted})
  );
  const merge = await step("cluster", "ploc", room);
  let given = leaves;
  for (const {blocks, kept: each, headroom} of planLevels(room)) {
    const kept = createBuffer(scope, "clusters", CLUSTER_BYTES * blocks * each);
    const level = createBuffer(scope, "level", Uint32Array.of(each, RADIUS, headroom, 0));
    const bindings = {...shared, level, given, kept};
    dispatches.push({...merge, bindings, workgroups: workgroupsFor(blocks, 1)});
    given = kept;
  }
  if (options.reinsertionPasses) {
    dispatches.push(...(await reinsertion(options.reinsertionPasses, given)));
  }
  return {
    dispatches,
    reset: (encoder) =>
      [edges, across, partners, count, leaves, records].forEach((used) =>
        encoder.clearBuffer(used)
      ),
    nodes: records,
    primitives: shared.placed,
    count,
    root: given,
    load
  };
}

/** One dispatch of the clustering: its workgroups, and `Level` in shaders/build/ploc.wesl. */
interface Level {
  blocks: number;
  kept: number;
  headroom: number;
}

function planLevels(clusters: number): Level[] {
  const blocks = Math.ceil(clusters / BLOCK);
  if (blocks === 1) return [{blocks, kept: 1, headroom: 0}];
  const above = planLevels(blocks * KEPT);
  const headroom = above[0].headroom + Math.log2(BLOCK / above[0].kept);
  return [{blocks, kept: KEPT, headroom}, ...above];
}

function describeRoot(cluster: ArrayBuffer): {depth: number; sahCost: number} {
  const floats = new Float32Array(cluster);
  const box = Float32Array.of(...floats.subarray(0, 3), ...floats.subarray(4, 7));
  return {depth: new Uint32Array(cluster)[10], sahCost: floats[11] / halfArea(box, 0) || 0};
}

function recordBytes({boxes}: PlocOptions): number {
  return 4 * RECORD_WORDS[boxes];
}

function conditionsOf({boxes}: PlocOptions): Record<string, boolean> {
  return {quantisedBoxes: boxes === "quantised"};
}
