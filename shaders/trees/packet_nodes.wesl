// The wide nodes that packets walk, and the beam that stands for all of a packet's rays.

import package::geometry::boxes::{ALLOWANCE, Span};
import package::geometry::ray::{Ray, largest, reciprocal};

enable subgroups;

// A node is a row of these. A reference to one is its first child's index times 32, plus the number
// of further children. Leaves are the BVH's own.
struct Child {
  // A box's centre, then the reference.
  centre: vec4u,
  half: vec4f,
}

// The first is no child: it holds how far apart a packet's origins may be, the nodes' width, and the
// reference to the root.
@group(1) @binding(2) var<storage> packetNodes: array<Child>;

// The most that a packet's directions may differ, as a share of their length.
const FAN = 0.02;

// Bounds on the rays' origins and inverse directions, in a mirror that makes all directions positive.
struct Beam {
  mirror: vec3f,
  origin: vec3f,
  spread: vec3f,
  least: vec3f,
  most: vec3f,
}

fn packetRoot() -> i32 {
  return bitcast<i32>(packetNodes[0].centre.w);
}

// A bit for each lane that tests a child.
fn packetLanes() -> u32 {
  return 0xffffffffu >> (32 - packetNodes[0].centre.y);
}

// WGSL does not promise that lanes stay together.
@diagnostic(off, subgroup_uniformity)
fn allPresent(lanes: u32) -> bool {
  return (subgroupBallot(true).x & lanes) == lanes;
}

@diagnostic(off, subgroup_uniformity)
fn areAlike(ray: Ray) -> bool {
  let direction = subgroupBroadcastFirst(ray.direction);
  let origin = subgroupBroadcastFirst(ray.origin);
  return subgroupAll(
    (largest(abs(ray.direction - direction)) <= FAN * largest(abs(direction)))
    & (largest(abs(ray.origin - origin)) <= bitcast<f32>(packetNodes[0].centre.x))
    & all(ray.direction * direction > vec3f())
  );
}

// Positive floats are ordered as their bits are, and GPUs reduce integers in one instruction.
@diagnostic(off, subgroup_uniformity)
fn beamOf(ray: Ray) -> Beam {
  let inverse = reciprocal(ray.direction);
  let size = bitcast<vec3u>(abs(inverse));
  let mirror = subgroupBroadcastFirst(select(vec3f(1.0), vec3f(-1.0), ray.direction < vec3f()));
  let origin = subgroupBroadcastFirst(ray.origin);
  let spread = bitcast<vec3f>(subgroupMax(bitcast<vec3u>(abs(ray.origin - origin))));
  return Beam(mirror, origin * mirror, spread, bitcast<vec3f>(subgroupMin(size)), bitcast<vec3f>(subgroupMax(size)));
}

// No ray of the beam enters the box sooner or leaves it later.
fn beamSpan(child: Child, beam: Beam, limit: i32) -> Span {
  let middle = fma(bitcast<vec3f>(child.centre.xyz), beam.mirror, -beam.origin);
  let half = child.half.xyz + beam.spread;
  let near = bitcast<vec3i>((middle - half) * beam.least);
  let far = bitcast<vec3i>((middle + half) * beam.most);
  return Span(
    max(max(near.x, near.y), max(near.z, 0)),
    min(min(far.x, min(far.y, far.z)) + ALLOWANCE, limit),
  );
}
