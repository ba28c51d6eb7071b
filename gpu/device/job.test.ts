import {expect, test} from "vitest";
import {createBuffer, readBuffer} from "./buffers.js";
import {run} from "./job.js";
import {compileKernel} from "./kernel.js";
import {wgsl} from "../wgsl/shader.js";
import {useScope} from "../../test/scope.js";

const scope = useScope();

const main = wgsl`import package::maths::twice;
const slot = 3;
@group(1) @binding(slot) var<storage, read_write> values: array<u32>;
@group(0) @binding(0) var<storage> unused: array<u32>;
@compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
  values[i] = twice(values[i]);
}`;

const compile = (code) =>
  compileKernel(scope(), {label: "double", main, modules: {maths: {name: "maths", code}}});

const doubling = async (values) => {
  const kernel = await compile("fn twice(x: u32) -> u32 { return 2 * x; }");
  return {dispatches: [{stage: "double", kernel, bindings: {values}, workgroups: [1]}]};
};

test("a job binds buffers by name, and only those its kernel uses", async () => {
  const values = createBuffer(scope(), "values", Uint32Array.of(1, 2, 3, 4));
  await run(scope(), await doubling(values));
  expect([...new Uint32Array(await readBuffer(scope(), values))]).toEqual([2, 4, 6, 8]);
});

test.for([ArrayBuffer, SharedArrayBuffer])(
  "a long, odd part of a %o is uploaded whole",
  async (Memory) => {
    const bytes = new Uint8Array(new Memory(5 << 20), 3, (5 << 20) - 6);
    for (let i = 0; i < bytes.length; i++) bytes[i] = i % 251;
    const back = await readBuffer(scope(), createBuffer(scope(), "bytes", bytes));
    expect(Buffer.from(back).equals(Buffer.concat([bytes, Buffer.alloc(2)]))).toBe(true);
  }
);

test("a local may take the name of the import that sets it", async () => {
  const shadowing = {
    code: main.code.replace("values[i] = ", "let twice = ").replace("]);", "$& values[i] = twice;")
  };
  const modules = {maths: {code: "fn twice(x: u32) -> u32 { return 2 * x; }"}};
  const kernel = await compileKernel(scope(), {label: "double", main: shadowing, modules});
  const values = createBuffer(scope(), "values", Uint32Array.of(1, 2, 3, 4));
  await run(scope(), {
    dispatches: [{stage: "double", kernel, bindings: {values}, workgroups: [1]}]
  });
  expect([...new Uint32Array(await readBuffer(scope(), values))]).toEqual([2, 4, 6, 8]);
});

test("a missing binding is named", async () => {
  await expect(run(scope(), await doubling())).rejects.toThrow("double uses values");
});

test("what WebGPU objects to rejects the run", async () => {
  const values = createBuffer(scope(), "values", 16);
  values.destroy();
  await expect(run(scope(), await doubling(values))).rejects.toThrow(/destroyed/);
});

test("a disposed scope's queued work is dropped", async () => {
  const values = createBuffer(scope(), "values", Uint32Array.of(1, 2, 3, 4));
  const child = scope().child();
  const running = run(child, await doubling(values));
  child.dispose();
  await expect(running).rejects.toThrow(/abort/);
  expect([...new Uint32Array(await readBuffer(scope(), values))]).toEqual([1, 2, 3, 4]);
});

test.each([
  ["a syntax error", "return 2 * ;", /^maths:4:\d+: Expected/],
  ["an unknown name", "return 2 * y;", /^maths:4:14: .*y/],
  ["a type error", "return 2.5 * x;", /^maths:4:\d+: no matching overload/]
])("%s is reported at its author's line", async (_, statement, message) => {
  const code = `// Doubles.\n\nfn twice(x: u32) -> u32 {\n  ${statement}\n}`;
  await expect(compile(code)).rejects.toThrow(message);
});
