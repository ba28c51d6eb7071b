// A table of counts with 256 rows, and the kernel that turns it into places in the sorted order.

import package::sort::scan::{LANES, sumBefore};

@group(1) @binding(0) var<storage, read_write> table: array<atomic<u32>>;
@group(1) @binding(1) var<storage, read_write> rowTotals: array<u32, 256>;

fn columns() -> u32 {
  return arrayLength(&table) / 256;
}

// Replaces each count of one row with the sum of those before it in the row.
fn scanRow(row: u32, lane: u32) {
  let each = (columns() + LANES - 1) / LANES;
  let first = row * columns() + min(lane * each, columns());
  let end = row * columns() + min((lane + 1) * each, columns());
  var total = 0u;
  for (var at = first; at < end; at++) {
    total += atomicLoad(&table[at]);
  }
  var sum = sumBefore(lane, total);
  for (var at = first; at < end; at++) {
    sum += atomicExchange(&table[at], sum);
  }
  if (lane == LANES - 1) {
    rowTotals[row] = sum;
  }
}
