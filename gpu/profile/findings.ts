import {type Advice, adviseOnBanks, adviseOnSectors, times} from "./access-patterns.js";
import type {CountedSite} from "./count.js";
import {type Counters, type ModelledTotals, ratio} from "./counters.js";
import type {Access} from "./plan.js";
import {groups, sum} from "./sums.js";
import type {SourceLine} from "./warps.js";

/** Something a line wastes, in plain words. */
export interface Finding extends SourceLine, Advice {
  kind:
    | "coalescing"
    | "divergence"
    | "banks"
    | "atomics"
    | "private"
    | "constant"
    | "workgroup"
    | "bounds";
  /** The part of the stage's modelled cost that it accounts for. */
  share: number;
}

/** Less than this share is not worth the reader's time. */
const LEAST_SHARE = 0.025;

/** A multiprocessor's cycles, roughly. They put different kinds of waste in one order, no more. */
const CYCLES = {
  instruction: 0.25,
  l1Sector: 0.25,
  l2Sector: 1,
  wavefront: 1,
  conflict: 2,
  spill: 4
};

type Sums = {counters: Counters; modelled: ModelledTotals};
type Waste = Advice & {kind: Finding["kind"]; cycles: number};

/** Finds where a stage wastes the most, and says what to do about it. */
export function findWaste(sites: CountedSite[], lanes: number): Finding[] {
  const whole = sum(sites);
  const total = cycles(whole);
  const several = groups(sites, ({place}) => place.shader).length > 1;
  const findings: Finding[] = [];
  const report = ([{place}]: CountedSite[], waste: Waste | undefined): void => {
    if (!waste || (waste.cycles < LEAST_SHARE * total && waste.kind !== "bounds")) return;
    const {shader, line, function: name} = place;
    const {kind, problem, remedy} = waste;
    const share = ratio(waste.cycles, total);
    findings.push({
      kind,
      shader,
      line,
      function: name,
      share,
      problem: `line ${line}${several ? ` of ${shader}` : ""} ${problem}`,
      remedy
    });
  };
  const lineOf = ({place}: CountedSite): string => `${place.line} ${place.shader}`;
  for (const part of groups(sites, lineOf)) {
    const {counters} = sum(part);
    report(part, divergence(part, counters, lanes));
    report(part, bounds(counters));
  }
  // Reading a struct field by field is one habit, however many lines it takes.
  const habitOf = (counted: CountedSite): string | undefined => {
    if (counted.site.kind !== "access") return;
    const {variable, mode, element} = counted.site;
    if (variable.space === "private") return `private ${variable.name}`;
    return `${variable.name} ${mode} ${element?.field ? counted.place.function : lineOf(counted)}`;
  };
  for (const part of groups(sites, habitOf)) {
    const worst = groups(part, lineOf).reduce((a, b) => (cycles(sum(b)) > cycles(sum(a)) ? b : a));
    for (const waste of memory(part, sites, lanes)) report(worst, waste);
  }
  if (sites.length > 0) report(sites, partialWarps(whole.counters, lanes));
  return findings.sort((a, b) => b.share - a.share);
}

function cycles(sums: Sums): number {
  const {counters: c} = sums;
  return (
    CYCLES.instruction * c.instructions +
    sectorCycles(sums) +
    CYCLES.wavefront * (c.sharedLoadWavefronts + c.sharedStoreWavefronts + c.constantReplays) +
    CYCLES.conflict * c.atomicConflicts +
    CYCLES.spill * c.divergentPrivateRequests
  );
}

function sectorCycles({counters: {sectors}, modelled: {l1HitSectors}}: Sums): number {
  return CYCLES.l1Sector * l1HitSectors + CYCLES.l2Sector * (sectors - l1HitSectors);
}

function* memory(part: CountedSite[], all: CountedSite[], lanes: number): Generator<Waste> {
  const sums = sum(part);
  const {counters: c} = sums;
  const {variable} = part[0].site as Access;
  const name = `\`${variable.name}\``;
  // Sectors that L1 serves cost little, and a misaligned request's extra one is often among them.
  const excess = c.sectors - c.idealSectors;
  const cheap = Math.min(excess, sums.modelled.l1HitSectors);
  if (c.sectors >= 1.2 * c.idealSectors && excess > 0) {
    const wasted = CYCLES.l1Sector * cheap + CYCLES.l2Sector * (excess - cheap);
    yield {kind: "coalescing", cycles: wasted, ...adviseOnSectors(part, all, lanes)};
  }
  if (c.bankConflicts > 0) {
    yield {kind: "banks", cycles: CYCLES.wavefront * c.bankConflicts, ...adviseOnBanks(part)};
  }
  const requests = c.atomicRequests + c.sharedRequests;
  if (c.atomicConflicts >= requests && c.atomicConflicts > 0) {
    yield {
      kind: "atomics",
      cycles: CYCLES.conflict * c.atomicConflicts,
      problem: `has ${Math.round(c.atomicConflicts / requests)} lanes of a warp wait for another at the same address of ${name}`,
      remedy:
        variable.space === "storage"
          ? "combine the values in the subgroup or in workgroup memory, and let one lane do the atomic"
          : "combine the values in the subgroup first, or give groups of lanes counters of their own"
    };
  }
  if (c.constantReplays > 0) {
    yield {
      kind: "constant",
      cycles: CYCLES.wavefront * c.constantReplays,
      problem: `reads ${Math.round(1 + c.constantReplays / c.constantRequests)} addresses of the uniform buffer ${name} at once, which a constant cache serves one at a time`,
      remedy: "make it a read-only storage buffer"
    };
  }
  if (c.divergentPrivateRequests > 0) {
    yield {
      kind: "private",
      cycles: CYCLES.spill * c.divergentPrivateRequests,
      problem: `indexes the private array ${name} differently in each lane, which takes scratch memory or a select for each element`,
      remedy:
        "keep the element in use in a variable, shorten the array, or move it to workgroup memory"
    };
  }
}

function divergence(part: CountedSite[], counters: Counters, lanes: number): Waste | undefined {
  const {branches, divergentBranches, idleLaneInstructions} = counters;
  if (divergentBranches === 0) return;
  const cycles = (CYCLES.instruction * idleLaneInstructions) / lanes;
  if (part.some(({site}) => site.kind === "branch" && site.role === "loop")) {
    return {
      kind: "divergence",
      cycles,
      problem: "ends its loop at different times in different lanes, and those that are done wait",
      remedy:
        "put items of like length in the same warp, by sorting them, or let idle lanes fetch new work"
    };
  }
  return {
    kind: "divergence",
    cycles,
    problem: `splits the warp in ${Math.ceil((100 * divergentBranches) / branches)}% of its branches, and some lanes then wait for the rest`,
    remedy:
      "sort or compact the items so that a warp's lanes agree, or move shared work out of the branch"
  };
}

function partialWarps(counters: Counters, lanes: number): Waste | undefined {
  const {instructions, laneInstructions, idleLaneInstructions} = counters;
  const absent = instructions * lanes - laneInstructions - idleLaneInstructions;
  return {
    kind: "workgroup",
    cycles: (CYCLES.instruction * absent) / lanes,
    problem: `starts workgroups that do not fill their warps, so they take ${times(instructions * lanes, instructions * lanes - absent)} the instructions they need`,
    remedy: `make the workgroup's size a multiple of ${lanes}`
  };
}

function bounds({outOfBounds}: Counters): Waste | undefined {
  if (outOfBounds === 0) return;
  return {
    kind: "bounds",
    cycles: 0,
    problem: `indexes past the end of an array ${Math.round(outOfBounds).toLocaleString("en")} times, each counted as its last element`,
    remedy: "check the index, or bind a longer buffer"
  };
}
