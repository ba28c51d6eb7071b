// Joins a cycle's segments into one loop. In each round a lane does what is due of these:
//
//   begin a call, and go as far as its first jump
//   run each segment that several paths lead to
//   return: pop a frame, and go on from its resume point

import {expression, statement, statements} from "../../quote.js";
import {
  type Block,
  type Case,
  type Declaration,
  type Expression,
  type Fn,
  isDeclaration,
  type Node,
  type Statement,
  writtenName
} from "../../tree.js";
import {scalarType, type Type, typeName, typeText} from "../../types.js";
import {nodesOf, placed, rewrite} from "../../walk.js";
import type {Cycle} from "./cycles.js";
import {callIn} from "./isolate-calls.js";
import {liveAcrossCalls, type Word} from "./liveness.js";
import type {Merged} from "./parameters.js";
import {type Jump, type Segment, Segments} from "./segments.js";
import {type Frames, fromBits, shortFrames, type Stack, toBits} from "./stack.js";

const MAX_FRAME_WORDS = 1024;
/**
 * Where the start of a call is this many times the size of the rest, lanes go round the rest until
 * all have a call to begin. Otherwise that wait would cost more than it saves.
 */
const HEAVY_START = 4;
/**
 * WGSL zeroes a stack, which costs a short recursion more than its work does. Tail calls count
 * towards `maxDepth` and take no frame, so where there are some, lanes start on a stack of this many
 * words. The few that fill it move to one of full size, and go on in a second loop.
 */
const SHORT_STACK_WORDS = 32;
const FEWEST_SHORT_FRAMES = 8;

type CallJump = Jump & {kind: "call"};

export class CallLoop {
  readonly frameWords: number;
  readonly #segments: Segments;
  readonly #live: Map<Node, Word[]>;
  /** The calls that push a frame. The index of one is its resume point. */
  readonly #resumed: CallJump[];
  /** The values of `state`: each function's start, then each join, and last the return. */
  readonly #states: Map<Segment | undefined, number>;
  /** A tail call pushes no frame, so where there are some, the depth is counted apart. */
  readonly #hasTailCalls: boolean;
  /** Whether a frame starts with a word for its resume point and its depth. */
  readonly #hasHeader: boolean;
  /** Those of the loop that is being made. */
  #frames: Frames;
  readonly #results = new Map<string, {name: string; type: Type}>();
  readonly #names: Record<"state" | "top" | "depth", string>;
  readonly #body: Statement[];

  constructor(
    readonly cycle: Cycle,
    readonly merged: Merged,
    readonly stack: Stack
  ) {
    const {typed, functions} = cycle;
    const fresh = (hint: string): string => typed.freshName(hint);
    this.#names = {state: fresh("state"), top: fresh("top"), depth: fresh("depth")};
    this.#segments = new Segments(cycle, {fresh, resultOf: (fn) => this.#resultOf(fn)});
    const {entries, joins, calls} = this.#segments;
    this.#live = new Map(
      functions.flatMap((fn) => [...liveAcrossCalls(cycle, fn, merged.invariants)])
    );
    this.#resumed = calls.filter(({resume}) => resume);
    this.#states = new Map([...entries.values(), ...joins, undefined].map((it, i) => [it, i]));
    this.#hasTailCalls = this.#resumed.length < calls.length;
    this.#hasHeader = this.#resumed.length > (this.#hasTailCalls ? 0 : 1);
    this.frameWords = +this.#hasHeader + Math.max(0, ...this.#resumed.map((it) => this.#size(it)));
    this.#frames = stack.allocate(this.frameWords, fresh("stack"));
    this.#body = this.#assembleAll();
  }

  /** The function that callers outside the cycle call in place of one of its own. */
  entered(fn: Fn): Fn {
    const {typed, functions} = this.cycle;
    const {invariants, copied} = this.merged;
    const {state, top, depth} = this.#names;
    const [before, after]: Statement[][] = [[], []];
    const params = fn.params.map((param) => {
      if (invariants.has(param.name)) return param;
      const [name, copy] = [typed.freshName("given"), copied.get(param.name)];
      before.push(statement`${param.name} = ${copy ? "*" : ""}${name};`);
      if (copy) after.push(statement`*${name} = ${copy.out};`);
      return {...param, name, type: copy ? typeName(copy.pointer) : param.type};
    });
    if (fn.returns) after.push(statement`return ${this.#resultOf(fn)};`);
    const variables = [
      ...functions.flatMap((it) => it.params).filter(({name}) => !invariants.has(name)),
      ...this.#outputs()
    ].map(({name, type}) => statement`var ${name}: ${type};`);
    const body = statements`
      ${nodesOf(functions).filter((node) => node.kind === "const") as Statement[]}
      ${variables} ${before}
      var ${state} = ${this.#stateOf(fn)}u;
      var ${top} = 0u;
      ${this.#hasTailCalls ? statements`var ${depth} = 0u;` : []}
      ${this.#body} ${after}`;
    return {...fn, params, body: placed({kind: "block", body}, fn.at)};
  }

  #assembleAll(): Statement[] {
    const {stack, frameWords} = this;
    const full = this.#frames;
    const whole = this.#assemble();
    const length = Math.floor(SHORT_STACK_WORDS / frameWords);
    const fits = length >= FEWEST_SHORT_FRAMES && 2 * length <= stack.maxDepth;
    if (!(stack.place === "private" && this.#hasTailCalls && fits)) {
      return [...full.declaration, whole];
    }
    const short = shortFrames(this.cycle.typed.freshName("shortStack"), frameWords, length);
    this.#frames = short;
    const moves = Array.from({length: length * frameWords}, (_, index) => {
      const [to, from] = [full, short].map((it) =>
        it.word(expression`${Math.floor(index / frameWords)}u`, index % frameWords)
      );
      return statement`${to} = ${from};`;
    });
    const {state, top} = this.#names;
    // A node may stand in a tree only once, and the two loops are made of the same ones.
    return statements`
      ${short.declaration} ${structuredClone(this.#assemble())}
      if (${state} != ${this.#states.get(undefined)!}) | (${top} > 0) {
        ${full.declaration} ${moves} ${whole}
      }`;
  }

  #assemble(): Statement {
    const {state, top} = this.#names;
    const {entries, joins} = this.#segments;
    const returning = this.#states.get(undefined)!;
    const parts = new Map<Segment, Statement[]>();
    for (const [fn, segment] of entries) parts.set(segment, this.#link(segment.body, fn));
    for (const segment of joins) parts.set(segment, this.#link(segment.body, segment.start));
    for (const call of this.#resumed) {
      const body = [...this.#restore(call), ...call.resume!.body];
      parts.set(call.resume!, this.#link(body, call.site));
    }
    const shared = this.#shareLocals(parts);
    const due = (segment: Segment | undefined, body: Statement[]): Statement =>
      statement`if ${state} == ${this.#states.get(segment)!} { ${body} }`;

    const pop = this.#resumed.length > 0 ? this.#pop(parts) : [];
    let rest = [
      ...joins.map((it) => placed(due(it, parts.get(it)!), it.start.at)),
      due(undefined, pop.length ? statements`if ${top} == 0 { break; } ${pop}` : statements`break;`)
    ];
    const starts = [...entries].map(([fn, segment]) => [this.#guard(fn), ...parts.get(segment)!]);
    const jumpsBack = this.#jumpsBack();
    const isFlat = jumpsBack && this.#codeSize(starts.flat()) < HEAVY_START * this.#codeSize(rest);
    if (jumpsBack && !isFlat) {
      rest = statements`
        while ${state} >= ${entries.size} { ${rest} }
        if ${state} == ${returning} { break; }`;
    }
    const start = (isFlat ? [...starts, []] : starts).reduceRight(
      (others, body, index) => statements`if ${state} == ${index} { ${body} } else { ${others} }`
    );
    if (isFlat) return statement`${shared} ${this.#loop(statements`${start} ${rest}`)}`;
    // Set anew in each round, these need no registers between rounds.
    const cleared = this.#outputs().map(({name, type}) => statement`${name} = ${type}();`);
    return this.#loop(statements`${shared} ${cleared} ${start} ${rest}`);
  }

  /**
   * Chrome guards a loop that might never end with a counter of 64 bits. The loop on the short stack
   * can do with a cheaper one, since the next takes over wherever it stops.
   */
  #loop(body: Statement[]): Statement {
    if (this.#frames.length === this.stack.maxDepth) return statement`loop { ${body} }`;
    const round = this.cycle.typed.freshName("round");
    return statement`for (var ${round} = 0u; ${round} < 0xffffffff; ${round}++) { ${body} }`;
  }

  /** The nodes in some code, and in each function that it reaches. */
  #codeSize(code: Statement[]): number {
    const {typed} = this.cycle;
    const nodes = nodesOf(code);
    const callees = nodes.flatMap((node) => typed.calleeOf(node) ?? []);
    return nodes.length + nodesOf([...typed.reachedFrom(...callees)]).length;
  }

  /** Whether any path leads from a join or a resume point to what the round has passed already. */
  #jumpsBack(): boolean {
    const {joins, jumps} = this.#segments;
    return [...joins, ...this.#resumed.map(({resume}) => resume!)].some((segment) =>
      nodesOf(segment.body).some((node) => {
        const jump = jumps.get(node);
        if (!jump || jump.kind === "call") return false;
        const target = this.#states.get(jump.kind === "goto" ? jump.to : undefined)!;
        return target <= (this.#states.get(segment) ?? Infinity);
      })
    );
  }

  #guard(fn: Fn): Statement {
    const [{top}, {maxDepth}, {length}] = [this.#names, this.stack, this.#frames];
    const depth = this.#hasTailCalls ? this.#names.depth : top;
    const report = statement`atomicMax(&warpbook_tooDeep, ${fn.at! + 1});`;
    const guard =
      length < maxDepth
        ? statement`if (${top} == ${length}) | (${depth} == ${maxDepth}) { break; }`
        : statement`if ${depth} == ${maxDepth} { ${report} break; }`;
    return placed(guard, fn.at);
  }

  /** Puts code in the place of each jump. */
  #link(body: Statement[], {at}: Node): Statement[] {
    const {state} = this.#names;
    const block: Block = {kind: "block", body};
    const linked = rewrite(block, (node, original) => {
      if (node.kind === "const") return [];
      const jump = this.#segments.jumps.get(original);
      if (!jump) return;
      if (jump.kind === "call") return this.#call(jump);
      return statement`${state} = ${this.#states.get(jump.kind === "goto" ? jump.to : undefined)!};`;
    });
    return placed(linked, at).body;
  }

  #call(jump: CallJump): Statement[] {
    const {typed} = this.cycle;
    const {state, top, depth} = this.#names;
    const call = callIn(this.cycle, jump.site)!;
    const callee = typed.calleeOf(call)!;
    // All the arguments are worked out before any parameter changes.
    const [evaluate, assign]: Statement[][] = [[], []];
    callee.params.forEach((param, index) => {
      if (this.merged.invariants.has(param.name)) return;
      const name = typed.freshName("argument");
      evaluate.push(statement`let ${name}: ${param.type} = ${call.args[index]};`);
      assign.push(statement`${param.name} = ${name};`);
    });
    const bits = [...this.#header(jump), ...this.#live.get(jump.site)!.map(toBits)];
    const push = bits.map((value, index) => statement`${this.#word(index)} = ${value};`);
    return statements`
      ${evaluate}
      ${jump.resume ? statements`${push} ${top}++;` : []}
      ${this.#hasTailCalls ? statements`${depth}++;` : []}
      ${assign}
      ${state} = ${this.#stateOf(callee)};`;
  }

  /** The resume point lies in the low bits of a frame's header, and the depth above them. */
  get #resumeBits(): number {
    return Math.ceil(Math.log2(this.#resumed.length));
  }

  #header(jump: CallJump): Expression[] {
    if (!this.#hasHeader) return [];
    const [point, {depth}] = [this.#resumed.indexOf(jump), this.#names];
    if (!this.#hasTailCalls) return [expression`${point}`];
    const bits = this.#resumeBits;
    return [bits ? expression`(${depth} << ${bits}) | ${point}` : expression`${depth}`];
  }

  #pop(parts: Map<Segment, Statement[]>): Statement[] {
    const {top, depth} = this.#names;
    const bodies = this.#resumed.map(({resume}) => parts.get(resume!)!);
    if (!this.#hasHeader) return statements`${top}--; ${bodies[0]}`;
    if (bodies.length === 1) return statements`${top}--; ${depth} = ${this.#word(0)}; ${bodies[0]}`;
    const cases = bodies.map((body, point): Case => {
      const isLast = point === bodies.length - 1;
      const selectors: Expression[] = [
        isLast ? {kind: "name", name: "default"} : expression`${point}`
      ];
      return {kind: "case", selectors, body: {kind: "block", body}};
    });
    const [header, bits] = [this.cycle.typed.freshName("header"), this.#resumeBits];
    const selector = expression`${header} & ${2 ** bits - 1}`;
    return statements`
      ${top}--;
      let ${header} = ${this.#word(0)};
      ${this.#hasTailCalls ? statements`${depth} = ${header} >> ${bits};` : []}
      ${{kind: "switch", selector, cases}}`;
  }

  #restore({site}: CallJump): Statement[] {
    const restored = this.#live.get(site)!.map((word, index) => {
      const bits = this.#word(index + +this.#hasHeader);
      return statement`${word.reference} = ${fromBits(bits, word)};`;
    });
    if (site.kind !== "let") return restored;
    const callee = this.cycle.typed.calleeOf(site.init!)!;
    return [...restored, {...site, init: expression`${this.#resultOf(callee)}`}];
  }

  /** Makes a variable of each local that several parts use, and gives the declarations. */
  #shareLocals(parts: Map<Segment, Statement[]>): Statement[] {
    const {typed, functions} = this.cycle;
    const users = new Map<string, number>();
    for (const body of parts.values()) {
      const names = new Set(nodesOf(body).flatMap((node) => ("name" in node ? node.name : [])));
      for (const name of names) users.set(name, (users.get(name) ?? 0) + 1);
    }
    const shared = new Map<string, Declaration>();
    for (const local of nodesOf(functions).filter(isDeclaration)) {
      const isValue = local.kind === "let" || local.kind === "var";
      if (isValue && users.get(local.name)! > 1) shared.set(local.name, local);
    }
    const typeOf = (name: string): Type => {
      const type = typed.typeOf(shared.get(name)!);
      if (type.kind === "struct" && !type.declaration) {
        const written = writtenName(shared.get(name)!);
        const advice = "give the fields that are needed a `let` each";
        typed.fail(shared.get(name)!, `${written} has a type that no frame can hold: ${advice}`);
      }
      // Whatever made it unknown is a fault, which WebGPU will name.
      return type.kind === "unknown" ? scalarType("u32") : type;
    };
    for (const [segment, body] of parts) {
      const assigned = rewrite<Block>({kind: "block", body}, (node) => {
        if ((node.kind !== "let" && node.kind !== "var") || !shared.has(node.name)) return;
        return statement`${node.name} = ${node.init ?? expression`${typeOf(node.name)}()`};`;
      });
      parts.set(segment, assigned.body);
    }
    return [...shared].map(([name, local]) => {
      const made = statement`var ${name} = ${typeOf(name)}();`;
      return placed({...made, written: writtenName(local)}, local.at);
    });
  }

  #size({site}: CallJump): number {
    const {length} = this.#live.get(site)!;
    if (length < MAX_FRAME_WORDS) return length;
    const reason = `${length} words are live across this call, and a frame holds ${MAX_FRAME_WORDS - 1}`;
    return this.cycle.typed.fail(site, reason);
  }

  #word(index: number): Expression {
    return this.#frames.word(expression`${this.#names.top}`, index);
  }

  #stateOf(fn: Fn): number {
    return this.#states.get(this.#segments.entries.get(fn))!;
  }

  /** Functions that return one type share a variable, so that a tail call's result is its caller's. */
  #resultOf(fn: Fn): string {
    const type = this.cycle.typed.typeOf(fn);
    const key = typeText(type);
    if (!this.#results.has(key)) {
      this.#results.set(key, {name: this.cycle.typed.freshName("result"), type});
    }
    return this.#results.get(key)!.name;
  }

  /** The variables in which a function leaves something for its caller. */
  #outputs(): {name: string; type: Type}[] {
    const copies = [...this.merged.copied.values()];
    const outs = copies.map(({out, pointer}) => ({name: out, type: pointer.element}));
    return [...this.#results.values(), ...outs];
  }
}
