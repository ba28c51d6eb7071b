import {type Gpu, openGpu} from "../../gpu/device/gpu.js";
import {traceBindings} from "./device-bindings.js";
import {meterMemory} from "./device-memory.js";
import {TurnsAcrossTabs} from "./device-turns.js";
import {Emitter} from "./emitter.js";

let opening: Promise<Gpu> | undefined;
let opened: (Gpu & {bytesInUse: () => number}) | undefined;

/** The device was lost. The next cell to need one gets another. */
export const deviceLost = new Emitter<[message: string]>();

/** WebGPU objected to something done outside a turn. */
export const deviceErred = new Emitter<[message: string]>();

/** The page's one device, opened when a cell first needs it. */
export function acquireGpu(): Promise<Gpu> {
  return (opening ??= open().catch((error: unknown) => {
    opening = undefined;
    throw error;
  }));
}

export function currentGpu(): typeof opened {
  return opened;
}

let probe: {device: GPUDevice; since: number} | undefined;

/** How long the GPU has left the last call of this unanswered. It grows while a kernel hangs. */
export function gpuWaitMs(): number {
  if (!opened) return 0;
  if (probe?.device === opened.device) return performance.now() - probe.since;
  const sent = (probe = {device: opened.device, since: performance.now()});
  const answered = (): void => {
    if (probe === sent) probe = undefined;
  };
  sent.device.queue.onSubmittedWorkDone().then(answered, answered);
  return 0;
}

/** Destroys the device, and with it all that is queued on it. */
export function releaseGpu(): void {
  if (!opened) return;
  opened.device.destroy();
  opening = opened = undefined;
}

async function open(): Promise<Gpu> {
  if (!navigator.gpu) throw new Error("This browser has no WebGPU.");
  const gpu = {...(await openGpu(navigator.gpu)), turns: new TurnsAcrossTabs()};
  const {device} = gpu;
  opened = {...gpu, bytesInUse: meterMemory(device)};
  traceBindings(device);
  device.onuncapturederror = ({error}) => deviceErred.emit(error.message.trim());
  void device.lost.then(({message}) => {
    if (opened?.device !== device) return;
    opening = opened = undefined;
    deviceLost.emit(message);
  });
  return gpu;
}
