// When a subgroup's rays are nearly alike, as eye rays are, they walk the tree as one packet: each lane
// tests one of a wide node's 32 children against a beam around all the rays, so that one step does the
// work of five binary ones. Other rays, and packets that find too much, go on alone.
//
// Subgroup operations are quick only where the compiler can prove that all lanes run them. So every
// branch here is on a value that the subgroup shares, and a kernel whose lanes come one by one gets
// no packets.

@if(packets) import package::geometry::boxes::enters;
import package::geometry::ray::{Hit, MISS, Ray};
@if(packets) import package::geometry::watertight::shearOf;
@if(packets) import package::steps::countStep;
import package::traversals::capped;
@if(packets) import package::trees::leaves::{intersectLeaf, isInner};
@if(packets) import package::trees::packet_nodes::{
  allPresent, areAlike, beamOf, beamSpan, packetLanes, packetNodes, packetRoot
};

// A packet gives up at a node with more children than this in its beam, or after so many steps.
const MOST_ENTERED = 12u;
const MOST_STEPS = 64u;
const LEVELS = 3u;

// The lane's child of a node: its distance with the lane's number in the last five bits, or NONE,
// and its reference. The subgroup's least key names the nearest child and the lane that holds it.
alias Entry = vec2i;

const NONE = 0x7fffffffi;

fn traverse(ray: Ray, anyHit: bool) -> Hit {
  @if(packets) if (areAlike(ray)) {
    var hit = Hit(ray.tmax, MISS);
    if (walkTogether(ray, anyHit, &hit)) {
      return hit;
    }
  }
  return capped::traverse(ray, anyHit);
}

// Returns whether the packet got to the end.
@if(packets) @diagnostic(off, subgroup_uniformity)
fn walkTogether(ray: Ray, anyHit: bool, hit: ptr<function, Hit>) -> bool {
  let lane = subgroupExclusiveAdd(1i);
  let lanes = packetLanes();
  let beam = beamOf(ray);
  let shear = shearOf(ray);
  var limit = subgroupMax(bitcast<i32>(hit.t)) | 31;
  // The stack is in registers, the newest level first.
  var open = array(Entry(NONE), Entry(NONE), Entry(NONE));
  var depth = 0u;
  var at = subgroupBroadcastFirst(packetRoot());
  for (var step = 0u; step < MOST_STEPS; step++) {
    if (!allPresent(lanes)) {
      break;
    }
    if (isInner(at)) {
      countStep();
      let child = packetNodes[(at >> 5) + min(lane, at & 31)];
      let inside = beamSpan(child, beam, limit);
      let entered = enters(inside) & (lane <= (at & 31));
      if (subgroupAny(open[0].x <= limit)) {
        open = array(open[0], open[0], open[1]);
        depth++;
      }
      if ((depth == LEVELS) | (countOneBits(subgroupBallot(entered).x) > MOST_ENTERED)) {
        break;
      }
      open[0] = Entry(select(NONE, (inside.near & ~31) | lane, entered), bitcast<i32>(child.centre.w));
    } else {
      intersectLeaf(at, shear, hit);
      limit = subgroupMax(select(bitcast<i32>(hit.t), -1, anyHit & (hit.triangle != MISS))) | 31;
    }
    var nearest = subgroupMin(open[0].x);
    for (var level = 1u; level < LEVELS; level++) {
      if ((nearest > limit) & (depth > 0)) {
        open = array(open[1], open[2], Entry(NONE));
        depth--;
        nearest = subgroupMin(open[0].x);
      }
    }
    if (nearest > limit) {
      return allPresent(lanes);
    }
    at = subgroupBroadcastFirst(subgroupShuffle(open[0].y, nearest & 31));
    open[0].x = select(open[0].x, NONE, open[0].x == nearest);
  }
  return false;
}
