import {existsSync} from "node:fs";
import {create, globals} from "webgpu";
import {type Gpu, openGpu} from "./gpu.js";

/** Chromium and Chrome ship a Vulkan driver that runs on the CPU. */
const SWIFTSHADER_MANIFESTS = [
  "/usr/lib/chromium/vk_swiftshader_icd.json",
  "/opt/google/chrome/vk_swiftshader_icd.json"
];

/** Dawn crashes if its instance is collected while a device lives. */
const instances: GPU[] = [];

export interface DawnOptions {
  /** Asks for no more than WebGPU guarantees. */
  minimal?: boolean;
  /** Dawn's toggles to turn on. */
  toggles?: string[];
}

/** Opens a GPU under Node, or SwiftShader where there is none. Destroy its device to let Node exit. */
export async function openDawn({minimal, toggles = []}: DawnOptions = {}): Promise<Gpu> {
  Object.assign(globalThis, globals);
  // Dawn rejects Mesa's software driver, and both it and Mesa's layer complain on standard error.
  process.env.VK_LOADER_DRIVERS_DISABLE ??= "*lvp*";
  process.env.NODEVICE_SELECT ??= "1";
  const manifest = SWIFTSHADER_MANIFESTS.find((path) => existsSync(path));
  if (manifest) process.env.VK_ADD_DRIVER_FILES ??= manifest;
  const open = (...disabled: string[]): Promise<Gpu> => {
    const flags = [`disable-dawn-features=${disabled.join(",")}`];
    if (toggles.length > 0) flags.push(`enable-dawn-features=${toggles.join(",")}`);
    instances.push(create(flags));
    return openGpu(instances.at(-1)!, {minimal});
  };
  const gpu = await open("timestamp_quantization");
  if (!gpu.adapter.software) return gpu;
  // SwiftShader takes seconds to compile its own zeroing of a workgroup array.
  gpu.device.destroy();
  return open("timestamp_quantization", "use_vulkan_zero_initialize_workgroup_memory_extension");
}
