import {Bins, MAX_BINS, Split} from "./bins.js";
import {growBox} from "./boxes.js";
import type {References} from "./references.js";

/** Splits a node's references into two groups by their centres, with the binned SAH (Wald 2007). */
export class ObjectSplit extends Split {
  readonly #bins = new Bins();
  /** By axis, for centres that are left doubled. */
  readonly #lows = new Float64Array(3);
  readonly #scales = new Float64Array(3);

  /** Finds the best split of the references from `start` up. It costs Infinity if none parts them. */
  find({boxes, count: end}: References, start: number): void {
    const bins = this.#bins;
    const binCount = Math.min(MAX_BINS, 4 + ((end - start) >> 2));
    this.cost = Infinity;
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let at = 6 * start + axis; at < 6 * end; at += 6) {
        const centre = boxes[at] + boxes[at + 3];
        if (centre < low) low = centre;
        if (centre > high) high = centre;
      }
      if (high === low) continue;
      const scale = (0.99999 * binCount) / (high - low);
      this.#lows[axis] = low;
      this.#scales[axis] = scale;
      bins.clear(binCount);
      for (let at = 6 * start; at < 6 * end; at += 6) {
        const bin = ((boxes[at + axis] + boxes[at + axis + 3] - low) * scale) | 0;
        growBox(bins.boxes, 6 * bin, boxes, at);
        bins.ends[bin] = ++bins.starts[bin];
      }
      bins.sweep(binCount, end - start, axis, this);
    }
  }

  /** Moves the references above the split to the top, and returns where they start. */
  apply(references: References, start: number): number {
    const {axis, bin} = this;
    const {boxes} = references;
    const low = this.#lows[axis];
    const scale = this.#scales[axis];
    const isAbove = (i: number): boolean =>
      (((boxes[6 * i + axis] + boxes[6 * i + axis + 3] - low) * scale) | 0) > bin;
    const middle = start + this.below;
    for (let i = start, j = middle; i < middle; i++) {
      if (!isAbove(i)) continue;
      while (isAbove(j)) j++;
      references.swap(i, j++);
    }
    return middle;
  }
}
