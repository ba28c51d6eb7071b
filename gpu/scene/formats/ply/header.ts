import {quote} from "../../refusal.js";
import type {Words} from "../words.js";

export const TYPE_BYTES = {
  int8: 1,
  uint8: 1,
  int16: 2,
  uint16: 2,
  int32: 4,
  uint32: 4,
  int64: 8,
  uint64: 8,
  float32: 4,
  float64: 8
};

export type Type = keyof typeof TYPE_BYTES;

const OLD_TYPE_NAMES = new Map<string, Type>([
  ["char", "int8"],
  ["uchar", "uint8"],
  ["short", "int16"],
  ["ushort", "uint16"],
  ["int", "int32"],
  ["uint", "uint32"],
  ["float", "float32"],
  ["double", "float64"]
]);

const ENCODINGS = ["ascii", "binary_little_endian", "binary_big_endian"] as const;

interface Property {
  name: string;
  type: Type;
  /** The type of its length, if it is a list. */
  lengthType: Type | undefined;
}

export interface Element {
  name: string;
  count: number;
  properties: Property[];
}

export interface Header {
  encoding: (typeof ENCODINGS)[number];
  elements: Element[];
  textureFiles: string[];
}

/** Reads the header, and leaves `words` at the first byte after it. */
export function readHeader(words: Words): Header {
  if (!words.seek() || !words.take("ply")) throw new Error('a PLY file begins with "ply"');
  let encoding: Header["encoding"] | undefined;
  const elements: Element[] = [];
  const textureFiles: string[] = [];
  const next = (): string => {
    const word = words.word().toLowerCase();
    if (word && words.offset < words.bytes.length) return word;
    throw words.missing("the rest of the header's line");
  };
  for (; ; words.endLine()) {
    if (!words.seek()) throw words.missing('"end_header"');
    if (words.take("end_header")) break;
    const keyword = next();
    if (keyword === "format") {
      const name = next();
      encoding = ENCODINGS.find((known) => known === name);
      if (!encoding) throw new Error(`the format ${quote(name)} is not ${ENCODINGS.join(" or ")}`);
    } else if (keyword === "element") {
      const [name, count] = [next(), next()];
      if (!/^\d+$/.test(count)) throw new Error(`${quote(count)} is not a count of elements`);
      elements.push({name, count: Number(count), properties: []});
    } else if (keyword === "property") {
      if (elements.length === 0) throw new Error("a property comes before any element");
      const lengthType = words.take("list") ? typeNamed(next()) : undefined;
      elements.at(-1)!.properties.push({type: typeNamed(next()), name: next(), lengthType});
    } else if (keyword === "comment" && words.take("texturefile")) {
      textureFiles.push(words.rest());
    } else if (/^[-+.\d]/.test(keyword)) {
      throw new Error('the data begins, but "end_header" is missing');
    }
  }
  if (!encoding) throw new Error('the header has no "format" line');
  words.endLine();
  return {encoding, elements, textureFiles};
}

function typeNamed(name: string): Type {
  const type = Object.hasOwn(TYPE_BYTES, name) ? (name as Type) : OLD_TYPE_NAMES.get(name);
  if (!type) throw new Error(`${quote(name)} is not a type of property`);
  return type;
}
