import type {Camera} from "../../scene/scene.js";
import {cross, normalize, scale, subtract, type Vec3} from "../../scene/vectors.js";

export interface Size {
  width: number;
  height: number;
}

/** The items that cover a picture in the 8 by 4 tiles of shaders/render/view.wesl. */
export function tiledCount({width, height}: Size): number {
  return Math.ceil(width / 8) * Math.ceil(height / 4) * 32;
}

/** The value of `view` in shaders/render/view.wesl. */
export function viewOf(
  {eye, at, fovDegrees}: Camera,
  {width, height}: Size,
  {sample = 0, seed = 0, zoom = 1} = {}
): Record<string, number | Vec3> {
  const forward = normalize(subtract(at, eye));
  const level = cross(forward, [0, 1, 0]);
  const right: Vec3 = level.some((x) => x !== 0) ? normalize(level) : [1, 0, 0];
  const half = Math.tan((fovDegrees * Math.PI) / 360) / zoom;
  return {
    eye,
    forward,
    right: scale(right, (half * width) / height),
    up: scale(cross(right, forward), half),
    width,
    height,
    sample,
    seed
  };
}
