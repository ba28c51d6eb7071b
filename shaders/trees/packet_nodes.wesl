// The wide nodes that packets walk, and the beam that stands for all of a packet's rays.

import package::geometry::boxes::{ALLOWANCE, Slabs, Span};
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

// The slabs of two rays that may not exist: one that enters every box first, one that leaves it last.
struct Beam {
  first: Slabs,
  last: Slabs,
}

fn packetRoot() -> i32 {
  return bitcast<i32>(packetNodes[0].centre.w);
}

// Lanes beyond the node's last child get that one again.
fn loadChild(reference: i32, lane: i32) -> Child {
  return packetNodes[(reference >> 5) + min(lane, reference & 31)];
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
    & all(reciprocal(ray.direction) * direction > vec3f())
  );
}

// Positive floats are ordered as their bits are, and GPUs reduce integers in one instruction.
@diagnostic(off, subgroup_uniformity)
fn beamOf(ray: Ray) -> Beam {
  let inverse = bitcast<vec3u>(reciprocal(ray.direction));
  // The lanes' signs agree, so these have the least and the greatest size.
  let least = bitcast<vec3f>(subgroupMin(inverse));
  let most = bitcast<vec3f>(subgroupMax(inverse));
  let origin = subgroupBroadcastFirst(ray.origin);
  let spread = bitcast<vec3f>(subgroupMax(bitcast<vec3u>(abs(ray.origin - origin))));
  return Beam(
    Slabs(least, min(-origin * least - spread * abs(least), vec3f(3e38))),
    Slabs(most, min(-origin * most + spread * abs(most), vec3f(3e38))),
  );
}

// No ray of the beam enters the box sooner or leaves it later.
fn beamSpan(child: Child, beam: Beam, limit: i32) -> Span {
  let centre = bitcast<vec3f>(child.centre.xyz);
  let first = beam.first;
  let last = beam.last;
  let near = bitcast<vec3i>(fma(child.half.xyz, -abs(first.inverse), fma(centre, first.inverse, first.offset)));
  let far = bitcast<vec3i>(fma(child.half.xyz, abs(last.inverse), fma(centre, last.inverse, last.offset)));
  return Span(
    max(max(near.x, near.y), max(near.z, 0)),
    min(min(far.x, min(far.y, far.z)) + ALLOWANCE, limit),
  );
}
