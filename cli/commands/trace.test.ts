import {mkdtempSync, readFileSync, rmSync, writeFileSync} from "node:fs";
import {tmpdir} from "node:os";
import {join} from "node:path";
import {afterAll, expect, test} from "vitest";
import {warpbook} from "../test-command.js";

const cwd = mkdtempSync(join(tmpdir(), "warpbook-"));
afterAll(() => rmSync(cwd, {recursive: true}));

const square = (z) => [0, 0, z, 1, 0, z, 1, 1, z, 0, 0, z, 1, 1, z, 0, 1, z];
const upward = (x, y, z) => [x, y, z, 0, 0, 0, 1, 10];
writeFileSync(join(cwd, "floors.tri"), Float32Array.of(...square(5), ...square(2)));
writeFileSync(
  join(cwd, "three.rays"),
  Float32Array.of(...upward(0.75, 0.25, 0), ...upward(0.25, 0.75, 4), ...upward(2, 2, 0))
);

const cast = (rays, ...flags) =>
  warpbook(["trace", "floors.tri", rays, "-o", "hits", ...flags], {cwd});

test.for([[], ["--tree", "kd-ropes"], ["--tree", "bvh8"]])(
  "trace %j names triangles by their place in the file",
  async (flags) => {
    const {stdout, stderr} = await cast("three.rays", "--json", ...flags);
    const {buffer} = new Uint8Array(readFileSync(join(cwd, "hits")));
    const [t, triangle] = [new Float32Array(buffer), new Uint32Array(buffer)];
    expect([t[0], triangle[1], t[2], triangle[3], t[4], triangle[5]]).toEqual([
      2, 2, 1, 1, -1, 0xffffffff
    ]);
    expect(Object.keys(JSON.parse(stdout))).toEqual([
      "rays",
      "buildMs",
      "traceMs",
      "mraysPerSecond",
      "adapter"
    ]);
    expect(stderr).toBe("");
  }
);

test("no rays give no hits", async () => {
  writeFileSync(join(cwd, "none.rays"), "");
  expect(JSON.parse((await cast("none.rays", "--json", "--any")).stdout).rays).toBe(0);
  expect(readFileSync(join(cwd, "hits"))).toHaveLength(0);
});

test("a file that ends within a ray is refused", async () => {
  writeFileSync(join(cwd, "cut.rays"), new Uint8Array(70));
  const {code, stdout, stderr} = await cast("cut.rays", "--json");
  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/cut\.rays: .*ray 2 is cut short/);
});
