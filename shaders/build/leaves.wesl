// Lists the primitives with their places on a Morton curve, and once sorted, makes a leaf of each.

import constants::{PADDING, PRIMITIVE_COST};
import package::build::cluster::Cluster;
import package::build::mesh::{
  Bounds, NONE, around, boundsOf, cornerAt, halfArea, hasArea, nextCorner, triangleCount,
};
import package::geometry::ray::largest;
import package::share::flatIndex;

// As shaders/geometry/primitives.wesl reads it.
struct Primitive {
  coordinates: mat3x4f,
  triangles: vec4u,
}

@group(0) @binding(0) var<uniform> scene: Bounds;
@group(0) @binding(1) var<storage> partners: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> count: atomic<u32>;
// A key, and the primitive's first triangle.
@group(0) @binding(3) var<storage, read_write> items: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> placed: array<Primitive>;
@group(0) @binding(5) var<storage, read_write> leaves: array<Cluster>;

// Each bit halves the cell's longest side, so a flat or long scene wastes none.
fn mortonKey(point: vec3f) -> u32 {
  var size = scene.high - scene.low;
  var place = point - scene.low;
  var key = 0u;
  for (var bit = 0; bit < 32; bit++) {
    let onX = size.x == largest(size);
    let onY = !onX & (size.y >= size.z);
    let cut = select(vec3f(), 0.5 * size, vec3(onX, onY, !onX & !onY));
    let above = all(place >= cut);
    place = max(select(place, place - cut, above), vec3f());
    size -= cut;
    key = 2 * key + u32(above);
  }
  return key;
}

// The corners b and d of the primitive that a triangle leads. Alone, it has d = c.
fn tipsOf(triangle: u32) -> vec2u {
  let pair = partners[triangle];
  return select(pair, 3 * triangle + vec2u(1, 2), pair.x == pair.y);
}

@compute @workgroup_size(256)
fn list(@builtin(global_invocation_id) id: vec3u) {
  let triangle = flatIndex(id, 256);
  if (triangle >= triangleCount) {
    return;
  }
  // Every triangle is listed in its place, so that equal keys always come in one order. Those that
  // lead no primitive are sorted to the end.
  var key = NONE;
  let second = tipsOf(triangle).y / 3;
  if (second >= triangle && hasArea(triangle)) {
    let bounds = around(boundsOf(triangle), boundsOf(second));
    key = min(mortonKey(0.5 * bounds.low + 0.5 * bounds.high), NONE - 1);
    atomicAdd(&count, 1);
  }
  items[triangle] = vec2u(key, triangle);
}

@compute @workgroup_size(256)
fn makeLeaves(@builtin(global_invocation_id) id: vec3u) {
  let index = flatIndex(id, 256);
  if (index >= atomicLoad(&count)) {
    return;
  }
  let tips = tipsOf(items[index].y);
  let a = cornerAt(nextCorner(nextCorner(tips.x)));
  let b = cornerAt(tips.x);
  let c = cornerAt(nextCorner(tips.x));
  let d = cornerAt(tips.y);
  placed[index] = Primitive(transpose(mat4x3f(a, b, c, d)), vec4u(tips / 3, 0, 0));

  let low = min(min(a, b), min(c, d));
  let high = max(max(a, b), max(c, d));
  let padding = PADDING * largest(max(abs(low), abs(high)));
  let bounds = Bounds(low - padding, high + padding);
  leaves[index] = Cluster(bounds, ~i32(index), index, 0, PRIMITIVE_COST * halfArea(bounds));
}
