import {describe, expect, test} from "vitest";
import {readBuffer} from "../device/buffers.js";
import {run} from "../device/job.js";
import {useScope} from "../../test/scope.js";
import {closedSurface, randomNumbers, randomTriangles, sceneOf} from "../../test/scenes.js";
import {buildTree} from "./build.js";
import {runTask, WorkerPool} from "./workers.js";
import {faultsOf} from "./fixtures/faults.js";
import {GrowingHierarchy, MAX_DEPTH} from "./hierarchy.js";
import {PRIMITIVE_COST} from "./leaves.js";
import {DEFAULT_TREE} from "./options.js";
import {stagesOn} from "./stages.js";
import {plocJob} from "./builders/ploc.js";

const scope = useScope({minimal: true});
const BINNED = {spatialSplits: false, reinsertionPasses: 0};

const repeat = (length, triangle) =>
  Float32Array.from(Array.from({length}, (_, i) => triangle(i)).flat());
const sphere = (around) => closedSurface(around, around / 2, (direction) => direction);

const meshes = {
  nothing: new Float32Array(),
  "one triangle": repeat(1, () => [0, 0, 0, 1, 0, 0, 0, 1, 0]),
  "only points and lines": repeat(40, (i) => [0, 0, 0, i, i, i, 2 * i, 2 * i, 2 * i]),
  "copies of one triangle": repeat(700, () => [0, 0, 0, 1, 0, 0, 0, 1, 1]),
  "triangles with one centre": repeat(700, (i) =>
    [-1, -1, -1, 1, 1, 1, 1, -1, 0].map((x) => x * 1.05 ** i)
  ),
  "a fan on one edge": repeat(300, (i) => [0, 0, 0, 0, 0, 1, Math.cos(i), Math.sin(i), 0]),
  "ever larger triangles": repeat(250, (i) =>
    [1, 0, 0, 1.1, 0.1, 0, 1, 0, 0.1].map((x) => x * 1.25 ** (i - 125))
  ),
  "a small soup": randomTriangles(randomNumbers(1), 1200, 1e-6),
  "a soup far away": randomTriangles(randomNumbers(2), 1200, 100).map((x) => x + 1e4),
  "a sphere": sphere(40)
};

async function inspect(positions, options) {
  const tree = await buildTree(scope(), sceneOf(positions), options);
  const [nodes, primitives] = await Promise.all(
    ["nodes", "primitives"].map((name) => readBuffer(scope(), tree.buffers[name]))
  );
  return {...tree.statistics, faults: faultsOf(positions, tree, nodes, primitives)};
}

describe.each([
  {},
  {...BINNED, pairs: false, leafSize: 4, boxes: "full", nodeOrder: "breadth-first"},
  {kind: "bvh4", leafSize: 2, nodeOrder: "shuffled"},
  {kind: "bvh8"},
  {kind: "bvh8", leafSize: 8, nodeOrder: "shuffled"},
  {kind: "bvh8", pairs: false, nodeOrder: "breadth-first"},
  {builder: "ploc"},
  {builder: "ploc", reinsertionPasses: 0},
  {builder: "binned-sah"},
  {builder: "local-clustering", layout: "bvh4"},
  {builder: "median-split", layout: "bvh8"}
])("a tree with %j", (options) => {
  test.for(Object.keys(meshes))("leads from each point of %s to its triangle", async (name) => {
    const {faults, depth} = await inspect(meshes[name], options);
    expect(faults).toEqual([]);
    expect(depth).toBeLessThanOrEqual(MAX_DEPTH);
  });
});

test("the GPU's builder also writes full boxes, and lone triangles", async () => {
  const {faults, references} = await inspect(sphere(20), {
    builder: "ploc",
    pairs: false,
    boxes: "full"
  });
  expect([faults, references]).toEqual([[], 360]);
});

test("builds of one size on the GPU, in turn or at once, each hold their own triangles", async () => {
  const build = async (seed) =>
    (await inspect(randomTriangles(randomNumbers(seed), 200), {builder: "ploc"})).faults;
  expect([await build(1), await build(2)]).toEqual([[], []]);
  expect(await Promise.all([3, 4].map(build))).toEqual([[], []]);
});

test("the GPU builds the same bytes each time, even where keys tie and edges are crowded", async () => {
  const parts = [sphere(120), meshes["a fan on one edge"], sphere(120)];
  const scene = sceneOf(Float32Array.from(parts.flatMap((part) => [...part])));
  async function build() {
    const {buffers} = await buildTree(scope(), scene, {builder: "ploc", reinsertionPasses: 2});
    const read = Object.values(buffers).map((buffer) => readBuffer(scope(), buffer));
    return Buffer.concat((await Promise.all(read)).map((bytes) => Buffer.from(bytes)));
  }
  expect((await build()).equals(await build())).toBe(true);
});

test("small soups keep every triangle, wherever reinsertion moves the root", async () => {
  for (let seed = 0; seed < 100; seed++) {
    const positions = randomTriangles(randomNumbers(seed), 2 + (seed % 20));
    expect((await inspect(positions, {})).faults).toEqual([]);
    if (seed < 12) expect((await inspect(positions, {builder: "ploc"})).faults).toEqual([]);
  }
});

test("a graft keeps its root, though that is not its last node", () => {
  const children = Int32Array.of(1, 2, ~0, 0, ~1, 0);
  const tree = new GrowingHierarchy(3);
  tree.graft({root: 0, count: 3, boxes: new Float32Array(18), children});
  expect(tree.root).toBe(0);
});

async function pack(positions, options, workers) {
  const [runStage, settings] = [stagesOn(new WorkerPool(workers)), {...DEFAULT_TREE, ...options}];
  const bvh = await runStage("buildSahBvh", {positions, settings});
  return runStage("packBvh", {bvh, width: 2, settings, triangles: positions.length / 9});
}
const cost = async (positions, options) => (await pack(positions, options)).statistics.sahCost;

test("a tree is the same however many threads build it", async () => {
  const positions = Float32Array.from([...sphere(190), ...randomTriangles(randomNumbers(3), 50)]);
  const counts = [0, 0];
  const workers = counts.map((_, worker) => ({
    async runTask(task) {
      await new Promise((resolve) => setTimeout(resolve, 5 * worker));
      counts[worker]++;
      return structuredClone(runTask(structuredClone(task)));
    }
  }));
  const [alone, shared] = [await pack(positions), await pack(positions, {}, workers)];
  expect(Math.min(...counts)).toBeGreaterThan(0);
  for (const [name, words] of Object.entries(alone.arrays)) {
    expect(Buffer.from(words.buffer).equals(Buffer.from(shared.arrays[name].buffer))).toBe(true);
  }
});

test("spatial splits and reinsertion each lower the cost", async () => {
  const positions = randomTriangles(randomNumbers(4), 3000);
  const binned = await cost(positions, BINNED);
  expect(await cost(positions, {...BINNED, spatialSplits: true})).toBeLessThan(binned);
  expect(await cost(positions, {...BINNED, reinsertionPasses: 1})).toBeLessThan(binned);
});

test("the cuts go to a few long triangles, however many small ones there are", async () => {
  const random = randomNumbers(5);
  const long = repeat(60, () => {
    const y = random();
    return [2, y, 0, 9, y + 7, 7, 9, y + 7.01, 7];
  });
  const {statistics} = await pack(Float32Array.from([...sphere(80), ...long]));
  const {statistics: uncut} = await pack(Float32Array.from([...sphere(80), ...long]), BINNED);
  expect(statistics.references - uncut.references).toBeGreaterThan(10 * 60);
});

test("a tree takes at most 120 bytes a triangle, even where all want cutting", async () => {
  const random = randomNumbers(6);
  const {arrays} = await pack(Float32Array.from({length: 9 * 10_000}, random), {
    reinsertionPasses: 0
  });
  const bytes = Object.values(arrays).reduce((sum, {byteLength}) => sum + byteLength, 0);
  expect(bytes / 10_000).toBeLessThanOrEqual(120);
});

test("both builders pair up a surface, and the GPU's tree costs little more", async () => {
  const cpu = await inspect(sphere(70), BINNED);
  const gpu = await inspect(sphere(70), {builder: "ploc"});
  expect(cpu.references / cpu.triangles).toBeLessThan(0.56);
  expect(gpu.references / gpu.triangles).toBeLessThan(0.6);
  expect(gpu.sahCost / cpu.sahCost).toBeGreaterThan(0.9);
  expect(gpu.sahCost / cpu.sahCost).toBeLessThan(1.1);
});

test("each pass of reinsertion on the GPU lowers the cost, which its records bear out", async () => {
  const positions = randomTriangles(randomNumbers(5), 1500);
  const costs = [];
  for (const reinsertionPasses of [0, 1, 6]) {
    const options = {builder: "ploc", boxes: "full", reinsertionPasses};
    const {buffers, statistics} = await buildTree(scope(), sceneOf(positions), options);
    const floats = new Float32Array(await readBuffer(scope(), buffers.nodes));
    const {cost, depth} = walkRecords(floats);
    expect(statistics.sahCost / cost).toBeCloseTo(1, 3);
    expect(statistics.depth).toBe(depth);
    costs.push(cost);
  }
  expect(costs[1]).toBeLessThan(costs[0]);
  expect(costs[2]).toBeLessThan(0.99 * costs[1]);
});

/** The SAH cost and depth of a bvh2 with full boxes. */
function walkRecords(floats) {
  const references = new Int32Array(floats.buffer);
  const halves = (at, side) =>
    [3 + 4 * side, 8 + 2 * side, 9 + 2 * side].map((i) => floats[at + i]);
  const area = ([x, y, z]) => x * y + y * z + z * x;
  let [sum, depth] = [0, 0];
  (function visit(at, level) {
    depth = Math.max(depth, level);
    for (const side of [0, 1]) {
      const child = references[at + 12 + side];
      sum += area(halves(at, side)) * (child < 0 ? PRIMITIVE_COST : 1);
      if (child > 0) visit(16 * child, level + 1);
    }
  })(16, 1);
  const extent = (axis) => {
    const ends = [0, 1].flatMap((side) =>
      [-1, 1].map((sign) => floats[16 + 4 * side + axis] + sign * halves(16, side)[axis])
    );
    return (Math.max(...ends) - Math.min(...ends)) / 2;
  };
  return {cost: 1 + sum / area([0, 1, 2].map(extent)), depth};
}

test("the GPU's build can be run again, as timing it does", async () => {
  const scene = sceneOf(meshes["one triangle"]);
  const job = await plocJob(scope(), scene, {pairs: true, boxes: "quantised"});
  job.load(scene);
  await run(scope(), job);
  await run(scope(), job);
  expect(new Uint32Array(await readBuffer(scope(), job.count))[0]).toBe(1);
});

test("the GPU's builder refuses other kinds of tree, and more than a binding holds", async () => {
  const refusal = (scene, options) =>
    expect(buildTree(scope(), scene, {builder: "ploc", ...options})).rejects;
  await refusal(sceneOf(sphere(4)), {kind: "bvh8"}).toThrow("makes a bvh2 tree, not a bvh8 one");
  const large = {...sceneOf(sphere(4)), positions: new Float32Array(9 * 2 ** 21)};
  await refusal(large).toThrow("its 2,097,152 triangles need");
});
