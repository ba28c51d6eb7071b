import {centreOf, contains, radiusOf} from "./measures.js";
import {probe} from "./probe.js";
import type {Bounds, Camera, Scene} from "./scene.js";
import {add, cross, dot, normalize, scale, subtract, type Vec3} from "./vectors.js";

/** A camera as files give it: with a direction, but nothing to orbit about. */
export interface View {
  eye: Vec3;
  forward: Vec3;
  fovDegrees: number;
}

type Geometry = Pick<Scene, "positions" | "bounds" | "materials">;

const AXES: Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1]
];
const OBJECT_FOV_DEGREES = 35;
const ROOM_FOV_DEGREES = 60;

/** Gives a file's view a pivot: halfway across a room, or level with the middle of an object. */
export function cameraFrom({eye, forward, fovDegrees}: View, scene: Geometry): Camera {
  const {positions, bounds} = scene;
  // Looking straight up or down would leave "y is up" without meaning.
  const direction = Math.abs(forward[1]) > 0.99999 ? normalize([0, forward[1], -0.005]) : forward;
  const toCentre = dot(subtract(centreOf(bounds), eye), direction);
  const toSurface = probe(positions, eye, direction).ahead?.distance;
  const depth = contains(bounds, eye) && toSurface ? toSurface / 2 : toCentre;
  const at = add(eye, scale(direction, depth > 0 ? depth : radiusOf(bounds)));
  return {eye, at, fovDegrees};
}

/** A camera inside the scene if that is a room, and otherwise outside with all of it in sight. */
export function defaultCamera(scene: Geometry): Camera {
  return roomCamera(scene) ?? objectCamera(scene.bounds);
}

function roomCamera({positions, bounds, materials}: Geometry): Camera | undefined {
  const at = centreOf(bounds);
  at[1] = 0.6 * bounds.min[1] + 0.4 * bounds.max[1];
  const spans = [];
  for (const [index, axis] of AXES.entries()) {
    // From inside a solid we would see the backs of its faces.
    const {ahead, behind} = probe(positions, at, axis);
    // A courtyard has no ceiling; nor has a cup, but that is of one material or two.
    const openToSky = index === 1 && !ahead && materials.length > 3;
    if (!behind?.front || !(ahead?.front || openToSky)) return undefined;
    spans.push({axis, room: ahead?.distance ?? 0});
  }
  const {axis, room} = spans[0].room > spans[2].room ? spans[0] : spans[2];
  return {eye: add(at, scale(axis, 0.8 * room)), at, fovDegrees: ROOM_FOV_DEGREES};
}

function objectCamera(bounds: Bounds): Camera {
  const [x, y, z] = subtract(bounds.max, bounds.min);
  // Lean towards the box's larger faces, so that a flat thing is never seen edge-on.
  const faces = normalize([y * z, z * x, x * y]);
  const back = normalize(add([0.1, 0.2, 1], [2 * faces[0] ** 8, faces[1] ** 8, 0]));
  const right = normalize(cross([0, 1, 0], back));
  const up = cross(back, right);
  const slope = Math.tan((OBJECT_FOV_DEGREES * Math.PI) / 360);
  let distance = 1.2 * radiusOf(bounds);
  for (let corner = 0; corner < 8; corner++) {
    const offset = scale([corner & 1 ? x : -x, corner & 2 ? y : -y, corner & 4 ? z : -z], 0.5);
    const reach = Math.max(Math.abs(dot(offset, up)), Math.abs(dot(offset, right)) / (4 / 3));
    distance = Math.max(distance, dot(offset, back) + (1.05 * reach) / slope);
  }
  const at = centreOf(bounds);
  return {eye: add(at, scale(back, distance)), at, fovDegrees: OBJECT_FOV_DEGREES};
}
