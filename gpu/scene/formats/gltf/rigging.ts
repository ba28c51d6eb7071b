import type {View} from "../../camera.js";
import type {Light} from "../../scene.js";
import {normalize, scale, subtract, vectorAt, type Vec3} from "../../vectors.js";
import {entry, extension, numbers, type Json} from "./json.js";
import type {Placed} from "./nodes.js";

interface Punctual {
  type: string;
  color?: number[];
  intensity?: number;
  spot?: {innerConeAngle?: number; outerConeAngle?: number};
}

/** The tracer has no parallel projection, so a long lens from far back stands in for one. */
const LONG_LENS_DEGREES = 10;

/** Cameras and lights face down their node's negative z. */
function poseOf({world}: Placed): {position: Vec3; direction: Vec3} {
  const direction = normalize(subtract([0, 0, 0], vectorAt(world, 8)));
  return {position: vectorAt(world, 12), direction};
}

export function viewOf(json: Json, placed: Placed): View | undefined {
  if (placed.node.camera === undefined) return undefined;
  const {perspective, orthographic} = entry(json, "cameras", placed.node.camera);
  const {position, direction: forward} = poseOf(placed);
  const back = Math.abs(orthographic?.ymag ?? 0) / Math.tan((LONG_LENS_DEGREES * Math.PI) / 360);
  const fovDegrees = orthographic ? LONG_LENS_DEGREES : ((perspective?.yfov ?? 0) * 180) / Math.PI;
  const usable = fovDegrees > 0 && fovDegrees < 180 && forward.some(Boolean);
  return usable ? {eye: subtract(position, scale(forward, back)), forward, fovDegrees} : undefined;
}

export function lightOf(json: Json, placed: Placed): Light | undefined {
  const index = extension<{light: number}>(placed.node, "KHR_lights_punctual")?.light;
  if (index === undefined) return undefined;
  const light = extension<{lights?: Punctual[]}>(json, "KHR_lights_punctual")?.lights?.[index];
  if (!light) throw new Error(`its light, ${index}, is out of range`);
  const {position, direction} = poseOf(placed);
  const intensity = scale(numbers<Vec3>("color", light.color, [1, 1, 1]), light.intensity ?? 1);
  if (light.type === "directional") return {kind: "directional", direction, intensity};
  if (light.type !== "spot") return {kind: "point", position, intensity};
  const {innerConeAngle = 0, outerConeAngle = Math.PI / 4} = light.spot ?? {};
  const cosOuter = Math.cos(outerConeAngle);
  const cosInner = Math.max(Math.cos(innerConeAngle), cosOuter + 0.001);
  return {kind: "point", position, intensity, spot: {direction, cosInner, cosOuter}};
}
