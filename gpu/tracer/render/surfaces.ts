import {createBuffer, writeBuffer} from "../../device/buffers.js";
import type {Scope} from "../../device/scope.js";
import {areaVector} from "../../scene/measures.js";
import type {Scene} from "../../scene/scene.js";
import {length} from "../../scene/vectors.js";
import {checkFits, type Tree} from "../../trees/tree.js";

const MATERIAL_WORDS = 12;

/** A scene's triangles, materials and textures on the GPU: `words` in shaders/render/scene.wesl. */
export interface Surfaces {
  /** The positions come first. */
  words: GPUBuffer;
  /** Where each other array starts, in words, or 0 if the scene lacks it. */
  starts: Record<"normals" | "uvs" | "materialIds" | "materials" | "emitters", number>;
  emitterCount: number;
  emittedPower: number;
}

interface Uploaded {
  surfaces: Surfaces;
  scene: Scene;
  /** As they were then, in JSON. */
  materials: string;
}

/** By a tree's buffers. Surfaces are uploaded once, so that an edit of a kernel sends no triangles. */
const kept = new WeakMap<Tree["buffers"], Uploaded>();

export function surfacesOf(scope: Scope, {scene, buffers, scope: owner}: Tree): Surfaces {
  const found = kept.get(buffers) ?? upload(owner, scene);
  kept.set(buffers, found);
  // A cell may have changed a material in place, or copied the tree to give it another scene.
  const same = found.scene === scene && found.materials === JSON.stringify(scene.materials);
  return same ? found.surfaces : uploadSurfaces(scope, scene);
}

/** Sends a scene's surfaces while its tree is being built, when a link would be idle. */
export async function sendSurfacesDuring(
  building: Promise<Tree>,
  scope: Scope,
  scene: Scene
): Promise<Tree> {
  // If they cannot be sent, that is for whatever first needs them to say.
  const sending = Promise.resolve()
    .then(() => upload(scope, scene))
    .catch(() => undefined);
  const [tree, uploaded] = await Promise.all([building, sending]);
  if (uploaded) kept.set(tree.buffers, uploaded);
  return tree;
}

function upload(scope: Scope, scene: Scene): Uploaded {
  return {
    surfaces: uploadSurfaces(scope, scene),
    scene,
    materials: JSON.stringify(scene.materials)
  };
}

function uploadSurfaces(scope: Scope, scene: Scene): Surfaces {
  const parts: ArrayBufferView[] = [scene.positions];
  let wordCount = scene.positions.length;
  const append = (part?: ArrayBufferView): number => {
    if (!part) return 0;
    parts.push(part);
    return (wordCount += part.byteLength / 4) - part.byteLength / 4;
  };
  const texels = scene.textures.map(({pixels}) => append(pixels));
  const {entries, power} = listEmitters(scene);
  const starts = {
    normals: append(scene.normals),
    uvs: append(scene.uvs),
    materialIds: append(scene.materialIds),
    materials: append(packMaterials(scene, texels)),
    emitters: append(entries)
  };
  checkFits(scope, scene, "shading", 4 * wordCount);
  const words = createBuffer(scope, "scene", 4 * wordCount);
  let offset = 0;
  for (const part of parts) {
    writeBuffer(scope.device, words, part, offset);
    offset += part.byteLength;
  }
  return {words, starts, emitterCount: entries.length / 2, emittedPower: power};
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
