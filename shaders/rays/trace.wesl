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

// A lane past the end traces a ray of no length.
fn traceOne(place: u32) {
  let item = itemAt(min(place, share.count - 1));
  @if(sorted) let index = order[item].y;
  @else let index = item;
  var ray = loadRay(select(index, item, raysMoved));
  ray.direction = select(vec3f(), ray.direction, place < share.count);
  let hit = query(ray, anyHit);
  if (place < share.count) {
    hits[index] = vec2u(bitcast<u32>(hit.t), hit.triangle);
  }
}

// All of a workgroup's lanes trace or none does, which packets need.
@compute @workgroup_size(workgroupSize)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = flatIndex(group, 1) * workgroupSize;
  if (first < share.count) {
    traceOne(first + lane);
  }
}

// Persistent threads (Aila and Laine 2009): a fixed number of workgroups take rays until none is left.
@compute @workgroup_size(workgroupSize)
fn persistent() {
  for (var place = atomicAdd(&taken, 1); place < share.count; place = atomicAdd(&taken, 1)) {
    traceOne(place);
  }
}
