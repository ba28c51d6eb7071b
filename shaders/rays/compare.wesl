// Counts the rays on which two traces differ, so that a comparison need not read their hits back.

import package::share::flatIndex;

override anyHit: bool;
override tolerance: f32;

// A distance, which is -1 for a miss, and a triangle.
@group(0) @binding(0) var<storage> found: array<vec2u>;
@group(0) @binding(1) var<storage> expected: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> differing: atomic<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let index = flatIndex(id, 256);
  if (index >= arrayLength(&found)) {
    return;
  }
  let t = bitcast<f32>(found[index].x);
  let x = bitcast<f32>(expected[index].x);
  if (!select(abs(t - x) <= tolerance * (1 + abs(x)), (t >= 0) == (x >= 0), anyHit)) {
    atomicAdd(&differing, 1);
  }
}
