// The compacted queues between the stages of a wavefront renderer.

import package::geometry::ray::Ray;
import package::render::paths::{Path, Receiver};

override workgroupSize = 64u;

// A queue's length, followed by the workgroups of the indirect dispatch that will empty it.
struct Counter {
  length: atomic<u32>,
  workgroups: array<atomic<u32>, 3>,
}

// What one bounce is given, and what it leaves for its shadow stage and for the next bounce.
@group(0) @binding(1) var<storage, read_write> paths: array<Path>;
@group(0) @binding(5) var<storage, read_write> nextPaths: array<Path>;
@group(0) @binding(6) var<storage, read_write> receivers: array<Receiver>;
@group(0) @binding(7) var<uniform> lengths: array<vec4u, 2>;
@group(0) @binding(8) var<storage, read_write> counters: array<Counter, 2>;

const PATHS = 0u;
const RECEIVERS = 1u;

fn claim(queue: u32) -> u32 {
  let place = atomicAdd(&counters[queue].length, 1);
  if (place % workgroupSize == 0) {
    atomicAdd(&counters[queue].workgroups[0], 1);
    atomicStore(&counters[queue].workgroups[1], 1);
    atomicStore(&counters[queue].workgroups[2], 1);
  }
  return place;
}

// With this, the module can stand in for rays/batch.wesl when paths are sorted.
fn loadRay(index: u32) -> Ray {
  return paths[index].ray;
}
