import fc from "fast-check";
import {BoxGeometry, PerspectiveCamera, PlaneGeometry, SphereGeometry, Vector3} from "three";
import {mergeGeometries} from "three/addons/utils/BufferGeometryUtils.js";
import {expect, test} from "vitest";
import {completeScene} from "./complete.js";
import {contains} from "./measures.js";
import {material} from "./scene.js";
import {length, subtract} from "./vectors.js";

const LAMP = material({emission: [10, 10, 10]});
/** Mirroring a geometry turns its winding inwards. */
const room = (...size) => new BoxGeometry(...size).scale(-1, 1, 1);

/** The scene of some plain geometry and some lamps. */
function sceneOf(plain, lamps = [], rest = {}) {
  const parts = [plain, ...lamps].map((geometry) => [
    ...geometry.toNonIndexed().attributes.position.array
  ]);
  const materialIds = new Uint32Array(
    parts.flatMap((part, i) => Array(part.length / 9).fill(Math.min(i, 1)))
  );
  const materials = lamps.length ? [material(), LAMP] : undefined;
  return completeScene("test", {
    positions: new Float32Array(parts.flat()),
    materialIds,
    materials,
    ...rest
  });
}

test("the default camera sees all of an object, and fills much of the picture, at any scale", () => {
  const side = fc.constantFrom(0, 0.1, 1, 3);
  const property = fc.property(
    side,
    side,
    side,
    fc.integer({min: -8, max: 8}),
    (x, y, z, power) => {
      fc.pre(x * y + y * z + z * x > 0);
      const size = 10 ** power;
      const {camera, positions} = sceneOf(
        new BoxGeometry(x, y, z).translate(5, -2, 1).scale(size, size, size)
      );
      const lens = new PerspectiveCamera(camera.fovDegrees, 16 / 9, size / 1e3, size * 1e3);
      lens.position.set(...camera.eye);
      lens.lookAt(...camera.at);
      lens.updateMatrixWorld();
      let reach = 0;
      for (let i = 0; i < positions.length; i += 3) {
        const seen = new Vector3().fromArray(positions, i).project(lens);
        reach = Math.max(reach, Math.abs(seen.x), Math.abs(seen.y));
      }
      expect(reach).toBeGreaterThan(0.5);
      expect(reach).toBeLessThan(1);
    }
  );
  fc.assert(property, {seed: 1, numRuns: 200});
});

test("a room is seen and lit from inside, and a solid from outside", () => {
  const {camera, lights, bounds} = sceneOf(room(10, 3, 6));
  expect(
    [camera.eye, ...lights.map(({position}) => position)].every((p) => contains(bounds, p))
  ).toBe(true);
  const solid = sceneOf(new BoxGeometry(10, 3, 6));
  expect(contains(solid.bounds, solid.camera.eye)).toBe(false);
  expect(solid.lights.map(({kind}) => kind)).toEqual(["directional", "directional", "directional"]);
});

test("an object on a wide ground is framed as it would be alone", () => {
  const crate = new BoxGeometry(1, 2, 1).translate(3, 1, 0);
  const ground = new PlaneGeometry(500, 500).rotateX(-Math.PI / 2);
  const {camera, bounds} = sceneOf(mergeGeometries([crate, ground]));
  expect(camera).toEqual(sceneOf(crate).camera);
  expect(bounds.max).toEqual([250, 2, 250]);
});

test.each([1, -1])("a lit box is seen through its open side, however it is wound (%d)", (turn) => {
  const box = new BoxGeometry(2, 2, 2).scale(1, 1, turn);
  // The first two triangles are the wall at +x.
  box.setIndex([...box.index.array].slice(6));
  const panel = new PlaneGeometry(0.5, 0.5).rotateX(Math.PI / 2).translate(0, 0.99, 0);
  const {eye, at} = sceneOf(box, [panel]).camera;
  expect(at).toEqual([0, 0, 0]);
  expect(eye[0]).toBeGreaterThan(1);
  expect(eye.slice(1)).toEqual([0, 0]);
});

test("a pilot light does not take the place of the default lights", () => {
  const pilot = new PlaneGeometry(0.02, 0.02).translate(0, 0, 0.51);
  const kinds = sceneOf(new BoxGeometry(), [pilot]).lights.map(({kind}) => kind);
  expect(kinds).toEqual(["directional", "directional", "directional", "point"]);
});

test("a file's camera turns about a point halfway to the wall that it faces", () => {
  const view = {eye: [0, 0, 2], forward: [0, 0, -1], fovDegrees: 50};
  expect(sceneOf(room(10, 3, 6), [], {view}).camera.at).toEqual([0, 0, -0.5]);
});

test.each([1, -1])("a ceiling panel shines down, whichever way it is wound (%d)", (turn) => {
  const panel = new PlaneGeometry(1, 2, 4, 4).rotateX((turn * Math.PI) / 2).translate(1, 1.49, 0);
  const [light, ...others] = sceneOf(room(10, 3, 6), [panel]).lights;
  expect(others).toEqual([]);
  expect(light.standsIn).toBe(true);
  expect(light.intensity[0]).toBeCloseTo(20);
  expect(light.spot.direction[1]).toBeCloseTo(-1);
  expect(light.position).toEqual([expect.closeTo(1), expect.closeTo(1.35, 1), expect.closeTo(0)]);
});

test.each([
  ["globes", () => new SphereGeometry(0.2)],
  ["globes wound inwards", () => new SphereGeometry(0.2).scale(-1, 1, 1)],
  ["cubes", () => new BoxGeometry(0.23, 0.23, 0.23)]
])("glowing %s each get lights, just outside them", (_, bulb) => {
  const centres = [
    [-3, 0, 0],
    [3, 0.5, 1]
  ];
  const {lights} = sceneOf(
    room(10, 3, 6),
    centres.map((centre) => bulb().translate(...centre))
  );
  const distances = centres.map((centre) =>
    lights.map(({position}) => length(subtract(position, centre)))
  );
  expect(Math.min(...distances.flat())).toBeGreaterThan(0.2);
  for (const list of distances) expect(Math.min(...list)).toBeLessThan(0.5);
});

test("there are never more than eight lights, and the file's brightest come first", () => {
  const lamps = Array.from({length: 20}, (_, i) =>
    new PlaneGeometry(0.1, 0.1).translate(i / 3 - 3, 0, 0)
  );
  const own = (count) =>
    Array.from({length: count}, (_, i) => ({
      kind: "point",
      position: [0, 1, 0],
      intensity: [i, i, i]
    }));
  expect(sceneOf(room(10, 3, 6), lamps, {lights: own(3)}).lights).toHaveLength(8);
  const {lights} = sceneOf(room(10, 3, 6), lamps, {lights: own(12)});
  expect(lights.map(({intensity}) => intensity[0])).toEqual([11, 10, 9, 8, 7, 6, 5, 4]);
});
