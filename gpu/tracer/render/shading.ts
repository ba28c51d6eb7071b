import {createBuffer} from "../../device/buffers.js";
import type {Binding} from "../../device/job.js";
import type {Kernel} from "../../device/kernel.js";
import type {Scope} from "../../device/scope.js";
import {createUniform} from "../../device/uniforms.js";
import {MAX_LIGHTS} from "../../scene/limits.js";
import {areaVector, radiusOf} from "../../scene/measures.js";
import type {Light, Scene} from "../../scene/scene.js";
import {add, length, scale, subtract, type Vec3} from "../../scene/vectors.js";
import {checkFits} from "../../trees/tree.js";

/** A notebook may add lights to the few that a file's scene gets. */
export const LIGHT_SLOTS = 32 * MAX_LIGHTS;

/** The share of the direct light that stands in for all the bounces that Whitted leaves out. */
const AMBIENT_SHARE = 0.045;
const MATERIAL_WORDS = 12;

export interface Lighting {
  /** Whether emitting triangles light the scene themselves, in place of the lights that stand for them. */
  emitters: boolean;
  /** What rays that leave the scene see. A faint glow unless given. */
  sky?: Vec3;
}

/** Puts what shading needs of a scene on the GPU, as shaders/render/scene.wesl reads it. */
export function bindShading(
  scope: Scope,
  scene: Scene,
  kernels: Kernel[],
  lighting: Lighting
): Record<string, Binding> {
  if (scene.lights.length > LIGHT_SLOTS) {
    throw new RangeError(
      `${scene.name} has ${scene.lights.length} lights, and the limit is ${LIGHT_SLOTS}`
    );
  }
  const parts: ArrayBufferView[] = [scene.positions];
  let wordCount = scene.positions.length;
  const append = (part?: ArrayBufferView): number => {
    if (!part) return 0;
    parts.push(part);
    return (wordCount += part.byteLength / 4) - part.byteLength / 4;
  };
  const texels = scene.textures.map(({pixels}) => append(pixels));
  const emitters = lighting.emitters ? listEmitters(scene) : {entries: new Uint32Array(), power: 0};
  const lights = scene.lights.filter((light) => !(lighting.emitters && "standsIn" in light));
  const ambient = ambientOf(scene);
  const contents = {
    sky: lighting.sky ?? scale(ambient, 1.5),
    ambient,
    size: 2 * radiusOf(scene.bounds),
    normals: append(scene.normals),
    uvs: append(scene.uvs),
    materialIds: append(scene.materialIds),
    materials: append(packMaterials(scene, texels)),
    emitters: append(emitters.entries),
    emitterCount: emitters.entries.length / 2,
    emittedPower: emitters.power,
    lightCount: lights.length
  };

  checkFits(scope, scene, "shading", 4 * wordCount);
  const words = createBuffer(scope, "scene", 4 * wordCount);
  let offset = 0;
  for (const part of parts) {
    scope.device.queue.writeBuffer(words, offset, part as ArrayBufferView<ArrayBuffer>);
    offset += part.byteLength;
  }
  const slots = Array.from({length: LIGHT_SLOTS}, (_, i) => (lights[i] ? lightOf(lights[i]) : {}));
  return {
    words,
    contents: createUniform(scope, kernels, "contents", contents).buffer,
    lights: createUniform(scope, kernels, "lights", slots).buffer
  };
}

function packMaterials({materials, textures}: Scene, texels: number[]): Uint32Array {
  const words = new Uint32Array(MATERIAL_WORDS * materials.length);
  const floats = new Float32Array(words.buffer);
  materials.forEach(({color, mirror, emission, glass, ior, texture}, index) => {
    floats.set([...color, mirror, ...emission, glass, ior], MATERIAL_WORDS * index);
    if (texture === undefined) return;
    const {width, height} = textures[texture];
    words.set([texels[texture], width, height], MATERIAL_WORDS * index + 9);
  });
  return words;
}

/** Each emitting triangle, with the share of all the power that it and those before it emit. */
function listEmitters({positions, materials, materialIds}: Scene): {
  entries: Uint32Array;
  power: number;
} {
  const glows = materials.map(({emission: [r, g, b]}) => (r + g + b) / 3);
  const found: [triangle: number, powerSoFar: number][] = [];
  let power = 0;
  materialIds.forEach((id, triangle) => {
    const own = glows[id] && glows[id] * length(areaVector(positions, triangle));
    if (own > 0) found.push([triangle, (power += own)]);
  });
  const entries = new Uint32Array(2 * found.length);
  const floats = new Float32Array(entries.buffer);
  found.forEach(([triangle, powerSoFar], index) => {
    entries[2 * index] = triangle;
    floats[2 * index + 1] = powerSoFar / power;
  });
  return {entries, power};
}

function lightOf(light: Light): Record<string, number | Vec3> {
  // No cosine is this low, so a light with no cone is at full strength all round.
  const allRound = {cosInner: -2, cosOuter: -3, intensity: light.intensity};
  if (light.kind === "directional") return {...allRound, distant: 1, direction: light.direction};
  const {position, spot} = light;
  const cone = spot && {...spot, cosInner: Math.max(spot.cosInner, spot.cosOuter + 1e-4)};
  return {...allRound, position, ...cone};
}

function ambientOf({lights, camera, bounds}: Scene): Vec3 {
  let sum: Vec3 = [0, 0, 0];
  for (const light of lights) {
    const distance =
      light.kind === "point"
        ? Math.max(length(subtract(light.position, camera.at)), radiusOf(bounds) / 4)
        : 1;
    sum = add(sum, scale(light.intensity, AMBIENT_SHARE / (distance || 1) ** 2));
  }
  return sum;
}
