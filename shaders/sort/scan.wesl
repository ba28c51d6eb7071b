const LANES = 256u;
const RUN = 16u;

var<workgroup> values: array<u32, LANES>;
var<workgroup> runTotals: array<u32, LANES / RUN>;

// The sum of the values of the workgroup's earlier lanes. All 256 lanes must call it together.
fn sumBefore(lane: u32, value: u32) -> u32 {
  values[lane] = value;
  workgroupBarrier();
  var sum = 0u;
  for (var earlier = lane - lane % RUN; earlier < lane; earlier++) {
    sum += values[earlier];
  }
  if (lane % RUN == RUN - 1) {
    runTotals[lane / RUN] = sum + value;
  }
  workgroupBarrier();
  for (var run = 0u; run < lane / RUN; run++) {
    sum += runTotals[run];
  }
  return sum;
}
