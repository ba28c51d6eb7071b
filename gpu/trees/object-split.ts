import {clearBins, growBin, MAX_BINS, Split, starts} from "./bins.js";
import type {Boxes} from "./boxes.js";
import type {References} from "./references.js";

/** By axis, what takes a doubled centre to its bin. */
const lows = new Float64Array(3);
const scales = new Float64Array(3);

/** Splits a node's references into two groups by their centres, with the binned SAH (Wald 2007). */
export class ObjectSplit extends Split {
  /** Finds the best split of the references from `start` up, given their box. */
  find({boxes, count: end}: References, start: number, box: Boxes): void {
    this.binCount = Math.min(MAX_BINS, 4 + ((end - start) >> 3));
    clearBins(this.binCount, box);
    for (let axis = 0; axis < 3; axis++) {
      spreadBins(boxes, start, end, axis, this.binCount);
      fillBins(boxes, start, end, axis);
    }
    this.sweep(end - start, starts);
  }

  /** Moves the references above the split to the top, and returns where they start. */
  apply(references: References, start: number): number {
    const {axis, bin} = this;
    const {boxes} = references;
    const middle = start + this.below;
    for (let i = start, j = middle; i < middle; i++) {
      if (binOf(boxes, 6 * i, axis) <= bin) continue;
      while (binOf(boxes, 6 * j, axis) > bin) j++;
      references.swap(i, j++);
    }
    return middle;
  }
}

function binOf(boxes: Boxes, at: number, axis: number): number {
  return ((boxes[at + axis] + boxes[at + axis + 3] - lows[axis]) * scales[axis]) | 0;
}

function spreadBins(boxes: Boxes, start: number, end: number, axis: number, count: number): void {
  let low = Infinity;
  let high = -Infinity;
  for (let at = 6 * start + axis; at < 6 * end; at += 6) {
    const centre = boxes[at] + boxes[at + 3];
    if (centre < low) low = centre;
    if (centre > high) high = centre;
  }
  lows[axis] = low;
  scales[axis] = high > low ? (0.99999 * count) / (high - low) : 0;
}

function fillBins(boxes: Boxes, start: number, end: number, axis: number): void {
  for (let at = 6 * start; at < 6 * end; at += 6) {
    const bin = MAX_BINS * axis + binOf(boxes, at, axis);
    starts[bin]++;
    growBin(bin, boxes, at);
  }
}
