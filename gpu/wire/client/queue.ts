import {MAX_MESSAGE_BYTES, PART_BYTES, partsOf} from "../messages.js";
import {bytesOf} from "../../bytes.js";
import {extentOf} from "./attributes.js";

type Methods = Pick<GPUQueue, "writeBuffer" | "writeTexture" | "copyExternalImageToTexture">;

/** The methods of a remote queue that carry data. */
export function writingMethods(call: (method: string, ...args: unknown[]) => void): Methods {
  const methods: Methods = {
    writeBuffer(buffer, bufferOffset, data, first = 0, count) {
      const all = bytesOf(data);
      const elementBytes = (data as Partial<Uint8Array>).BYTES_PER_ELEMENT ?? 1;
      const start = first * elementBytes;
      const size = count === undefined ? all.length - start : count * elementBytes;
      if (size < 0 || start + size > all.length || size % 4 !== 0) {
        const cause = `${size} bytes at ${start} are not whole words within ${all.length} bytes`;
        throw new DOMException(`writeBuffer: ${cause}`, "OperationError");
      }
      for (const [at, part] of partsOf(all.subarray(start, start + size))) {
        call("writeBuffer", buffer, bufferOffset + at, part);
      }
    },

    writeTexture(destination, data, layout, size) {
      const most = MAX_MESSAGE_BYTES - 2 * PART_BYTES;
      if (data.byteLength > most) {
        throw new RangeError(
          `One write to a texture on the server's GPU takes ${most >> 20} MiB at most: write it in parts`
        );
      }
      call("writeTexture", destination, bytesOf(data), layout, size);
    },

    copyExternalImageToTexture({source, origin = [0, 0], flipY}, destination, size) {
      const {format} = destination.texture;
      if (!/^(rgba|bgra)8unorm/.test(format) || destination.premultipliedAlpha) {
        throw new TypeError(
          "On the server's GPU an image is copied only to rgba8unorm or bgra8unorm, with straight alpha"
        );
      }
      const {width, height} = extentOf(size);
      const [x = 0, y = 0] = Symbol.iterator in origin ? origin : [origin.x, origin.y];
      const context = new OffscreenCanvas(width, height).getContext("2d")!;
      if (flipY) context.setTransform(1, 0, 0, -1, 0, height);
      context.drawImage(drawable(source), -x, -y);
      const {data} = context.getImageData(0, 0, width, height);
      if (format.startsWith("bgra")) swapRedAndBlue(data);
      methods.writeTexture(destination, data, {bytesPerRow: 4 * width}, [width, height]);
    }
  };
  return methods;
}

function drawable(source: GPUCopyExternalImageSource): CanvasImageSource {
  if (!(source instanceof ImageData)) return source;
  const canvas = new OffscreenCanvas(source.width, source.height);
  canvas.getContext("2d")!.putImageData(source, 0, 0);
  return canvas;
}

function swapRedAndBlue(pixels: Uint8ClampedArray): void {
  for (let at = 0; at < pixels.length; at += 4) {
    [pixels[at], pixels[at + 2]] = [pixels[at + 2], pixels[at]];
  }
}
