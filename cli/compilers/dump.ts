import type {Adapter} from "../../gpu/device/gpu.js";
import {compileKernel} from "../../gpu/device/kernel.js";
import type {KernelSource} from "../../gpu/wgsl/module.js";
import {withGpu} from "../with-gpu.js";

/** A kernel as plain WGSL, ready to be sent to another process. */
export type PlainKernel = Omit<KernelSource, "locate"> & {name?: string};

/** Compiles a kernel, which has Dawn print the SPIR-V that it hands to the driver. */
export function compileForDump({code, name, entryPoint, overrides}: PlainKernel): Promise<Adapter> {
  return withGpu(
    async (scope) => {
      await compileKernel(scope, {label: "dump", main: {code, name}, entryPoint, overrides});
      return scope.gpu.adapter;
    },
    {toggles: ["dump_shaders"]}
  );
}
