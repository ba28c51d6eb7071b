/** Boxes lie in flat arrays as six numbers, the low corner and then the high, from an offset. */
export type Boxes = Float32Array;

export function emptyBoxes(count: number): Boxes {
  const boxes = new Float32Array(6 * count);
  for (let at = 0; at < boxes.length; at += 6) clearBox(boxes, at);
  return boxes;
}

export function clearBox(box: Boxes, at: number): void {
  box[at] = box[at + 1] = box[at + 2] = Infinity;
  box[at + 3] = box[at + 4] = box[at + 5] = -Infinity;
}

export function isEmpty(box: Boxes, at: number): boolean {
  return box[at] > box[at + 3] || box[at + 1] > box[at + 4] || box[at + 2] > box[at + 5];
}

export function copyBox(box: Boxes, at: number, source: Boxes, from: number): void {
  box[at] = source[from];
  box[at + 1] = source[from + 1];
  box[at + 2] = source[from + 2];
  box[at + 3] = source[from + 3];
  box[at + 4] = source[from + 4];
  box[at + 5] = source[from + 5];
}

/** Grows a box to hold another. */
export function growBox(box: Boxes, at: number, other: Boxes, from: number): void {
  if (other[from] < box[at]) box[at] = other[from];
  if (other[from + 1] < box[at + 1]) box[at + 1] = other[from + 1];
  if (other[from + 2] < box[at + 2]) box[at + 2] = other[from + 2];
  if (other[from + 3] > box[at + 3]) box[at + 3] = other[from + 3];
  if (other[from + 4] > box[at + 4]) box[at + 4] = other[from + 4];
  if (other[from + 5] > box[at + 5]) box[at + 5] = other[from + 5];
}

/** Grows a box to hold a point. */
export function addPoint(box: Boxes, at: number, points: Float32Array, from: number): void {
  for (let axis = 0; axis < 3; axis++) {
    const value = points[from + axis];
    if (value < box[at + axis]) box[at + axis] = value;
    if (value > box[at + 3 + axis]) box[at + 3 + axis] = value;
  }
}

/** Shrinks a box to what it shares with another. */
export function overlapBox(box: Boxes, at: number, other: Boxes, from: number): void {
  for (let i = 0; i < 3; i++) {
    if (other[from + i] > box[at + i]) box[at + i] = other[from + i];
    if (other[from + 3 + i] < box[at + 3 + i]) box[at + 3 + i] = other[from + 3 + i];
  }
}

/** Half the surface area of a box that is not empty: the SAH needs only ratios. */
export function halfArea(box: Boxes, at: number): number {
  const x = box[at + 3] - box[at];
  const y = box[at + 4] - box[at + 1];
  const z = box[at + 5] - box[at + 2];
  return x * y + z * (x + y);
}

/** The half area of the smallest box that holds both. */
export function unionArea(a: Boxes, i: number, b: Boxes, j: number): number {
  const x = greater(a[i + 3], b[j + 3]) - lesser(a[i], b[j]);
  const y = greater(a[i + 4], b[j + 4]) - lesser(a[i + 1], b[j + 1]);
  const z = greater(a[i + 5], b[j + 5]) - lesser(a[i + 2], b[j + 2]);
  return x * y + z * (x + y);
}

/** A minimum with no branch to mispredict. It may round, so it serves costs and never a tree's boxes. */
export function lesser(a: number, b: number): number {
  return 0.5 * (a + b - Math.abs(a - b));
}

/** The maximum to match. */
export function greater(a: number, b: number): number {
  return 0.5 * (a + b + Math.abs(a - b));
}

/** A float32 at or just above the value. */
export function roundUp(value: number): number {
  const nearest = Math.fround(value);
  return nearest >= value ? nearest : Math.fround(nearest + Math.abs(nearest) * 2 ** -23);
}

/** A float32 at or just below the value. */
export function roundDown(value: number): number {
  return -roundUp(-value);
}
