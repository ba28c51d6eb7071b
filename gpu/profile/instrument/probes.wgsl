// Added to a kernel to trace it. A sampled lane appends its indices and decisions to a chain of
// chunks, whose last word gives the number of the next. `trace.ts` fills the header and reads it all.

struct warpbook_Trace {
  // Chunks asked for, which may be more than there are.
  used: atomic<u32>,
  capacity: u32,
  firstChunk: u32,
  workgroupSize: u32,
  workgroupsX: u32,
  workgroupsY: u32,
  // The workgroups of the launch's earlier dispatches.
  before: u32,
  lanes: u32,
  // This many workgroups share their entry in the census.
  fold: u32,
  // Where a loop that does not end is reported.
  @size(28) stopped: atomic<u32>,
  // For every workgroup, sampled or not: the events of all its lanes, those of its warps' busiest
  // lanes, and the arms that they took.
  census: array<array<atomic<u32>, 3>, 0x40000>,
  // For every warp, the events of its busiest lane so far. The host does not read them.
  busiest: array<atomic<u32>, 0x40000>,
  // For each 32 workgroups, a bit for each that is sampled and how many are before them. Then chunks.
  words: array<u32>,
}

@group(0) var<storage, read_write> warpbook_trace: warpbook_Trace;

const warpbook_chunk = 32u;

// Where the next word goes; 0 in a lane that is not sampled.
var<private> warpbook_at: u32;
var<private> warpbook_warp: u32;
var<private> warpbook_events: u32;
var<private> warpbook_arms: u32;
// A hash of the probes passed, in order, which the replay must arrive at too.
var<private> warpbook_path: u32;

fn warpbook_warpsEach() -> u32 {
  return (warpbook_trace.workgroupSize + warpbook_trace.lanes - 1u) / warpbook_trace.lanes;
}

fn warpbook_begin(x: u32, y: u32, z: u32, local: u32) {
  let inGrid = x + warpbook_trace.workgroupsX * (y + warpbook_trace.workgroupsY * z);
  let group = warpbook_trace.before + inGrid;
  warpbook_warp = group / warpbook_trace.fold * warpbook_warpsEach() + local / warpbook_trace.lanes;
  let entry = group / 32u * 2u;
  let sampled = warpbook_trace.words[entry] << (31u - group % 32u);
  if (sampled >= 0x80000000u) {
    let place = warpbook_trace.words[entry + 1u] + countOneBits(sampled) - 1u;
    let chunk = warpbook_trace.firstChunk + place * warpbook_trace.workgroupSize + local;
    warpbook_at = chunk * warpbook_chunk;
  }
}

fn warpbook_put(probe: u32, word: u32) {
  warpbook_events++;
  if (warpbook_at != 0u) {
    warpbook_path = warpbook_path * 31u + probe;
    warpbook_trace.words[warpbook_at] = word;
    warpbook_at++;
    if (warpbook_at % warpbook_chunk == warpbook_chunk - 1u) {
      // With no room left, lanes write over the last chunk and go on counting what they need.
      let chunk = atomicAdd(&warpbook_trace.used, 1u);
      let over = u32(chunk >= warpbook_trace.capacity) * (chunk - warpbook_trace.capacity + 1u);
      warpbook_trace.words[warpbook_at] = chunk;
      warpbook_at = (chunk - over) * warpbook_chunk;
    }
  }
}

fn warpbook_index(probe: u32, index: u32) -> u32 {
  warpbook_put(probe, index);
  return index;
}

fn warpbook_pair(probe: u32, bits: vec2u) -> vec2u {
  warpbook_put(probe, bits.x);
  warpbook_put(probe, bits.y);
  return bits;
}

fn warpbook_triple(probe: u32, bits: vec3u) -> vec3u {
  warpbook_put(probe, bits.x);
  warpbook_put(probe, bits.y);
  warpbook_put(probe, bits.z);
  return bits;
}

fn warpbook_arm(probe: u32, arm: u32) {
  warpbook_arms |= 1u << ((2u * probe + arm) % 32u);
  warpbook_put(probe, arm);
}

fn warpbook_branch(probe: u32, condition: bool) -> bool {
  warpbook_arm(probe, u32(!condition));
  return condition;
}

fn warpbook_end() {
  if (warpbook_at != 0u) {
    warpbook_trace.words[warpbook_at] = warpbook_path;
  }
  let events = warpbook_events + 1u;
  let entry = warpbook_warp / warpbook_warpsEach();
  let before = atomicMax(&warpbook_trace.busiest[warpbook_warp], events);
  atomicAdd(&warpbook_trace.census[entry][0], events);
  // The rises of a maximum add up to it, in whatever order the lanes end.
  atomicAdd(&warpbook_trace.census[entry][1], events - min(before, events));
  atomicOr(&warpbook_trace.census[entry][2], warpbook_arms);
}
