import {extensionOf} from "../paths.js";
import type {Reader} from "./format.js";
import {readObj} from "./obj/obj.js";
import {readPly} from "./ply/ply.js";
import {readStl} from "./stl.js";
import {readTri} from "./tri.js";

interface Format {
  read: Reader;
  /** How files of this format begin, which counts for more than their name. */
  signature?: RegExp;
}

// glTF's libraries are large, so they are loaded when first needed.
const readGltf: Reader = async (...file) => (await import("./gltf/gltf.js")).readGltf(...file);

const FORMATS = new Map<string, Format>([
  [".glb", {read: readGltf, signature: /^glTF[^\w\s]/}],
  [".gltf", {read: readGltf}],
  [".obj", {read: readObj}],
  [".ply", {read: readPly, signature: /^ply\s+(format|comment) /}],
  [".stl", {read: readStl}],
  [".tri", {read: readTri}]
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
  [/^PK\u{3}\u{4}/u, "a zip archive: unpack it first"],
  [/^Kaydara FBX/, "an FBX file: export it as glTF"],
  [/^BLENDER[-_]\w\d{3}/, "a Blender file: export it as glTF"]
];

export const EXTENSIONS = [...FORMATS.keys()];

export function isMeshName(path: string): boolean {
  return FORMATS.has(extensionOf(path));
}

export function readerFor(path: string, bytes: Uint8Array): Reader {
  const start = startOf(bytes);
  const format =
    [...FORMATS.values()].find(({signature}) => signature?.test(start)) ??
    FORMATS.get(extensionOf(path));
  if (format) return format.read;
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
