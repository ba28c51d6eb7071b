import type {Model} from "../complete.js";
import type {DecodeImage} from "../textures.js";

/** What a reader may ask of its surroundings. */
export interface Reading {
  /** The file's own name, without its folder. */
  name: string;
  /** Opens a companion, by its path from the file's folder. */
  open: (reference: string) => Promise<Uint8Array>;
  decodeImage?: DecodeImage;
  progress: (stage: string, fraction: number) => void;
  warn: (message: string) => void;
}

/** A reader refuses by throwing the place and the cause; the file's name is added for it. */
export type Reader = (bytes: Uint8Array, reading: Reading) => Model | Promise<Model>;

/** Loops report progress whenever their count has none of these bits. */
export const PROGRESS_MASK = 0xffff;

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** A file's first bytes, a character each, for signatures to match. */
export function startOf(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 512));
}
