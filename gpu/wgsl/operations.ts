import type {ExpressionElem, FunctionCallExpression, Type} from "wesl/core";
import type {Module} from "./module.js";

/** These only rename or regroup registers, or are counted as the accesses they make. */
const FREE = /^(bitcast|array|arrayLength|(vec|mat)\d.*|atomic.*|workgroupUniformLoad)$/;

/** The built-in function or type that a call names, unless the kernel declares that name itself. */
export function builtinName(module: Module, call: FunctionCallExpression): string | undefined {
  const callee = call.function;
  if (module.declarationOf(callee)) return;
  return (callee.kind === "ref" ? callee.ident : callee.name).originalName;
}

/** The scalar operations in an expression's outermost operator or built-in call, as written. */
export function operationCount(module: Module, expression: ExpressionElem): number {
  const width = (operand: ExpressionElem): number => scalarCount(module.typeOf(operand));
  switch (expression.kind) {
    case "unary-expression":
      return width(expression);
    case "binary-expression":
      return Math.max(width(expression.left), width(expression.right));
    case "call-expression": {
      const name = builtinName(module, expression);
      if (name === undefined || FREE.test(name)) return 0;
      return Math.max(1, ...expression.arguments.map(width)) * (name === "cross" ? 2 : 1);
    }
    default:
      return 0;
  }
}

/** How many scalars a value holds. */
export function scalarCount(type: Type): number {
  switch (type.kind) {
    case "vector":
      return type.size;
    case "matrix":
      return type.cols * type.rows;
    case "array":
      return (type.count ?? 0) * scalarCount(type.elem);
    case "struct":
      return type.members.reduce((sum, member) => sum + scalarCount(member.type), 0);
    default:
      return 1;
  }
}
