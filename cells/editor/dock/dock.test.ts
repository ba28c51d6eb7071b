import {expect, test} from "vitest";
import {eventually, seriousFaults, shareBrowser, shows} from "../../../test/editor.js";

const browser = await shareBrowser();

const BARS = `Plot.plot({
  title: "Sectors",
  x: {label: "sectors (counted)", domain: [0, Math.max(...rows.map((row) => row.sectors))]},
  marks: [Plot.barX(rows, {x: "sectors", y: "layout", tip: true})]
})`;

test("a docked plot stays live, and keeps a trace of what it showed before the edit", async () => {
  const tab = await browser.open([
    "const stride = 8;",
    "const rows = sweep({layout: ['arrays', 'struct']}, ({layout}) => ({sectors: layout === 'struct' ? 4 * stride : 4}));",
    BARS,
    "const registers = view(Inputs.radio([40, 64], {value: 40}));",
    {
      text: "Plot.dot([{registers, warps: 1920 / registers}], {x: 'registers', y: 'warps'}).plot()",
      docked: true
    }
  ]);
  const changes = (id) => tab.panel(id).locator(".changes > div").allTextContents();
  const expectChanges = (id, lines) =>
    eventually(async () =>
      (await changes(id)).map((line) => line.trim().replace(/\s+/g, " "))
    ).toEqual(lines);
  const widths = (label) =>
    tab
      .panel(3)
      .locator(`[aria-label="${label}"] rect`)
      .evaluateAll((bars) => bars.map((bar) => bar.getBBox().width));
  await tab.select(3);
  await tab.press("Shift+O");
  await tab.panel(3).getByText("Sectors", {exact: true}).waitFor();
  await eventually(() => browser.read(tab.notebook).match(/docked/g)).toHaveLength(2);
  expect([await widths("before the edit"), await changes(3)]).toEqual([[], []]);

  await tab.edit(1, "const stride = 2;");
  await expectChanges(3, ["struct 32 → 8 −75%"]);
  const [before, now] = [await widths("before the edit"), await widths("bar")];
  expect([before[0] / now[0], before[1] / now[1]]).toEqual([expect.closeTo(1), expect.closeTo(4)]);
  expect(before[1]).toBeLessThan((await tab.panel(3).boundingBox()).width);

  // An edit that fails is no state to compare with.
  await tab.idle();
  await tab.edit(1, "const stride = ;");
  await tab.panel(3).getByText("Waits for rows").waitFor();
  await tab.edit(1, "const stride = 3;");
  await expectChanges(3, ["struct 8 → 12 +50%"]);
  await tab.idle();
  await tab.edit(1, "const stride = 1 + 2;");
  await expectChanges(3, ["The edit changed none of these figures."]);

  await tab.output(4).getByLabel("64").check();
  await expectChanges(5, ["registers 40 → 64 +60%", "warps 48 → 30 −38%"]);
  expect(await seriousFaults(tab)).toEqual([]);

  const [download] = await Promise.all([
    tab.page.waitForEvent("download"),
    tab.command("Export a report")
  ]);
  const report = (await (await download.createReadStream()).toArray()).join("");
  expect([report.includes("Sectors</h2>"), report.includes("before the edit")]).toEqual([
    true,
    false
  ]);

  await tab.page.setViewportSize({width: 800, height: 900});
  await tab.output(3).getByText("Sectors", {exact: true}).waitFor();
  expect(await tab.page.locator('[aria-label="before the edit"]').count()).toBe(0);
  expect(tab.errors).toEqual([]);
});

test("a docked picture keeps its last state beside it, and `width` is the panel's", async () => {
  const tab = await browser.open([
    "const ms = 4;",
    {
      text: "html`<canvas title=${ms}></canvas><p data-figure='ms a frame' data-value=${ms}>`",
      docked: true
    },
    {text: "width", docked: true}
  ]);
  await tab.edit(1, "const ms = 3;");
  await tab.panel(2).getByText("4 → 3").waitFor();
  expect(await tab.panel(2).locator(".before canvas").getAttribute("title")).toBe("4");
  await tab.page.getByLabel("The dock's width").press("ArrowLeft");
  const {width} = await tab.panel(3).boundingBox();
  await eventually(() => tab.panel(3).locator(".output").innerText()).toBe(`${Math.round(width)}`);
  await tab.select(2);
  await tab.press("d", "d");
  await tab.panel(2).waitFor({state: "detached"});
  await tab.press("Shift+D");
  await eventually(async () => Number(await tab.output(3).innerText())).toBeGreaterThan(900);
  await shows(tab, 1, "");
});

test("what is in view runs first, and the rest once", async () => {
  const pause = "await new Promise((resolve) => setTimeout(resolve, 30))";
  const tab = await browser.open([
    "const n = (window.order = [], 1);",
    "html`<div style='height: 3000px'></div>`",
    "window.order.push(`far ${rows.length}`);",
    "sweep({i: [n]}, () => void window.order.push('far sweep'))",
    `const rows = sweep({i: [n, 2, 3]}, async ({i}) => (${pause}, window.order.push(i), {}));`,
    {text: "rows.length", docked: true}
  ]);
  await tab.edit(1, "const n = (window.order = [], 0);");
  await tab.idle();
  const order = await tab.page.evaluate("window.order");
  expect([order.slice(0, 3), order.slice(3).sort((a, b) => a.localeCompare(b))]).toEqual([
    [0, 2, 3],
    ["far 3", "far sweep"]
  ]);
});

test("panels that are too tall for the dock scroll, and do not overlap", async () => {
  const tall = {text: 'html`<div style="height: 1500px">tall</div>`', docked: true};
  const tab = await browser.open([tall, tall]);
  const boxOf = (id) => tab.panel(id).getByText("tall").boundingBox();
  const [first, second] = [await boxOf(1), await boxOf(2)];
  expect(second.y).toBeGreaterThanOrEqual(first.y + first.height);
});
