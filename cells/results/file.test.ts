import {readFileSync} from "node:fs";
import fc from "fast-check";
import {expect, test} from "vitest";
import {readResults, writeResults} from "./file.js";

const text = readFileSync(new URL("fixtures/version-1.json", import.meta.url), "utf8");
const read = async (contents) => (await readResults("a.json", new Blob([contents]))).results;

test("a file of version 1 opens whole, and is written back byte for byte", async () => {
  const results = await read(text);
  expect(results.sweeps.runs.points.flatMap(({rows}) => rows.map(({ms}) => ms))).toEqual([
    0.25, 0.5, 0.75
  ]);
  expect(writeResults(results)).toBe(text);
});

test("a byte order mark, CRLF or a formatter's pass changes nothing", async () => {
  const clean = await read(text);
  expect(await read(`\ufeff${text.replaceAll("\n", "\r\n")}`)).toEqual(clean);
  expect(await read(JSON.stringify(clean))).toEqual(clean);
});

test("any names and rows survive being written and read", async () => {
  const rows = fc.array(fc.dictionary(fc.string(), fc.jsonValue({maxDepth: 2})));
  const sweep = fc.array(rows).map((all) => ({
    code: "",
    size: all.length,
    points: all.map((rows, index) => ({index, rows}))
  }));
  await fc.assert(
    fc.asyncProperty(fc.dictionary(fc.string(), sweep, {maxKeys: 3}), async (sweeps) => {
      const results = {...JSON.parse(text), sweeps};
      expect(JSON.stringify(await read(writeResults(results)))).toBe(JSON.stringify(results));
    }),
    {seed: 1, numRuns: 30}
  );
});

test.each([
  ["cut short", text.slice(0, 300), "is cut short"],
  ["in UTF-16", Buffer.from(`\ufeff${text}`, "utf16le"), "Save it as UTF-8"],
  ["of another kind", '{"values": {}}', "not a results file"],
  ["that is null", "null", "not a results file"],
  ["from a later release", text.replace('"version": 1', '"version": 2'), "needs a newer warpbook"],
  [
    "with no adapter's name",
    text.replace('"name"', '"nom"'),
    "adapter.name should be a JSON string"
  ],
  ["with a point twice", text.replace('"index": 1', '"index": 0'), "sweeps.runs.points[1].index"],
  ["with a row that is none", text.replace('{"n":1,"ms":0.25}', "1"), "sweeps.runs.points[0].rows"]
])("a file %s is refused by name and cause", async (_, contents, cause) => {
  await expect(read(contents)).rejects.toThrow(/^a\.json: /);
  await expect(read(contents)).rejects.toThrow(cause);
});
