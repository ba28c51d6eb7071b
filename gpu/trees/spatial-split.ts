import {Bins, Split} from "./bins.js";
import {type Boxes, copyBox, emptyBoxes, growBox, halfArea, isEmpty, unionArea} from "./boxes.js";
import {cutPrimitive} from "./primitives.js";
import type {References} from "./references.js";

const MAX_BINS = 16;

/** Splits a node by a plane, cutting the references that cross it (Stich and others 2009). */
export class SpatialSplit extends Split {
  readonly #bins = new Bins();
  readonly #halves = emptyBoxes(2);
  readonly #rest = emptyBoxes(1);
  #plane = 0;

  constructor(readonly corners: Float32Array) {
    super();
  }

  /** Finds the best plane through a box that holds the references from `start` up. */
  find({boxes, primitives, count: end}: References, start: number, box: Boxes, at: number): void {
    const bins = this.#bins;
    const halves = this.#halves;
    const rest = this.#rest;
    const binCount = Math.min(MAX_BINS, 4 + 2 * ((end - start) >> 3));
    this.cost = Infinity;
    for (let axis = 0; axis < 3; axis++) {
      const low = box[at + axis];
      const width = (box[at + 3 + axis] - low) / binCount;
      if (width === 0) continue;
      const scale = 0.99999 / width;
      bins.clear(binCount);
      for (let i = start; i < end; i++) {
        const first = ((boxes[6 * i + axis] - low) * scale) | 0;
        const last = ((boxes[6 * i + 3 + axis] - low) * scale) | 0;
        bins.starts[first]++;
        bins.ends[last]++;
        copyBox(rest, 0, boxes, 6 * i);
        for (let bin = first; bin < last; bin++) {
          cutPrimitive(this.corners, primitives[i], rest, 0, axis, low + width * (bin + 1), halves);
          if (!isEmpty(halves, 0)) growBox(bins.boxes, 6 * bin, halves, 0);
          copyBox(rest, 0, halves, 6);
        }
        if (!isEmpty(rest, 0)) growBox(bins.boxes, 6 * last, rest, 0);
      }
      bins.sweep(binCount, end - start, axis, this);
      if (this.axis === axis) this.#plane = Math.fround(low + width * (this.bin + 1));
    }
  }

  /** Moves the references above the plane to the top, and returns where they start. */
  apply(references: References, start: number): number {
    const {axis, boxes: sides} = this;
    const plane = this.#plane;
    const halves = this.#halves;
    let middle = start;
    for (let i = start, end = references.count; i < end; i++) {
      const {boxes, primitives} = references;
      let below = boxes[6 * i + 3 + axis] <= plane;
      if (!below && boxes[6 * i + axis] < plane) {
        // Putting it whole on one side may cost less than having it on both.
        const belowArea = halfArea(sides, 0);
        const aboveArea = halfArea(sides, 6);
        const lowered = (unionArea(sides, 0, boxes, 6 * i) - belowArea) * this.below - aboveArea;
        const raised = (unionArea(sides, 6, boxes, 6 * i) - aboveArea) * this.above - belowArea;
        if (Math.min(lowered, raised) < 0) {
          below = lowered < raised;
          growBox(sides, below ? 0 : 6, boxes, 6 * i);
          if (below) this.above--;
          else this.below--;
        } else {
          cutPrimitive(this.corners, primitives[i], boxes, 6 * i, axis, plane, halves);
          below = !isEmpty(halves, 0);
          if (below) copyBox(boxes, 6 * i, halves, 0);
          if (below && !isEmpty(halves, 6)) references.push(primitives[i], halves, 6);
        }
      }
      if (below) references.swap(i, middle++);
    }
    return middle;
  }
}
