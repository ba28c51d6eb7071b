import type {Module} from "../../module.js";
import {declarations, expression, statements} from "../../quote.js";
import type {Expression, StackPlace, Statement, Tree} from "../../tree.js";
import {addGlobals, wrapEntry} from "../entry.js";
import type {Word} from "./liveness.js";

/** The frames of one cycle, as words. */
export interface Frames {
  /** How many there is room for. */
  length: number;
  /** Goes at the start of the function that uses them. */
  declaration: Statement[];
  word(frame: Expression, index: number): Expression;
}

/**
 * Where a kernel's frames lie. In workgroup or storage memory each invocation has a column, so
 * that lanes at one depth use different banks, and neighbouring addresses.
 */
export class Stack {
  /** What one invocation needs. */
  words = 0;

  constructor(
    readonly module: Module,
    readonly place: StackPlace,
    readonly maxDepth: number
  ) {}

  allocate(frameWords: number, name: string): Frames {
    const [first, words] = [this.words, frameWords * this.maxDepth];
    this.words += words;
    if (this.place === "private") return privateFrames(name, frameWords, this.maxDepth);
    const columns = this.place === "storage" ? "warpbook_columns" : this.module.workgroupSize;
    return {
      length: this.maxDepth,
      declaration: [],
      word: (frame, index) => {
        const row = affine(frame, frameWords, first + index);
        return expression`warpbook_stack[${row} * ${columns} + warpbook_column]`;
      }
    };
  }

  /** Declares the memory, and has the entry point find its column. */
  addTo(tree: Tree): Tree {
    const {module, place, words} = this;
    if (place === "private" || words === 0) return tree;
    const size = module.workgroupSize;
    const wrapped = wrapEntry(module, tree, (call, builtin) => {
      const lane = builtin("local_invocation_index");
      if (place === "workgroup") return statements`warpbook_column = ${lane}; ${call}`;
      const [id, grid] = [builtin("workgroup_id"), builtin("num_workgroups")];
      return statements`
        warpbook_columns = ${grid}.x * ${grid}.y * ${grid}.z * ${size};
        warpbook_column = ((${id}.z * ${grid}.y + ${id}.y) * ${grid}.x + ${id}.x) * ${size} + ${lane};
        ${call}`;
    });
    const memory =
      place === "workgroup"
        ? declarations`var<workgroup> warpbook_stack: array<u32, ${words * size}>;`
        : declarations`
            @group(0) var<storage, read_write> warpbook_stack: array<u32>;
            var<private> warpbook_columns: u32;`;
    const column = declarations`var<private> warpbook_column: u32;`;
    return addGlobals(module.with(tree), wrapped, [...memory, ...column]);
  }
}

function privateFrames(name: string, frameWords: number, length: number): Frames {
  // Without an initialiser, Tint zeroes a variable as its function starts, even if no lane reaches it.
  const declaration = statements`var ${name} = array<u32, ${length * frameWords}>();`;
  return {
    length,
    declaration: frameWords ? declaration : [],
    word: (frame, index) => expression`${name}[${affine(frame, frameWords, index)}]`
  };
}

/** Frames whose words lie in an array each, so that one check of bounds serves all of a frame. */
export function shortFrames(name: string, frameWords: number, length: number): Frames {
  return {
    ...privateFrames(name, frameWords, length),
    word: (frame, index) =>
      expression`${name}[${affine(expression`min(${frame}, ${length - 1})`, 1, index * length)}]`
  };
}

/** `value * scale + offset`, without the parts that do nothing, which the profiler would count. */
function affine(value: Expression, scale: number, offset: number): Expression {
  const scaled = scale === 1 ? value : expression`${value} * ${scale}`;
  return offset === 0 ? scaled : expression`${scaled} + ${offset}`;
}

export function toBits({reference, scalar}: Word): Expression {
  if (scalar === "u32") return reference;
  if (scalar === "bool") return expression`u32(${reference})`;
  return expression`bitcast<u32>(${scalar === "f16" ? expression`f32(${reference})` : reference})`;
}

export function fromBits(bits: Expression, {scalar}: Word): Expression {
  if (scalar === "u32") return bits;
  if (scalar === "bool") return expression`bool(${bits})`;
  if (scalar === "f16") return expression`f16(bitcast<f32>(${bits}))`;
  return expression`bitcast<${scalar}>(${bits})`;
}
