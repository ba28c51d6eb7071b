import fc from "fast-check";
import {describe, expect, test} from "vitest";
import {run} from "../device/job.js";
import {useScope} from "../../test/scope.js";
import {profile} from "../profile/profile.js";
import {buildTree} from "../trees/build.js";
import {bruteForce} from "./check/brute-force.js";
import {uploadRays} from "./rays.js";
import {sortKeys} from "./sort-keys.js";
import {
  closedSurface,
  randomBundles,
  randomNumbers,
  randomRays,
  randomTriangles,
  sceneOf
} from "../../test/scenes.js";
import {readHits, trace} from "./trace.js";
import {traversals} from "./traversals.js";

const scope = useScope();
const minimalScope = useScope({minimal: true});
const MISS = 0xffffffff;

async function cast(scope, tree, rays, {anyHit = false, ...options} = {}) {
  const job = await trace(scope, tree, uploadRays(scope, rays, {anyHit}), options);
  await run(scope, job);
  return readHits(scope, job);
}

/** The rays whose hit is not brute force's, or is not on the triangle that it names. */
function disagreements(positions, rays, {t, triangle}, anyHit) {
  return [...t.keys()].filter((ray) => {
    const truth = bruteForce(positions, rays, ray);
    if (truth.doubtful) return false;
    if (t[ray] < 0 || truth.t < 0) return t[ray] !== truth.t || triangle[ray] !== MISS;
    const named = bruteForce(
      positions.subarray(9 * triangle[ray], 9 * triangle[ray] + 9),
      rays,
      ray
    );
    const near = (distance) => Math.abs(distance - t[ray]) <= 1e-3 * (1 + t[ray]);
    return !(named.doubtful || near(named.t)) || !(anyHit || near(truth.t));
  });
}

/** Few rows, in which every two options meet with every two of their values. */
function everyPair(choices, random) {
  const names = Object.keys(choices);
  const pairsOf = (row) =>
    names.flatMap((a, i) => names.slice(0, i).map((b) => `${a}${row[a]}${b}${row[b]}`));
  const draw = () =>
    Object.fromEntries(names.map((n) => [n, Math.floor(random() * choices[n].length)]));
  const pool = Array.from({length: 2000}, draw);
  const unmet = new Set(pool.flatMap(pairsOf));
  const rows = [];
  while (unmet.size > 0) {
    const gains = pool.map((row) => pairsOf(row).filter((pair) => unmet.has(pair)).length);
    const best = pool[gains.indexOf(Math.max(...gains))];
    pairsOf(best).forEach((pair) => unmet.delete(pair));
    rows.push(Object.fromEntries(names.map((name) => [name, choices[name][best[name]]])));
  }
  return rows;
}

const walks = Object.entries(traversals).flatMap(([kind, known]) =>
  Object.keys(known).map((name) => `${kind} ${name}`)
);

describe("random rays at random scenes agree with brute force", () => {
  const choices = {
    walk: walks,
    nodeLayout: ["struct", "arrays", "words"],
    triangleLayout: ["struct", "arrays", "words"],
    rayLayout: ["struct", "arrays", "words"],
    anyHit: [false, true],
    boxes: ["full", "quantised"],
    leafSize: [1, 4],
    persistentWorkgroups: [undefined, 3]
  };
  test.for(everyPair(choices, randomNumbers(1)))("%j", ({walk, boxes, leafSize, ...options}) => {
    const [kind, traversal] = walk.split(" ");
    const treeOptions = fc.record({
      pairs: fc.boolean(),
      spatialSplits: fc.boolean(),
      optimiseRopes: fc.boolean(),
      nodeOrder: fc.constantFrom("depth-first", "breadth-first", "shuffled")
    });
    const sizes = fc.constantFrom(1e-6, 1, 1e6);
    const agrees = fc.asyncProperty(fc.nat(), sizes, treeOptions, async (seed, size, rest) => {
      const random = randomNumbers(seed);
      const positions = randomTriangles(random, 150, size);
      const rays = Float32Array.of(
        ...randomRays(random, 128, size),
        ...randomBundles(random, 128, size)
      );
      const tree = await buildTree(scope(), sceneOf(positions), {
        kind,
        boxes,
        leafSize,
        packetWidth: 4,
        ...rest
      });
      const hits = await cast(scope(), tree, rays, {traversal, ...options});
      expect(hits.t.filter((t) => t > 0).length).toBeGreaterThan(10);
      expect(disagreements(positions, rays, hits, options.anyHit)).toEqual([]);
    });
    return fc.assert(agrees, {seed: 1, numRuns: 3, endOnFailure: true});
  });
});

test.for([1e-6, 1, 1e6])(
  "packets that meet at a light agree with brute force (%f)",
  async (size) => {
    const random = randomNumbers(4);
    const positions = randomTriangles(random, 150, size);
    const rays = randomBundles(random, 2048, size);
    for (let at = 0; at < rays.length; at += 8) {
      const leader = at - (at % 256);
      for (const axis of [0, 1, 2]) {
        rays[at + 4 + axis] = rays[leader + axis] + rays[leader + 4 + axis] - rays[at + axis];
      }
      rays[at + 7] = 1;
    }
    const tree = await buildTree(scope(), sceneOf(positions), {packetWidth: 4});
    const hits = await cast(scope(), tree, rays, {anyHit: true});
    expect(new Set(hits.t.map(Math.sign))).toEqual(new Set([-1, 1]));
    expect(disagreements(positions, rays, hits, true)).toEqual([]);
  }
);

test("many packets get to the end by themselves, with brute force's hits", async () => {
  const random = randomNumbers(5);
  const positions = randomTriangles(random, 24);
  const rays = randomBundles(random, 4096);
  const tree = await buildTree(scope(), sceneOf(positions), {packetWidth: 4});
  const givingUp = `import package::geometry::ray::{Hit, Ray};
    fn improve(ray: Ray, anyHit: bool, soFar: Hit) -> Hit { return Hit(1e9, 0); }`;
  const hits = await cast(scope(), tree, rays, {modules: {"traversals/capped": {code: givingUp}}});
  const ended = (ray) => hits.t[ray] !== 1e9;
  expect(hits.t.filter((t, ray) => t > 0 && ended(ray)).length).toBeGreaterThan(64);
  expect(disagreements(positions, rays, hits).filter(ended)).toEqual([]);
});

describe("on a device with only what WebGPU guarantees", () => {
  const random = randomNumbers(2);
  const positions = randomTriangles(random, 300);
  const rays = randomRays(random, 5000);

  test.for([
    ...sortKeys.slice(1).map((sort, i) => ({sort, sorter: i % 2 ? "radix" : "bins", sortBits: 12})),
    {sort: "origin", sortMoves: "rays", sortBits: 8},
    {sort: "origin", sortMoves: "rays", sortBits: 8, rayLayout: "arrays"},
    {sort: "origin", sortMoves: "rays", sortBits: 8, rayLayout: "words"}
  ])("sorting by %j leaves each ray its own hit", async (options) => {
    const tree = await buildTree(minimalScope(), sceneOf(positions));
    expect(await cast(minimalScope(), tree, rays, options)).toEqual(
      await cast(minimalScope(), tree, rays)
    );
  });

  test("a stack that is too short loses no hit", async () => {
    const tree = await buildTree(minimalScope(), sceneOf(positions));
    const hits = await cast(minimalScope(), tree, rays.subarray(0, 8000), {stackSize: 4});
    expect(disagreements(positions, rays, hits, false)).toEqual([]);
  });

  test.for(Object.keys(traversals))("an empty scene in a %s tree is all misses", async (kind) => {
    const tree = await buildTree(minimalScope(), sceneOf(new Float32Array()), {kind});
    const {t, triangle} = await cast(minimalScope(), tree, rays.subarray(0, 800));
    expect([new Set(t), new Set(triangle)]).toEqual([new Set([-1]), new Set([MISS])]);
  });

  test.for(Object.keys(traversals))("rays that are no rays miss a %s tree", async (kind) => {
    const sound = [0.3, 0.3, -1, 0, 0, 0, 1, Infinity];
    const broken = [
      ...sound.map((_, i) => sound.with(i, NaN)),
      ...[0, 4, 6].map((i) => sound.with(i, Infinity)),
      sound.with(6, 0),
      sound.with(7, -1)
    ];
    const tree = await buildTree(
      minimalScope(),
      sceneOf(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0)),
      {kind}
    );
    const {t} = await cast(minimalScope(), tree, Float32Array.from([sound, ...broken].flat()));
    expect([...t]).toEqual([1, ...broken.map(() => -1)]);
  });

  test.for(Object.keys(traversals))(
    "a broken ray, or a spare lane, stops at a %s tree's root",
    async (kind) => {
      const tree = await buildTree(minimalScope(), sceneOf(positions), {kind});
      const job = await trace(
        minimalScope(),
        tree,
        uploadRays(minimalScope(), new Float32Array(8).fill(NaN))
      );
      const [{buffers}] = await profile(minimalScope(), job);
      const requests = (wanted) => buffers.find(({name}) => name === wanted)?.requests ?? 0;
      // Four warps, each with one node's loads.
      expect(requests("nodes")).toBeGreaterThan(0);
      expect(requests("nodes")).toBeLessThanOrEqual(4 * 6);
      expect(requests("primitives")).toBe(0);
    }
  );

  test("more rays than one binding holds all get their hits", async () => {
    const count = 2 ** 22 + 1000;
    const many = new Float32Array(8 * count);
    const marked = [0, 32 * 65535 + 7, 2 ** 22 - 1, 2 ** 22, count - 1];
    marked.forEach((ray, i) => many.set([0.3, 0.3, -1 - i, 0, 0, 0, 1, 9], 8 * ray));
    const tree = await buildTree(
      minimalScope(),
      sceneOf(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0))
    );
    const {t} = await cast(minimalScope(), tree, many, {workgroupSize: 32});
    expect(marked.map((ray) => t[ray])).toEqual([1, 2, 3, 4, 5]);
    expect(t.filter((distance) => distance === -1)).toHaveLength(count - marked.length);
  });

  test("a traversal that the tree or the device cannot run is refused by name", async () => {
    const tree = await buildTree(minimalScope(), sceneOf(positions));
    const refusal = (traversal) => expect(cast(minimalScope(), tree, rays, {traversal})).rejects;
    await refusal("ropes").toThrow('a bvh2 tree has no traversal "ropes"');
    await refusal(traversals["kd-ropes"].ropes).toThrow("walks a kd-ropes tree, not a bvh2 one");
    await refusal("speculative").toThrow("subgroups");
  });
});

test("two trees' distances differ only where their pairs do, and then by rounding", async () => {
  const scene = sceneOf(closedSurface(30, 15, (direction) => direction));
  const rays = randomRays(randomNumbers(4), 4096, 0.5);
  async function differences(pairs) {
    const hits = [];
    for (const builder of ["sah", "ploc"]) {
      const tree = await buildTree(scope(), scene, {builder, pairs, reinsertionPasses: 0});
      hits.push(await cast(scope(), tree, rays, {traversal: "capped"}));
    }
    expect(hits[0].triangle).toEqual(hits[1].triangle);
    return hits[0].t.map((t, ray) => Math.abs(t - hits[1].t[ray]) / Math.max(t, 1));
  }
  expect(Math.max(...(await differences(false)))).toBe(0);
  const paired = Math.max(...(await differences(true)));
  expect(paired).toBeGreaterThan(0);
  expect(paired).toBeLessThan(2 ** -20);
});
