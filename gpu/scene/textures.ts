import {messageOf} from "../message.js";
import type {Reading} from "./formats/format.js";
import {MAX_TEXELS} from "./limits.js";
import type {Texture} from "./scene.js";

/** The host's way to turn a PNG, a JPEG or whatever else it knows into pixels. */
export type DecodeImage = (bytes: Uint8Array) => Texture | Promise<Texture>;

export interface Image {
  name: string;
  open: () => Promise<Uint8Array>;
}

/** Decodes images, each shrunk to its share of the limit. One that fails is only warned of. */
export async function readTextures<Key>(
  images: Map<Key, Image>,
  {decodeImage, progress, warn}: Reading
): Promise<Map<Key, Texture>> {
  const textures = new Map<Key, Texture>();
  if (!decodeImage) return textures;
  for (const [key, {name, open}] of images) {
    progress("Decoding textures", textures.size / images.size);
    try {
      textures.set(key, shrink(await decodeImage(await open()), MAX_TEXELS / images.size));
    } catch (error) {
      warn(`the texture ${name} is left out: ${messageOf(error)}`);
    }
  }
  return textures;
}

/** Averages square blocks of texels, the smallest that leave at most `maxTexels`. */
export function shrink(texture: Texture, maxTexels: number): Texture {
  const {width: fullWidth, height: fullHeight, pixels: full} = texture;
  let block = 1;
  const texelsLeft = (): number => Math.ceil(fullWidth / block) * Math.ceil(fullHeight / block);
  while (texelsLeft() > Math.max(1, maxTexels)) block++;
  if (block === 1) return texture;
  const [width, height] = [Math.ceil(fullWidth / block), Math.ceil(fullHeight / block)];
  const pixels = new Uint8Array(4 * width * height);
  for (let y = 0, i = 0; y < height; y++) {
    const [top, bottom] = [y * block, Math.min(fullHeight, (y + 1) * block)];
    for (let x = 0; x < width; x++) {
      const [left, right] = [x * block, Math.min(fullWidth, (x + 1) * block)];
      for (let channel = 0; channel < 4; channel++) {
        let sum = 0;
        for (let v = top; v < bottom; v++) {
          for (let u = left; u < right; u++) sum += full[4 * (v * fullWidth + u) + channel];
        }
        pixels[i++] = Math.round(sum / ((bottom - top) * (right - left)));
      }
    }
  }
  return {width, height, pixels};
}
