import {bytesOf} from "../bytes.js";
import {formatCount} from "../format.js";
import type {Scope} from "./scope.js";

/** An empty array still needs a binding that holds one element, of any of our types. */
const MIN_BYTES = 256;
/** Dawn stages small writes in memory that it reuses. A large one gets new memory, at a tenth of the speed. */
const WRITE_BYTES = 1 << 20;

/** Makes a buffer that kernels can use in any role, holding the data or that many zero bytes. */
export function createBuffer(
  scope: Scope,
  label: string,
  contents: ArrayBufferView | number
): GPUBuffer {
  const {device} = scope;
  const bytes = typeof contents === "number" ? contents : contents.byteLength;
  if (bytes > device.limits.maxBufferSize) {
    throw new RangeError(
      `${label} needs ${formatCount(bytes)} bytes, and this device's buffers hold ` +
        `${formatCount(device.limits.maxBufferSize)} at most`
    );
  }
  const {STORAGE, UNIFORM, INDIRECT, COPY_SRC, COPY_DST} = GPUBufferUsage;
  const buffer = device.createBuffer({
    label,
    size: Math.ceil(bytes / 4) * 4 || MIN_BYTES,
    usage: STORAGE | UNIFORM | INDIRECT | COPY_SRC | COPY_DST
  });
  scope.own(buffer);
  if (typeof contents !== "number") writeBuffer(device, buffer, contents);
  return buffer;
}

/** Uploads data of any size, with zeros up to the end of its last word. */
export function writeBuffer(
  {queue}: GPUDevice,
  buffer: GPUBuffer,
  data: ArrayBufferView,
  offset = 0
): void {
  const bytes = bytesOf(data);
  const whole = bytes.length - (bytes.length % 4);
  for (let at = 0; at < whole; at += WRITE_BYTES) {
    if (at > 0) queue.submit([]);
    const part = bytes.subarray(at, Math.min(at + WRITE_BYTES, whole));
    // Dawn under Node crashes on shared memory.
    queue.writeBuffer(
      buffer,
      offset + at,
      data.buffer instanceof ArrayBuffer ? part : part.slice()
    );
  }
  if (whole === bytes.length) return;
  const lastWord = new Uint8Array(4);
  lastWord.set(bytes.subarray(whole));
  queue.writeBuffer(buffer, offset + whole, lastWord);
}

/** Copies a buffer's bytes back, after all work submitted so far. It may be called in a turn. */
export async function readBuffer(
  {device, signal}: Scope,
  buffer: GPUBuffer,
  {offset = 0, size = buffer.size - offset}: {offset?: number; size?: number} = {}
): Promise<ArrayBuffer> {
  signal.throwIfAborted();
  const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST;
  const staging = device.createBuffer({label: `${buffer.label}, read back`, size, usage});
  try {
    const encoder = device.createCommandEncoder();
    encoder.copyBufferToBuffer(buffer, offset, staging, 0, size);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(GPUMapMode.READ);
    return staging.getMappedRange().slice(0);
  } finally {
    staging.destroy();
  }
}
