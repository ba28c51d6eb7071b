// Parallel locally-ordered clustering (Meister and Bittner 2018). Clusters lie along a Morton curve;
// each looks for the one nearby that makes the smallest box with it, and two that find each other
// merge. Here a workgroup takes a block of the curve through many such rounds in its own memory,
// until a set number are left, so the dispatches are few and are known beforehand.

import constants::{BLOCK, MAX_DEPTH};
import package::build::cluster::Cluster;
import package::build::mesh::{around, halfArea};
import package::build::records::join;
import package::share::flatIndex;
import package::trees::bvh::ROOT;

struct Level {
  // How many clusters a block may leave. The last level leaves the root.
  kept: u32,
  // How far along the curve a cluster looks.
  radius: u32,
  // The height that the levels above need, if they do no more than halve.
  headroom: u32,
}

@group(0) @binding(0) var<uniform> level: Level;
@group(0) @binding(1) var<storage> given: array<Cluster>;
@group(0) @binding(2) var<storage, read_write> kept: array<Cluster>;

var<workgroup> clusters: array<Cluster, BLOCK>;
// For each cluster, the least area found, with the two places' exclusive or in its low bits. That
// breaks ties alike for both, and pairs off copies of one box in a single round.
var<workgroup> nearest: array<atomic<u32>, BLOCK>;
var<workgroup> survivors: array<atomic<u32>, BLOCK / 32>;
var<workgroup> tallest: atomic<u32>;
var<workgroup> survivorCount: u32;

// Closes the gaps between the lanes' clusters, and returns how many there are.
fn compact(lane: u32, cluster: Cluster) -> u32 {
  if (cluster.reference != 0) {
    atomicOr(&survivors[lane / 32], 1u << (lane % 32));
    atomicMax(&tallest, cluster.height);
  }
  workgroupBarrier();
  var place = countOneBits(atomicLoad(&survivors[lane / 32]) & ((1u << (lane % 32)) - 1));
  for (var word = 0u; word < lane / 32; word++) {
    place += countOneBits(atomicLoad(&survivors[word]));
  }
  if (cluster.reference != 0) {
    clusters[place] = cluster;
  }
  if (lane == BLOCK - 1) {
    survivorCount = place + u32(cluster.reference != 0);
  }
  atomicStore(&nearest[lane], 0xffffffff);
  let count = workgroupUniformLoad(&survivorCount);
  if (lane < BLOCK / 32) {
    atomicStore(&survivors[lane], 0);
  }
  return count;
}

// Each pair is measured once, by its earlier cluster.
fn search(lane: u32, count: u32) {
  let own = clusters[lane].bounds;
  var least = 0xffffffffu;
  for (var other = lane + 1; other < min(lane + level.radius + 1, count); other++) {
    let area = bitcast<u32>(halfArea(around(own, clusters[other].bounds))) << 1;
    let key = (area & ~u32(BLOCK - 1)) | (lane ^ other);
    least = min(least, key);
    atomicMin(&nearest[other], key);
  }
  atomicMin(&nearest[lane], least);
}

// Where one more free round could pass the limit on depth, next-door clusters merge as they lie.
fn partnerOf(lane: u32, count: u32) -> u32 {
  let halvings = 32 - countLeadingZeros((count - 1) / level.kept);
  let hurried = atomicLoad(&tallest) + halvings + level.headroom >= MAX_DEPTH;
  return lane ^ select(atomicLoad(&nearest[lane]) % BLOCK, 1, hurried);
}

fn merged(lane: u32, count: u32) -> Cluster {
  let partner = partnerOf(lane, count);
  if (lane >= count) {
    return Cluster();
  }
  if (partner >= count || partnerOf(partner, count) != lane) {
    return clusters[lane];
  }
  if (partner < lane) {
    return Cluster();
  }
  // A leaf stops being a cluster's first only once, so it can lend its number to that node.
  let later = clusters[partner];
  return join(clusters[lane], later, select(u32(ROOT) + later.firstLeaf, u32(ROOT), count == 2));
}

@compute @workgroup_size(BLOCK)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  let index = flatIndex(id, BLOCK);
  var cluster = Cluster();
  if (index < arrayLength(&given)) {
    cluster = given[index];
  }
  var count = compact(lane, cluster);
  while (count > level.kept) {
    search(lane, count);
    workgroupBarrier();
    cluster = merged(lane, count);
    workgroupBarrier();
    count = compact(lane, cluster);
  }

  var left = Cluster();
  if (lane < count) {
    left = clusters[lane];
  }
  if ((level.kept == 1) & (lane == 0) & (left.reference != ROOT)) {
    // A root needs two children, so a lone leaf is both. In an empty scene it is a point.
    left.reference = ~0i;
    left = join(left, left, u32(ROOT));
  }
  let place = index / BLOCK * level.kept + lane;
  if ((lane < level.kept) & (place < arrayLength(&kept))) {
    kept[place] = left;
  }
}
