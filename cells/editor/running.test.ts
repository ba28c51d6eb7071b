import {expect, test} from "vitest";
import {eventually, shareBrowser, shows} from "../../test/editor.js";

const browser = await shareBrowser();

const SLIDER = "const n = view(Inputs.range([1, 300], {step: 1, value: 1}));";
/** Code that waits until the test calls `go`. */
const GATE = "await new Promise((resolve) => (globalThis.opens = resolve));";
async function go({page}) {
  await page.waitForFunction(() => globalThis.opens, null, {polling: 20});
  await page.evaluate(() => (globalThis.opens = globalThis.opens()));
}
const slide = ({page}, value) => page.locator("input[type=range]").first().fill(String(value));
const global = ({page}, name) => page.evaluate((name) => globalThis[name], name);
const logs = (what) => `(globalThis.log ??= []).push(${what});`;

test("an edit re-runs only what depends on it; typing, moving and hiding run nothing", async () => {
  const tab = await browser.open([
    `const a = 1; ${logs('"a"')}`,
    `const b = a; ${logs('"b"')}`,
    `const c = b; ${logs('"c"')}`,
    `const d = a; ${logs('"d"')}`
  ]);
  await tab.page.evaluate("log.length = 0");
  await tab.press("o", "p", "Alt+ArrowDown");
  await tab.type("b", `const b = a + 1; ${logs('"b"')}`);
  await tab.until("b", "stale");
  await tab.press("Shift+Enter");
  await tab.idle();
  expect(await global(tab, "log")).toEqual(["b", "c"]);
});

test("the running cell shows its progress and links, and one click finds it", async () => {
  const tab = await browser.open(
    [
      "const a = 1;",
      {type: "html", text: '<div style="height: 3000px"></div>'},
      `progress(a, 4); ${GATE} const b = 2;`,
      "b"
    ],
    {idle: false}
  );
  await eventually(() => tab.cell(3).locator(".status").innerText()).toMatch(
    /1 of 4 · Running, \d/
  );
  await tab.until(4, "queued");
  await tab.page.getByRole("button", {name: "1 running"}).click();
  expect((await tab.cell(3).boundingBox()).y).toBeLessThan(900);
  expect(await tab.cell(3).locator(".links").innerText()).toMatch(/reads a\s+feeds cell 4/);
  await go(tab);
  await shows(tab, 4, "2");
});

test("interrupting ends awaited loops and queued GPU work, and running goes on from there", async () => {
  const tab = await browser.open(
    [
      `const work = Array.from({length: 3}, (_, i) => scope.turn(async () => { ${logs("i")} ${GATE} }));
       await Promise.all(work);`,
      `invalidation.then(async () => { await 0; globalThis.cleaned = true; });
       for (globalThis.ticks = 0; !globalThis.enough; globalThis.ticks++) await new Promise((r) => setTimeout(r));
       const last = 7;`,
      "last"
    ],
    {idle: false}
  );
  await eventually(() => global(tab, "log")).toEqual([0]);
  await tab.press("i", "i");
  await tab.idle();
  const ticks = await global(tab, "ticks");
  await go(tab);
  for (const cell of [1, 2, 3]) await tab.until(cell, "stale");
  await tab.edit(1, "await scope.turn(() => 1)");
  await shows(tab, 1, "1");
  expect(await tab.page.evaluate("[log, ticks, cleaned]")).toEqual([[0], ticks, true]);
  await tab.page.evaluate("globalThis.enough = true");
  await tab.edit(3, "last + 1");
  await shows(tab, 3, "8");
  expect(tab.errors).toEqual([]);
});

test("a manual cell goes stale in place of running; restart spares it and run all does not", async () => {
  const tab = await browser.open([SLIDER, `const costly = n * 10; ${logs("n")}`, "costly"]);
  await tab.select(2);
  // On a busy machine, the key and the slide reach the runtime together.
  await tab.page.locator("input[type=range]").evaluate((slider) => {
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "u"}));
    Object.assign(slider, {value: 2}).dispatchEvent(new Event("input", {bubbles: true}));
  });
  await tab.until(2, "stale");
  await shows(tab, 3, "10");
  await tab.select(2);
  await tab.press("ControlOrMeta+Enter");
  await shows(tab, 3, "20");
  await tab.press("0", "0");
  await tab.until(3, "stale");
  expect(await global(tab, "log")).toEqual([1, 2]);
  await tab.page.getByLabel("Run all").click();
  await tab.until(3, "done");
  expect(await global(tab, "log")).toEqual([1, 2, 2]);
  await tab.saved();
  expect(browser.read(tab.notebook)).toContain("// @manual");
  await tab.select(3);
  await tab.press("u");
  await tab.saved();
  expect(await tab.cell(3).getAttribute("data-state")).toBe("done");
});

test("a slider cancels superseded work, and the old output stays, dimmed, with no jump", async () => {
  const tab = await browser.open([
    SLIDER,
    `if (n > 1) await globalThis.gate;
     ${logs("n")}
     display(html\`<div>\${n}</div>\`);
     if (n > 1) ${GATE}
     display(html\`<div style="height: 300px"></div>\`);`,
    "0"
  ]);
  const top = async () => (await tab.cell(3).boundingBox()).y;
  const before = await top();
  await tab.page.evaluate("globalThis.gate = new Promise((r) => (globalThis.opens = r)), 0");
  for (const value of [2, 3, 4]) await slide(tab, value);
  await eventually(() => tab.output(2).evaluate((e) => +getComputedStyle(e).opacity)).toBeLessThan(
    0.5
  );
  await shows(tab, 2, "1");
  expect(await top()).toBe(before);
  await go(tab);
  await shows(tab, 2, "4");
  expect(await top()).toBe(before);
  await go(tab);
  await tab.idle();
  expect([await top(), await global(tab, "log")]).toEqual([before, [1, 4]]);
});

test("inputs keep their values across re-runs and reloads, until their default is edited", async () => {
  const choice =
    "const kind = view(Inputs.select([{f: Math.sin}, {f: Math.cos}], {format: (d) => d.f.name}));";
  const tab = await browser.open([SLIDER, choice, {type: "md", text: "${n} ${kind.f.name}"}]);
  await slide(tab, 5);
  await tab.output(2).locator("select").selectOption("cos");
  await tab.edit(1, SLIDER.replace("300", "400"));
  await tab.idle();
  await shows(tab, 3, "5 cos");
  await tab.saved();
  await tab.page.reload();
  await shows(tab, 3, "5 cos");
  await tab.edit(1, SLIDER.replace("value: 1", "value: 9"));
  await shows(tab, 3, "9 cos");
});

test("an input whose value is no plain JSON is kept too, and a file until the page closes", async () => {
  const tab = await browser.open([
    'const day = view(Inputs.date({value: "2024-01-01"}));',
    "const rows = view(Inputs.table([{n: 1}, {n: 2}, {n: 3}]));",
    `const pick = (input) => input([[1], [2]], {format: String, value: null});`,
    "const form = view(Inputs.form({n: Inputs.range([0, 9]), a: pick(Inputs.select), b: pick(Inputs.radio)}));",
    "const file = view(Inputs.file());",
    {
      type: "md",
      text: "${day.getUTCFullYear()} ${rows.map(({n}) => n)} ${form.n} ${form.a} ${form.b} ${file?.name}"
    }
  ]);
  await tab.output(1).locator("input").fill("2025-03-04");
  await tab.output(2).locator("tbody input").nth(1).check();
  await tab.output(4).locator("[type=number]").fill("7");
  await tab.output(4).locator("select").selectOption({label: "2"});
  await tab.output(4).locator("[type=radio]").first().check();
  const file = {name: "chosen", mimeType: "text/plain", buffer: Buffer.of(1)};
  await tab.output(5).locator("input").setInputFiles(file);
  await shows(tab, 6, "2025 2 7 2 1 chosen");
  await tab.command("Restart");
  await tab.edit(1, 'const day = view(Inputs.date({value: "2020-01-01"}));');
  await shows(tab, 6, "2020 2 7 2 1 chosen");
  await tab.saved();
  await tab.page.reload();
  await shows(tab, 6, "2020 2 7 2 1 undefined");
});

test("a sweep draws its points as they arrive, and goes on with no frames or timers", async () => {
  const tab = await browser.open(
    [
      `const rows = sweep({x: [1, 2, 3, 4]}, async ({x}) => {
         if (x === 3) ${GATE}
         return {y: new Uint32Array(await readBuffer(createBuffer("x", Uint32Array.of(x))))[0]};
       });`,
      'Plot.dot(rows, {x: "x", y: "y"}).plot()'
    ],
    {idle: false}
  );
  const dots = () => tab.output(2).locator("circle").count();
  await eventually(dots).toBe(2);
  // A driven browser shows every tab, so this one is given what a hidden tab gets.
  const clock = await tab.page.context().newCDPSession(tab.page);
  await clock.send("Runtime.evaluate", {
    expression: "requestAnimationFrame = setTimeout = setInterval = () => 0; opens()"
  });
  await eventually(dots).toBe(4);
});

test("turns on the GPU never overlap, between cells or between tabs", async () => {
  const turns = `while (!localStorage.enough) await scope.turn(async () => {
      const start = Date.now();
      await new Promise((resolve) => setTimeout(resolve, 20));
      ${logs("[start, Date.now()]")}
    });`;
  const tabs = [
    await browser.open([turns, turns], {idle: false}),
    await browser.open([turns], {idle: false})
  ];
  // A tab learns of another within half a second.
  await eventually(async () => (await global(tabs[1], "log"))?.length).toBeGreaterThan(30);
  const since = Date.now();
  const recent = async (tab) => (await global(tab, "log")).filter(([start]) => start > since);
  for (const tab of tabs)
    await eventually(async () => (await recent(tab)).length).toBeGreaterThan(5);
  await tabs[0].page.evaluate("localStorage.enough = 1");
  const spans = (await Promise.all(tabs.map(recent))).flat().sort(([a], [b]) => a - b);
  expect(spans.filter(([start], index) => start < spans[index - 1]?.[1])).toEqual([]);
});

test("a pinned result stays beside the new one, as a picture or as rows", async () => {
  const tab = await browser.open([SLIDER, "html`<b>${n}</b>`", "withBaseline([{n}])"]);
  for (const cell of [2, 3]) {
    await tab.select(cell);
    await tab.press("Shift+B");
    await tab.cell(cell).getByText("Baseline, pinned").waitFor();
  }
  await slide(tab, 2);
  await shows(tab, 2, "2");
  await tab.page.reload();
  await tab.idle();
  expect(await tab.cell(2).locator("b").allInnerTexts()).toEqual(["2", "1"]);
  expect(await tab.output(3).locator("td").allInnerTexts()).toEqual([
    "1",
    "baseline",
    "2",
    "current"
  ]);
  await tab.cell(3).getByText("Unpin").click();
  await eventually(() => tab.output(3).locator("td").count()).toBe(2);
});

test("GPU memory in use is shown, and is flat after 200 re-runs", async () => {
  const tab = await browser.open([
    SLIDER,
    `await 0;
     const made = [
       createBuffer("a", 1024),
       device.createBuffer({size: 2048, usage: GPUBufferUsage.STORAGE}),
       device.createTexture({size: [16, 16], format: "rgba8unorm", usage: GPUTextureUsage.COPY_DST})
     ];
     // Holding them keeps the garbage collector from doing the notebook's job.
     ${logs("made")}
     globalThis.ran?.(n);`
  ]);
  await tab.page.getByText("GPU · 4.0 KiB").waitFor();
  await tab.page.locator("input[type=range]").evaluate(async (slider) => {
    for (let run = 0; run < 200; run++) {
      slider.stepUp();
      slider.dispatchEvent(new Event("input", {bubbles: true}));
      await new Promise((resolve) => (globalThis.ran = resolve));
    }
  });
  expect(await tab.page.evaluate("log.length")).toBe(201);
  await tab.edit(1, `${SLIDER} createBuffer("one more", 1024);`);
  await tab.page.getByText("GPU · 5.0 KiB").waitFor();
});

test("a lost device is acquired again, and the cells re-run", async () => {
  const tab = await browser.open([
    `const buffer = createBuffer("a", Uint32Array.of(${logs("device").slice(0, -1)}));`,
    "new Uint32Array(await readBuffer(buffer))[0]"
  ]);
  await tab.page.evaluate("log[0].destroy()");
  await tab.page.getByText("The GPU device was lost").waitFor();
  await shows(tab, 2, "2");
});

test("when the GPU's process dies mid-sweep, the cells recover and a manual sweep's rows are kept", async () => {
  const tab = await browser.open([
    {text: "const costly = sweep({n: [1, 2]}, ({n}) => ({ms: n}));", manual: true},
    'const buffer = createBuffer("a", Uint32Array.of(7));',
    `const runs = sweep({n: [1, 2]}, async ({n}) => {
      if (n === 2 && globalThis.stall?.()) await new Promise(() => {});
      return {read: n * new Uint32Array(await readBuffer(buffer))[0]};
    });`,
    {type: "md", text: "${runs.map(({read}) => read).join()}"}
  ]);
  await tab.select("costly");
  await tab.press("ControlOrMeta+Enter");
  await tab.until("costly", "done");
  await tab.page.evaluate(() => (globalThis.stall = () => delete globalThis.stall));
  await tab.select("runs");
  await tab.press("ControlOrMeta+Enter");
  await tab.page.waitForFunction(() => !globalThis.stall, null, {polling: 20});
  await shows(tab, 4, "7");

  await (await browser.browser.newBrowserCDPSession()).send("Browser.crashGpuProcess");
  await tab.page.getByText("The GPU device was lost").waitFor();
  await shows(tab, 4, "7,14");
  expect(await tab.faults()).toEqual([]);
  const {sweeps} = JSON.parse(await tab.download("Save the results"));
  expect([sweeps.costly.points.length, sweeps.runs.points.length]).toEqual([2, 2]);
});

test("a kernel is compiled while its author pauses, and launched only when its cell is run", async () => {
  const kernel = (value) => `@group(0) @binding(0) var<storage, read_write> out: array<u32, 1>;
@compute @workgroup_size(1) fn main() { out[0] = ${value}; }`;
  const tab = await browser.open([
    {type: "wgsl", name: "shader", text: kernel(1)},
    `for (const name of ["createShaderModule", "createCommandEncoder"]) {
       const real = device[name].bind(device);
       device[name] = (given) => (globalThis.calls?.push(given?.code ?? name), real(given));
     }`,
    `const job = await kernelJob(shader, {workgroups: 1});
     const [{lines}] = await profile(job, {keepResults: true});
     const said = display(\`\${await job.read("out")} on line \${lines.at(-1).line}\`);`
  ]);
  await tab.page.evaluate("globalThis.calls = []");
  const callsWith = async (text) => (await global(tab, "calls")).filter((it) => it.includes(text));
  await tab.type("shader", kernel("1.25"));
  await eventually(() => callsWith("1.25")).not.toEqual([]);
  await tab.type("shader", `\n${kernel(777)}`);
  // Once as it is, and once with probes.
  await eventually(() => callsWith("777")).toHaveLength(2);
  expect(await callsWith("createCommandEncoder")).toEqual([]);
  await tab.press("ControlOrMeta+Enter");
  await shows(tab, "said", '"777 on line 3"');
  expect(await callsWith("777")).toHaveLength(2);
  expect([await tab.faults(), tab.errors]).toEqual([[], []]);
});
