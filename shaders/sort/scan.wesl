const LANES = 256u;

var<workgroup> sums: array<u32, LANES>;

// The sum of the values of the workgroup's earlier lanes. All 256 lanes must call it together.
fn sumBefore(lane: u32, value: u32) -> u32 {
  sums[lane] = value;
  for (var reach = 1u; reach < LANES; reach *= 2) {
    workgroupBarrier();
    let earlier = select(0, sums[(lane - reach) % LANES], lane >= reach);
    workgroupBarrier();
    sums[lane] += earlier;
  }
  return sums[lane] - value;
}
