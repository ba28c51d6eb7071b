import {Module} from "../wgsl/module.js";
import {encode, type Value} from "../wgsl/values.js";
import {createBuffer} from "./buffers.js";
import type {Kernel} from "./kernel.js";
import type {Scope} from "./scope.js";

/** A buffer laid out as the kernels declare it, so that the layout is written once, in WGSL. */
export interface Uniform {
  buffer: GPUBuffer;
  write(value: Value): void;
}

/** Makes the uniform of that name. If none of the kernels reads it, writing does nothing. */
export function createUniform(
  scope: Scope,
  kernels: Kernel[],
  name: string,
  value?: Value
): Uniform {
  const reader = kernels.find(({resources}) => resources.some((used) => used.name === name));
  const layout = reader && Module.of(reader).variable(name)!.layout;
  const buffer = createBuffer(scope, name, layout?.size ?? 0);
  const write = (value: Value): void => {
    if (layout)
      scope.device.queue.writeBuffer(
        buffer,
        0,
        encode(layout, value, name) as Uint8Array<ArrayBuffer>
      );
  };
  if (value) write(value);
  return {buffer, write};
}
