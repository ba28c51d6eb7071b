import {childScope, declsOfKind, type ScopeItem, type WeslAST} from "wesl/core";

/**
 * Brings each local name into scope where WGSL does: after its declaration, or for a parameter in
 * the function's body. wesl 0.7.31 does so at the name, and so binds `let size = size(i)` to itself.
 */
export function delayDeclarations({moduleElem, rootScope}: WeslAST): void {
  const bodyStarts = new Map<unknown, number>(
    declsOfKind(moduleElem, "fn").flatMap((fn) => fn.params.map((param) => [param, fn.body.start]))
  );
  /** Sorts a scope by where its items take effect, and returns where the first does, if any. */
  const sort = (item: ScopeItem): number | undefined => {
    if (childScope(item)) {
      const offsets = item.contents.map(sort);
      let last = 0;
      // What has no offset, such as an empty block, keeps its place.
      const keys = new Map(item.contents.map((inner, i) => [inner, (last = offsets[i] ?? last)]));
      item.contents.sort((a, b) => keys.get(a)! - keys.get(b)!);
      return offsets.find((offset) => offset !== undefined);
    }
    if (item.kind === "ref") return item.refIdentElem.start;
    return item.isGlobal ? undefined : (bodyStarts.get(item.declElem) ?? item.declElem?.end);
  };
  rootScope.contents.forEach(sort);
}
