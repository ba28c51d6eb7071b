/** Where a buffer was bound: enough to look up its type. */
export interface BoundAs {
  code: string;
  group: number;
  binding: number;
}

const codes = new WeakMap<GPUShaderModule, string>();
const groups = new WeakMap<GPUBindGroupLayout, Omit<BoundAs, "binding">>();

/** For each buffer, the variable of a compute shader that it was last bound to. */
export const lastBound = new WeakMap<GPUBuffer, BoundAs>();

/** Notes what a device's buffers are bound to, where the layout is the pipeline's own. */
export function traceBindings(device: GPUDevice): void {
  const createShaderModule = device.createShaderModule.bind(device);
  const createPipeline = device.createComputePipeline.bind(device);
  const createPipelineAsync = device.createComputePipelineAsync.bind(device);
  const createBindGroup = device.createBindGroup.bind(device);

  device.createShaderModule = (descriptor) => {
    const module = createShaderModule(descriptor);
    codes.set(module, descriptor.code);
    return module;
  };
  device.createComputePipeline = (descriptor) => trace(createPipeline(descriptor), descriptor);
  device.createComputePipelineAsync = async (descriptor) =>
    trace(await createPipelineAsync(descriptor), descriptor);
  device.createBindGroup = (descriptor) => {
    const group = groups.get(descriptor.layout);
    for (const {binding, resource} of group ? descriptor.entries : []) {
      const buffer = "buffer" in resource ? resource.buffer : resource;
      if (buffer instanceof GPUBuffer) lastBound.set(buffer, {...group!, binding});
    }
    return createBindGroup(descriptor);
  };
}

function trace(
  pipeline: GPUComputePipeline,
  {compute}: GPUComputePipelineDescriptor
): GPUComputePipeline {
  const getBindGroupLayout = pipeline.getBindGroupLayout.bind(pipeline);
  pipeline.getBindGroupLayout = (group) => {
    const layout = getBindGroupLayout(group);
    groups.set(layout, {code: codes.get(compute.module)!, group});
    return layout;
  };
  return pipeline;
}
