// The wide nodes that packets walk, and the beam that stands for all of a packet's rays.

import constants::PACKET_WIDTH;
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

// The first is no child: it holds how far apart a packet's origins may be, and the reference to the root.
@group(1) @binding(2) var<storage> packetNodes: array<Child>;

// The most that a packet's directions may differ, as a share of their length.
const FAN = 0.02;

// Two rays that may not exist: one that enters every box first, and one that leaves it last.
struct Beam {
  first: Slabs,
  last: Slabs,
}

fn packetRoot() -> i32 {
  return bitcast<i32>(packetNodes[0].centre.w);
}

// An index beyond the node's last child gives that one again.
fn loadChild(reference: i32, index: i32) -> Child {
  return packetNodes[(reference >> 5) + min(index, reference & 31)];
}

// The reference to a node without its first children.
fn skipChildren(reference: i32, count: i32) -> i32 {
  return reference + 31 * count;
}

// Whether every lane that tests a child is here: a small workgroup leaves a subgroup part empty.
@diagnostic(off, subgroup_uniformity)
fn allPresent() -> bool {
  return (~subgroupBallot(true).x << (32 - PACKET_WIDTH)) == 0;
}

@diagnostic(off, subgroup_uniformity)
fn areAlike(ray: Ray) -> bool {
  let direction = subgroupBroadcast(ray.direction, 0);
  let origin = subgroupBroadcast(ray.origin, 0);
  return allPresent() & subgroupAll(
    (largest(abs(ray.direction - direction)) <= FAN * largest(abs(direction)))
    & (largest(abs(ray.origin - origin)) <= bitcast<f32>(packetNodes[0].centre.x))
    & all(reciprocal(ray.direction) * direction > vec3f())
  );
}

// Every lane has the whole beam. `lane` is there for traversals that were written to pass it.
@diagnostic(off, subgroup_uniformity)
fn beamOf(ray: Ray, lane: i32) -> Beam {
  return beamFrom(subgroupBroadcast(ray.origin, 0), spreadOf(ray.origin), ray.direction);
}

// Any hit may be looked for from either end. Shadow rays meet at their light, so a beam from there
// is the narrower one.
@diagnostic(off, subgroup_uniformity)
fn anyHitBeamOf(ray: Ray) -> Beam {
  let ownEnd = fma(ray.direction, vec3f(ray.tmax), ray.origin);
  let end = subgroupBroadcast(ownEnd, 0);
  let rounding = 0x1p-21f * (largest(abs(ray.origin)) + ray.tmax * largest(abs(ray.direction)));
  let endSpread = subgroupMax(bitcast<u32>(largest(abs(ownEnd - end)) + rounding));
  let spread = spreadOf(ray.origin);
  let backwards = endSpread < bitcast<u32>(largest(spread));
  return beamFrom(
    select(subgroupBroadcast(ray.origin, 0), end, backwards),
    select(spread, vec3f(bitcast<f32>(endSpread)), backwards),
    select(ray.direction, -ray.direction, backwards),
  );
}

// How far the lanes' points lie from the first's. Positive floats are ordered as their bits are, and
// GPUs reduce integers in one instruction.
@diagnostic(off, subgroup_uniformity)
fn spreadOf(point: vec3f) -> vec3f {
  return bitcast<vec3f>(subgroupMax(bitcast<vec3u>(abs(point - subgroupBroadcast(point, 0)))));
}

@diagnostic(off, subgroup_uniformity)
fn beamFrom(origin: vec3f, spread: vec3f, direction: vec3f) -> Beam {
  let inverse = bitcast<vec3u>(reciprocal(direction));
  // The lanes' signs agree, so these have the least and the greatest size.
  let least = bitcast<vec3f>(subgroupMin(inverse));
  let most = bitcast<vec3f>(subgroupMax(inverse));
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
