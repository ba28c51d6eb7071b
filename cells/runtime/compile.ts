import {parseJavaScript, transpileTemplate} from "@observablehq/notebook-kit";
import type {Identifier, ImportDeclaration, Node, Program as Script} from "acorn";
import {ancestor, simple} from "acorn-walk";
import {transform} from "sucrase";
import {type Cell, isProse, isScript} from "../format/notebook.js";
import {getAttribute} from "../format/tag.js";
import {sourceName} from "./fault.js";

/** Loads a module for a cell, and checks that it exports these names. */
export type Importer = (specifier: string, names?: string[]) => Promise<unknown>;

/** Hands an awaited value on to a cell's code, or throws if its run has been called off. */
export type Resume = (value: unknown) => unknown;

/** A cell as a function from the variables it reads to those it declares. */
export interface Program {
  /** Each name that the cell reads, with the offset in `code` of its first use. */
  inputs: Map<string, number>;
  outputs: string[];
  /** JavaScript with the same lines as the cell's text. */
  code: string;
  /** The value that the cell shows, if any, is under the empty name. */
  body: (
    importer: Importer,
    resume: Resume,
    ...inputs: unknown[]
  ) => Promise<[name: string, value: unknown][]>;
}

/** As long as the keyword that it replaces, so that columns stay where they are. */
const IMPORTER = "__load";
const RESUME = "__resume";

/** Text to add to a cell's code. It holds no line break, so that lines stay where they are. */
type Insertion = [offset: number, text: string];

/** Compiles a cell, running none of it. `params` replace the values that it gives its variables. */
export function compile(cell: Cell, params?: ReadonlyMap<string, unknown>): Program {
  const code = toJavaScript(cell);
  const {body, declarations, references, expression} = parseJavaScript(code);
  const declared = [...new Set(declarations?.map(({name}) => name))];
  const inputs = new Map<string, number>();
  for (const {name, start} of references) if (!inputs.has(name)) inputs.set(name, start);
  // The parser leaves out the browser's globals, and this one is a word of ours.
  const logsAt = code.search(/\bconsole\./);
  if (logsAt >= 0 && !declared.includes("console")) inputs.set("console", logsAt);

  let imports = "";
  let rest = code;
  const overwrite = ({start}: Node, text: string): void => {
    rest = rest.slice(0, start) + text + rest.slice(start + text.length);
  };
  simple(body, {
    ImportExpression: (node) => overwrite(node, IMPORTER),
    ImportDeclaration(node) {
      imports += hoistImport(node);
      overwrite(node, ";" + code.slice(node.start + 1, node.end).replace(/./g, " "));
    }
  });

  const statements = expression ? [] : (body as Script).body;
  const insertions = [...guardAwaits(body), ...overrideValues(statements, params)];
  const named = cell.name && !isScript(cell.type) ? [cell.name] : [];
  const results = declared.map((name) => `["${name}", ${name}]`);
  const last = statements.at(-1);
  let [open, close] = ["", ""];
  if (cell.type === "wgsl") {
    [open, close] = ["const __value = {...", `, name: ${JSON.stringify(cell.name)}}`];
  } else if (expression) {
    [open, close] = ["const __value = (", ")"];
    results.push(`["", __value]`);
  } else if (last?.type === "ExpressionStatement" && code[last.end - 1] !== ";") {
    // As in Jupyter, a last expression is shown unless a semicolon ends it.
    insertions.push([last.start, "const __value = ("], [last.end, ")"]);
    results.push(`...(__value === undefined ? [] : [["", __value]])`);
  }
  results.push(...named.map((name) => `[${JSON.stringify(name)}, __value]`));
  for (const [offset, text] of insertions.sort(([a], [b]) => b - a)) {
    rest = rest.slice(0, offset) + text + rest.slice(offset);
  }
  const parameters = [IMPORTER, RESUME, ...inputs.keys()].join();
  const source =
    `(async function (${parameters}) {"use strict"; ${imports}${open}\n${rest}\n${close};` +
    `return [${results.join()}];})\n//# sourceURL=${sourceName(cell.id)}`;
  // oxlint-disable-next-line no-eval -- running the author's code is the point
  return {inputs, outputs: [...declared, ...named], code, body: (0, eval)(source)};
}

/**
 * Lets a run that was called off end at its next `await`. Only the cell's own and those in loops
 * are guarded, so that a callback that cleans up after the run can still finish.
 */
function guardAwaits(body: Node): Insertion[] {
  const insertions: Insertion[] = [];
  ancestor(body, {
    AwaitExpression({start, end, argument}, _, ancestors) {
      if (argument.type === "Identifier" && argument.name === "invalidation") return;
      const nearest = ancestors.findLast(({type}) => /Function|^For|While/.test(type));
      if (!nearest?.type.includes("Function")) insertions.push([start, `${RESUME}(`], [end, ")"]);
    }
  });
  return insertions;
}

/** Has the rest of a cell see its own overridden variables. An input takes its parameter itself. */
function overrideValues(
  statements: Script["body"],
  params?: ReadonlyMap<string, unknown>
): Insertion[] {
  return statements
    .flatMap((statement) =>
      statement.type === "VariableDeclaration" ? statement.declarations : []
    )
    .flatMap(({id, init}): Insertion[] => {
      if (id.type !== "Identifier" || !init || !params?.has(id.name)) return [];
      if (init.type === "CallExpression" && (init.callee as Identifier).name === "view") return [];
      return [[init.start, `true ? ${JSON.stringify(params.get(id.name))} : `]];
    });
}

function toJavaScript(cell: Cell): string {
  const {type, text} = cell;
  if (type === "js") return text;
  if (type === "ts") return stripTypes(text);
  if (type === "wgsl") return transpileTemplate(text, "wgsl", true) || "wgsl``";
  if (isProse(type)) {
    return transpileTemplate(text, type === "tex" ? "tex.block" : type, type !== "md");
  }
  const media = getAttribute(cell.written?.openTag ?? "", "type");
  throw new Error(`warpbook keeps cells of type ${media} as they are, but does not run them.`);
}

function stripTypes(text: string): string {
  const strip = (code: string): string =>
    transform(code, {
      transforms: ["typescript"],
      disableESTransforms: true,
      keepUnusedImports: true
    }).code;
  try {
    return strip(text);
  } catch (error) {
    // A cell may be an object, which as a statement would be a block.
    if (!/^\s*\{[^]*\}\s*$/.test(text)) throw error;
    return strip(`(${text})`);
  }
}

function hoistImport({specifiers, source}: ImportDeclaration): string {
  const named = specifiers.flatMap((specifier) => {
    if (specifier.type === "ImportNamespaceSpecifier") return [];
    if (specifier.type === "ImportDefaultSpecifier") return [["default", specifier.local.name]];
    const {imported, local} = specifier;
    return [[imported.type === "Identifier" ? imported.name : String(imported.value), local.name]];
  });
  const whole = specifiers.find(({type}) => type === "ImportNamespaceSpecifier")?.local.name;
  const load = `await ${IMPORTER}(${source.raw}, ${JSON.stringify(named.map(([name]) => name))})`;
  const pattern = named.map(([name, local]) => `${JSON.stringify(name)}: ${local}`).join();
  return `const {${pattern}} = ${load};${whole ? `const ${whole} = ${load};` : ""}`;
}
