import {type Shader, writtenLine} from "../../gpu/wgsl/shader.js";
import {type Cell, isScript, isShader} from "../format/notebook.js";
import {PageGpu} from "./device.js";
import {Emitter} from "./emitter.js";
import {throwingCell, wasCalledOff} from "./fault.js";
import {Foreground} from "./foreground.js";
import {Graph} from "./graph.js";
import {ModuleCache} from "./imports.js";
import type {SavedState} from "../host/saved-state.js";
import {ReactiveCell, type Status} from "./reactive-cell.js";
import {Reactor} from "./reactor.js";
import {nextTask} from "./tasks.js";
import type {Vocabulary} from "./word.js";

export interface EngineOptions {
  vocabulary: Vocabulary;
  state: SavedState;
  /** Adds a value to a cell's output, and returns a function that shows another in its place. */
  display: (id: number, value: unknown) => (value: unknown) => void;
  /** Values that replace those of variables and inputs, by name. */
  params?: ReadonlyMap<string, unknown>;
  /** Nobody is there to start manual cells, so they run as the others do. */
  unattended?: boolean;
}

/** Runs a notebook's cells, each again whenever what it reads changes. */
export class Engine {
  readonly reactor = new Reactor();
  readonly gpu = new PageGpu();
  readonly foreground: Foreground = new Foreground(this);
  readonly statusChanged = new Emitter<[id: number, status: Status]>();
  /** A cell's code is about to be called. */
  readonly entering = new Emitter<[id: number]>();
  /** A change to some cell is about to be taken in. */
  readonly changing = new Emitter();
  readonly graphChanged = new Emitter();
  graph = new Graph(new Map());

  readonly #cells = new Map<number, ReactiveCell>();
  readonly #services = new Map<object, unknown>();
  /** While paused, the only cells that may run. */
  #released?: Set<number>;

  constructor(readonly options: EngineOptions) {
    for (const [name, word] of options.vocabulary) this.reactor.module.builtin(name, word);
  }

  /** The version of a cell that was last given to the engine, and how it fared. */
  get(
    id: number
  ): Pick<ReactiveCell, "cell" | "status" | "program" | "busy" | "results"> | undefined {
    return this.#cells.get(id);
  }

  /** This notebook's one object of a class, made when it is first asked for. */
  service<T>(Service: new (engine: Engine) => T): T {
    if (!this.#services.has(Service)) this.#services.set(Service, new Service(this));
    return this.#services.get(Service) as T;
  }

  /** The cells that are running now. */
  get running(): number[] {
    return [...this.#cells.values()].flatMap(({id, status}) =>
      status.state === "running" ? id : []
    );
  }

  value(name: string): Promise<unknown> {
    return this.reactor.module.value(name);
  }

  /** Takes in new and changed cells, and drops those that are removed. */
  update(cells: readonly Cell[], removed: readonly number[] = []): void {
    const changed = new Set<ReactiveCell>();
    const edited = this.#cells.size > 0;
    for (const id of removed) {
      const node = this.#cells.get(id);
      this.#cells.delete(id);
      node?.delete();
    }
    for (const cell of cells) {
      const node = this.#cells.get(cell.id) ?? new ReactiveCell(this, cell.id);
      this.#cells.set(cell.id, node);
      if (!node.cell || !sameCode(node.cell, cell)) node.compile(cell);
      else if (cell.manual && !node.cell.manual) {
        node.makeManual(cell);
        continue;
      } else if (cell.manual === node.cell.manual) continue;
      node.cell = cell;
      changed.add(node);
    }
    const programs = [...this.#cells].map(([id, {program}]) => [id, program] as const);
    this.graph = new Graph(new Map(programs), [...this.options.vocabulary.keys()]);
    for (const node of this.#cells.values()) {
      const fault = this.graph.fault(node.id);
      if (fault?.message !== node.graphFault?.message) changed.add(node);
      node.graphFault = fault;
    }
    if (edited && changed.size > 0) this.changing.emit();
    for (const node of changed) node.define();
    this.graphChanged.emit();
  }

  /** Runs these cells, changed or not, and whatever they need that was stopped. */
  run(cells: readonly Cell[]): void {
    this.update(cells);
    const ids = cells.map(({id}) => id);
    const stopped = ids
      .flatMap((id) => this.graph.ancestors(id))
      .filter((id) => this.#cells.get(id)!.interrupted || this.#released?.has(id) === false);
    for (const id of new Set([...stopped, ...ids])) {
      this.#released?.add(id);
      this.#cells.get(id)!.define({asked: ids.includes(id)});
    }
  }

  /** Gives a cell's variables these values in place of running it, until its code changes. */
  standIn(id: number, values: Map<string, unknown> | undefined): void {
    const node = this.#cells.get(id)!;
    node.standIn = values;
    node.define();
  }

  /** Lets no code run from now on, except what `run` is asked for. */
  pause(): void {
    this.#released = new Set();
  }

  interrupt(): void {
    for (const node of this.#cells.values()) node.interrupt();
  }

  /** Starts afresh, on a new device. Manual cells run only if `all` is set. */
  restart({all = false, paused = false} = {}): void {
    this.#released = paused ? new Set() : undefined;
    this.service(ModuleCache).clear();
    for (const node of this.#cells.values()) node.define({asked: all});
    this.gpu.release();
  }

  /** Something that a cell made has failed, outside the cell's code. */
  fail(id: number, error: unknown): void {
    this.#cells.get(id)?.fail(error);
  }

  /** Fails a cell when its timers, listeners or unawaited promises throw. */
  catchUncaught(): void {
    const blame = (error: unknown): void => {
      const id = throwingCell(error);
      if (id !== undefined) this.fail(id, error);
    };
    addEventListener("error", ({error}) => blame(error));
    addEventListener("unhandledrejection", (event) => {
      if (wasCalledOff(event.reason)) event.preventDefault();
      else blame(event.reason);
    });
  }

  /** Resolves when none of these cells, or of all, is queued or running. */
  async settled(ids?: readonly number[]): Promise<void> {
    const busy = (id: number): boolean => this.#cells.get(id)?.busy ?? false;
    const anyBusy = (): boolean => (ids ?? [...this.#cells.keys()]).some(busy);
    do {
      while (anyBusy()) await this.statusChanged.next();
      // A sweep's last rows are still on their way to its dependants.
      await nextTask();
      await nextTask();
    } while (anyBusy() || (!ids && this.reactor.propagating));
  }

  /** The cell whose value is this shader. */
  shaderCell({name = "", code}: Shader): number | undefined {
    const node = this.#cells.get(this.graph.declarer(name) ?? NaN);
    const value = node?.results?.get(name) as Shader | undefined;
    return node && isShader(node.cell.type) && value?.code === code ? node.id : undefined;
  }

  /** The line of a cell that a line of its shader came from. */
  writtenLine(id: number, line: number): number {
    const {cell, results} = this.#cells.get(id)!;
    return writtenLine(results!.get(cell.name) as Shader, line);
  }

  /**
   * Starts to load the words that these cells seem to use, and to open the GPU if one needs it. Each
   * cell would otherwise ask only when its inputs had come. It goes by the text, to be early.
   */
  prepare(cells: readonly Cell[]): void {
    const names = cells.flatMap(({type, text}) =>
      isScript(type) ? (text.match(/(?<![.\w])\w+(?=[(.`])/g) ?? []) : type
    );
    for (const name of new Set(names)) {
      const word = this.options.vocabulary.get(name);
      // The cell reports a failure when it asks for the same.
      word?.load().catch(() => {});
      if (word?.kind === "scoped") void this.gpu.findAdapter();
    }
  }

  /** Why a cell may not run now, if so. Prose with no code in it is always safe. */
  hold({id, type, text}: Cell): string | undefined {
    if (type === "md" && !/\$\{|</.test(text)) return;
    return this.#released?.has(id) === false ? "Not run yet" : undefined;
  }

  /** Explains why a cell's inputs did not arrive. */
  blocker(id: number): string {
    for (const [name, from] of this.graph.reads(id)) {
      const {state} = this.#cells.get(from)!.status;
      if (state === "failed") return `Waits for ${name}, which failed`;
      if (state === "stale") return `Waits for ${name}`;
    }
    return "Waits for a cell that failed";
  }
}

/** Whether two versions of a cell compute the same thing. */
export function sameCode(a: Cell, b: Cell): boolean {
  return a.text === b.text && a.type === b.type && a.name === b.name;
}
