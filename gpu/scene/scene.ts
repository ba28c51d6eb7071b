import type {Vec3} from "./vectors.js";

export type {Vec3};

/** Everything a ray tracer needs, as plain data that can cross to and from a worker. Y is up. */
export interface Scene {
  name: string;
  /** Nine a triangle, in world space. None is dropped, so a hit's index is its place in the file. */
  positions: Float32Array;
  /** Nine a triangle, all zero for one that is flat-shaded. Absent if all are. */
  normals?: Float32Array;
  /** Six a triangle, with v running down the image as in glTF. Absent without textures. */
  uvs?: Float32Array;
  /** One a triangle. */
  materialIds: Uint32Array;
  materials: Material[];
  textures: Texture[];
  /** At least one. */
  lights: Light[];
  camera: Camera;
  /** Of the triangles; a point at the origin if there are none. */
  bounds: Bounds;
  /** What was left out in reading the file, such as a texture that could not be found. */
  warnings?: string[];
}

export interface Material {
  /** Linear RGB. */
  color: Vec3;
  emission: Vec3;
  /** The share, from 0 to 1, reflected as by a perfect mirror tinted by `color`. */
  mirror: number;
  /** The share, from 0 to 1, handled as a smooth dielectric tinted by `color`. */
  glass: number;
  ior: number;
  /** The index of a texture that multiplies `color`. */
  texture?: number;
}

/** Eight-bit sRGB with alpha, top row first, repeating both ways. */
export interface Texture {
  width: number;
  height: number;
  pixels: Uint8Array;
}

export type Light = PointLight | DirectionalLight;

export interface PointLight {
  kind: "point";
  position: Vec3;
  intensity: Vec3;
  /** Full strength within the inner cone about `direction`, and none outside the outer. */
  spot?: {direction: Vec3; cosInner: number; cosOuter: number};
  /** Set if it stands in for emissive triangles, which a path tracer samples in its place. */
  standsIn?: true;
}

export interface DirectionalLight {
  kind: "directional";
  /** The way the light travels. */
  direction: Vec3;
  intensity: Vec3;
}

export interface Camera {
  eye: Vec3;
  /** What the camera looks at, and what orbiting turns about. */
  at: Vec3;
  /** Vertical. */
  fovDegrees: number;
}

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

/** A matte light grey, but for the properties given. */
export function material(properties: Partial<Material> = {}): Material {
  return {
    color: [0.7, 0.7, 0.7],
    emission: [0, 0, 0],
    mirror: 0,
    glass: 0,
    ior: 1.5,
    ...properties
  };
}
