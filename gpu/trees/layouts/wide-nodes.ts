import {type Boxes, halfArea, roundUp} from "../boxes.js";
import {withRoom} from "../growing.js";
import type {Hierarchy} from "../hierarchy.js";
import type {Leaves} from "../leaves.js";

/** Wide nodes, with siblings together and subtrees after them. */
export interface WideNodes {
  /** `width` a node: the hierarchy's nodes, or -1. */
  children: Int32Array;
  depths: Uint8Array;
  /** The wide node that each of the hierarchy's nodes became. */
  indices: Int32Array;
}

/** By slot, a child's area, or -1 if it is a leaf and cannot be opened. */
const openAreas = new Float64Array(4);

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
    const end = first + fillSlots(tree, leaves, node, children, first, width);
    for (let slot = end; slot < first + width; slot++) children[slot] = -1;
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

/** Writes a wide node's children to the slots from `first` on, and returns how many there are. */
function fillSlots(
  {boxes, children}: Hierarchy,
  leaves: Leaves,
  node: number,
  slots: Int32Array,
  first: number,
  width: number
): number {
  slots[first] = node;
  let size = 1;
  for (let largest = 0; !leaves.isLeaf(slots[first + largest]);) {
    const opened = 2 * slots[first + largest];
    const left = (slots[first + largest] = children[opened]);
    const right = (slots[first + size++] = children[opened + 1]);
    if (size === width) break;
    openAreas[largest] = leaves.isLeaf(left) ? -1 : halfArea(boxes, 6 * left);
    openAreas[size - 1] = leaves.isLeaf(right) ? -1 : halfArea(boxes, 6 * right);
    largest = 0;
    for (let i = 1; i < size; i++) if (openAreas[i] > openAreas[largest]) largest = i;
  }
  // Any-hit rays take the first of two first, and the larger is the likelier to stop them.
  if (size === 2 && halfArea(boxes, 6 * slots[first]) < halfArea(boxes, 6 * slots[first + 1])) {
    const larger = slots[first + 1];
    slots[first + 1] = slots[first];
    slots[first] = larger;
  }
  return size;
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
