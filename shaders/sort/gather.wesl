// Copies rays into their sorted order, so that the trace reads them in a row.

import package::rays::batch::{loadRay, rayCount};
import package::share::flatIndex;

@group(0) @binding(2) var<storage> count: u32;
@group(0) @binding(3) var<storage> order: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> moved: array<vec4f>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = flatIndex(id, 256);
  if (place < count) {
    let ray = loadRay(order[place].y);
    @if(!separateRays) let at = vec2u(2 * place, 2 * place + 1);
    @else let at = vec2u(place, rayCount() + place);
    moved[at.x] = vec4f(ray.origin, ray.tmin);
    moved[at.y] = vec4f(ray.direction, ray.tmax);
  }
}
