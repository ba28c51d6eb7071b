import {execFile} from "node:child_process";
import {promisify} from "node:util";

/** A compute shader, and what a pipeline layout must know of it. */
export interface Spirv {
  words: Uint8Array;
  entryPoint: string;
  /** With Vulkan's number for each type of descriptor. */
  descriptors: {set: number; binding: number; type: number}[];
}

const DESCRIPTOR = {sampler: 0, sampledImage: 2, storageImage: 3, uniform: 6, storage: 7};

/** Assembles the last shader in what Dawn printed, for the device it was meant for or for another. */
export async function assembleDump(printed: string, device: "same" | "other"): Promise<Spirv> {
  const start = printed.lastIndexOf("\n; SPIR-V");
  if (start < 0) throw new Error("this device's WebGPU does not go through Vulkan");
  const dump = printed.slice(start, printed.lastIndexOf("OpFunctionEnd") + "OpFunctionEnd".length);
  // Dawn asks for maximal reconvergence where it can. Assemblers and drivers from before 2024 lack it.
  const text =
    device === "same"
      ? dump.replace("MaximallyReconvergesKHR", "!6023")
      : dump.replace(/^.*(MaximallyReconvergesKHR|SPV_KHR_maximal_reconvergence).*$/gm, "");
  const target = `spv${/^; Version: (\S+)/m.exec(text)![1]}`;
  const options = {encoding: "buffer", maxBuffer: 1 << 28} as const;
  const running = promisify(execFile)(
    "spirv-as",
    ["--target-env", target, "-o", "-", "-"],
    options
  );
  running.child.stdin!.on("error", () => {}).end(text);
  const {stdout} = await running.catch((error: NodeJS.ErrnoException) => {
    throw error.code === "ENOENT" ? new Error("spirv-as is missing: install spirv-tools") : error;
  });
  const entryPoint = /OpEntryPoint GLCompute \S+ "([^"]+)"/.exec(text)![1];
  return {words: stdout, entryPoint, descriptors: descriptorsOf(text)};
}

function descriptorsOf(text: string): Spirv["descriptors"] {
  const defined = new Map(
    Array.from(text.matchAll(/^\s*(%\w+) = (Op(?:Variable|Type).*)$/gm), ([, id, rest]) => [
      id,
      rest.split(" ")
    ])
  );
  return Array.from(text.matchAll(/OpDecorate (%\w+) DescriptorSet (\d+)/g), ([, id, set]) => {
    const binding = Number(new RegExp(`OpDecorate ${id} Binding (\\d+)`).exec(text)![1]);
    const [, space, pointee] = defined.get(defined.get(id)![1])!;
    const [opcode, ...operands] = defined.get(pointee)!;
    let type = space === "Uniform" ? DESCRIPTOR.uniform : DESCRIPTOR.storage;
    if (opcode === "OpTypeSampler") type = DESCRIPTOR.sampler;
    // An image's sixth operand is 2 if it is used without a sampler.
    if (opcode === "OpTypeImage")
      type = operands[5] === "2" ? DESCRIPTOR.storageImage : DESCRIPTOR.sampledImage;
    return {set: Number(set), binding, type};
  });
}
