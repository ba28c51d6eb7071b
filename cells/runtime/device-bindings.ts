/** Where a buffer was bound: enough to look up its type. */
export interface BoundAs {
  code: string;
  group: number;
  binding: number;
}

const codes = new WeakMap<GPUShaderModule, string>();
const members = new WeakMap<GPUPipelineLayout, (GPUBindGroupLayout | null | undefined)[]>();
const groups = new WeakMap<GPUBindGroupLayout, Omit<BoundAs, "binding">>();
const bound = new WeakMap<GPUBuffer, {layout: GPUBindGroupLayout; binding: number}>();

/** The variable of a compute shader that a buffer was last bound to. */
export function lastBound(buffer: GPUBuffer): BoundAs | undefined {
  const place = bound.get(buffer);
  const group = place && groups.get(place.layout);
  return group && {...group, binding: place.binding};
}

/** Notes what a device's buffers are bound to. */
export function traceBindings(device: GPUDevice): void {
  const createShaderModule = device.createShaderModule.bind(device);
  const createPipelineLayout = device.createPipelineLayout.bind(device);
  const createPipeline = device.createComputePipeline.bind(device);
  const createPipelineAsync = device.createComputePipelineAsync.bind(device);
  const createBindGroup = device.createBindGroup.bind(device);

  device.createShaderModule = (descriptor) => {
    const module = createShaderModule(descriptor);
    codes.set(module, descriptor.code);
    return module;
  };
  device.createPipelineLayout = (descriptor) => {
    const layout = createPipelineLayout(descriptor);
    members.set(layout, [...descriptor.bindGroupLayouts]);
    return layout;
  };
  device.createComputePipeline = (descriptor) => trace(createPipeline(descriptor), descriptor);
  device.createComputePipelineAsync = async (descriptor) =>
    trace(await createPipelineAsync(descriptor), descriptor);
  device.createBindGroup = (descriptor) => {
    for (const {binding, resource} of descriptor.entries) {
      const buffer = "buffer" in resource ? resource.buffer : resource;
      if (buffer instanceof GPUBuffer) bound.set(buffer, {layout: descriptor.layout, binding});
    }
    return createBindGroup(descriptor);
  };
}

function trace(
  pipeline: GPUComputePipeline,
  {compute, layout}: GPUComputePipelineDescriptor
): GPUComputePipeline {
  const note = <Layout extends GPUBindGroupLayout>(member: Layout, group: number): Layout => {
    groups.set(member, {code: codes.get(compute.module)!, group});
    return member;
  };
  if (layout !== "auto") members.get(layout)?.forEach((member, at) => member && note(member, at));
  const getBindGroupLayout = pipeline.getBindGroupLayout.bind(pipeline);
  pipeline.getBindGroupLayout = (group) => note(getBindGroupLayout(group), group);
  return pipeline;
}
