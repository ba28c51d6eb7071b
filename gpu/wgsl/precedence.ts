import {type AbstractElem, type BinaryExpression, childElems, type ExpressionElem} from "wesl/core";

const LOOSEST_FIRST = ["||", "&&", "|", "^", "&", "== != < <= > >=", "<< >>", "+ -", "* / %"];

/**
 * Regroups every chain of binary operators by WGSL's precedence. wesl 0.7.31 reads `a && b + 1 < c`
 * as `(a && b + 1) < c`, which its linker never notices, since it prints no parentheses.
 */
export function regroupOperators(elem: AbstractElem): void {
  if (elem.kind !== "binary-expression") return childElems(elem).forEach(regroupOperators);
  const operands: ExpressionElem[] = [];
  const operators: BinaryExpression["operator"][] = [];
  const flatten = (part: ExpressionElem): void => {
    if (part.kind !== "binary-expression") return void operands.push(part);
    flatten(part.left);
    operators.push(part.operator);
    flatten(part.right);
  };
  flatten(elem);
  operands.forEach(regroupOperators);
  let next = 0;
  const rank = (): number =>
    LOOSEST_FIRST.findIndex((level) => level.split(" ").includes(operators[next]?.value));
  const climb = (least: number): ExpressionElem => {
    let left = operands[next];
    for (let level = rank(); level >= least; level = rank()) {
      const operator = operators[next++];
      const right = climb(level + 1);
      left = {kind: "binary-expression", operator, left, right, start: left.start, end: right.end};
    }
    return left;
  };
  Object.assign(elem, climb(0));
}
