import {run} from "../device/job.js";
import type {Scope} from "../device/scope.js";
import {timeTogether} from "../device/timing.js";
import {treeDefaults, type TreeOptions} from "../trees/options.js";
import {layouts} from "../trees/layouts/layouts.js";
import {Incompatible} from "../trees/parts.js";
import type {Tree} from "../trees/tree.js";
import {type Agreement, Comparer} from "../variants/comparer.js";
import {type Contender, Search, type Time, totalTime} from "../variants/search.js";
import type {Rays} from "./rays.js";
import {DEFAULT_TRACE, trace, type TraceJob, type TraceOptions} from "./trace.js";
import {traversals} from "./traversals.js";

/** Options for `buildTree` and for `trace`. */
export interface Configuration {
  tree: Partial<TreeOptions>;
  trace: Partial<TraceOptions>;
}

/** The values to try for each option. */
export type Choices = {
  [Part in keyof Configuration]?: {
    [Name in keyof Configuration[Part]]?: readonly Configuration[Part][Name][];
  };
};

/** One option changed, and the whole job's measured time with it, any sorting included. */
export interface Trial extends Time, Agreement, Configuration {
  variant: string;
  /** Whether it gave the same hits, and beat the best so far by more than the two intervals. */
  kept: boolean;
  software: boolean;
}

export interface TuneOptions {
  build: (scope: Scope, options: Partial<TreeOptions>) => Promise<Tree>;
  choices?: Choices;
  /** Where the search starts, in place of the defaults. */
  start?: Partial<Configuration>;
  onTrial?: (trials: Trial[]) => void;
}

const USUAL_CHOICES: Choices = {
  tree: {
    kind: Object.keys(layouts) as (keyof typeof layouts)[],
    pairs: [true, false],
    leafSize: [1, 2, 4],
    boxes: ["quantised", "full"],
    nodeOrder: ["depth-first", "breadth-first"]
  },
  trace: {
    traversal: [...new Set(Object.values(traversals).flatMap(Object.keys))],
    nodeLayout: ["struct", "arrays"],
    triangleLayout: ["struct", "arrays"],
    rayLayout: ["struct", "arrays"],
    workgroupSize: [32, 64, 128, 256],
    stackSize: [16, 20, 48],
    persistentWorkgroups: [256, 2048],
    sort: ["none", "origin-direction", "octahedral", "two-point"],
    sorter: ["radix", "bins"]
  }
};

/** Starts from the defaults, changes one option at a time, and keeps each change that gains. */
export async function searchFastest(
  scope: Scope,
  rays: Rays,
  {build, choices = USUAL_CHOICES, start, onTrial}: TuneOptions
): Promise<Configuration & {trials: Trial[]}> {
  const {software} = scope.gpu.adapter;
  const trials: Trial[] = [];

  const comparer = new Comparer();
  const origin = start ? "the start" : "the defaults";
  const search: Search<Configuration, Traced> = new Search(scope, {
    async prepare(scope, options) {
      const {best} = search;
      const tree =
        best?.point.tree === options.tree ? best.job.tree : await build(scope, options.tree);
      return {...(await trace(scope, tree, rays, options.trace)), tree};
    },
    rulesOut: (error) => !!search.best && error instanceof Incompatible,
    compare: (job) => run(scope, job).then(() => comparer.compare(origin, job.answer!)),
    time: async (jobs) => (await timeTogether(scope, jobs)).map(totalTime)
  });

  async function attempt(variant: string, options: Configuration): Promise<void> {
    const [{point, skipped, ...outcome}] = await search.try([options]);
    if (skipped) return;
    trials.push({variant, ...point, ...(outcome as Time & typeof outcome), software});
    onTrial?.(trials);
  }

  await attempt(origin, {tree: {...start?.tree}, trace: {...start?.trace}});
  for (const part of ["tree", "trace"] as const) {
    for (const [name, values] of Object.entries(choices[part] ?? {})) {
      for (const [index, value] of (values as unknown[]).entries()) {
        const options = change(search.best!, part, name, value);
        if (options) await attempt(`${name}: ${labelOf(value, index)}`, options);
      }
    }
  }
  return {...search.best!.point, trials};
}

type Traced = TraceJob & {tree: Tree};

/** A contender's options with one changed, or nothing if that would make no difference. */
function change(
  {point: options, job: {tree}}: Contender<Configuration, Traced>,
  part: keyof Configuration,
  name: string,
  value: unknown
): Configuration | undefined {
  const traversal = Object.keys(tree.layout.traversals)[0];
  const now = {
    ...treeDefaults(options.tree),
    ...DEFAULT_TRACE,
    traversal,
    ...options.tree,
    ...options.trace
  };
  const layout = now.layout ?? now.kind;
  if (Reflect.get({...now, layout, kind: layout}, name) === value) return;
  if (name === "sorter" && now.sort === "none") return;
  // `layout` would hide `kind`, its other name.
  const option = name === "kind" && now.layout ? "layout" : name;
  return {...options, [part]: {...options[part], [option]: value}};
}

/** A part from a cell goes by its name, or else by its place among the choices. */
function labelOf(value: unknown, index: number): string {
  if (Object(value) !== value) return String(value);
  const {name, accessors} = value as {name?: string; accessors?: {name?: string}};
  return name || accessors?.name || `choice ${index + 1}`;
}
