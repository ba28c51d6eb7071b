import type {StageProfile} from "../../../gpu/profile/profile.js";
import {groups} from "../../../gpu/profile/summary/sums.js";
import type {WarpStep} from "../../../gpu/profile/replay/warps.js";
import type {Swatch} from "./figure.js";
import {COLORS, Palette} from "./palette.js";

/** The page has one, so that a function keeps its colour from picture to picture. */
const palette = new Palette();
const OTHER = {label: "other", color: "#9498a0"};

/** Enough warps that a stage's pictures share their colours. */
const SURVEYED_WARPS = 8;
const LEAST_SHARE = 0.03;

export type ColorBy = "call" | "function" | "line";

/** Gives colours to the parts of a kernel that take the most instructions. */
export function laneColors(
  {warps, shaders}: StageProfile,
  by?: ColorBy
): {swatches: Swatch[]; labelOf: (step: WarpStep) => string} {
  const every = Math.ceil(warps.length / SURVEYED_WARPS);
  const runs = warps.filter((_, index) => index % every === 0).map((warp) => warp.steps());
  const steps = runs.flat();
  const visits = joinVisits(steps);
  const trunk = trunkOf(visits, runs.length);
  const names = {
    call: ({calls}: WarpStep) =>
      trunk.every((name, depth) => calls[depth] === name)
        ? (calls[trunk.length] ?? trunk.at(-1))
        : undefined,
    function: (step: WarpStep) => step.function,
    line: ({shader, line}: WarpStep) => `${shaders.length > 1 ? `${shader}:` : "line "}${line}`
  };
  const whole = work(steps);
  const parts = (key: ColorBy): WarpStep[][] =>
    ranked(groups(key === "line" ? steps : visits, names[key])).filter(
      (part) => work(part) >= LEAST_SHARE * whole
    );
  by ??= parts("call").length > 1 ? "call" : "line";
  const nameOf = names[by];
  const labels = parts(by)
    .slice(0, COLORS.length)
    .map(([step]) => nameOf(step)!);
  const swatches = palette.colorsOf(labels).map((color, i) => ({label: labels[i], color}));
  return {
    swatches: [...swatches, OTHER],
    labelOf: (step) => (swatches.find(({label}) => label === nameOf(step)) ?? OTHER).label
  };
}

/** Joins the steps between one call or return and the next, which leaves far fewer to sort. */
function joinVisits(steps: WarpStep[]): WarpStep[] {
  const visits: WarpStep[] = [];
  for (const step of steps) {
    const last = visits.at(-1);
    if (last?.calls === step.calls) last.instructions += step.instructions;
    else visits.push({...step});
  }
  return visits;
}

/** The chain of calls to where the work splits: past each that has nearly all of it, or most in one go. */
function trunkOf(steps: WarpStep[], warps: number): string[] {
  const trunk: string[] = [];
  for (let inside = steps; ;) {
    const depth = trunk.length;
    const [busiest = []] = ranked(groups(inside, ({calls}) => calls[depth]));
    const share = work(busiest) / work(inside);
    const name = busiest[0]?.calls[depth];
    const entries = steps.filter(
      ({calls}, index) => calls[depth] === name && steps[index - 1]?.calls[depth] !== name
    );
    if (!(share > (entries.length > warps ? 0.9 : 0.5))) return trunk;
    trunk.push(name);
    inside = busiest;
  }
}

function ranked(parts: WarpStep[][]): WarpStep[][] {
  const works = new Map(parts.map((part) => [part, work(part)]));
  return parts.toSorted((a, b) => works.get(b)! - works.get(a)!);
}

function work(steps: WarpStep[]): number {
  return steps.reduce((sum, {instructions}) => sum + instructions, 0);
}
