import {type Boxes, clearBox, copyBox, emptyBoxes, growBox, halfArea} from "./boxes.js";

export const MAX_BINS = 32;

/** The cheapest split found so far. It lies after `bin`. */
export class Split {
  /** Each side's area times its count. */
  cost = Infinity;
  axis = 0;
  bin = 0;
  below = 0;
  above = 0;
  /** The two sides' boxes. */
  readonly boxes: Boxes = emptyBoxes(2);
}

/** Slices of a node along one axis, and what starts and ends in each. */
export class Bins {
  readonly boxes: Boxes = emptyBoxes(MAX_BINS);
  readonly starts = new Int32Array(MAX_BINS);
  readonly ends = new Int32Array(MAX_BINS);
  readonly #aboveBoxes: Boxes = emptyBoxes(MAX_BINS + 1);
  readonly #below: Boxes = emptyBoxes(1);

  clear(count: number): void {
    for (let bin = 0; bin < count; bin++) {
      clearBox(this.boxes, 6 * bin);
      this.starts[bin] = this.ends[bin] = 0;
    }
  }

  /** Replaces `best` with the cheapest plane between these bins, if that is cheaper. */
  sweep(count: number, total: number, axis: number, best: Split): void {
    const {boxes, starts, ends} = this;
    const aboveBoxes = this.#aboveBoxes;
    const belowBox = this.#below;
    clearBox(aboveBoxes, 6 * count);
    for (let bin = count - 1; bin > 0; bin--) {
      copyBox(aboveBoxes, 6 * bin, aboveBoxes, 6 * bin + 6);
      growBox(aboveBoxes, 6 * bin, boxes, 6 * bin);
    }
    clearBox(belowBox, 0);
    for (let bin = 0, below = 0, above = total; bin < count - 1; bin++) {
      growBox(belowBox, 0, boxes, 6 * bin);
      below += starts[bin];
      above -= ends[bin];
      if (below === 0 || above === 0) continue;
      const cost = halfArea(belowBox, 0) * below + halfArea(aboveBoxes, 6 * bin + 6) * above;
      if (!(cost < best.cost)) continue;
      best.cost = cost;
      best.axis = axis;
      best.bin = bin;
      best.below = below;
      best.above = above;
      copyBox(best.boxes, 0, belowBox, 0);
      copyBox(best.boxes, 6, aboveBoxes, 6 * bin + 6);
    }
  }
}
