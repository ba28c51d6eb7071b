import {type Boxes, clearBox, copyBox, growBox} from "./boxes.js";
import {withRoom} from "./growing.js";
import {primitiveBoxes, type Primitives} from "./primitives.js";

/**
 * The primitives, or the parts of them, that a top-down build has yet to place. They form a stack
 * whose top belongs to the node being split, so cutting one in two is a push.
 */
export class References {
  boxes: Boxes;
  primitives: Uint32Array;
  count: number;

  constructor(primitives: Primitives) {
    this.count = primitives.count;
    this.boxes = primitiveBoxes(primitives);
    this.primitives = new Uint32Array(this.count).map((_, index) => index);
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

  /** Sets a box to hold the references from `start` up. */
  bound(start: number, box: Boxes, at: number): void {
    clearBox(box, at);
    for (let i = start; i < this.count; i++) growBox(box, at, this.boxes, 6 * i);
  }
}
