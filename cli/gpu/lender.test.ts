import {once} from "node:events";
import {mkdtempSync, rmSync, writeFileSync} from "node:fs";
import {tmpdir} from "node:os";
import {join} from "node:path";
import {afterAll, expect, onTestFinished, test, vi} from "vitest";
import {WebSocket} from "ws";
import {blankNotebook} from "../../cells/format/write.js";
import {createBuffer, readBuffer} from "../../gpu/device/buffers.js";
import {Scope} from "../../gpu/device/scope.js";
import {openRemoteGpu} from "../../gpu/wire/client/remote-gpu.js";
import {SocketLink} from "../../gpu/wire/client/socket-link.js";
import {MAX_MESSAGE_BYTES} from "../../gpu/wire/messages.js";
import {gpuProcesses} from "../../test/gpu-processes.js";
import {Tunnel} from "../../test/tunnel.js";
import {startServer} from "../server/server.js";

const folder = mkdtempSync(join(tmpdir(), "warpbook-"));
writeFileSync(join(folder, "stranger.html"), blankNotebook("Stranger"));
const server = await startServer({folder});
afterAll(async () => {
  await server.close();
  rmSync(folder, {recursive: true});
});

const TRUSTED = server.url("shipped:ray-tracer.html");
const socketOf = (page) => page.replace("http", "ws").replace("/?", "/api/gpu?");

async function borrow(page = TRUSTED) {
  const loan = crypto.randomUUID();
  const sockets = [];
  const link = new SocketLink((resuming) => {
    const url = `${socketOf(page)}&loan=${loan}${resuming ? "&resume" : ""}`;
    sockets.push(new WebSocket(url, {perMessageDeflate: false}));
    return sockets.at(-1);
  });
  const scope = new Scope(await openRemoteGpu(link));
  onTestFinished(() => scope.device.destroy());
  return {scope, link, sockets};
}

const echo = async (scope, word) =>
  new Uint32Array(await readBuffer(scope, createBuffer(scope, "word", Uint32Array.of(word))))[0];

test.each([
  ["no token", TRUSTED.replace(/token=\w+/, ""), {}, 401],
  ["another page's origin", TRUSTED, {origin: "http://localhost:1"}, 403],
  ["another host's name", TRUSTED, {headers: {host: "warpbook.example"}}, 403],
  ["a notebook that is not trusted", server.url("stranger.html"), {}, 403]
])("a socket with %s is refused", async (_, page, options, status) => {
  const [error] = await once(new WebSocket(socketOf(page), options), "error");
  expect(error.message).toContain(String(status));
  expect(gpuProcesses()).toEqual([]);
});

test("a malformed or oversized message ends its own connection, and its process", async () => {
  const {scope: bystander} = await borrow();
  // The header of a masked binary frame, which is refused before any of its bytes come.
  const oversized = Buffer.from([0x82, 0xff, ...new Uint8Array(12)]);
  oversized.writeUInt32BE(MAX_MESSAGE_BYTES + 1, 6);
  const faults = [
    [({sockets}) => sockets[0].send("hi"), "no header"],
    [({link}) => link.send({type: "calls", id: 9, calls: [[0, "constructor", []]]}), "no method"],
    [({link}) => link.send({type: "calls", id: 9, calls: 7}), "malformed"],
    [({sockets}) => sockets[0]._socket.write(oversized), "too large"]
  ];
  for (const [commit, cause] of faults) {
    const loan = await borrow();
    commit(loan);
    expect((await loan.scope.device.lost).message).toContain(cause);
  }
  expect(await echo(bystander, 7)).toBe(7);
  await expect.poll(gpuProcesses, {timeout: 30_000}).toHaveLength(1);
});

test("buffers and calls outlast a link that drops", async () => {
  const tunnel = await Tunnel.open(TRUSTED, {roundTripMs: 50, megabitsPerSecond: 50});
  onTestFinished(() => tunnel.close());
  const {scope, sockets} = await borrow(tunnel.url);
  const words = Uint32Array.from({length: 1 << 20}, (_, index) => index);
  const reading = readBuffer(scope, createBuffer(scope, "large", words));
  await expect.poll(() => tunnel.bytes[0], {timeout: 30_000}).toBeGreaterThan(1 << 20);
  tunnel.cut();
  await expect.poll(() => sockets.length, {timeout: 30_000}).toBeGreaterThan(1);
  tunnel.mend();
  expect(Buffer.from(await reading).equals(Buffer.from(words.buffer))).toBe(true);
});

test("where Dawn cannot load or finds no adapter, the page is told why", async () => {
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("VK_DRIVER_FILES", join(folder, "none.json"));
  await expect(borrow()).rejects.toThrow(/found no GPU.*install chromium/);
  vi.stubEnv("NODE_OPTIONS", "--no-addons");
  await expect(borrow()).rejects.toThrow(/cannot load here.*glibc 2.34/);
});

test("with the server's GPU chosen, a page gets a process that was started before it asked", async () => {
  const before = gpuProcesses();
  const started = () => gpuProcesses().filter((id) => !before.includes(id));
  const eager = await startServer({folder, gpu: "server"});
  onTestFinished(() => eager.close());
  const page = eager.url("shipped:ray-tracer.html");
  async function takeSpare() {
    const early = started();
    expect(early).toHaveLength(1);
    const {scope} = await borrow(page);
    expect(started()).toEqual(early);
    scope.device.destroy();
    await vi.waitFor(() => expect(started()).toEqual([]), 10_000);
  }
  await takeSpare();
  await fetch(page.replace(/token=\w+/, "token=wrong"));
  expect(started()).toEqual([]);
  await fetch(page);
  await takeSpare();
});
