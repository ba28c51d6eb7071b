import type {Scope} from "../../../gpu/device/scope.js";
import {type Animate, movingTree} from "../../../gpu/tracer/render/animation.js";
import {Film, type InFlight} from "../../../gpu/tracer/render/film.js";
import {
  checkSize,
  createRenderer,
  isNoisy,
  type RenderOptions
} from "../../../gpu/tracer/render/render.js";
import type {Size} from "../../../gpu/tracer/render/view.js";
import type {Tree} from "../../../gpu/trees/tree.js";
import {html} from "../../ui/dom.js";
import {Caption} from "./caption.js";
import {Inspector} from "./inspector.js";
import {steer} from "./orbit.js";
import {Playback} from "./playback.js";
import {openScreen} from "./screen.js";
import {viewpointOf} from "./viewpoints.js";
import "./viewport.css";

export interface ViewportOptions extends Omit<RenderOptions, "countSteps">, Size {
  /** The samples a pixel at which a still picture is finished. */
  samples: number;
  /** Gives the triangles at so many seconds. Their tree is then rebuilt on the GPU for each frame. */
  animate: Animate;
}

/** A picture goes back to its full size when the camera has been still this long. */
const STILL_MS = 200;
/** A report waits for no more samples than this. */
const SNAPSHOT_SAMPLES = 32;
/** A remote GPU is asked for this many more frames while one is on its way, to hide the link. */
const FRAMES_AHEAD = 3;
/** A frame is made smaller if it would take longer than this. */
const PATIENCE_MS = {first: 1000, moving: 40};

/**
 * A live picture of a tree's scene, to orbit by dragging, with a switch for the steps a pixel. A
 * click shows that pixel's ray. It takes `render`'s options, and `animate: (seconds) => mesh`.
 * It resolves when the first frame is drawn.
 */
export function viewport(
  scope: Scope,
  tree: Tree,
  options: Partial<ViewportOptions> = {}
): Promise<HTMLElement> {
  return scope.urgently((scope) => openViewport(scope, tree, options));
}

async function openViewport(
  scope: Scope,
  givenTree: Tree,
  given: Partial<ViewportOptions>
): Promise<HTMLElement> {
  const {remote, adapter} = scope.gpu;
  const {software} = adapter;
  const noisy = isNoisy(given);
  const {
    width = software ? 400 : 1280,
    height = Math.round((9 / 16) * width),
    samples = software ? 1 : noisy ? 1024 : 32,
    animate,
    ...options
  } = given;
  const size = checkSize("viewport", {width, height});
  const moving = animate && (await movingTree(scope, givenTree, animate));
  const tree = moving?.tree ?? givenTree;
  const {scene} = tree;
  const viewpoint = viewpointOf(scene);

  const canvas = Object.assign(document.createElement("canvas"), size, {tabIndex: 0, role: "img"});
  canvas.ariaLabel = `${scene.name}, ray traced`;
  const caption = new Caption(adapter, viewpoint.showSteps);
  const inspector = new Inspector(scope, tree, options, size, viewpoint);
  const playback = moving && new Playback(canvas, scope.signal, () => void refine());
  if (playback) caption.element.prepend(playback.element);
  const element = html`<figure class="viewport">
    <div class="picture">${canvas}${inspector.marker}</div>
    ${caption.element}${inspector.element}
  </figure>`;

  const draw = openScreen(scope, canvas, options.modules);
  /** Without steps and with them, each loaded when it is first shown. */
  const films: Film[] = [];
  let shown: {film: Film; showSteps: boolean};
  let movedAt = -Infinity;
  let refining = false;
  let failed = false;

  async function loadFilm(countSteps: boolean): Promise<Film> {
    const counting = countSteps && ({countSteps, schedule: "one-kernel", sort: "none"} as const);
    const renderer = await createRenderer(scope, tree, {...options, ...counting});
    return Film.load(scope, renderer, size, scene.camera);
  }

  // It waits out a timing, but not for WebGPU's verdict, as a scope's turn would.
  const redraw = (lossless?: boolean): Promise<InFlight> =>
    scope.gpu.turns.take(scope.signal, async () => ({
      done: draw(shown.film.exposure, shown.showSteps, lossless)
    }));

  async function startFrame(withinMs: number): Promise<InFlight> {
    if (playback?.playing) {
      if (viewpoint.chosen) inspector.close();
      await moving!.pose(playback.tick());
      for (const film of films) film?.clear();
    }
    const {camera, showSteps} = viewpoint;
    const film = (films[+showSteps] ??= await loadFilm(showSteps));
    const exposing = film.samplesFrom(camera) < samples && (await film.expose(camera, withinMs));
    shown = {film, showSteps};
    // A link is spared the frames of a still picture, except each time its samples double.
    const taken = film.exposure.samples;
    const spared = remote && exposing && taken < samples && !Number.isInteger(Math.log2(taken));
    const drawing = !spared && (await redraw());
    const done = Promise.all([exposing && exposing.done, drawing && drawing.done]);
    return {done: done.then(() => caption.report(film, showSteps))};
  }

  const holds = (enough: number): boolean =>
    !playback?.playing &&
    shown.showSteps === viewpoint.showSteps &&
    shown.film.samplesFrom(viewpoint.camera) >= enough;

  function fail(error: unknown): void {
    failed = true;
    if (!scope.signal.aborted) caption.fail(error as Error);
  }

  async function refine(): Promise<void> {
    if (refining) return;
    [refining, failed] = [true, false];
    const inFlight: Promise<unknown>[] = [];
    try {
      do {
        await new Promise(requestAnimationFrame);
        const changing = playback?.playing || performance.now() - movedAt < STILL_MS;
        const {done} = await startFrame(changing ? PATIENCE_MS.moving : Infinity);
        inFlight.push(done.catch(fail));
        const ahead = remote && !software && !holds(samples) ? FRAMES_AHEAD : 0;
        while (inFlight.length > ahead) await inFlight.shift();
      } while (!holds(samples) && !failed);
    } catch (error) {
      fail(error);
    }
    refining = false;
  }

  const first = await startFrame(PATIENCE_MS.first);
  await first.done;
  void refine();
  steer(canvas, scene.camera, (move) => {
    viewpoint.camera = move(viewpoint.camera);
    movedAt = performance.now();
    inspector.close();
    void refine();
  });
  inspector.listen(canvas, () => playback?.pause());
  void inspector.show();
  caption.onSwitch((showSteps) => {
    viewpoint.showSteps = showSteps;
    void refine();
  });

  // A WebGPU canvas can be copied only in the task that drew it.
  const snapshot = async (): Promise<Element> => {
    playback?.pause();
    const waiting = (): boolean => refining && !holds(SNAPSHOT_SAMPLES);
    while (waiting()) await new Promise(requestAnimationFrame);
    const still = Object.assign(document.createElement("canvas"), size, {
      ariaLabel: canvas.ariaLabel
    });
    const {done} = await redraw(true);
    await done;
    still.getContext("2d")!.drawImage(canvas, 0, 0);
    return still;
  };
  Object.assign(canvas, {snapshot});
  return element;
}
