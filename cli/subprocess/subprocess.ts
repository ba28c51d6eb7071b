import {fork} from "node:child_process";
import {randomUUID} from "node:crypto";
import {once} from "node:events";
import {open, rm} from "node:fs/promises";
import {tmpdir} from "node:os";
import {join} from "node:path";
import {text} from "node:stream/consumers";
import {createBirpc} from "birpc";
import {packageRoot} from "../files/package-root.js";
import type {Tasks} from "../subprocess-tasks.js";
import type {Reporter} from "./child.js";

type Result<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>;

export interface SubprocessOptions {
  env?: Record<string, string>;
  timeoutSeconds?: number;
  reporter?: Reporter;
}

/**
 * Runs a task of `subprocess-tasks.ts` in a process of its own, and returns its value and whatever
 * it printed. Dawn prints warnings and shader dumps straight to standard output, a Vulkan driver
 * reads its settings once from the environment, and either may crash or hang. The process never
 * outlives this one.
 */
export async function inSubprocess<Name extends keyof Tasks>(
  name: Name,
  input: Parameters<Tasks[Name]>[0],
  options: SubprocessOptions = {}
): Promise<{value: Result<Name>; printed: string}> {
  // Node lets no write to a pipe wait, so a driver's long dump would be cut off when the pipe is full.
  const path = join(tmpdir(), `warpbook-${randomUUID()}`);
  const output = await open(path, "wx+", 0o600);
  try {
    // With no name, it is gone however this process ends.
    await rm(path);
    const value = await runTask(name, input, output.fd, options);
    return {value, printed: await text(output.createReadStream({start: 0, autoClose: false}))};
  } finally {
    await output.close();
  }
}

async function runTask<Name extends keyof Tasks>(
  name: Name,
  input: Parameters<Tasks[Name]>[0],
  output: number,
  {env, timeoutSeconds, reporter}: SubprocessOptions
): Promise<Result<Name>> {
  const child = fork(join(packageRoot, "dist/cli/subprocess-tasks.js"), {
    env: {...process.env, ...env},
    execArgv: [],
    serialization: "advanced",
    // The last is the pipe that `exitWithParent` watches.
    stdio: ["ignore", output, "ignore", "ipc", "pipe"]
  });
  let doing = "";
  const parent: Reporter = {
    progress: (text) => reporter?.progress((doing = text)),
    warn: (message) => reporter?.warn(message)
  };
  type Child = {run(name: Name, input: unknown): Promise<Result<Name>>};
  const rpc = createBirpc<Child, Reporter>(parent, {
    // A child that has died is reported by its exit.
    post: (data) => child.send(data, () => {}),
    on: (take) => child.on("message", take),
    timeout: -1
  });

  const exited = once(child, "exit").then(([code, signal]) =>
    rpc.$close(new Error(`the GPU's driver stopped with ${signal ?? `exit code ${code}`}`))
  );
  const giveUp = (): void => {
    const message = `the time limit of ${timeoutSeconds} s ran out${doing && ` while ${doing}`}`;
    rpc.$close(new DOMException(message, "TimeoutError"));
    child.kill("SIGKILL");
  };
  const timer = timeoutSeconds ? setTimeout(giveUp, 1000 * timeoutSeconds) : undefined;
  return rpc.run(name, input).finally(async () => {
    // Only an orderly exit flushes what a driver printed.
    if (child.connected) child.disconnect();
    await exited;
    clearTimeout(timer);
  });
}
