import {expect, test, vi} from "vitest";
import {uploadRays} from "../../../gpu/tracer/rays.js";
import {trace} from "../../../gpu/tracer/trace.js";
import {buildTree} from "../../../gpu/trees/build.js";
import {shaders} from "../../../shaders/shaders.js";
import {randomNumbers, randomRays, randomTriangles, sceneOf} from "../../../test/scenes.js";
import {useScope} from "../../../test/scope.js";
import {measureVariants} from "./measure-variants.js";
import {timeTogether} from "./time-together.js";

const scope = useScope();

test("a traversal that stops at its first hit differs, and other rays are no rivals", async () => {
  const random = randomNumbers(2);
  const tree = await buildTree(scope(), sceneOf(randomTriangles(random, 300)));
  const [rays, others] = [0, 1].map(() => uploadRays(scope(), randomRays(random, 256)));
  const hasty = {code: shaders["traversals/if_if"].code.replace("anyHit && hit", "hit")};
  const jobs = [
    await trace(scope(), tree, rays, {traversal: "if-if"}),
    await trace(scope(), tree, others, {traversal: "if-if"}),
    await trace(scope(), tree, rays, {traversal: hasty})
  ];
  expect((await timeTogether(scope(), jobs)).map(([{differs}]) => differs)).toEqual([
    undefined,
    undefined,
    expect.stringMatching(/^t\[\d+\] is .* in “job 1”/)
  ]);
});

test.for([false, true])("traces that agree are not read back (any hit: %s)", async (anyHit) => {
  const random = randomNumbers(3);
  const tree = await buildTree(scope(), sceneOf(randomTriangles(random, 300)));
  const rays = uploadRays(scope(), randomRays(random, 256), {anyHit});
  const blind = {code: shaders["traversals/if_if"].code.replace("at = ROOT", "at = DONE")};
  const [first, second, wrong] = await Promise.all(
    ["if-if", "speculative", blind].map((traversal) => trace(scope(), tree, rays, {traversal}))
  );
  const read = vi.spyOn(second.answer, "read");
  expect((await timeTogether(scope(), [first, second]))[1][0].differs).toBeUndefined();
  const measure = async (jobs) => (await measureVariants(scope(), jobs, {stages: []}))[1];
  expect((await measure({first, second})).agrees).toBe(true);
  expect(read).not.toHaveBeenCalled();
  expect((await timeTogether(scope(), [first, wrong]))[1][0].differs).toContain("values differ");
  expect((await measure({first, wrong})).agrees).toBe(false);
});
