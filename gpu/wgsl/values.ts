import {bytesOf} from "../bytes.js";
import {getFloat16, setFloat16} from "@petamoriken/float16";
import {type Layout, type Scalar, roundUp, runtimeArray} from "./layout.js";

type Numbers = Float32Array | Float64Array | Int32Array | Uint32Array;

/**
 * A WGSL value in JavaScript: a number, an array (nested, or flat with no padding), or an object
 * with a struct's members, of which those left out are zero. A runtime-sized array may be given as
 * its length. An ArrayBuffer, a DataView or an array of 8- or 16-bit integers is taken as bytes.
 */
export type Value =
  | number
  | ArrayBuffer
  | ArrayBufferView
  | readonly Value[]
  | {readonly [member: string]: Value | undefined};

const TYPED_ARRAYS = {f32: Float32Array, f16: Float32Array, i32: Int32Array, u32: Uint32Array};

/** The bytes of a buffer that holds the value. Errors call it by `name`. */
export function byteLength(layout: Layout, value: Value | undefined, name: string): number {
  const array = runtimeArray(layout);
  if (isBytes(value)) {
    const least = array ? roundUp(array.offset + array.stride, layout.align) : layout.size;
    if (array && layout.kind === "array" && value.byteLength % array.stride !== 0) {
      const reason = `which is no whole number of its ${array.stride}-byte elements`;
      throw new RangeError(`${name} is given ${value.byteLength} bytes, ${reason}`);
    }
    if (!array && value.byteLength > roundUp(least, 256)) {
      throw new RangeError(`${name} is given ${value.byteLength} bytes, and holds ${least}`);
    }
    if (value.byteLength >= least) return value.byteLength;
    throw new RangeError(`${name} is given ${value.byteLength} bytes, and needs ${least}`);
  }
  if (!array) return layout.size;
  if (layout.kind === "struct") {
    const {name: member, layout: last} = layout.members.at(-1)!;
    const whole = isList(value) && isFlat(value) ? countOf(layout, value, name) : value;
    const given = typeof whole === "number" ? whole : (whole as Record<string, Value>)?.[member];
    const end = array.offset + byteLength(last, given, `${name}.${member}`);
    return Math.max(end, roundUp(array.offset + array.stride, layout.align));
  }
  const count =
    typeof value === "number" ? value : isList(value) ? countOf(layout, value, name) : 0;
  if (Number.isInteger(count) && count > 0) return count * array.stride;
  throw new RangeError(`${name} is a runtime-sized array: give its contents, or its length`);
}

/** Lays a value out as WGSL does. Gives only a length where all bytes are zero. */
export function encode(
  layout: Layout,
  value: Value | undefined,
  name: string,
  length = byteLength(layout, value, name)
): Uint8Array | number {
  if (value === undefined || (typeof value === "number" && runtimeArray(layout))) return length;
  const bytes = new Uint8Array(length);
  write(new DataView(bytes.buffer), 0, layout, value, name);
  return bytes;
}

/** Lays out what `valueAt` gives for each scalar in turn, with `count` elements if there may be any. */
export function encodeEach(
  layout: Layout,
  length: number,
  count: number | undefined,
  valueAt: (index: number, scalar: Scalar) => number
): Uint8Array {
  const view = new DataView(new ArrayBuffer(length));
  let index = 0;
  eachScalar(layout, 0, count, (offset, scalar) =>
    setScalar(view, offset, scalar, valueAt(index++, scalar), () => "A fill")
  );
  return new Uint8Array(view.buffer);
}

function write(
  view: DataView,
  at: number,
  layout: Layout,
  value: Value | undefined,
  name: string
): void {
  if (value === undefined) return;
  if (isBytes(value) || (isList(value) && isPackedAs(layout, value))) {
    const bytes = bytesOf(value as ArrayBuffer | ArrayBufferView);
    if (at > 0 && layout.size > 0 && bytes.length > layout.size) {
      throw new RangeError(`${name} is given ${bytes.length} bytes, and holds ${layout.size}`);
    }
    new Uint8Array(view.buffer).set(bytes, at);
  } else if (isList(value) && isFlat(value)) {
    let index = 0;
    eachScalar(layout, at, countOf(layout, value, name), (offset, scalar) =>
      setScalar(view, offset, scalar, value[index++], () => `${name}[${index - 1}]`)
    );
  } else if (layout.kind === "scalar") {
    setScalar(view, at, layout, value, () => name);
  } else if (layout.kind === "struct") {
    if (typeof value !== "object" || !value || isList(value))
      throw new TypeError(`${name} must be an object`);
    const names = layout.members.map((member) => member.name);
    const unknown = Object.keys(value).find((key) => !names.includes(key));
    if (unknown) throw new TypeError(`${name} has no member ${unknown}, only: ${names.join(", ")}`);
    for (const {name: member, offset, layout: inner} of layout.members) {
      write(
        view,
        at + offset,
        inner,
        (value as Record<string, Value>)[member],
        `${name}.${member}`
      );
    }
  } else if (isList(value)) {
    for (let i = 0, count = countOf(layout, value, name); i < count; i++) {
      write(view, at + i * layout.stride, layout.element, value[i], `${name}[${i}]`);
    }
  } else if (layout.count !== undefined || typeof value !== "number") {
    throw new TypeError(`${name} must be an array`);
  }
}

/** Reads a value back in the form in which it was given. Arrays of numbers are otherwise typed. */
export function decode(layout: Layout, bytes: ArrayBuffer, like?: Value): Value {
  const view = new DataView(bytes);
  const fill = (flat: Numbers, part: Layout, at: number, count: number): Numbers => {
    let index = 0;
    eachScalar(part, at, count, (offset, kind) => (flat[index++] = getScalar(view, offset, kind)));
    return flat;
  };
  const read = (part: Layout, at: number, given?: Value): Value => {
    if (isBytes(given)) {
      const slice = bytes.slice(at, at + given.byteLength);
      return new (
        given instanceof ArrayBuffer ? Uint8Array : (given.constructor as typeof Uint8Array)
      )(slice);
    }
    if (isList(given) && isFlat(given)) {
      const Kind = given.constructor as typeof Float32Array;
      return fill(new Kind(given.length), part, at, countOf(part, given, ""));
    }
    if (part.kind === "scalar") return getScalar(view, at, part);
    const inner = (key: string | number): Value | undefined =>
      typeof given === "object" ? (given as Record<string, Value>)[key] : undefined;
    if (part.kind === "struct") {
      return Object.fromEntries(
        part.members.map(({name, offset, layout}) => [name, read(layout, at + offset, inner(name))])
      );
    }
    const count = part.count ?? Math.floor((bytes.byteLength - at) / part.stride);
    if (!isList(given) && part.kind === "array" && part.element.kind === "scalar") {
      return fill(new TYPED_ARRAYS[part.element.scalar as "u32"](count), part, at, count);
    }
    return Array.from({length: count}, (_, i) =>
      read(part.element, at + i * part.stride, inner(i))
    );
  };
  return read(layout, 0, like);
}

type List = readonly Value[] | Numbers;

function isBytes(value: Value | undefined): value is ArrayBuffer | DataView {
  return value instanceof ArrayBuffer || (ArrayBuffer.isView(value) && !isList(value));
}

function isList(value: Value | undefined): value is List {
  return (
    Array.isArray(value) || (ArrayBuffer.isView(value) && (value as Numbers).BYTES_PER_ELEMENT >= 4)
  );
}

function isFlat(list: List): boolean {
  return typeof list[0] === "number";
}

/** Whether a typed array already has the bytes that the layout asks for. */
function isPackedAs(layout: Layout, list: List): boolean {
  if (layout.kind !== "array" || (layout.count ?? list.length) !== list.length) return false;
  const {element} = layout;
  if (element.kind !== "scalar" || element.size < 4) return false;
  return list instanceof TYPED_ARRAYS[element.scalar as "u32"];
}

/**
 * How many elements a list stands for, which must be all that a fixed-size type has. Of a struct
 * that ends with a runtime-sized array, they are that array's.
 */
function countOf(layout: Layout, list: List, name: string): number {
  const scalarsWith = (count: number): number => {
    let scalars = 0;
    eachScalar(layout, 0, count, () => scalars++);
    return scalars;
  };
  const wanted = runtimeArray(layout) ? undefined : "stride" in layout ? layout.count : 1;
  const head = wanted === undefined ? scalarsWith(0) : 0;
  const each = isFlat(list) ? scalarsWith(1) - head : 1;
  const count = (list.length - head) / each;
  if (wanted === undefined ? Number.isInteger(count) : count === wanted) return count;
  const amount =
    wanted === undefined ? `${head > 0 ? `${head} and ` : ""}a multiple of ${each}` : wanted * each;
  const hint = isFlat(list) ? ", without padding (or pass bytes)" : "";
  throw new RangeError(`${name} is given ${list.length} values, and takes ${amount}${hint}`);
}

/** Visits the scalars of a layout in order, taking `count` of its elements if it has any. */
function eachScalar(
  layout: Layout,
  at: number,
  count: number | undefined,
  visit: (offset: number, scalar: Scalar) => void
): void {
  if (layout.kind === "scalar") visit(at, layout);
  else if (layout.kind === "struct") {
    for (const {offset, layout: inner} of layout.members)
      eachScalar(inner, at + offset, runtimeArray(inner) && count, visit);
  } else {
    for (let i = 0; i < (count ?? layout.count ?? 0); i++) {
      eachScalar(layout.element, at + i * layout.stride, undefined, visit);
    }
  }
}

function setScalar(
  view: DataView,
  at: number,
  layout: Scalar,
  value: Value,
  name: () => string
): void {
  const {scalar, size} = layout;
  if (typeof value !== "number") throw new TypeError(`${name()} must be a number`);
  if (scalar === "f32") return view.setFloat32(at, value, true);
  if (scalar === "f16") return setFloat16(view, at, value, true);
  const low = scalar === "i32" ? -(256 ** size) / 2 : 0;
  if (!Number.isInteger(value) || value < low || value >= low + 256 ** size) {
    throw new RangeError(`${name()} is ${value}, which no ${scalar[0]}${8 * size} can hold`);
  }
  if (size === 4) view.setUint32(at, value, true);
  else if (size === 2) view.setUint16(at, value, true);
  else view.setUint8(at, value);
}

function getScalar(view: DataView, at: number, {scalar, size}: Scalar): number {
  if (scalar === "f32") return view.getFloat32(at, true);
  if (scalar === "f16") return getFloat16(view, at, true);
  const bits =
    size === 4
      ? view.getUint32(at, true)
      : size === 2
        ? view.getUint16(at, true)
        : view.getUint8(at);
  return scalar === "i32" && bits >= 256 ** size / 2 ? bits - 256 ** size : bits;
}
