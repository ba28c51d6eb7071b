// Pairs triangles that share an edge and fit a box well. Each names the neighbour that suits it best,
// and two that name each other are a pair. The rest try again.

import constants::MAX_AREA_SHARE;
import package::build::mesh::{
  NONE, around, boundsOf, cornerAt, halfArea, hasArea, nextCorner, triangleCount,
};
import package::share::flatIndex;

// A hash table with a slot for each edge: the highest corner that faces it, plus 1.
@group(0) @binding(0) var<storage, read_write> edges: array<atomic<u32>>;
// By corner, the corner of another triangle that faces it across their edge, plus 1.
@group(0) @binding(1) var<storage, read_write> across: array<atomic<u32>>;
// By triangle, its own corner and the one across, for the neighbour that it names.
@group(0) @binding(2) var<storage, read_write> wishes: array<vec2u>;
// The same once they are a pair. Until then, zeros.
@group(0) @binding(3) var<storage, read_write> partners: array<vec2u>;

fn mixed(value: u32) -> u32 {
  let product = (value ^ (value >> 16)) * 0x9e3779b1;
  return product ^ (product >> 15);
}

fn hashOf(point: vec3f) -> u32 {
  // -0 equals 0, and so must hash alike.
  let bits = select(bitcast<vec3u>(point), vec3u(), point == vec3f());
  return mixed(mixed(mixed(bits.x) ^ bits.y) ^ bits.z);
}

fn facedEdge(corner: u32) -> mat2x3f {
  return mat2x3f(cornerAt(nextCorner(corner)), cornerAt(nextCorner(nextCorner(corner))));
}

fn isSame(a: mat2x3f, b: mat2x3f) -> bool {
  return (all(a[0] == b[1]) & all(a[1] == b[0])) | (all(a[0] == b[0]) & all(a[1] == b[1]));
}

// The slot of the edge that a corner faces. An edge that is new takes the next free one.
fn slotOf(corner: u32) -> u32 {
  let edge = facedEdge(corner);
  var slot = (hashOf(edge[0]) + hashOf(edge[1])) % arrayLength(&edges);
  loop {
    let found = atomicCompareExchangeWeak(&edges[slot], 0, corner + 1);
    let isTaken = found.old_value != 0;
    if (found.exchanged || (isTaken && isSame(edge, facedEdge(found.old_value - 1)))) {
      return slot;
    }
    slot = (slot + u32(isTaken)) % arrayLength(&edges);
  }
}

@compute @workgroup_size(256)
fn listEdges(@builtin(global_invocation_id) id: vec3u) {
  let corner = flatIndex(id, 256);
  if (corner < 3 * triangleCount && hasArea(corner / 3)) {
    atomicMax(&edges[slotOf(corner)], corner + 1);
  }
}

// The highest corners win, so the order in which invocations come changes nothing.
@compute @workgroup_size(256)
fn findNeighbours(@builtin(global_invocation_id) id: vec3u) {
  let corner = flatIndex(id, 256);
  if (corner >= 3 * triangleCount || !hasArea(corner / 3)) {
    return;
  }
  let other = atomicLoad(&edges[slotOf(corner)]) - 1;
  if (other != corner) {
    atomicStore(&across[corner], other + 1);
    atomicMax(&across[other], corner + 1);
  }
}

fn isPaired(triangle: u32) -> bool {
  return partners[triangle].x != partners[triangle].y;
}

@compute @workgroup_size(256)
fn wish(@builtin(global_invocation_id) id: vec3u) {
  let triangle = flatIndex(id, 256);
  if (triangle >= triangleCount || isPaired(triangle)) {
    return;
  }
  let own = boundsOf(triangle);
  var best = bitcast<u32>(f32(MAX_AREA_SHARE));
  var chosen = vec2u(NONE);
  for (var corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
    let opposite = atomicLoad(&across[corner]) - 1;
    if (opposite == NONE || isPaired(opposite / 3)) {
      continue;
    }
    let other = boundsOf(opposite / 3);
    let share = halfArea(around(own, other)) / (halfArea(own) + halfArea(other));
    // Near ties go by a lot that both draw alike, or a regular mesh would wish in long chains.
    let rank = bitcast<u32>(share) ^ (mixed(corner + opposite) & 0xffff);
    if (rank < best) {
      best = rank;
      chosen = vec2u(corner, opposite);
    }
  }
  wishes[triangle] = chosen;
}

@compute @workgroup_size(256)
fn agree(@builtin(global_invocation_id) id: vec3u) {
  let triangle = flatIndex(id, 256);
  if (triangle >= triangleCount) {
    return;
  }
  let chosen = wishes[triangle];
  if (chosen.y != NONE && all(wishes[chosen.y / 3].yx == chosen)) {
    partners[triangle] = chosen;
  }
}
