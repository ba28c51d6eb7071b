import {type Boxes, copyBox, growBox} from "./boxes.js";

/** A binary tree of boxes with one primitive a leaf: what builders make and layouts pack. */
export interface Hierarchy {
  root: number;
  count: number;
  boxes: Boxes;
  /** Two a node. A leaf's first is the complement of its primitive, and so negative. */
  children: Int32Array;
}

/** No hierarchy is deeper, so that a traversal's stack has a bound. */
export const MAX_DEPTH = 96;

/** The nodes in an order that puts parents before their children. */
export function topDown({root, count, children}: Hierarchy): Int32Array {
  const order = new Int32Array(count);
  const stack = [root];
  for (let i = 0; i < count; i++) {
    const node = (order[i] = stack.pop()!);
    if (children[2 * node] >= 0) stack.push(children[2 * node + 1], children[2 * node]);
  }
  return order;
}

/** Sets an inner node's box to hold its children's. */
export function refit({boxes, children}: Hierarchy, node: number): void {
  copyBox(boxes, 6 * node, boxes, 6 * children[2 * node]);
  growBox(boxes, 6 * node, boxes, 6 * children[2 * node + 1]);
}
