import package::geometry::ray::{Hit, MISS};
import package::geometry::watertight::{Shear, along, barycentrics, covers, nearlyCovers, project};
import package::steps::countStep;

// The triangles abc and acd. A lone triangle has d = c.
struct Primitive {
  // The twelve coordinates of a, b, c and d.
  first: vec4f,
  second: vec4f,
  third: vec4f,
  // The two triangles' places in the scene, read once a ray.
  triangles: vec4u,
}

@if(!separateTriangles)
@group(1) @binding(0) var<storage> primitives: array<Primitive>;
@else
@group(1) @binding(0) var<storage> primitives: array<vec4u>;

fn loadCorners(index: u32) -> mat3x4f {
  @if(!separateTriangles) {
    return mat3x4f(primitives[index].first, primitives[index].second, primitives[index].third);
  } @else {
    let count = arrayLength(&primitives) / 4;
    return mat3x4f(
      bitcast<vec4f>(primitives[index]),
      bitcast<vec4f>(primitives[count + index]),
      bitcast<vec4f>(primitives[2 * count + index]),
    );
  }
}

// From a place in the tree's order, two a primitive, to the place in the scene.
fn sceneTriangle(place: u32) -> u32 {
  @if(!separateTriangles) {
    return primitives[place >> 1].triangles[place & 1];
  } @else {
    return primitives[arrayLength(&primitives) / 4 * 3 + (place >> 1)][place & 1];
  }
}

// Tests both triangles, and shortens the hit if one is nearer.
fn intersect(index: u32, shear: Shear, hit: ptr<function, Hit>) {
  countStep();
  let words = loadCorners(index);
  let a = words[0].xyz - shear.origin;
  let b = vec3f(words[0].w, words[1].xy) - shear.origin;
  let c = vec3f(words[1].zw, words[2].x) - shear.origin;
  let d = words[2].yzw - shear.origin;
  let flat = mat4x2f(project(shear, a), project(shear, b), project(shear, c), project(shear, d));

  @if(generousEdges) let reach = max(max(abs(a), abs(b)), max(abs(c), abs(d))) * 0x1p-20f;
  @if(generousEdges) let slack = vec2f(dot(reach, abs(shear.x)), dot(reach, abs(shear.y)));
  @if(generousEdges) let first = nearlyCovers(flat[0], flat[1], flat[2], slack);
  @if(generousEdges) let second = nearlyCovers(flat[0], flat[2], flat[3], slack) & any(c != d);
  @if(!generousEdges) let first = covers(flat[0], flat[1], flat[2]);
  @if(!generousEdges) let second = covers(flat[0], flat[2], flat[3]);
  if (!(first | second)) {
    return;
  }

  // Lanes that hit either triangle share one test. Only a folded pair can be hit twice.
  let depths = vec4f(along(shear.z, a), along(shear.z, b), along(shear.z, c), along(shear.z, d));
  let weights = barycentrics(flat[0], select(flat[3], flat[1], first), flat[2]);
  keep(dot(weights, select(depths.xwz, depths.xyz, first)), 2 * index + u32(!first), shear, hit);
  if (first & second) {
    keep(dot(barycentrics(flat[0], flat[3], flat[2]), depths.xwz), 2 * index + 1, shear, hit);
  }
}

fn keep(t: f32, place: u32, shear: Shear, hit: ptr<function, Hit>) {
  if ((t > shear.tmin) & (t < hit.t)) {
    *hit = Hit(t, place);
  }
}
