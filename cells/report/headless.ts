import type {Adapter} from "../../gpu/device/gpu.js";
import {Output} from "../editor/output.js";
import {readNotebook} from "../format/read.js";
import {acquireGpu, deviceErred, deviceLost} from "../runtime/device.js";
import {Engine} from "../runtime/engine.js";
import {messageOf} from "../runtime/fault.js";
import {Memory} from "../runtime/memory.js";
import {fetchNotebook} from "../runtime/notebooks.js";
import {currentNotebook} from "../runtime/server.js";
import {freeze} from "./freeze.js";
import {toJson} from "./json.js";
import {writeReport} from "./report.js";

export interface Request {
  params: Record<string, unknown>;
  /** The variables whose values are wanted. Without it, all that are small. */
  print?: string[];
  report?: boolean;
}

/** A cell that failed or, with no cell, a fault of the whole run. */
export interface Failure {
  message: string;
  cell?: number;
  names?: string[];
  line?: number;
}

export interface Outcome {
  values: Record<string, unknown>;
  errors: Failure[];
  adapter: Adapter | null;
  report?: string;
}

declare global {
  interface Window {
    runHeadless(request: Request): Promise<Outcome>;
  }
}

/** A value that nobody asked for by name is left out if it has more parts than this. */
const SMALL_PARTS = 20_000;

/** Runs the page's notebook to its end, with no editor. */
export async function runHeadless(request: Request): Promise<Outcome> {
  try {
    return await runAll(request);
  } catch (error) {
    return {values: {}, errors: [{message: messageOf(error)}], adapter: null};
  }
}

async function runAll({params, print, report}: Request): Promise<Outcome> {
  const notebook = readNotebook((await fetchNotebook()).text, currentNotebook());
  const adapter = await acquireGpu().then(
    ({adapter}) => adapter,
    () => null
  );
  const outputs = new Map(
    notebook.cells.map(({id}) => [id, new Output((error) => engine.fail(id, error))])
  );
  const main = document.body.appendChild(document.createElement("main"));
  for (const {element} of outputs.values()) main.append(element);
  const engine: Engine = new Engine({
    memory: new Memory(),
    params: new Map(Object.entries(params)),
    unattended: true,
    display: (id, value) => outputs.get(id)!.add(value)
  });
  engine.statusChanged.listen((id, status) => outputs.get(id)!.follow(status));
  const strays = catchStrays(engine);
  engine.update(notebook.cells);
  const {names} = engine.graph;
  const unknown = [...Object.keys(params), ...(print ?? [])].find((name) => !names.includes(name));
  const broken = [...engine.graph.cells.values()].some(
    ({code}, index) => !code && notebook.cells[index].text.trim()
  );
  if (unknown && !broken) {
    throw new Error(
      `the notebook has no variable ${unknown}. It has: ${names.toSorted().join(", ")}`
    );
  }

  await engine.settled();
  // Taking each view's snapshot waits for what it has yet to draw, and so brings out its faults.
  for (const [id, {element}] of outputs)
    await freeze(element).catch((error) => engine.fail(id, error));
  if (adapter) await (await acquireGpu()).device.queue.onSubmittedWorkDone();
  await engine.settled();

  const errors = [...notebook.cells.flatMap(({id}) => failureOf(engine, id)), ...strays];
  const values: Outcome["values"] = {};
  for (const name of print ?? names) {
    if (engine.get(engine.graph.declarer(name)!)?.status.state !== "done") continue;
    values[name] = toJson(await engine.value(name), print ? Infinity : SMALL_PARTS);
  }
  if (!report || errors.length > 0) return {values, errors, adapter};
  const shownBy = (id: number): Element[] => [outputs.get(id)!.element];
  return {values, errors, adapter, report: await writeReport(notebook, engine, shownBy)};
}

function failureOf(engine: Engine, cell: number): Failure[] {
  const {status, program} = engine.get(cell)!;
  if (status.state !== "failed") return [];
  return [{cell, names: program.outputs, line: status.fault.line, message: status.fault.message}];
}

/** Collects the faults that no cell's code is there to catch. */
function catchStrays(engine: Engine): Failure[] {
  const strays: Failure[] = [];
  const blame = (message: string): void => {
    for (const id of engine.running) engine.fail(id, new Error(message));
    if (strays.length === 0) strays.push({message});
  };
  deviceErred.listen((message) => blame(`WebGPU: ${message}`));
  deviceLost.listen((message) => {
    blame(`The GPU device was lost: ${message}`);
    engine.interrupt();
  });
  engine.catchUncaught();
  return strays;
}
