import type {Material, Texture} from "./scene.js";
import type {Vec3} from "./vectors.js";

function linearFromSrgb(value: number): number {
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

export function srgbFromLinear(value: number): number {
  return value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055;
}

export function tint(a: Vec3, b: Vec3): Vec3 {
  return [a[0] * b[0], a[1] * b[1], a[2] * b[2]];
}

/** A texture's mean, in linear RGB. */
export function meanColor({pixels}: Texture): Vec3 {
  const linear = Array.from({length: 256}, (_, value) => linearFromSrgb(value / 255));
  const mean: Vec3 = [0, 0, 0];
  for (let i = 0; i < pixels.length; i += 4) {
    for (let k = 0; k < 3; k++) mean[k] += linear[pixels[i + k]] / (pixels.length / 4);
  }
  return mean;
}

const LEVELS = 32;

/** Turns vertex colours into materials: a triangle takes their mean, to five bits a channel. */
export class Palette {
  readonly #ids = new Map<number, number>();

  /** New materials are added to the array given. */
  constructor(readonly materials: Material[]) {}

  /** The material `base` as tinted by three vertices' sRGB colours, each channel from 0 to 1. */
  materialId(base: number, colors: Float32Array, a: number, b: number, c: number): number {
    let key = base;
    for (let k = 0; k < 3; k++) {
      const mean = (colors[3 * a + k] + colors[3 * b + k] + colors[3 * c + k]) / 3;
      key = key * LEVELS + Math.round((LEVELS - 1) * (Math.min(1, Math.max(0, mean)) || 0));
    }
    let id = this.#ids.get(key);
    if (id === undefined) {
      const channel = (place: number): number =>
        linearFromSrgb((Math.floor(key / LEVELS ** place) % LEVELS) / (LEVELS - 1));
      const color = tint(this.materials[base].color, [channel(2), channel(1), channel(0)]);
      id = this.materials.push({...this.materials[base], color}) - 1;
      this.#ids.set(key, id);
    }
    return id;
  }
}
