import {copyBox, emptyBoxes, halfArea, isEmpty, overlapBox} from "./boxes.js";
import {withRoom} from "./growing.js";
import {type Hierarchy, MAX_DEPTH} from "./hierarchy.js";
import {ObjectSplit} from "./object-split.js";
import type {Primitives} from "./primitives.js";
import {References} from "./references.js";
import {SpatialSplit} from "./spatial-split.js";

/** Cutting is tried where the children would overlap by this share of the scene's area. */
const MIN_OVERLAP = 1e-5;

/** Builds top-down by the surface area heuristic, making at most `spareLeaves` more by cutting. */
export function buildSah(primitives: Primitives, spareLeaves: number): Hierarchy {
  const references = new References(primitives);
  const byObject = new ObjectSplit();
  const bySpace = new SpatialSplit(primitives.corners);
  const overlap = emptyBoxes(1);
  let boxes = new Float32Array(12 * primitives.count);
  let children = new Int32Array(4 * primitives.count);
  let count = 0;
  let spent = 0;

  /** Parts the references from `start` up, and returns where the second child's begin. */
  function split(node: number, start: number, depth: number, spare: number): number {
    const size = references.count - start;
    const half = start + (size >> 1);
    if (size === 2 || depth + 32 - Math.clz32(size) >= MAX_DEPTH) return half;
    byObject.find(references, start);
    if (byObject.cost === Infinity) return half;
    copyBox(overlap, 0, byObject.boxes, 0);
    overlapBox(overlap, 0, byObject.boxes, 6);
    const overlaps =
      !isEmpty(overlap, 0) && halfArea(overlap, 0) > MIN_OVERLAP * halfArea(boxes, 0);
    if (overlaps && spare >= 1) {
      bySpace.find(references, start, boxes, 6 * node);
      if (bySpace.cost < byObject.cost && bySpace.below + bySpace.above - size <= spare) {
        const middle = bySpace.apply(references, start);
        spent += references.count - start - size;
        return middle > start && middle < references.count ? middle : half;
      }
    }
    return byObject.apply(references, start);
  }

  /** Makes a subtree of the references from `start` up, cutting until `spent` reaches `limit`. */
  function build(start: number, depth: number, limit: number): number {
    const node = count++;
    boxes = withRoom(boxes, 6 * count);
    children = withRoom(children, 2 * count);
    references.bound(start, boxes, 6 * node);
    if (references.count - start === 1) {
      children[2 * node] = ~references.primitives[--references.count];
      return node;
    }
    const middle = split(node, start, depth, limit - spent);
    // The child that is built first must leave the other some of the cuts.
    const reserved = (0.5 * (limit - spent) * (middle - start)) / (references.count - start);
    const above = build(middle, depth + 1, limit - reserved);
    const below = build(start, depth + 1, limit);
    children[2 * node] = below;
    children[2 * node + 1] = above;
    return node;
  }

  const root = build(0, 0, spareLeaves);
  return {root, count, boxes, children};
}
