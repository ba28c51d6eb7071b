import {
  type ArrayInfo,
  type StructInfo,
  type TemplateInfo,
  type TypeInfo,
  WgslReflect
} from "wgsl_reflect";

/** Reads one value of a WGSL type from memory. */
type Reader = (bytes: DataView, offset: number) => unknown;

const SCALARS: Record<string, [size: number, read: Reader]> = {
  u32: [4, (bytes, offset) => bytes.getUint32(offset, true)],
  i32: [4, (bytes, offset) => bytes.getInt32(offset, true)],
  f32: [4, (bytes, offset) => bytes.getFloat32(offset, true)],
  f16: [2, (bytes, offset) => fromHalf(bytes.getUint16(offset, true))]
};

const SUFFIXES: Record<string, string> = {u: "u32", i: "i32", f: "f32", h: "f16"};

/** A shader's declarations of types and constants. Its functions need not parse for a layout. */
function declarations(code: string): string {
  const uncommented = code.replace(/\/\/.*|\/\*[^]*?\*\//g, "");
  let outer = uncommented.replace(/\bstruct\s+(\w+)\s*\{([^}]*)\}/g, "struct $1 «$2»;");
  while (/\{[^{}]*\}/.test(outer)) outer = outer.replace(/\{[^{}]*\}/g, ";");
  const kept = outer.split(";").filter((part) => /^\s*(struct|alias|const)\s|@binding/.test(part));
  return kept.map((part) => `${part.replace("«", "{").replace("»", "}")};`).join("\n");
}

/** The type of the variable at a binding, as its shader writes it. */
export function boundType(code: string, group: number, binding: number): string | undefined {
  const text = declarations(code);
  const name = new WgslReflect(text).getBindGroups()[group]?.[binding]?.name;
  return name && new RegExp(String.raw`var\s*<[^>]*>\s*${name}\s*:([^;]*)`).exec(text)?.[1].trim();
}

/** Decodes bytes as a WGSL type, which may name the structs of the code. */
export function decode(buffer: ArrayBuffer, type: string, code = ""): unknown {
  const probe = `${declarations(code)}\n@group(9) @binding(0) var<storage> warpbook_value: ${type};`;
  const variable = new WgslReflect(probe).storage.at(-1)!;
  return reader(variable.type)(new DataView(buffer), 0);
}

function reader(type: TypeInfo): Reader {
  if (type.isStruct) {
    const members = (type as StructInfo).members.map((m) => [m, reader(m.type)] as const);
    return (bytes, at) =>
      Object.fromEntries(members.map(([{name, offset}, read]) => [name, read(bytes, at + offset)]));
  }
  if (type.isArray) {
    const {format, count, stride} = type as ArrayInfo;
    return sequence(reader(format), count || Infinity, stride);
  }
  const {name, format} = type as TemplateInfo;
  if (name === "atomic") return reader(format!);
  if (name in SCALARS) return SCALARS[name][1];
  const [, columns, rows, suffix] = /^(?:vec|mat(\d)x)(\d)([uifh]?)$/.exec(name) ?? [];
  const [size, read] = SCALARS[SUFFIXES[suffix] ?? format?.name] ?? [];
  if (!rows || !read) throw new Error(`${name} is not a type that a buffer can hold`);
  const vector = sequence(read, +rows, size);
  // A column of three is aligned as one of four.
  return columns ? sequence(vector, +columns, size * (rows === "2" ? 2 : 4)) : vector;
}

/** Reads as many of the elements as the bytes hold. */
function sequence(read: Reader, count: number, stride: number): Reader {
  return (bytes, at) => {
    const length = Math.min(count, Math.floor((bytes.byteLength - at) / stride));
    return Array.from({length}, (_, index) => read(bytes, at + index * stride));
  };
}

function fromHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1 + fraction : fraction) * 2 ** (Math.max(exponent, 1) - 15);
}
