import type {Pixels} from "../../gpu/device/remote.js";

/** A busy 720p frame is then about 150 kB, and a 50 Mbit/s link carries 40 a second. */
const JPEG_QUALITY = 60;

// It loads while the GPU opens, and a failure is reported when a picture is first asked for.
const loading = import("sharp");
loading.catch(() => {});

export async function encodeImage(
  {buffer, width, height}: Pixels,
  lossless: boolean
): Promise<Uint8Array> {
  const [{default: sharp}] = await Promise.all([loading, buffer.mapAsync(GPUMapMode.READ)]);
  const rows = new Uint8Array(buffer.getMappedRange().slice(0));
  const image = sharp(rows, {raw: {width, height, channels: 4}});
  const encoded = lossless
    ? image.png({compressionLevel: 2, adaptiveFiltering: true})
    : image.jpeg({quality: JPEG_QUALITY, optimiseCoding: false});
  return encoded.toBuffer();
}
