// Asks a Vulkan driver about a shader, through VK_KHR_pipeline_executable_properties.
// The structures, and the numbers in `sType`, are those of vulkan_core.h.

import {type Field, loadVulkan, type Native} from "./native.js";
import type {Spirv} from "./spirv.js";

export interface PipelineStatistics {
  device: string;
  /** By the driver's own names. */
  statistics: Record<string, number>;
  /** The shader's forms inside the compiler, by name. */
  listings: Record<string, string>;
}

const EXTENSION = "VK_KHR_pipeline_executable_properties";
const API_1_3 = (1 << 22) | (3 << 12);
const COMPUTE_STAGE = 0x20;
const CAPTURE_STATISTICS_AND_LISTINGS = 0x40 | 0x80;
const TEXT_BYTES = 256;
/** Statistics and listings start with sType, pNext, a name and a description. */
const NAME_AT = 16;
const BODY_AT = NAME_AT + 2 * TEXT_BYTES;

/** Compiles a shader with the first device whose name has `device` in it. It frees nothing: run it apart. */
export async function pipelineStatistics(input: {
  spirv: Spirv;
  device: string;
}): Promise<PipelineStatistics> {
  const vk = await loadVulkan();
  const {handle, name} = findDevice(vk, input.device);
  const device = openDevice(vk, handle);
  vk.useDevice(device);
  const pipeline = createPipeline(vk, device, input.spirv);
  const executable = vk.struct({sType: 1000269003, pNext: null, pipeline, executableIndex: 0}, 4);
  const list = (query: string, sType: number, bodyBytes: number): (() => Buffer[]) => {
    const count = Buffer.alloc(4);
    vk.call(query, device, executable, count, null);
    const size = BODY_AT + bodyBytes;
    const all = Buffer.alloc(size * count.readUInt32LE() + 1);
    const items = Array.from({length: count.readUInt32LE()}, (_, i) =>
      all.subarray(i * size, (i + 1) * size)
    );
    for (const item of items) item.writeUInt32LE(sType);
    return () => (vk.call(query, device, executable, count, all), items);
  };

  // The high half of NVIDIA's "Local Memory Size" is garbage, and nothing we read needs 64 bits.
  const statistics = list("vkGetPipelineExecutableStatisticsKHR", 1000269004, 16)().map((item) => [
    textAt(item, NAME_AT),
    item.readUInt32LE(BODY_AT + 8)
  ]);
  // Listings are asked for twice: for their sizes, and then with room for them.
  const fetch = list("vkGetPipelineExecutableInternalRepresentationsKHR", 1000269005, 24);
  const listings = fetch().map((item) => {
    const data = Buffer.alloc(item.readUInt32LE(BODY_AT + 8) + 1);
    vk.struct({pData: data}).copy(item, BODY_AT + 16);
    return {name: textAt(item, NAME_AT), data};
  });
  fetch();
  return {
    device: name,
    statistics: Object.fromEntries(statistics),
    listings: Object.fromEntries(listings.map(({name, data}) => [name, textAt(data, 0)]))
  };
}

function findDevice(vk: Native, wanted: string): {handle: bigint; name: string} {
  const application = {
    sType: 0,
    pNext: null,
    name: null,
    version: 0,
    engine: null,
    engineVersion: 0
  };
  const pApplicationInfo = vk.struct({...application, apiVersion: API_1_3});
  const info = {
    sType: 1,
    pNext: null,
    flags: 0,
    pApplicationInfo,
    ...noLayers,
    extensionCount: 0,
    extensions: null
  };
  const instance = vk.create("vkCreateInstance", vk.struct(info), null);
  const [count, handles] = [vk.struct({room: 16}), Buffer.alloc(8 * 16)];
  vk.call("vkEnumeratePhysicalDevices", instance, count, handles);
  for (let i = 0; i < count.readUInt32LE(); i++) {
    const [handle, properties] = [handles.readBigUInt64LE(8 * i), Buffer.alloc(1024)];
    vk.call("vkGetPhysicalDeviceProperties", handle, properties);
    const name = textAt(properties, 20);
    if (name.toLowerCase().includes(wanted.toLowerCase())) return {handle, name};
  }
  throw new Error(`Vulkan has no device called ${wanted}`);
}

const noLayers = {layerCount: 0, layers: null};

/** Turns on every feature that the device has, so that any SPIR-V it could run is valid. */
function openDevice(vk: Native, physical: bigint): bigint {
  // The extension's features, those of Vulkan 1.3, 1.2 and 1.1, and VkPhysicalDeviceFeatures2.
  let features: Field = null;
  for (const sType of [1000269000, 53, 51, 49, 1000059000])
    features = vk.struct({sType, pNext: features}, 256);
  vk.call("vkGetPhysicalDeviceFeatures2", physical, features);
  const priorities = Buffer.from(Float32Array.of(1).buffer);
  const queues = vk.struct({sType: 2, pNext: null, flags: 0, family: 0, count: 1, priorities});
  const extensions = vk.struct({first: Buffer.from(`${EXTENSION}\0`)});
  const info = {sType: 3, pNext: features, flags: 0, queueCount: 1, queues, ...noLayers};
  return vk.create(
    "vkCreateDevice",
    physical,
    vk.struct({...info, extensionCount: 1, extensions, core: null}),
    null
  );
}

function createPipeline(
  vk: Native,
  device: bigint,
  {words, entryPoint, descriptors}: Spirv
): bigint {
  const create = (name: string, sType: number, fields: Record<string, Field>): bigint =>
    vk.create(name, device, vk.struct({sType, pNext: null, flags: 0, ...fields}), null);
  const sets = Array.from(
    {length: Math.max(0, ...descriptors.map(({set}) => set)) + 1},
    (_, index) => {
      const bindings = descriptors
        .filter(({set}) => set === index)
        .map(({binding, type}) =>
          vk.struct({binding, type, count: 1, stages: COMPUTE_STAGE, samplers: null})
        );
      const fields = {
        count: bindings.length,
        bindings: bindings.length > 0 ? Buffer.concat(bindings) : null
      };
      return vk.struct({handle: create("vkCreateDescriptorSetLayout", 32, fields)});
    }
  );
  const layout = create("vkCreatePipelineLayout", 30, {
    setCount: sets.length,
    sets: Buffer.concat(sets),
    rangeCount: 1,
    pushConstants: vk.struct({stages: COMPUTE_STAGE, offset: 0, size: 128})
  });
  const code = {size: BigInt(words.length), code: Uint8Array.from(words)};
  const info = vk.struct(
    {
      sType: 29,
      pNext: null,
      flags: CAPTURE_STATISTICS_AND_LISTINGS,
      padding: 0,
      stageType: 18,
      stageNext: null,
      stageFlags: 0,
      stage: COMPUTE_STAGE,
      module: create("vkCreateShaderModule", 16, code),
      name: Buffer.from(`${entryPoint}\0`),
      specialization: null,
      layout,
      basePipeline: null,
      baseIndex: 0
    },
    4
  );
  return vk.create("vkCreateComputePipelines", device, null, 1, info, null);
}

function textAt(bytes: Buffer, start: number): string {
  return bytes.toString("utf8", start, bytes.indexOf(0, start));
}
