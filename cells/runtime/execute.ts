import type {Shader} from "../../gpu/wgsl/shader.js";
import {isShader} from "../format/notebook.js";
import type {Scope} from "../../gpu/device/scope.js";
import {languageOfCode} from "../../gpu/languages/languages.js";
import {display} from "./display.js";
import type {Word} from "./word.js";
import {explainingArguments} from "./arguments.js";
import {Awaits} from "./awaits.js";
import type {Program} from "./compile.js";
import {streamOf} from "./follow.js";
import {importerFor} from "./imports.js";
import type {Run} from "./run.js";
import {follow} from "./stream.js";
import {ShaderDrafts} from "./shader-drafts.js";

/** Runs a cell's code, and gives each of its variables a value or a Stream of them. */
export async function execute(
  run: Run,
  {inputs, outputs, body}: Program,
  values: unknown[]
): Promise<Map<string, unknown>> {
  const {params} = run.notebook;
  if (outputs.length > 0 && outputs.every((name) => params.has(name)) && !inputs.has("view")) {
    return new Map(outputs.map((name) => [name, overriding(run, name)]));
  }
  const bound = await Promise.all(
    [...inputs.keys()].map(async (name, index) => {
      const word = run.notebook.vocabulary.get(name);
      // Boxed, as a word's value may be a promise that the cell should get as it is.
      return word && word === values[index] ? bind(run, name, word) : [values[index]];
    })
  );
  run.signal.throwIfAborted();
  run.notebook.enter();
  const awaits = new Awaits(run.signal);
  const results = await body(importerFor(run), awaits, ...bound.map(([value]) => value));
  run.signal.throwIfAborted();
  const variables = new Map<string, unknown>();
  for (const [name, value] of results) {
    if (!name) {
      const displays = inputs.has("display") || inputs.has("view");
      if (!displays) display(run)(value);
    } else if (params.has(name) && !(inputs.has("view") && follow in Object(value))) {
      variables.set(name, overriding(run, name));
    } else if (isShader(run.cell.type)) {
      variables.set(name, run.notebook.service(ShaderDrafts).adopt(run.cell.id, value as Shader));
    } else variables.set(name, streamOf(run, value, name) ?? value);
  }
  for (const task of run.afterBody.splice(0)) task();
  return variables;
}

function overriding({cell, notebook}: Run, name: string): unknown {
  const value = notebook.params.get(name);
  if (!isShader(cell.type) || typeof value !== "string") return value;
  return {code: value, name, language: languageOfCode(value) ?? cell.type};
}

async function bind(run: Run, name: string, word: Word): Promise<[unknown]> {
  const [value] = await valueOf(run, name, word);
  if (word.parameters !== "members") return [explainingArguments(name, value, word.parameters)];
  const members = Object.entries(value as object);
  return [
    Object.fromEntries(
      members.map(([key, member]) => [key, explainingArguments(`${name}.${key}`, member)])
    )
  ];
}

async function valueOf(run: Run, name: string, {kind, load}: Word): Promise<[unknown]> {
  const [module] = await Promise.all([load(), kind === "scoped" && run.openScope()]);
  if (kind === "plain") return [module[name]];
  if (kind === "perRun") {
    const make = module[name] as (run: Run) => unknown;
    return [make.constructor.name === "AsyncFunction" ? await make(run) : make(run)];
  }
  const call = module[name] as (scope: Scope, ...parameters: unknown[]) => unknown;
  const scoped = (...parameters: unknown[]): unknown => {
    const early = parameters.findIndex((parameter) => parameter instanceof Promise);
    if (early < 0) return call(run.scope!, ...parameters);
    throw new TypeError(`argument ${early + 1} of ${name} is a promise: put await before it`);
  };
  return [scoped];
}
