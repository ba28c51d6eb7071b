import {type Column, columnsFor, describeSample} from "../../gpu/profile/columns.js";
import type {StageProfile} from "../../gpu/profile/profile.js";

/** A stage's profile for a terminal: its source with a margin, then totals and findings. */
export function listing(stage: StageProfile): string {
  const columns = columnsFor(stage.lines);
  const sections = [
    `${stage.stage}: ${describeSample(stage).replace("Counted", "counted")}`,
    ...stage.shaders.map((shader) => annotate(stage, shader, columns)),
    stage.functions.length > 1 ? functions(stage, columns) : "",
    align(columns.map(({heading, meaning}) => [heading, meaning])),
    totals(stage),
    findings(stage),
    ...stage.notes.map((note) => `Note: ${note}`)
  ];
  return sections.filter(Boolean).join("\n\n");
}

/** Right-aligns all columns but the last. */
export function align(rows: string[][]): string {
  const widths = rows[0].map((_, i) =>
    rows.reduce((most, row) => Math.max(most, row[i].length), 0)
  );
  const pad = (cell: string, i: number): string =>
    i < widths.length - 1 ? cell.padStart(widths[i]) : cell;
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

/** Source text, without the control characters that a terminal would obey. */
export function printable(line: string): string {
  return line.replace(/(?!\t)\p{Cc}/gu, "�");
}

function annotate(
  {lines}: StageProfile,
  {name, code}: StageProfile["shaders"][0],
  columns: Column[]
): string {
  const rows = new Map(lines.filter(({shader}) => shader === name).map((row) => [row.line, row]));
  const body = code
    .trimEnd()
    .split("\n")
    .map((source, index) => {
      const row = rows.get(index + 1);
      return [
        ...columns.map((column) => (row ? column.text(row) : "")),
        `${index + 1} │`,
        printable(source)
      ];
    });
  return align([[...columns.map(({heading}) => heading), "", ""], ...body]);
}

function functions(stage: StageProfile, columns: Column[]): string {
  return align([
    [...columns.map(({heading}) => heading), "function"],
    ...stage.functions.map((row) => [...columns.map((column) => column.text(row)), row.function])
  ]);
}

function totals({totals: t, modelled: m, lanes}: StageProfile): string {
  const n = (value: number): string => value.toLocaleString("en", {maximumFractionDigits: 1});
  return align([
    [
      "counted",
      `${n(t.activeLanes)} of ${lanes} lanes active; ${n(t.divergentBranches)} of ${n(t.branches)} branches divergent`
    ],
    [
      "",
      `loads: ${n(t.loadRequests)} requests, ${n(t.loadSectors)} sectors; stores: ${n(t.storeRequests)} requests, ${n(t.storeSectors)} sectors`
    ],
    ["", `${n(t.bytesUsed)} bytes used of ${n(t.bytesFetched)} fetched`],
    [
      "modelled",
      `L1 hits ${n(100 * m.l1HitRate)}%, L2 hits ${n(100 * m.l2HitRate)}%; ${n(m.l2ReadSectors)} sectors read from L2, ${n(m.l2WriteSectors)} written`
    ],
    ["", `${n(m.lsuWavefronts)} load-unit wavefronts for ${n(m.lsuInstructions)} instructions`],
    ["", "assuming a cold 128 KiB L1 for each workgroup, and one cold 32 MiB L2"]
  ]);
}

function findings(stage: StageProfile): string {
  if (stage.findings.length === 0) return "No findings.";
  const rows = stage.findings.map(({share, problem, remedy}) => [
    share > 0 ? `${Math.round(100 * share)}%` : "",
    `${problem}; ${remedy}.`
  ]);
  return `Findings, by their share of the modelled cost:\n${align(rows)}`;
}
