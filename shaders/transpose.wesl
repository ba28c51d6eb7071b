// Turns an array of structs into one array for each of their 16-byte vectors, laid end to end.

import package::share::{flatIndex};

override vectors: u32;

@group(0) @binding(0) var<storage> structs: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> arrays: array<vec4u>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let index = flatIndex(id, 64);
  let count = arrayLength(&structs) / vectors;
  if (index < count) {
    for (var vector = 0u; vector < vectors; vector++) {
      arrays[vector * count + index] = structs[index * vectors + vector];
    }
  }
}
