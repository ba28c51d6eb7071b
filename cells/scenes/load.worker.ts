import {checkFileSize} from "../../gpu/scene/limits.js";
import {readScene, type Progress} from "../../gpu/scene/read.js";
import type {Scene, Texture} from "../../gpu/scene/scene.js";
import {request} from "../runtime/server.js";
import {serveTask} from "../workers/task.js";
import {findFile, GALLERY, type SceneSource} from "./source.js";

export interface Order {
  source: SceneSource;
  /** Where the server gives out files, once a `path` is added to the query. */
  fileAddress: string;
}

/** How far loading has come, or a file that it is about to fetch. */
export type News = Progress | {fetching: string};

serveTask<Order, Scene, News>(async ({source, fileAddress}, tell) => {
  if (source === GALLERY) return (await import("../../gpu/scene/gallery.js")).gallery();
  const options = {onProgress: tell, decodeImage};
  if (typeof source !== "string") {
    return readScene(source.name, async (path) => bytesOf(findFile(source.files, path)), options);
  }
  const fetchFile = async (path: string): Promise<Uint8Array> => {
    tell({fetching: path});
    const url = new URL(fileAddress);
    url.searchParams.set("path", path);
    const response = await request(url.href);
    checkFileSize(Number(response.headers.get("Content-Length")));
    return new Uint8Array(await response.arrayBuffer());
  };
  return readScene(source, fetchFile, options);
});

async function bytesOf(file: File): Promise<Uint8Array> {
  checkFileSize(file.size);
  return new Uint8Array(await file.arrayBuffer());
}

async function decodeImage(bytes: Uint8Array): Promise<Texture> {
  const blob = new Blob([bytes as Uint8Array<ArrayBuffer>]);
  const bitmap = await createImageBitmap(blob, {colorSpaceConversion: "none"});
  const {width, height} = bitmap;
  const context = new OffscreenCanvas(width, height).getContext("2d", {willReadFrequently: true})!;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return {
    width,
    height,
    pixels: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer)
  };
}
