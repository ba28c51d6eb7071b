import type {GLTF} from "@gltf-transform/core";
import {Palette} from "../../colors.js";
import type {Model} from "../../complete.js";
import {MAX_LIGHTS} from "../../limits.js";
import {IDENTITY, mirrors, normalMatrix, transformAll, type Matrix} from "../../matrices.js";
import {checkCoordinates} from "../../refusal.js";
import {normalizeAll, Soup} from "../../soup.js";
import {PROGRESS_MASK, type Reading} from "../format.js";
import {Accessors} from "./accessors.js";
import {unpack} from "./container.js";
import {at, entry, type Json} from "./json.js";
import {readSurfaces} from "./materials.js";
import {countInstances, instancesOf, placeNodes, type Placed} from "./nodes.js";
import {jointMatrices, morph, skin} from "./poses.js";
import {countTriangles, dracoOf, readPrimitive, type Primitive} from "./primitives.js";
import {lightOf, viewOf} from "./rigging.js";
import {openViews} from "./views.js";

/** One primitive, as one node shows it. */
interface Draw {
  place: string;
  placed: Placed;
  mesh: GLTF.IMesh;
  definition: GLTF.IMeshPrimitive;
  triangles: number;
}

/** Reads glTF 2, as JSON or GLB: the default scene, at rest, with every instance in world space. */
export async function readGltf(bytes: Uint8Array, reading: Reading): Promise<Model> {
  const {json, binary} = unpack(bytes);
  const nodes = placeNodes(json);
  const shown = nodes.filter(({visible}) => visible);
  const accessors = new Accessors(json, await openViews(json, binary, reading));
  const draws = shown.flatMap((placed) => listDraws(json, placed, accessors));
  const total = draws.reduce((sum, {triangles}) => sum + triangles, 0);
  if (total === 0)
    throw new Error("there are no faces: the scene is empty, or only points and lines");
  const soup = new Soup(total);

  const {materials, mappings, textures} = await readSurfaces(json, accessors.views, reading);
  const plain = materials.length - 1;
  const palette = new Palette(materials);
  const compressed = draws.some(({definition}) => dracoOf(definition));
  const withDraco = compressed ? await (await import("./draco.js")).openDraco() : undefined;
  const worlds = new Map(nodes.map(({index, world}) => [index, world]));
  // A primitive is decoded once, and kept only until its last use.
  const lastDraws = new Map(draws.map((draw) => [draw.definition, draw]));
  const decoded = new Map<GLTF.IMeshPrimitive, Primitive>();

  const add = (primitive: Primitive, matrix: Matrix, id: number): void => {
    const {indices, uvs, colors} = primitive;
    const positions = transformAll(matrix, primitive.positions);
    checkCoordinates(positions, "once transformed, vertex", 3);
    const normals =
      primitive.normals && normalizeAll(transformAll(normalMatrix(matrix), primitive.normals));
    const swap = Number(mirrors(matrix));
    for (let i = 0; i < indices.length; i += 3) {
      if ((soup.count & PROGRESS_MASK) === 0) reading.progress("Reading", soup.count / total);
      const a = indices[i];
      const b = indices[i + 1 + swap];
      const c = indices[i + 2 - swap];
      soup.add(positions, a, b, c, colors ? palette.materialId(id, colors, a, b, c) : id);
      if (normals) soup.smooth(normals, a, b, c);
      if (uvs) soup.map(uvs, a, b, c);
    }
  };

  for (const draw of draws) {
    const {placed, mesh, definition} = draw;
    at(draw.place, () => {
      if (definition.material !== undefined) entry(json, "materials", definition.material);
      const id = definition.material ?? plain;
      const rest =
        decoded.get(definition) ?? readPrimitive(definition, accessors, withDraco, mappings[id]);
      if (lastDraws.get(definition) === draw) decoded.delete(definition);
      else decoded.set(definition, rest);
      const {weights = mesh.weights, skin: skinIndex} = placed.node;
      const primitive = morph(rest, definition.targets, weights, accessors);
      if (skinIndex !== undefined && primitive.influences.length > 0) {
        add(skin(primitive, jointMatrices(skinIndex, worlds, accessors)), IDENTITY, id);
      } else {
        for (const matrix of instancesOf(placed, accessors)) add(primitive, matrix, id);
      }
    });
  }

  const collect = <T>(read: (json: Json, placed: Placed) => T | undefined): T[] =>
    shown.flatMap((placed) => at(`nodes[${placed.index}]`, () => read(json, placed)) ?? []);
  const lights = collect(lightOf);
  if (lights.length > MAX_LIGHTS) {
    reading.warn(`only the brightest ${MAX_LIGHTS} of the ${lights.length} lights are kept`);
  }
  return {...soup.finish(), materials, textures, lights, view: collect(viewOf)[0]};
}

function listDraws(json: Json, placed: Placed, accessors: Accessors): Draw[] {
  const {index, node} = placed;
  if (node.mesh === undefined) return [];
  const mesh = at(`nodes[${index}]`, () => entry(json, "meshes", node.mesh!));
  const instances = at(`nodes[${index}]`, () => countInstances(node, accessors));
  return (mesh.primitives ?? []).flatMap((definition, i) => {
    const place = `meshes[${node.mesh}].primitives[${i}]`;
    const triangles = instances * at(place, () => countTriangles(definition, accessors));
    return triangles > 0 ? {place, placed, mesh, definition, triangles} : [];
  });
}
