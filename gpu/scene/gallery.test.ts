import fc from "fast-check";
import {expect, test} from "vitest";
import {gallery} from "./gallery.js";
import {areaVector} from "./measures.js";
import {probe} from "./probe.js";
import {add, dot, length, normalize, scale, subtract, vectorAt} from "./vectors.js";

const full = await gallery();
const rough = await gallery({detail: 0.01});

test("the gallery has over 100,000 triangles, or a few thousand at low detail", () => {
  expect(full.materialIds.length).toBeGreaterThan(100_000);
  expect(rough.materialIds.length).toBeLessThan(6000);
  for (const {positions, normals, materials} of [full, rough]) {
    expect(positions.every(Number.isFinite) && normals.every(Number.isFinite)).toBe(true);
    expect(
      materials.some(({mirror}) => mirror === 1) && materials.some(({glass}) => glass === 1)
    ).toBe(true);
  }
});

test("no ray from the camera escapes", () => {
  const component = fc.integer({min: -1000, max: 1000});
  const property = fc.property(fc.tuple(component, component, component), (direction) => {
    fc.pre(length(direction) > 0);
    const {ahead, behind} = probe(rough.positions, rough.camera.eye, normalize(direction));
    return Boolean(ahead && behind);
  });
  fc.assert(property, {seed: 1, numRuns: 500});
});

test.each([
  ["full", full],
  ["low", rough]
])("at %s detail, glass is closed and wound outwards", (_, scene) => {
  const {positions, normals, materials, materialIds} = scene;
  const edges = new Set();
  let volume = 0;
  materialIds.forEach((id, triangle) => {
    if (materials[id].glass === 0) return;
    const corners = [0, 3, 6].map((k) => vectorAt(positions, 9 * triangle + k));
    corners.forEach((corner, k) => edges.add(`${corner.join()} ${corners[(k + 1) % 3].join()}`));
    volume += dot(corners[0], areaVector(positions, triangle)) / 3;
    expect(dot(areaVector(positions, triangle), vectorAt(normals, 9 * triangle))).toBeGreaterThan(
      0
    );
  });
  expect([...edges].filter((edge) => !edges.has(edge.split(" ").reverse().join(" ")))).toEqual([]);
  expect(volume).toBeGreaterThan(0.1);
});

test("nothing stands between the centrepiece and a light, or the camera as it orbits", () => {
  const {eye, at} = full.camera;
  const radius = length(subtract(eye, at));
  const orbit = Array.from({length: 16}, (_, i) =>
    add(at, scale([Math.sin(0.4 * i), 0, Math.cos(0.4 * i)], radius))
  );
  for (const point of [...orbit, ...full.lights.map(({position}) => position)]) {
    const {ahead} = probe(full.positions, point, normalize(subtract(at, point)));
    expect(Math.abs(length(subtract(at, point)) - ahead.distance)).toBeLessThan(1.2);
  }
});
