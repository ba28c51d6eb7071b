import type {Shader} from "../../wgsl/shader.js";
import type {Access, Site, TextureAccess} from "../instrument/plan.js";
import type {BoundTextures} from "./bound-textures.js";
import type {Replay, WarpTrace} from "./replay.js";
import {visitTexels} from "./texels.js";
import type {Tiling} from "./tiling.js";

/** Where a site stands in what its author wrote. */
export interface SourceLine {
  /** The shader's name. */
  shader: string;
  line: number;
  function: string;
}

export interface SitePlace extends SourceLine {
  column: number;
  module: Shader;
}

/** One statement, run by some of a warp's lanes. */
export interface WarpStep extends SourceLine {
  lanes: readonly number[];
  instructions: number;
  /** The functions under way, from the entry point to the statement's own. */
  calls: readonly string[];
}

/** One load, store or atomic of one warp. */
export interface WarpRequest extends SourceLine {
  warp: number;
  buffer: string;
  space: Access["variable"]["space"];
  mode: Access["mode"];
  /** Bytes a lane. */
  width: number;
  /** Byte offsets into the buffer, by lane; none for a lane that is idle. */
  addresses: (number | undefined)[];
  access: Access;
}

/** One load, store, sample or gather of a texture, by one warp. */
export interface TextureRequest {
  warp: number;
  texture: string;
  mode: TextureAccess["mode"];
  tiling: Tiling;
  texels: Texel[];
}

export interface Texel {
  lane: number;
  x: number;
  y: number;
  /** Where its level's layer starts, which tells it from the others. */
  slice: number;
}

/** What the warps of one dispatch have in common. */
export interface WarpContext {
  replay: Replay;
  placeOf: (site: Site) => SitePlace;
  /** Where each variable's binding starts in its buffer. */
  offsets: Record<string, number>;
  textures: BoundTextures;
}

/** A sampled warp whose trace was kept, so that it can be drawn. */
export class Warp {
  readonly #context: WarpContext;
  readonly #trace: WarpTrace;

  constructor(
    context: WarpContext,
    trace: WarpTrace,
    /** Its number among all the warps of its stage. */
    readonly warp: number,
    readonly workgroup: number,
    readonly instructions: number,
    readonly activeLanes: number
  ) {
    this.#context = context;
    this.#trace = trace;
  }

  /** The statements it ran, in order. */
  steps(): WarpStep[] {
    const steps: WarpStep[] = [];
    let calls: string[] = [];
    this.#context.replay.run(this.#trace, {
      stretch: (stretch, lanes) => {
        for (const step of stretch.steps) {
          if (step.kind === "call")
            calls = step.enters ? [...calls, step.enters] : calls.slice(0, -1);
          else {
            // Spreading `#line` here would be slow, for the many thousands of steps in a warp.
            const {shader, line} = this.#context.placeOf(step);
            const {instructions} = step;
            steps.push({shader, line, function: step.function, lanes, instructions, calls});
          }
        }
      },
      access() {}
    });
    return steps;
  }

  /** The requests it made, in order, from the accesses that pass the test. */
  requests(test: (access: Access, place: SitePlace) => boolean = () => true): WarpRequest[] {
    const {replay, placeOf, offsets} = this.#context;
    const requests: WarpRequest[] = [];
    replay.run(this.#trace, {
      stretch() {},
      access: (access, lanes, byLane) => {
        if (!test(access, placeOf(access))) return;
        const {mode, variable} = access;
        const {name: buffer, space} = variable;
        const start = space === "storage" ? offsets[buffer] : 0;
        for (const {offset, width} of access.pieces) {
          const addresses = Array<number | undefined>(this.#trace.lanes).fill(undefined);
          for (const lane of lanes) addresses[lane] = start + offset + byLane[lane];
          const {warp} = this;
          requests.push({
            ...this.#line(access),
            warp,
            buffer,
            space,
            mode,
            width,
            addresses,
            access
          });
        }
      }
    });
    return requests;
  }

  /** The requests to textures that it made at a line, in order. */
  textureRequests({shader, line}: Omit<SourceLine, "function">): TextureRequest[] {
    const {replay, placeOf, textures} = this.#context;
    const requests: TextureRequest[] = [];
    replay.run(this.#trace, {
      stretch() {},
      access() {},
      texture: (access, lanes, slots) => {
        const place = placeOf(access);
        if (place.shader !== shader || place.line !== line) return;
        const {name} = access.variable;
        const texels: Texel[] = [];
        const tiling = textures.tilings[name];
        for (const lane of lanes) {
          visitTexels(access, textures, slots, lane, (x, y, layer, level) =>
            texels.push({lane, x, y, slice: tiling.address(0, 0, layer, level)})
          );
        }
        requests.push({warp: this.warp, texture: name, mode: access.mode, tiling, texels});
      }
    });
    return requests;
  }

  #line(site: Site): SourceLine {
    const {shader, line} = this.#context.placeOf(site);
    return {shader, line, function: site.function};
  }
}
