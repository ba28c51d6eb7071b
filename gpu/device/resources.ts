import {type AbstractElem, evalConstExpr, type GlobalVarElem, refDecl, visitAst} from "wesl/core";
import {parse} from "../wgsl/parse.js";

/** A buffer, texture or sampler that a kernel must be given. */
export interface Resource {
  name: string;
  group: number;
  binding: number;
}

/** Lists the resources that an entry point uses, directly or through the functions it calls. */
export function usedResources(code: string, entryPoint: string): Resource[] {
  const {root, context} = parse(code);
  const reached = new Set<AbstractElem>(
    root.decls.filter((decl) => decl.kind === "fn" && decl.name.ident.originalName === entryPoint)
  );
  for (const decl of reached) {
    visitAst(decl, (elem) => {
      const target = elem.kind === "ref" ? refDecl(elem.ident, context.bindings) : undefined;
      if (target?.isGlobal && target.declElem) reached.add(target.declElem);
    });
  }
  const attribute = ({attributes = []}: GlobalVarElem, name: string): number | undefined => {
    for (const {attribute} of attributes) {
      if (attribute.kind !== "@attribute" || attribute.name !== name) continue;
      const value = evalConstExpr(attribute.params![0].expression, context);
      return value?.kind === "scalar" ? Number(value.value) : undefined;
    }
  };
  return [...reached].flatMap((decl) => {
    if (decl.kind !== "gvar") return [];
    const [group, binding] = [attribute(decl, "group"), attribute(decl, "binding")];
    if (group === undefined || binding === undefined) return [];
    return {name: decl.name.decl.ident.originalName, group, binding};
  });
}
