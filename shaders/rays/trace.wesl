import package::geometry::ray::Hit;
import package::query::query;
import package::rays::batch::loadRay;
import package::share::{flatIndex, itemAt, share};

override workgroupSize = 128u;
override anyHit = false;
// Whether a sort has put the rays themselves in order, and not only their indices.
override raysMoved = false;

@group(0) @binding(2) var<storage, read_write> hits: array<vec2u>;
// The rays' keys and indices, in the order in which to trace them.
@group(0) @binding(3) var<storage> order: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> taken: atomic<u32>;

fn traceOne(place: u32) {
  @if(sorted) let index = order[itemAt(place)].y;
  @else let index = itemAt(place);
  let hit = query(loadRay(select(index, itemAt(place), raysMoved)), anyHit);
  hits[index] = vec2u(bitcast<u32>(hit.t), hit.triangle);
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = flatIndex(id, workgroupSize);
  if (place < share.count) {
    traceOne(place);
  }
}

// Persistent threads (Aila and Laine 2009): a fixed number of workgroups take rays until none is left.
@compute @workgroup_size(workgroupSize)
fn persistent() {
  for (var place = atomicAdd(&taken, 1); place < share.count; place = atomicAdd(&taken, 1)) {
    traceOne(place);
  }
}
