import {extensionOf} from "../paths.js";
import {startOf, type Reader} from "./format.js";

interface Format {
  load: () => Promise<Reader>;
  /** How files of this format begin, which counts for more than their name. */
  signature?: RegExp;
}

const gltf: Format["load"] = async () => (await import("./gltf/gltf.js")).readGltf;

const FORMATS = new Map<string, Format>([
  [".glb", {load: gltf, signature: /^glTF\p{Cc}/u}],
  [".gltf", {load: gltf}],
  [".obj", {load: async () => (await import("./obj/obj.js")).readObj}],
  [".ply", {load: async () => (await import("./ply/ply.js")).readPly, signature: /^ply\s+format /}],
  [".stl", {load: async () => (await import("./stl.js")).readStl}],
  [".tri", {load: async () => (await import("./tri.js")).readTri}]
]);

export const EXTENSIONS = [...FORMATS.keys()];

export function isMeshName(path: string): boolean {
  return FORMATS.has(extensionOf(path));
}

export function readerFor(path: string, bytes: Uint8Array): Promise<Reader> {
  const start = startOf(bytes);
  const format =
    [...FORMATS.values()].find(({signature}) => signature?.test(start)) ??
    FORMATS.get(extensionOf(path));
  if (format) return format.load();
  throw new Error(`not a known kind of mesh: the name should end in ${EXTENSIONS.join(", ")}`);
}
