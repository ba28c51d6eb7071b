// When a subgroup's rays are nearly alike, as eye rays are, they walk the tree as one packet: each lane
// tests one of a wide node's children against a beam around all the rays, so that one step does the
// work of four or five binary ones. Other rays, and packets that find too much, go on alone.
//
// A packet has no stack. Each lane holds at most one open node, and the nearest of them is visited
// next. The lanes that hold none test its children, and keep those that the beam enters.
//
// Subgroup operations are quick only where all lanes run them. So every branch here is on a value that
// the subgroup shares, and a kernel whose lanes come one by one gets no packets.

@if(packets) import constants::PACKET_WIDTH;
@if(packets) import package::geometry::boxes::enters;
import package::geometry::ray::{Hit, MISS, Ray};
@if(packets) import package::geometry::watertight::shearOf;
import package::traversals::capped;
@if(packets) import package::trees::leaves::{intersectLeaf, isLeaf};
@if(packets) import package::trees::packet_nodes::{
  Beam, anyHitBeamOf, areAlike, beamOf, beamSpan, loadChild, packetRoot, skipChildren
};

// A packet gives up at a node with more children than this in its beam, with too few lanes free to
// test them, or after so many steps.
const MOST_ENTERED = 12u;
@if(packets) const FEWEST_FREE = (PACKET_WIDTH + 7) / 8;
const MOST_STEPS = 160u;

// The lane's open node: its distance with the lane's number in the last five bits, or NONE, and its
// reference. The subgroup's least key names the nearest node and the lane that holds it.
alias Entry = vec2i;

const NONE = 0x7fffffffi;

fn traverse(ray: Ray, anyHit: bool) -> Hit {
  var hit = Hit(ray.tmax, MISS);
  @if(packets) if (areAlike(ray)) {
    if (walkTogether(ray, anyHit, &hit)) {
      return hit;
    }
  }
  return capped::improve(ray, anyHit, hit);
}

// Returns whether the packet got to the end.
@if(packets) @diagnostic(off, subgroup_uniformity)
fn walkTogether(ray: Ray, anyHit: bool, hit: ptr<function, Hit>) -> bool {
  let lane = subgroupExclusiveAdd(1i);
  var beam: Beam;
  if (anyHit) {
    beam = anyHitBeamOf(ray);
  } else {
    beam = beamOf(ray, lane);
  }
  let shear = shearOf(ray);
  var limit = subgroupMax(bitcast<i32>(hit.t)) | 31;
  var open = Entry(select(NONE, 0, lane == 0), packetRoot());
  let lanesBelow = (1u << u32(lane)) - 1;
  var nearest = 0i;
  for (var step = 0u; step < MOST_STEPS; step++) {
    let at = subgroupShuffle(open.y, nearest & 31);
    let isMine = open.x == nearest;
    if (isLeaf(at)) {
      open.x = select(open.x, NONE, isMine);
      intersectLeaf(at, shear, hit);
      limit = subgroupMax(select(bitcast<i32>(hit.t), -1, anyHit & (hit.triangle != MISS))) | 31;
    } else {
      let isFree = (open.x > limit) & (lane < PACKET_WIDTH);
      let freeLanes = subgroupBallot(isFree).x;
      let index = i32(countOneBits(freeLanes & lanesBelow));
      let free = i32(countOneBits(freeLanes));
      let child = loadChild(at, index);
      let inside = beamSpan(child, beam, limit);
      let entered = enters(inside) & isFree & (index <= (at & 31));
      // The children that no lane was free for stay open, as a smaller node.
      if (isMine) {
        open = Entry(select(NONE, open.x, free <= (at & 31)), skipChildren(at, free));
      }
      if (entered) {
        open = Entry((inside.near & ~31) | lane, bitcast<i32>(child.centre.w));
      }
      if ((countOneBits(subgroupBallot(entered).x) > MOST_ENTERED) | (free < FEWEST_FREE)) {
        break;
      }
    }
    nearest = subgroupMin(open.x);
    if (nearest > limit) {
      break;
    }
  }
  return nearest > limit;
}
