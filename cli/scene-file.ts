import {createReadStream, existsSync} from "node:fs";
import {readdir, readFile, stat} from "node:fs/promises";
import {basename, dirname, join} from "node:path";
import {buffer as gather} from "node:stream/consumers";
import {getSystemErrorMap} from "node:util";
import jpeg from "jpeg-js";
import {PNG} from "pngjs";
import {glance, GLANCE_BYTES} from "../gpu/scene/formats/glance.js";
import {readScene, type ReadOptions} from "../gpu/scene/read.js";
import type {Scene, Texture} from "../gpu/scene/scene.js";

export interface SceneFileOptions extends Pick<ReadOptions, "onProgress"> {
  /** Decoding textures takes seconds, which work on the geometry alone can spare. */
  textures?: boolean;
}

/** Reads a mesh file, and its companions, from disk. */
export function readSceneFile(
  path: string,
  {textures = true, onProgress}: SceneFileOptions = {}
): Promise<Scene> {
  const options = {onProgress, decodeImage: textures ? decodeImage : undefined};
  return readScene(path, async (file) => open(file === path ? file : await respell(file)), options);
}

/** The path in the case that it has on disk: files made on Windows are careless of it. */
async function respell(path: string): Promise<string> {
  if (dirname(path) === path || existsSync(path)) return path;
  const folder = await respell(dirname(path));
  const names = await readdir(folder).catch(() => []);
  const wanted = basename(path).toLowerCase();
  return join(folder, names.find((name) => name.toLowerCase() === wanted) ?? basename(path));
}

async function open(path: string): Promise<Uint8Array> {
  try {
    const status = await stat(path);
    if (!status.isFile())
      throw new Error(
        status.isDirectory() ? "this is a folder: name the mesh in it" : "this is not a file"
      );
    glance(path, status.size, await gather(createReadStream(path, {end: GLANCE_BYTES})));
    const {buffer, byteOffset, length} = await readFile(path);
    return new Uint8Array(buffer, byteOffset, length);
  } catch (error) {
    // Node's own message repeats the path and names the system call.
    const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw cause ? new Error(cause) : error;
  }
}

function decodeImage(bytes: Uint8Array): Texture {
  const isPng = bytes[0] === 0x89;
  if (!isPng && bytes[0] !== 0xff) throw new Error("outside a browser, only PNG and JPEG are read");
  const {width, height, data} = isPng
    ? PNG.sync.read(Buffer.from(bytes))
    : jpeg.decode(bytes, {useTArray: true, maxMemoryUsageInMB: 2048});
  return {width, height, pixels: new Uint8Array(data)};
}
