// Brings every box and height up to date from the leaves, one invocation for each word of each child.

import package::build::children::{locks, meet, parents};
import package::share::flatIndex;

const REFERENCE = 3;
const MINUS_HEIGHT = 7;

// The children, word by word.
@group(3) @binding(0) var<storage, read_write> words: array<array<u32, 8>>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var child = flatIndex(id, 256) / 8;
  let word = id.x % 8;
  if (child >= arrayLength(&words)) {
    return;
  }
  if (word == REFERENCE) {
    atomicStore(&locks[child], 0);
    return;
  }
  if (bitcast<i32>(words[child][REFERENCE]) >= 0) {
    return;
  }
  var least = bitcast<f32>(words[child][word]);
  var other: f32;
  while (child > 0 && meet(child / 2, word, least, &other)) {
    least = min(least, other) - f32(word == MINUS_HEIGHT);
    child = parents[child / 2];
    words[child][word] = bitcast<u32>(least);
  }
}
