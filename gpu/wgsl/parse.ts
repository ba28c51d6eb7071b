// All WGSL is parsed through here, where wesl is corrected if it departs from the specification.

import {
  bindIdents,
  type ModuleElem,
  parseSrcModule,
  RecordResolver,
  type TypeContext,
  visitAst,
  type WeslAST,
  wgslStandardAttributes
} from "wesl/core";
import {regroupOperators} from "./precedence.js";
import {delayDeclarations} from "./scopes.js";
import "./templates.js";

// The linker drops an attribute that it does not know, be it `@subgroup_size` or a misspelt `@align`.
wgslStandardAttributes.has = () => true;

/** Reads plain WGSL, and resolves its names. */
export function parse(src: string): {root: ModuleElem; context: TypeContext} {
  const rootAst = parseSrcModule({modulePath: "package::main", debugFilePath: "main", src});
  regroupOperators(rootAst.moduleElem);
  delayDeclarations(rootAst);
  const {bindings} = bindIdents({rootAst, resolver: new RecordResolver({})});
  return {root: rootAst.moduleElem, context: {bindings}};
}

/** Reads modules for the linker. */
export class Resolver extends RecordResolver {
  override resolveModule(path: string): WeslAST | undefined {
    const isNew = !this.astCache.has(path);
    const ast = super.resolveModule(path);
    if (ast && isNew) {
      delayDeclarations(ast);
      separateSigns(ast.moduleElem);
    }
    return ast;
  }
}

/** wesl 0.7.31 prints `- -x` as `--x`. */
function separateSigns(root: ModuleElem): void {
  visitAst(root, (elem) => {
    if (elem.kind !== "unary-expression" || elem.operator.value !== "-") return;
    const {expression} = elem;
    if (expression.kind !== "unary-expression") return;
    const {start, end} = expression;
    elem.expression = {kind: "parenthesized-expression", expression, start, end};
  });
}
