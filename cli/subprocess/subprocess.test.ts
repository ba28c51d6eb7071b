import {execFileSync, spawn} from "node:child_process";
import {once} from "node:events";
import {mkdtempSync, rmSync} from "node:fs";
import {open} from "node:fs/promises";
import {tmpdir} from "node:os";
import {join} from "node:path";
import {afterAll, expect, onTestFinished, test} from "vitest";
import {MAIN, warpbook} from "../../test/command.js";
import {eventually} from "../../test/editor.js";
import {inSubprocess} from "./subprocess.js";

const cwd = mkdtempSync(join(tmpdir(), "warpbook-subprocess-"));
afterAll(() => rmSync(cwd, {recursive: true}));

// A child that reads this pipe is stuck in the system, as it would be in a driver, on any machine.
execFileSync("mkfifo", [join(cwd, "stuck.wgsl")]);
const WORDS = ["profile", "stuck.wgsl", "--workgroups", "1"];

const processes = () =>
  execFileSync("ps", ["-e", "-o", "pid=,ppid=,stat="], {encoding: "utf8"})
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => state && !state.startsWith("Z"))
    .map(([pid, parent]) => ({pid: Number(pid), parent: Number(parent)}));

test.each(["SIGTERM", "SIGINT", "SIGKILL"])("%s leaves no stuck child behind", async (signal) => {
  const command = spawn(process.execPath, [MAIN, ...WORDS], {cwd, stdio: "ignore"});
  // Opening a pipe waits for its reader.
  const pipe = await open(join(cwd, "stuck.wgsl"), "w");
  onTestFinished(() => pipe.close());
  const {pid} = processes().find(({parent}) => parent === command.pid);
  command.kill(signal);
  expect(await once(command, "exit")).toEqual([null, signal]);
  await eventually(() => processes().filter((other) => other.pid === pid)).toEqual([]);
});

test("a time limit ends a stuck child", async () => {
  expect(await warpbook([...WORDS, "--timeout", "1"], {cwd})).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^warpbook: the time limit of 1 s ran out( while reading .*)?\n$/)
  });
});

test("a dump that is longer than a pipe holds arrives whole, though its reader is busy", async () => {
  const lines = Array.from({length: 800}, (_, i) => `out[${i}] = out[${i + 1}] * ${i}.5;`);
  const code = `@group(0) @binding(0) var<storage, read_write> out: array<f32>;
    @compute @workgroup_size(1) fn main() { ${lines.join("\n")} }`;
  const busy = setInterval(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200));
  onTestFinished(() => clearInterval(busy));
  const {printed} = await inSubprocess("compileForDump", {code, entryPoint: "main", overrides: {}});
  expect(printed.length).toBeGreaterThan(300_000);
  expect(printed.match(/OpFMul/g)).toHaveLength(lines.length);
});
