import {createBuffer, readBuffer} from "../../device/buffers.js";
import {type Job, run, sequence} from "../../device/job.js";
import {checkOptions, type Rules} from "../../device/options.js";
import type {Scope} from "../../device/scope.js";
import {createUniform} from "../../device/uniforms.js";
import type {Camera, Vec3} from "../../scene/scene.js";
import type {Tree} from "../../trees/tree.js";
import type {Shader} from "../../wgsl/shader.js";
import {GENERATOR, type GeneratorName} from "../generators.js";
import {DEFAULT_QUERY, prepareQuery, QUERY_RULES, type QueryOptions} from "../query.js";
import {chooseShader} from "../roles.js";
import {divide, type Pace} from "../shares.js";
import {DEFAULT_SORT, SORT_RULES, type SortOptions} from "../sort.js";
import {oneKernel} from "./one-kernel.js";
import {needsOf, RENDERER, type RendererName} from "./renderers.js";
import {bindShading, defaultSky, LIGHT_SLOTS} from "./shading.js";
import {type Size, tiledCount, viewOf} from "./view.js";
import {wavefront} from "./wavefront.js";

const SCHEDULES = {"one-kernel": oneKernel, wavefront};

export interface RenderOptions extends QueryOptions, Omit<SortOptions, "sortMoves"> {
  /** A name, or WGSL that defines `background`, `shade` and `gather`. */
  renderer: RendererName | Shader;
  /** A name, or WGSL that defines `generateRay`: each pixel's first ray. */
  generator: GeneratorName | Shader;
  schedule: keyof typeof SCHEDULES;
  /** The most times that a path goes on from a surface. */
  bounces?: number;
  /** The radiance of rays that leave the scene. */
  sky?: Vec3;
  seed: number;
  workgroupSize: number;
  /** Whether one kernel also counts the nodes and primitives that each pixel reads. */
  countSteps: boolean;
}

const {sortMoves: _, ...sortRules} = SORT_RULES;

const RULES: Rules<RenderOptions> = {
  ...QUERY_RULES,
  ...sortRules,
  renderer: "any",
  generator: "any",
  schedule: Object.keys(SCHEDULES) as RenderOptions["schedule"][],
  bounces: {min: 0, max: 64, whole: true},
  sky: "any",
  seed: {min: 0, max: 2 ** 32 - 1, whole: true},
  workgroupSize: [32, 64, 128, 256],
  countSteps: [true, false]
};

const DEFAULTS: RenderOptions & SortOptions = {
  ...DEFAULT_QUERY,
  ...DEFAULT_SORT,
  renderer: "whitted",
  generator: "pinhole",
  schedule: "one-kernel",
  seed: 0,
  workgroupSize: 64,
  countSteps: false
};

/** The job that adds one sample to each pixel of an image. Sample 0 replaces what was there. */
export interface Frame extends Job, Size {
  /** Four floats a pixel: the sums of red, green, blue and steps. */
  image: GPUBuffer;
  sky: Vec3;
  aim(camera: Camera, sample?: number): void;
}

/** Makes frames of any size from kernels that are compiled once. */
export type FrameMaker = (scope: Scope, size: Size) => Promise<Frame>;

const PIXEL_BYTES = 16;

/** Checks a renderer's options, and fills in the rest. */
export function renderOptions(given: Partial<RenderOptions>): RenderOptions & SortOptions {
  // One kernel zeroes its stack once for all of a pixel's rays, and compiles sooner if none can overflow.
  const stackSize = given.schedule === "wavefront" ? DEFAULTS.stackSize : 64;
  return {...DEFAULTS, ...checkOptions("render", given, {...DEFAULTS, stackSize}, RULES)};
}

export async function createRenderer(
  scope: Scope,
  tree: Tree,
  given: Partial<RenderOptions> = {}
): Promise<FrameMaker> {
  const options = renderOptions(given);
  const {scene} = tree;
  const {sky = defaultSky(scene)} = options;
  const renderer = chooseShader("render", RENDERER, options.renderer);
  const generator = chooseShader("render", GENERATOR, options.generator);
  const {branches, emitters, bounces} = needsOf(renderer.shader);
  const query = await prepareQuery(scope, tree, options);
  const schedule = await SCHEDULES[options.schedule]({
    ...options,
    scene,
    branches,
    bounces: options.bounces ?? bounces,
    compile: (kernel) =>
      query.compile(
        {
          ...kernel,
          conditions: {...kernel.conditions, countSteps: options.countSteps},
          constants: {BRANCHES: branches, LIGHT_SLOTS}
        },
        [renderer, generator]
      )
  });
  const shading = bindShading(scope, tree, schedule.kernels, {emitters, sky});
  const pace: Pace = {};

  return async (scope, size) => {
    const image = createBuffer(scope, "image", PIXEL_BYTES * size.width * size.height);
    const view = createUniform(scope, schedule.kernels, "view");
    const aim: Frame["aim"] = (camera, sample) =>
      view.write(viewOf(camera, size, {sample, seed: options.seed}));
    aim(scene.camera);
    const bindings = {...query.bindings, ...shading, view: view.buffer, image};
    const {jobFor, most} = await schedule.prepare(scope, tiledCount(size), bindings);
    return {
      ...sequence(...(await divide(scope, tiledCount(size), jobFor, {most, pace}))),
      ...size,
      image,
      sky,
      aim,
      answer: {
        question: [
          scene,
          renderer.shader,
          generator.shader,
          size.width,
          size.height,
          options.bounces,
          options.seed
        ],
        // A path that is rounded differently at an edge goes on to anywhere.
        tolerance: 2e-3,
        outliers: 0.015,
        async read() {
          const sums = new Float32Array(await readBuffer(scope, image));
          for (let steps = 3; steps < sums.length; steps += 4) sums[steps] = 0;
          return {image: {values: sums}};
        }
      }
    };
  };
}

/** Whether the renderer that these options choose needs many samples for a smooth picture. */
export function isNoisy({renderer = DEFAULTS.renderer}: Partial<RenderOptions>): boolean {
  return needsOf(chooseShader("render", RENDERER, renderer).shader).noisy;
}

/** Makes the job that renders one frame of a tree's scene, to run, time or profile. */
export async function render(
  scope: Scope,
  tree: Tree,
  {width = 1280, height = 720, ...options}: Partial<RenderOptions & Size> = {}
): Promise<Frame> {
  const size = checkSize("render", {width, height});
  return (await createRenderer(scope, tree, options))(scope, size);
}

/** The largest image fits the smallest binding that WebGPU guarantees. */
export function checkSize(caller: string, size: Size): Size {
  const side = {min: 1, max: 2880, whole: true};
  return checkOptions(caller, size, size, {width: side, height: side});
}

/** Runs a frame for so many samples, and returns each pixel's mean red, green, blue and steps. */
export async function readPixels(
  scope: Scope,
  frame: Frame,
  camera: Camera,
  samples = 1
): Promise<Float32Array> {
  for (let sample = 0; sample < samples; sample++) {
    frame.aim(camera, sample);
    await run(scope, frame);
  }
  return new Float32Array(await readBuffer(scope, frame.image)).map((sum) => sum / samples);
}
