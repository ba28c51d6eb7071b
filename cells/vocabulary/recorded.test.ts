import {expect, test} from "vitest";
import {eventually, shareBrowser} from "../../test/editor.js";

const browser = await shareBrowser();

const SWEEP = `const variants = ["a", "b"];
const runs = sweep({}, () => variants.map((variant, i) => {
  return {variant, ms: 1 + i, msLow: 1 + i, msHigh: 1 + i, loads: n * (size === "full" ? 100 : 1)};
}));`;
const CELLS = [
  "const size = view(sizePicker());",
  "const n = view(Inputs.number({value: 3}));",
  "const unread = view(Inputs.number({value: 1}));",
  SWEEP,
  `variantPlot(withRecorded(runs), {title: "T", columns: {Loads: (row) => row.loads}})`,
  "const [[own], [a, b]] = [await ownRows(runs), await fromGpu(runs)];",
  {type: "md", text: "${own.loads} loads. On ${a.device}, b is ${versus(b, a)}."},
  "recordedResults('gpu.json')"
];

/** Saves the notebook's results at full size, as if a GPU had run it. */
async function record() {
  const tab = await browser.open(CELLS);
  await tab.output("size").locator("[type=radio]").last().check();
  await prose(tab).toContain("300 loads. On SwiftShader (software), b is faster or slower (not");
  const saved = JSON.parse(await tab.download("Save the results"));
  browser.write("gpu.json", JSON.stringify({...saved, adapter: {name: "GPU", software: false}}));
}

const prose = (tab) => eventually(() => tab.output(7).innerText());
const plot = (tab) => tab.output(5).locator("svg[aria-label]");
const headings = (tab) =>
  eventually(() => plot(tab).evaluateAll((all) => all.map((it) => it.ariaLabel)));
const set = (tab, name, value) => tab.output(name).locator("input").fill(String(value));

test("counts are the reader's own, and recorded times are marked once a setting or the code differs", async () => {
  await record();
  const tab = await browser.open(CELLS);
  const FRESH = "On GPU (recorded at full size), b is 2.0× slower.";
  const STALE = "On GPU (recorded, out of date), b is 2.0× slower (out of date).";
  await set(tab, "unread", 2);
  await tab.idle();
  await prose(tab).toBe(`3 loads. ${FRESH}`);

  await set(tab, "n", 7);
  await prose(tab).toBe(`7 loads. ${STALE}`);
  await headings(tab).toEqual([
    "ms on GPU (recorded, out of date)",
    "ms on SwiftShader (software)",
    "Loads"
  ]);
  expect(await plot(tab).last().locator("[aria-label=text] text").first().textContent()).toBe("7");
  expect(await tab.output(8).innerText()).toContain("Out of date: n was 3, and is 7 here");

  await set(tab, "n", 3);
  await prose(tab).toBe(`3 loads. ${FRESH}`);
  await tab.edit("runs", SWEEP.replace("loads: n", "loads: 2 * n"));
  await prose(tab).toBe(`6 loads. ${STALE}`);
});

test("rows with only a name and a time are drawn", async () => {
  const tab = await browser.open([`variantPlot([{variant: "a", ms: 2}, {variant: "b", ms: 1}])`]);
  expect(await tab.output(1).locator("[aria-label=bar] rect").count()).toBe(2);
  expect(await tab.output(1).textContent()).toContain("0.50×");
});

test("a modelled time takes the place of a software adapter's", async () => {
  const tab = await browser.open([
    `const row = (variant, ms) => ({variant, ms: 9, software: true, modelled: {ms, gpu: "G"}});
     display(variantPlot([row("a", 2), row("b", 6)]));`
  ]);
  const panel = tab.output(1).locator("svg[aria-label]");
  expect(await panel.getAttribute("aria-label")).toBe("ms modelled for G");
  expect(await panel.textContent()).toContain("3.00×");
});

test("a variant whose numbers differ from the first's is named", async () => {
  const check = (options) => `await checkVariants(jobs, (job) => job.read("x"), ${options})`;
  const tab = await browser.open([
    `const code = "override k: f32; @group(0) @binding(0) var<storage, read_write> x: array<f32, 4>;" +
       "@compute @workgroup_size(1) fn main() { x[2] = k; }";
     const job = (k) => kernelJob(code, {workgroups: 1, overrides: {k}});
     const jobs = {a: await job(1), b: await job(1), c: await job(1.5)};`,
    check("{tolerance: 0.2, outliers: 0.2}"),
    check("{tolerance: 0.3}"),
    check("{outliers: 0.25}")
  ]);
  expect(await tab.faults()).toEqual([
    expect.stringContaining(`"c" differs from "a": 1 of 4 values differ. Value 2 is 1.5, not 1`)
  ]);
});

test("a form with other fields starts from its own defaults", async () => {
  const tab = await browser.open([
    "const other = view(Inputs.toggle());",
    `const form = view(Inputs.form(other
       ? {cost: Inputs.range([0, 4], {label: "Cost", value: 1.5}), on: Inputs.toggle({label: "Ropes", value: true})}
       : {leaf: Inputs.range([1, 8], {label: "Leaf", value: 1}), on: Inputs.toggle({label: "Splits"})}));`,
    {type: "md", text: "${Object.values(form).join()}"}
  ]);
  const values = () => eventually(() => tab.output(3).innerText());
  await tab.output(2).locator("[type=number]").fill("3");
  await values().toBe("3,false");
  await tab.output(1).locator("input").check();
  await values().toBe("1.5,true");
  await tab.output(1).locator("input").uncheck();
  await values().toBe("3,false");
});

// This takes WebGPU from the browser, so it comes last.
test("with no GPU, the counts name their recording, and a changed setting outdates them", async () => {
  await browser.context.addInitScript(() => delete Navigator.prototype.gpu);
  const tab = await browser.open(CELLS);
  await headings(tab).toEqual(["ms on GPU (recorded)", "Loads, on GPU (recorded)"]);
  await set(tab, "n", 7);
  await headings(tab).toContain("Loads, on GPU (recorded, out of date)");
  await prose(tab).toContain("slower (out of date)");
});
