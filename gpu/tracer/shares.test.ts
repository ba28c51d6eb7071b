import {expect, test} from "vitest";
import {useScope} from "../../test/scope.js";
import {createBuffer} from "../device/buffers.js";
import {compileKernel} from "../device/kernel.js";
import {divide} from "./shares.js";

const scope = useScope();

test("work is cut by its own speed, however quick the work before it was", async () => {
  const code = `@group(0) @binding(0) var<storage, read_write> primitives: array<u32>;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
      var x = id.x;
      for (var i = 0u; i < primitives[0]; i++) { x = x * x + i; }
      primitives[1] = x;
    }`;
  const kernel = await compileKernel(scope(), {label: "busy", main: {code}});
  const pace = {};
  const cut = async (rounds) => {
    const primitives = createBuffer(scope(), "primitives", Uint32Array.of(rounds, 0));
    const probes = [];
    const jobFor = (_, count) => {
      probes.push(count);
      return {
        dispatches: [
          {stage: "busy", kernel, bindings: {primitives}, workgroups: [Math.ceil(count / 64)]}
        ]
      };
    };
    return {jobs: (await divide(scope(), 2 ** 17, jobFor, {pace})).length, probes};
  };
  const quick = await cut(0);
  const slow = await cut(scope().gpu.adapter.software ? 2e3 : 1e7);
  expect(slow.jobs).toBeGreaterThan(quick.jobs);
  expect(slow.probes[0]).toBeGreaterThan(quick.probes[0]);
});
