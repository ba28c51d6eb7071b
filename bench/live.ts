import {join} from "node:path";
import {runHeadless} from "../cli/headless/headless.js";
import type {StageTime} from "../gpu/device/timing.js";
import {launchPlainChromium, Tab, TestBrowser} from "../test/browser.js";
import {type LinkSpeed, Tunnel} from "../test/tunnel.js";
import {shaders} from "../shaders/shaders.js";

const DRAG_MS = 3000;
/** From the last key to the run. The page compiles during a pause, so one edit has none. */
const PAUSES_MS = [1000, 1000, 1000, 0];
const PATIENCE_MS = 300_000;
const PICTURE = ".viewport canvas";
const POINTS = ["Coalescing", "Divergence", "Occupancy"].map(
  (plot) => `svg[aria-label=${plot}] :is([aria-label=bar] rect, [aria-label=dot] circle)`
);

const LINK: LinkSpeed = {roundTripMs: 50, megabitsPerSecond: 50};

/** A kernel whose time is taken on either side of the link. */
const TIMED = [
  'const tree = await buildTree(await loadScene("gallery"));',
  "const size = adapter.software ? {width: 96, height: 56} : {width: 1920, height: 1080};",
  "const [timed] = await time(await trace(tree, await diffuseRays(tree, size)));",
  "html`${JSON.stringify(timed)}`"
];

export interface LiveRow {
  what: string;
  value: number;
}

type Note = (what: string, value: number) => void;

/**
 * Times the main notebook in Chrome as its user meets it: opening, dragging and editing the kernel.
 * First the browser has the GPU; then it has no WebGPU, and the server's is at the end of a link.
 */
export async function benchmarkLive(scenePath?: string): Promise<LiveRow[]> {
  const rows: LiveRow[] = [];
  for (const remote of [false, true]) {
    const where = remote
      ? `the server's GPU, over ${LINK.roundTripMs} ms and ${LINK.megabitsPerSecond} Mbit/s`
      : "the browser's GPU";
    console.log(`The main notebook in Chrome, on ${where} (measured)`);
    const note: Note = (what, value) => {
      rows.push({what: `${remote ? "remote" : "local"}: ${what}`, value});
      console.log(`${value.toFixed(value < 10 ? 3 : 0).padStart(8)} ${what}`);
    };
    const browser = await TestBrowser.start(
      remote ? {gpu: "server", launch: launchPlainChromium} : {}
    );
    const tunnel = remote ? await Tunnel.open(browser.server.url(), LINK) : undefined;
    const visit = async (notebook: string): Promise<Tab> => {
      const tab = new Tab(await browser.context.newPage(), notebook);
      await tab.page.goto(`${tunnel?.url ?? browser.server.url()}&notebook=${notebook}`);
      return tab;
    };
    try {
      await useMainNotebook(visit, note, scenePath, tunnel);
      await browser.closeTabs();
      const notebook = await browser.create(TIMED);
      const {ms, msLow, msHigh} = remote
        ? await timeInPage(await visit(notebook))
        : await timeByCommand(browser, notebook);
      const how = remote ? "a trace, timed from the page" : "a trace, timed by warpbook run";
      for (const [name, value] of Object.entries({ms, msLow, msHigh}))
        note(`${how}, ${name}`, value);
    } finally {
      tunnel?.close();
      await browser.close();
    }
  }
  return rows;
}

async function useMainNotebook(
  visit: (notebook: string) => Promise<Tab>,
  note: Note,
  scenePath?: string,
  tunnel?: Tunnel
): Promise<void> {
  const start = performance.now();
  const tab = await visit("shipped:ray-tracer.html");
  await tab.page.locator(PICTURE).waitFor({timeout: PATIENCE_MS});
  note("opening to the picture, ms", performance.now() - start);
  for (const points of POINTS) await tab.page.locator(points).first().waitFor();
  note("opening to points in all three plots, ms", performance.now() - start);
  for (const sweep of ["sectors", "lanes"]) await tab.until(sweep, "done");
  note("opening to all their counts, ms", performance.now() - start);
  await tab.idle(PATIENCE_MS);
  note("opening to all plots, ms", performance.now() - start);
  tunnel?.bytes.forEach((bytes, back) => note(`MB ${back ? "down" : "up"} by then`, bytes / 1e6));
  if (scenePath) {
    const drawn = await whenNew(tab, "input", [PICTURE]);
    await tab.page.locator(".scene-picker input[type=file]").first().setInputFiles(scenePath);
    note("choosing the scene to its picture, ms", (await drawn())[0]);
    await tab.idle(PATIENCE_MS);
  }
  const [rate, width] = await drag(tab);
  note(`frames a second while dragging, ${width} pixels wide`, rate);
  // Each edit makes a kernel that no cache holds.
  for (const [edit, pauseMs] of PAUSES_MS.entries()) {
    const name = `edit ${edit + 1}, run after ${pauseMs} ms,`;
    const {code} = shaders["traversals/while_while"];
    await tab.type(
      "whileWhile",
      code.replace("Hit(ray.tmax,", `Hit(min(ray.tmax, ${edit + 1}e20),`)
    );
    await tab.page.waitForTimeout(pauseMs);
    const shown = await whenNew(tab, "keydown", [PICTURE, ...POINTS]);
    const pressed = performance.now();
    await tab.press("ControlOrMeta+Enter");
    const [picture, ...plots] = await shown();
    note(`${name} to the picture, ms`, picture);
    note(`${name} to new points in all three plots, ms`, Math.max(...plots));
    await tab.idle(PATIENCE_MS);
    note(`${name} to all plots, ms`, performance.now() - pressed);
  }
  const faults = await tab.faults();
  if (faults.length > 0) throw new Error(faults.join("\n"));
}

async function timeInPage(tab: Tab): Promise<StageTime> {
  await tab.until(TIMED.length, "done");
  return JSON.parse(await tab.output(TIMED.length).innerText());
}

async function timeByCommand({browser, folder}: TestBrowser, name: string): Promise<StageTime> {
  const request = {params: {}, print: ["timed"], command: ""};
  const {values, errors} = await runHeadless(browser, join(folder, name), request);
  if (errors.length > 0) throw new Error(errors[0].message);
  return values.timed as StageTime;
}

/** Starts to watch for the time from the next such event to a new element for each selector. */
async function whenNew(
  {page}: Tab,
  event: string,
  selectors: string[]
): Promise<() => Promise<number[]>> {
  const watch = await page.evaluateHandle(
    ([event, selectors]) => {
      const old = new Set(document.querySelectorAll(selectors.join()));
      const fired = new Promise<Event>((resolve) =>
        addEventListener(event, resolve, {capture: true, once: true})
      );
      const appears = async (selector: string): Promise<number> => {
        const {timeStamp} = await fired;
        const isNew = (): boolean =>
          [...document.querySelectorAll(selector)].some((it) => !old.has(it));
        while (!isNew()) await new Promise(requestAnimationFrame);
        return performance.now() - timeStamp;
      };
      return {times: Promise.all(selectors.map(appears))};
    },
    [event, selectors] as const
  );
  return () => watch.evaluate(({times}) => times);
}

/** Drags the picture, and reads from its caption the frames a second and their width. */
async function drag({page}: Tab): Promise<[rate: number, width: number]> {
  await page.locator(PICTURE).hover();
  const {x, y, width, height} = (await page.locator(PICTURE).boundingBox())!;
  await page.mouse.down();
  for (const start = performance.now(); performance.now() - start < DRAG_MS;) {
    await page.mouse.move(
      x + width / 2 + 60 * Math.sin((performance.now() - start) / 400),
      y + height / 2
    );
  }
  const status = await page.locator(".viewport .status").innerText();
  await page.mouse.up();
  return [Number(/(\d+) a second/.exec(status)?.[1]), parseInt(status)];
}
