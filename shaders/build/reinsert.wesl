// Parallel reinsertion (Meister and Bittner 2018). Every node looks for the place where it would
// make the tree cheapest, and of the moves that want the same child, the best is made.

import constants::{MAX_DEPTH, PRIMITIVE_COST};
import package::build::children::{Child, boundsAt, children, locks, meet, parents, setChild};
import package::build::cluster::Cluster;
import package::build::mesh::{Bounds, around, halfArea};
import package::build::records::{join, records};
import package::share::flatIndex;
import package::trees::bvh::ROOT;

// To make a node the sibling of this child saves so much area.
struct Place {
  beside: u32,
  gain: f32,
}

// The children that refer to a node, to its parent and to its new sibling.
struct Plan {
  own: u32,
  parent: u32,
  beside: u32,
  // The gain's leading bits and then the node, which breaks ties. 0 if it is to stay.
  key: u32,
}

@group(0) @binding(0) var<storage> leaves: array<Cluster>;
@group(0) @binding(1) var<storage, read_write> plans: array<Plan>;
@group(0) @binding(2) var<storage, read_write> root: Cluster;

@compute @workgroup_size(256)
fn unpack(@builtin(global_invocation_id) id: vec3u) {
  let index = flatIndex(id, 256);
  if (index >= arrayLength(&children)) {
    return;
  }
  @if(quantisedBoxes) let references = records[index / 2].rest.zw;
  @if(!quantisedBoxes) let references = records[index / 2].children;
  let reference = bitcast<i32>(references[index % 2]);
  var bounds = Bounds();
  if (reference < 0) {
    bounds = leaves[~reference].bounds;
  }
  setChild(index, Child(bounds.low, reference, -bounds.high, 0));
}

// Goes down from a child, always to the side that would grow less. A node goes only below larger
// ones, so two can never go into each other.
fn descend(start: u32, own: Bounds, saved: f32, best: ptr<function, Place>) {
  var child = start;
  var gain = saved;
  loop {
    let bounds = boundsAt(child);
    gain -= halfArea(around(bounds, own));
    if (gain > best.gain) {
      *best = Place(child, gain);
    }
    gain += halfArea(bounds);
    let node = children[child].reference;
    if (node < 0 || halfArea(bounds) <= 1.001 * halfArea(own) || gain - halfArea(own) <= best.gain) {
      return;
    }
    child = 2 * u32(node);
    child += u32(growth(child + 1, own) < growth(child, own));
  }
}

fn growth(child: u32, own: Bounds) -> f32 {
  return halfArea(around(boundsAt(child), own)) - halfArea(boundsAt(child));
}

fn bestPlace(own: u32) -> Place {
  let bounds = boundsAt(own);
  var above = parents[own / 2];
  var saved = halfArea(boundsAt(above));
  var rest = boundsAt(own ^ 1);
  var best = Place(own ^ 1, 0);
  descend(own ^ 1, bounds, saved, &best);
  while (above > 0) {
    descend(above ^ 1, bounds, saved, &best);
    rest = around(rest, boundsAt(above ^ 1));
    above = parents[above / 2];
    saved += halfArea(boundsAt(above)) - halfArea(rest);
  }
  return best;
}

fn changedBy(plan: Plan) -> vec4u {
  return vec4u(plan.own, plan.own ^ 1, plan.parent, plan.beside);
}

@compute @workgroup_size(256)
fn search(@builtin(global_invocation_id) id: vec3u) {
  let node = flatIndex(id, 256);
  if (node >= arrayLength(&plans)) {
    return;
  }
  plans[node].key = 0;
  let own = parents[node];
  // A node takes its parent along, and the root must stay.
  if (children[2 * node].reference == 0 || own / 2 <= u32(ROOT)) {
    return;
  }
  let best = bestPlace(own);
  if (best.beside == (own ^ 1)) {
    return;
  }
  let nodeBits = 0xffffffffu >> countLeadingZeros(arrayLength(&plans));
  let key = ((bitcast<u32>(best.gain) << 1) & ~nodeBits) | node;
  let plan = Plan(own, parents[own / 2], best.beside, key);
  plans[node] = plan;
  for (var i = 0; i < 4; i++) {
    atomicMax(&locks[changedBy(plan)[i]], key);
  }
}

@compute @workgroup_size(256)
fn reinsert(@builtin(global_invocation_id) id: vec3u) {
  let node = flatIndex(id, 256);
  if (node >= arrayLength(&plans) || plans[node].key == 0) {
    return;
  }
  let plan = plans[node];
  for (var i = 0; i < 4; i++) {
    if (atomicLoad(&locks[changedBy(plan)[i]]) != plan.key) {
      return;
    }
  }
  let parent = children[plan.parent];
  setChild(plan.parent, children[plan.own ^ 1]);
  setChild(plan.own ^ 1, children[plan.beside]);
  setChild(plan.beside, parent);
}

fn clusterAt(child: u32, cost: f32) -> Cluster {
  return Cluster(boundsAt(child), children[child].reference, 0, u32(-children[child].minusHeight), cost);
}

// Writes the records from the leaves up. If the tree has grown too deep, the old ones stay.
@compute @workgroup_size(256)
fn pack(@builtin(global_invocation_id) id: vec3u) {
  var child = flatIndex(id, 256);
  let tooDeep = -children[0].minusHeight > f32(MAX_DEPTH);
  if (tooDeep || child >= arrayLength(&children) || children[child].reference >= 0) {
    return;
  }
  var cluster = clusterAt(child, PRIMITIVE_COST * halfArea(boundsAt(child)));
  var otherCost: f32;
  while (child > 0 && meet(child / 2, 0, cluster.cost, &otherCost)) {
    // Either may come second, and the record must not depend on which.
    let costs = select(vec2f(cluster.cost, otherCost), vec2f(otherCost, cluster.cost), child % 2 == 1);
    let node = child / 2;
    cluster = join(clusterAt(2 * node, costs.x), clusterAt(2 * node + 1, costs.y), node);
    child = parents[node];
  }
  if (child == 0) {
    root = cluster;
  }
}
