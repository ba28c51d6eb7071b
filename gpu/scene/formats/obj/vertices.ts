import {checkTriangleCount} from "../../limits.js";
import {quote} from "../../refusal.js";
import {normalizeAll} from "../../soup.js";
import {PROGRESS_MASK, type Reading} from "../format.js";
import type {Words} from "../words.js";

/** All of an OBJ file but its faces, which may refer to what comes after them. */
export interface Survey {
  positions: Float32Array;
  normals: Float32Array;
  uvs: Float32Array;
  /** Present if every vertex has a colour. */
  colors?: Float32Array;
  triangles: number;
  hasFreeForm: boolean;
  libraries: Set<string>;
  materialNames: Set<string>;
}

/** Statements that say nothing of surfaces. */
const IGNORED = /^(o|g|s|l|p|vp|mg|lod|bevel|[cd]_interp|usemap|maplib|shadow_obj|trace_obj)$/i;
const FREE_FORM = /^(cstype|deg|bmat|step|curv2?|surf|parm|trim|hole|scrv|sp|end|con|[cs]tech)$/i;

class Floats {
  #values = new Float32Array(1024);
  length = 0;

  push(value: number): void {
    if (this.length === this.#values.length) {
      const full = this.#values;
      (this.#values = new Float32Array(2 * full.length)).set(full);
    }
    this.#values[this.length++] = value;
  }

  get values(): Float32Array {
    return this.#values.subarray(0, this.length);
  }
}

export function survey(words: Words, {progress, warn}: Reading): Survey {
  const [positions, normals, uvs, colors] = [
    new Floats(),
    new Floats(),
    new Floats(),
    new Floats()
  ];
  const libraries = new Set<string>();
  const materialNames = new Set<string>();
  const extras: number[] = [];
  let triangles = 0;
  let hasFreeForm = false;
  for (let line = 0; words.seek(); line++, words.endLine()) {
    if ((line & PROGRESS_MASK) === 0) progress("Reading", words.offset / words.bytes.length / 2);
    if (words.take("v")) {
      for (let k = 0; k < 3; k++) positions.push(words.coordinate());
      let count = 0;
      while (words.more()) extras[count++] = words.number();
      // One more number is a weight, which only curves use.
      if (count >= 3) for (let k = 0; k < 3; k++) colors.push(extras[k]);
    } else if (words.take("f") || words.take("fo")) {
      triangles += Math.max(0, words.skipWords() - 2);
    } else if (words.take("vn")) {
      for (let k = 0; k < 3; k++) normals.push(words.number());
    } else if (words.take("vt")) {
      uvs.push(words.number());
      uvs.push(words.more() ? words.number() : 0);
    } else if (words.take("usemtl")) {
      materialNames.add(words.rest());
    } else if (words.take("mtllib")) {
      libraries.add(words.rest());
    } else {
      const keyword = words.word();
      // Passing over a mangled vertex would shift every index after it.
      if (/^(v[tn]?|f)[^a-z_]/i.test(keyword)) {
        throw new Error(`${quote(keyword)} is not a statement: values are parted by spaces`);
      }
      if (FREE_FORM.test(keyword)) hasFreeForm = true;
      else if (!IGNORED.test(keyword)) warn(`lines that begin with ${quote(keyword)} are left out`);
      if (/^[lp]$/i.test(keyword) || FREE_FORM.test(keyword)) words.skipWords();
    }
  }
  checkTriangleCount(triangles);
  return {
    positions: positions.values,
    normals: normalizeAll(normals.values),
    uvs: uvs.values,
    colors: colors.length === positions.length ? toUnitRange(colors.values) : undefined,
    triangles,
    hasFreeForm,
    libraries,
    materialNames
  };
}

/** Scanners write colours either from 0 to 1 or from 0 to 255. */
function toUnitRange(colors: Float32Array): Float32Array {
  return colors.some((value) => value > 2) ? colors.map((value) => value / 255) : colors;
}
