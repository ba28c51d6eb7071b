/** A number is 32 bits wide. A handle, a size and a pointer (to a buffer, or null) are 64. */
export type Field = number | bigint | Uint8Array | null;

/** Vulkan's loader, and C's way of laying out what it is given. */
export interface Native {
  /** Calls a function, and throws if it returns an error. */
  call(name: string, ...parameters: Field[]): void;
  /** Calls a function whose last parameter receives a handle. */
  create(name: string, ...parameters: Field[]): bigint;
  /** Lays out fields in order, with `room` more bytes for the driver to fill. */
  struct(fields: Record<string, Field>, room?: number): Buffer;
  /** From now on, finds functions that the loader does not export through this device. */
  useDevice(device: bigint): void;
}

/** These return nothing, so what they leave in the return register is no error. */
const VOID = /^vkGetPhysicalDevice/;

export async function loadVulkan(): Promise<Native> {
  const {default: koffi} = await import("koffi").catch((cause: unknown) => {
    throw new Error("the optional package koffi is missing", {cause});
  });
  const loader = koffi.load(process.platform === "win32" ? "vulkan-1.dll" : "libvulkan.so.1");
  // The driver holds addresses of these, which the collector cannot see.
  const pinned: Uint8Array[] = [];
  const wide = (field: Exclude<Field, number>): bigint => {
    if (field instanceof Uint8Array) pinned.push(field);
    return field instanceof Uint8Array ? koffi.address(field) : (field ?? 0n);
  };
  let device: bigint | undefined;

  function call(name: string, ...parameters: Field[]): void {
    const types = parameters.map((it) => (typeof it === "number" ? "uint32_t" : "uint64_t"));
    const values = parameters.map((it) => (typeof it === "number" ? it : wide(it)));
    const result: number = device
      ? koffi.call(
          loader.func("vkGetDeviceProcAddr", "void *", ["uint64_t", "str"])(device, name),
          koffi.proto("int", types),
          ...values
        )
      : loader.func(name, "int", types)(...values);
    if (result < 0 && !VOID.test(name)) throw new Error(`${name} failed with VkResult ${result}`);
  }

  return {
    call,
    create(name, ...parameters) {
      const handle = Buffer.alloc(8);
      call(name, ...parameters, handle);
      return handle.readBigUInt64LE();
    },
    struct(fields, room = 0) {
      const bytes = Buffer.alloc(8 * Object.keys(fields).length + room);
      let at = 0;
      for (const field of Object.values(fields)) {
        if (typeof field === "number") at = bytes.writeUInt32LE(field, at);
        else at = bytes.writeBigUInt64LE(wide(field), at + (at % 8));
      }
      return bytes.subarray(0, at + room);
    },
    useDevice: (handle) => void (device = handle)
  };
}
