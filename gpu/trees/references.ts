import {type Boxes, copyBox, halfArea} from "./boxes.js";
import {withRoom} from "./growing.js";

/**
 * The primitives, or the parts of them, that a top-down build has yet to place. They form a stack
 * whose top belongs to the node being split, so cutting one in two is a push.
 */
export class References {
  count: number;

  constructor(
    public boxes: Boxes,
    public primitives: Uint32Array
  ) {
    this.count = primitives.length;
  }

  push(primitive: number, box: Boxes, at: number): void {
    this.boxes = withRoom(this.boxes, 6 * this.count + 6);
    this.primitives = withRoom(this.primitives, this.count + 1);
    copyBox(this.boxes, 6 * this.count, box, at);
    this.primitives[this.count++] = primitive;
  }

  swap(i: number, j: number): void {
    const {boxes, primitives} = this;
    for (let k = 0; k < 6; k++) {
      const value = boxes[6 * i + k];
      boxes[6 * i + k] = boxes[6 * j + k];
      boxes[6 * j + k] = value;
    }
    const primitive = primitives[i];
    primitives[i] = primitives[j];
    primitives[j] = primitive;
  }

  /** The sum of some references' sizes, each taken as the root of its box's area. */
  totalSize(start: number, end: number): number {
    let total = 0;
    for (let i = start; i < end; i++) total += Math.sqrt(halfArea(this.boxes, 6 * i));
    return total;
  }

  /** Sets a box to hold the references from `start` up, or one in every `stride`. */
  bound(start: number, box: Boxes, stride = 1): void {
    const {boxes} = this;
    for (let axis = 0, end = 6 * this.count; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let at = 6 * start + axis; at < end; at += 6 * stride) {
        if (boxes[at] < low) low = boxes[at];
        if (boxes[at + 3] > high) high = boxes[at + 3];
      }
      box[axis] = low;
      box[3 + axis] = high;
    }
  }
}

/** The numbers from 0 up. */
export function indices(count: number): Uint32Array {
  const numbers = new Uint32Array(count);
  for (let i = 0; i < count; i++) numbers[i] = i;
  return numbers;
}
