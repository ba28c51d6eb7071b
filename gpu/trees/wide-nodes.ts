import {type Boxes, halfArea, roundUp} from "./boxes.js";
import {withRoom} from "./growing.js";
import type {Hierarchy} from "./hierarchy.js";
import type {Leaves} from "./leaves.js";

/** Wide nodes, with siblings together and subtrees after them. */
export interface WideNodes {
  /** `width` a node: the hierarchy's nodes, or -1. */
  children: Int32Array;
  depths: Uint8Array;
  /** The wide node that each of the hierarchy's nodes became. */
  indices: Int32Array;
}

/** Gives each node up to `width` children, by opening its largest child again and again. */
export function widen(tree: Hierarchy, leaves: Leaves, width: number): WideNodes {
  const most = (tree.count + 1) / 2;
  let children = new Int32Array(2 * most);
  const depths = new Uint8Array(most).fill(1);
  const indices = new Int32Array(tree.count);
  let count = 1;
  for (const open = [tree.root]; open.length > 0;) {
    const node = open.pop()!;
    const first = width * indices[node];
    children = withRoom(children, width * count);
    children.fill(-1, first, first + width);
    let end = first;
    children[end++] = node;
    while (end < first + width) {
      let largest = -1;
      for (let slot = first, area = -1; slot < end; slot++) {
        if (leaves.isLeaf(children[slot]) || halfArea(tree.boxes, 6 * children[slot]) <= area) {
          continue;
        }
        largest = slot;
        area = halfArea(tree.boxes, 6 * children[slot]);
      }
      if (largest < 0) break;
      children[end++] = tree.children[2 * children[largest] + 1];
      children[largest] = tree.children[2 * children[largest]];
    }
    // Any-hit rays take the first of two first, and the larger is the likelier to stop them.
    if (
      end === first + 2 &&
      halfArea(tree.boxes, 6 * children[first]) < halfArea(tree.boxes, 6 * children[first + 1])
    ) {
      children.subarray(first, end).reverse();
    }
    for (let slot = first; slot < end; slot++) {
      if (leaves.isLeaf(children[slot])) continue;
      depths[count] = depths[indices[node]] + 1;
      indices[children[slot]] = count++;
      open.push(children[slot]);
    }
  }
  return {
    children: children.subarray(0, width * count),
    depths: depths.subarray(0, count),
    indices
  };
}

/** Writes a node's box as a centre and a half-size, which in float32 hold all of it. */
export function centreBox(boxes: Boxes, node: number, box: number[]): void {
  for (let axis = 0; axis < 3; axis++) {
    const low = boxes[6 * node + axis];
    const high = boxes[6 * node + 3 + axis];
    const centre = (box[axis] = Math.fround((low + high) / 2));
    box[3 + axis] = roundUp(Math.max(high - centre, centre - low));
  }
}
