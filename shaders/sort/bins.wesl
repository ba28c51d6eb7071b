// A counting sort in one pass, with a counter for every key. It is cheaper than a radix sort, and
// leaves the items of one bin in any order.

import package::share::flatIndex;
import package::sort::scan::{LANES, sumBefore};
import package::sort::table::{columns, rowTotals, scanRow, table};

@group(0) @binding(1) var<storage> count: u32;
@group(0) @binding(2) var<storage> items: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> sorted: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> ranks: array<u32>;

@compute @workgroup_size(LANES)
fn clear(@builtin(global_invocation_id) id: vec3u) {
  atomicStore(&table[flatIndex(id, LANES)], 0);
}

@compute @workgroup_size(LANES)
fn tally(@builtin(global_invocation_id) id: vec3u) {
  let at = flatIndex(id, LANES);
  if (at < count) {
    ranks[at] = atomicAdd(&table[items[at].x], 1);
  }
}

@compute @workgroup_size(LANES)
fn scan(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) lane: u32) {
  scanRow(row.x, lane);
}

@compute @workgroup_size(LANES)
fn scanTotals(@builtin(local_invocation_index) lane: u32) {
  rowTotals[lane] = sumBefore(lane, rowTotals[lane]);
}

@compute @workgroup_size(LANES)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
  let at = flatIndex(id, LANES);
  if (at < count) {
    let item = items[at];
    sorted[rowTotals[item.x / columns()] + atomicLoad(&table[item.x]) + ranks[at]] = item;
  }
}
