// The items that one dispatch takes: first, first + stride, and so on.
struct Share {
  first: u32,
  stride: u32,
  count: u32,
}

@group(0) @binding(0) var<uniform> share: Share;

// A dimension holds only 65,535 workgroups, so large dispatches come in rows of this many.
const ROW = 32768u;

fn flatIndex(id: vec3u, workgroupSize: u32) -> u32 {
  return id.y * ROW * workgroupSize + id.x;
}

fn itemAt(place: u32) -> u32 {
  return share.first + place * share.stride;
}
