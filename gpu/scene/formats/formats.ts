import {extensionOf} from "../paths.js";
import type {Reader} from "./format.js";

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

/** What people end up with in place of the file they meant to download. */
const IMPOSTORS: [signature: RegExp, cause: string][] = [
  [
    /^\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|body)\b/is,
    "an HTML page, not the file itself: download the raw file"
  ],
  [
    /^version https:\/\/(git-lfs|hawser)\./,
    "a Git LFS pointer, not the file itself: run `git lfs pull`"
  ],
  [/^\s*<\?xml/, "an XML document, not a format that can be read"],
  [/^PK\p{Cc}{2}.\p{Cc}/u, "a zip archive: unpack it first"],
  [/^Kaydara FBX/, "an FBX file: export it as glTF"],
  [/^BLENDER[-_]\w\d{3}/, "a Blender file: export it as glTF"]
];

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

export function checkGenuine(bytes: Uint8Array): void {
  const start = startOf(bytes);
  const impostor = IMPOSTORS.find(([signature]) => signature.test(start));
  if (impostor) throw new Error(`this is ${impostor[1]}`);
}

function startOf(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes.subarray(0, 256));
}
