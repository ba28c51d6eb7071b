// One pass of a stable radix sort, on eight bits of the keys. Each workgroup has a block of the items
// and a column of the table, whose rows are the digits.

import constants::BLOCK;
import package::sort::scan::{LANES, sumBefore};
import package::sort::table::{columns, rowTotals, scanRow, table};

@group(0) @binding(0) var<uniform> shift: u32;
@group(0) @binding(1) var<storage> count: u32;
@group(0) @binding(2) var<storage> items: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> sorted: array<vec2u>;

fn digitOf(item: vec2u) -> u32 {
  return (item.x >> shift) & 255;
}

var<workgroup> tallies: array<atomic<u32>, 256>;

@compute @workgroup_size(LANES)
fn tally(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) lane: u32) {
  for (var at = block.x * BLOCK + lane; at < min((block.x + 1) * BLOCK, count); at += LANES) {
    atomicAdd(&tallies[digitOf(items[at])], 1);
  }
  workgroupBarrier();
  atomicStore(&table[lane * columns() + block.x], atomicLoad(&tallies[lane]));
}

@compute @workgroup_size(LANES)
fn scan(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) lane: u32) {
  scanRow(row.x, lane);
}

// Where the next item with each digit goes.
var<workgroup> places: array<u32, 256>;
// For each digit, a bit for every lane that holds it. This ranks lanes with no subgroup operations.
var<workgroup> holders: array<array<atomic<u32>, 256>, LANES / 32>;

@compute @workgroup_size(LANES)
fn scatter(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (block.x * BLOCK >= count) {
    return;
  }
  places[lane] = sumBefore(lane, rowTotals[lane]) + atomicLoad(&table[lane * columns() + block.x]);
  let end = min((block.x + 1) * BLOCK, count);
  for (var first = block.x * BLOCK; first < end; first += LANES) {
    let present = first + lane < end;
    let item = items[min(first + lane, end - 1)];
    let digit = digitOf(item);
    if (present) {
      atomicOr(&holders[lane / 32][digit], 1u << (lane % 32));
    }
    workgroupBarrier();
    if (present) {
      var rank = countOneBits(atomicLoad(&holders[lane / 32][digit]) & ((1u << (lane % 32)) - 1));
      for (var word = 0u; word < lane / 32; word++) {
        rank += countOneBits(atomicLoad(&holders[word][digit]));
      }
      sorted[places[digit] + rank] = item;
    }
    workgroupBarrier();
    var placed = 0u;
    for (var word = 0u; word < LANES / 32; word++) {
      placed += countOneBits(atomicExchange(&holders[word][lane], 0));
    }
    places[lane] += placed;
    workgroupBarrier();
  }
}
