import fc from "fast-check";
import {expect, test} from "vitest";
import {mergeResults, mergeShards} from "./merge.js";

function shard(index, count, {size = 7, device = "A", code = "c", settings = {}} = {}) {
  const points = Array.from({length: size}, (_, index) => ({index, rows: [{square: index ** 2}]}));
  const sweeps = {
    runs: {code, size, points: points.filter((point) => point.index % count === index - 1)}
  };
  const runs = [{settings, shard: {index, count}}];
  return {name: `${index}.json`, results: {notebook: "N", adapter: {name: device}, runs, sweeps}};
}

test("all shards, in any order, merge into the whole sweep", () => {
  const orders = fc.integer({min: 1, max: 9}).chain((count) =>
    fc.shuffledSubarray(
      Array.from({length: count}, (_, index) => shard(index + 1, count)),
      {minLength: count}
    )
  );
  fc.assert(
    fc.property(orders, (shards) => {
      const {results, gaps, duplicates} = mergeResults(shards);
      expect(results.sweeps).toEqual(shard(1, 1).results.sweeps);
      expect([...gaps, ...duplicates]).toEqual([]);
    }),
    {seed: 1}
  );
});

test("gaps and duplicates are named, and a duplicate's rows count once", () => {
  const {results, gaps, duplicates} = mergeResults([shard(1, 3), shard(3, 3), shard(3, 3)]);
  expect(gaps).toEqual(["no file has shard 2 of 3", "runs lacks points 1, 4 of its 7"]);
  expect(duplicates).toEqual(["runs: 3.json repeats points 2, 5"]);
  expect(results.sweeps.runs.points.map(({index}) => index)).toEqual([0, 2, 3, 5, 6]);
});

test("a file that claims a vast sweep is described at once", () => {
  const vast = shard(1, 1);
  vast.results.sweeps.runs.size = 1e15;
  expect(mergeResults([vast]).gaps[0]).toMatch(/^runs lacks points 7, 8, .* more of its/);
});

test.each([
  [{device: "B"}, "1.json and 2.json are from different devices: A, B"],
  [{code: "d"}, "1.json and 2.json ran different code or points for runs"],
  [{size: 8}, "ran different code or points"],
  [{settings: {size: "small"}}, "differ in size: not set, small"]
])("shards that differ by %o do not merge", (difference, message) => {
  expect(() => mergeResults([shard(1, 2), shard(2, 2, difference)])).toThrow(message);
});

test("among overlays, shards merge by device and whole runs stay apart", () => {
  const sources = [shard(1, 2), shard(1, 2, {device: "B"}), shard(2, 2), shard(1, 1), shard(1, 1)];
  const merged = mergeShards(sources);
  expect(merged.map(({results}) => results.sweeps.runs.points.length)).toEqual([7, 4, 7, 7]);
});
