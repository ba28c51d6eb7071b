import fc from "fast-check";
import {expect, test} from "vitest";
import {areaVector} from "../measures.js";
import {triangulate} from "./polygons.js";

/** The signed areas of the triangles that a flat outline is cut into, when it faces along `axis`. */
function cut(outline, axis = 2) {
  const points = outline.map(([u, v]) => [0, 1, 2].map((k) => [7, u, v][(k - axis + 3) % 3]));
  const places = triangulate(new Float32Array(points.flat()), [...points.keys()], points.length);
  const positions = new Float32Array(places.flatMap((place) => points[place]));
  return Array.from({length: places.length / 3}, (_, i) => areaVector(positions, i)[axis]);
}

const sum = (values) => values.reduce((a, b) => a + b, 0);
const shoelace = (outline) =>
  sum(
    outline.map(
      ([x, y], i) =>
        x * outline.at(i + 1 - outline.length)[1] - y * outline.at(i + 1 - outline.length)[0]
    )
  ) / 2;

test("a star of n corners becomes n - 2 triangles that cover it once, wound as it is", () => {
  const radii = fc.array(fc.integer({min: 1, max: 20}), {minLength: 4, maxLength: 30});
  const property = fc.property(radii, fc.constantFrom(1, -1), fc.nat(2), (radii, turn, axis) => {
    const outline = radii.map((radius, i) =>
      [Math.cos, Math.sin].map((f) =>
        Math.fround(radius * f((turn * 2 * Math.PI * i) / radii.length))
      )
    );
    const areas = cut(outline, axis);
    expect(areas).toHaveLength(radii.length - 2);
    expect(sum(areas.map(Math.abs))).toBeCloseTo(Math.abs(shoelace(outline)), 6);
    expect(sum(areas)).toBeCloseTo(shoelace(outline), 6);
  });
  fc.assert(property, {seed: 1, numRuns: 1000});
});

test("a dart is cut from its notch, wherever its corners start", () => {
  const dart = [
    [0, 0],
    [4, 2],
    [0, 4],
    [3, 2]
  ];
  for (let start = 0; start < 4; start++)
    expect(cut([...dart.slice(start), ...dart.slice(0, start)])).toEqual([1, 1]);
});

test("repeated and collinear corners still count", () => {
  const areas = cut([
    [2, 0],
    [2, 1],
    [2, 1],
    [1, 1],
    [1, 2],
    [0, 2],
    [0, 1],
    [0, 0],
    [1, 0]
  ]);
  expect(areas).toHaveLength(7);
  expect(sum(areas.map(Math.abs))).toBe(3);
});

test("a concave face past the limit is refused at once", () => {
  const saw = Array.from({length: 100_001}, (_, i) => [i, i % 2]);
  expect(() => cut(saw)).toThrow("100,001 corners is past the limit of 100,000");
});
