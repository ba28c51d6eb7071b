import {entryPoints, overrideOf} from "./interface.js";
import {type Layout, layoutOf} from "./layout.js";
import {unshadow} from "./passes/unshadow.js";
import {expression} from "./quote.js";
import type {KernelSource} from "./source.js";
import {
  type Declaration,
  type Fn,
  type Global,
  type Node,
  type Tree,
  type ValueDeclaration,
  writtenName
} from "./tree.js";
import type {AddressSpace, Type} from "./types.js";
import {TypedTree} from "./typed-tree.js";
import {mapChildren} from "./walk.js";

export type {KernelSource};

/** A named piece of memory. */
export interface Variable {
  /** As its author wrote it. */
  name: string;
  /** Textures and samplers are handles. The function and private spaces are both private. */
  space: Exclude<AddressSpace, "function">;
  type: Type;
  layout: Layout;
  writable: boolean;
  group?: number;
  binding?: number;
}

const modules = new WeakMap<KernelSource, Module>();

/**
 * One kernel's typed tree, in the form that passes count on. It holds only the functions that its
 * entry point reaches. Each override has its value as its initializer. No name hides another. Every
 * node stands in one spot of the tree, and has an `at`.
 */
export class Module extends TypedTree {
  readonly entry: Fn;
  /** The module-scope variables. */
  readonly variables = new Map<Declaration, Variable>();

  constructor(source: Pick<KernelSource, "tree" | "entryPoint" | "overrides">) {
    super(normalize(source));
    [this.entry] = entryPoints(this.tree);
    for (const global of this.tree.declarations) {
      if (global.kind === "var") this.variables.set(global, this.#variable(global));
    }
  }

  /** A kernel's module, which is made once. */
  static of(kernel: KernelSource): Module {
    return modules.get(kernel) ?? modules.set(kernel, new Module(kernel)).get(kernel)!;
  }

  /** The module of a pass's output, for the next pass. */
  with(tree: Tree): Module {
    return new Module({tree, entryPoint: this.entry.name, overrides: {}});
  }

  /** Invocations in a workgroup. */
  get workgroupSize(): number {
    return this.attribute(this.entry, "workgroup_size").reduce((a, b) => a * b, 1);
  }

  /** The entry point and every function that it calls. */
  get functions(): Fn[] {
    return this.tree.declarations.filter((global) => global.kind === "fn");
  }

  /** The buffer, texture or sampler of that name. */
  variable(name: string): Variable | undefined {
    return [...this.variables.values()].find((it) => it.name === name && it.group !== undefined);
  }

  /** The module-scope variables that the entry point uses. */
  usedVariables(): Variable[] {
    return [...this.reachedFrom(this.entry)].flatMap((it) => this.variables.get(it) ?? []);
  }

  refuse(node: {at?: number}, reason: string): never {
    return this.fail(node, `cannot be profiled: ${reason}`);
  }

  #variable(declaration: ValueDeclaration): Variable {
    const {space, access} = this.memoryOfVariable(declaration);
    const type = this.typeOf(declaration);
    return {
      name: writtenName(declaration),
      space: space as Variable["space"],
      type,
      layout: declaration.layout ?? layoutOf(type),
      writable: space === "storage" && access === "read_write",
      group: this.attribute(declaration, "group")[0],
      binding: this.attribute(declaration, "binding")[0]
    };
  }
}

function normalize({tree, entryPoint, overrides}: ConstructorParameters<typeof Module>[0]): Tree {
  const {at} = entryPoints(tree).find(({name}) => name === entryPoint) ?? {};
  const typed = new TypedTree({...tree, declarations: tree.declarations.map((it) => copy(it, at))});
  const entry = entryPoints(typed.tree).find(({name}) => name === entryPoint);
  if (!entry) throw new Error(`The kernel has no @compute function named ${entryPoint}`);
  const reached = typed.reachedFrom(entry);
  const renamed = unshadow(typed).declarations;
  const declarations = typed.tree.declarations.flatMap((global, i): Global | [] => {
    if (global.kind === "fn" && !reached.has(global)) return [];
    if (global.kind !== "override") return renamed[i];
    const {key, type} = overrideOf(typed, global);
    if (!Object.hasOwn(overrides, key)) return renamed[i];
    const init = copy(expression`${type}(${+overrides[key]})`, global.at);
    return {...(renamed[i] as ValueDeclaration), init};
  });
  return {...tree, declarations};
}

/** A pass may put one node in several spots, where it could mean several things. */
function copy<T extends Node>(node: T, outer: number | undefined): T {
  const at = node.at ?? outer;
  return {...mapChildren(node, (child) => copy(child, at)), at};
}
