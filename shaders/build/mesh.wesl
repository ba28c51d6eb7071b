// The scene's triangles, as a build on the GPU reads them. Corners are numbered three a triangle.

@group(1) @binding(0) var<storage> positions: array<f32>;
@group(1) @binding(1) var<uniform> triangleCount: u32;

// No corner.
const NONE = 0xffffffffu;

fn cornerAt(corner: u32) -> vec3f {
  return vec3f(positions[3 * corner], positions[3 * corner + 1], positions[3 * corner + 2]);
}

fn nextCorner(corner: u32) -> u32 {
  return select(corner + 1, corner - 2, corner % 3 == 2);
}

// The products' rounding errors count too, so that the thinnest sliver is kept.
fn hasArea(triangle: u32) -> bool {
  let u = cornerAt(3 * triangle + 1) - cornerAt(3 * triangle);
  let v = cornerAt(3 * triangle + 2) - cornerAt(3 * triangle);
  let p = u.yzx * v.zxy;
  let q = u.zxy * v.yzx;
  return any(p != q) | any(fma(u.yzx, v.zxy, -p) != fma(u.zxy, v.yzx, -q));
}

struct Bounds {
  low: vec3f,
  high: vec3f,
}

fn boundsOf(triangle: u32) -> Bounds {
  let a = cornerAt(3 * triangle);
  let b = cornerAt(3 * triangle + 1);
  let c = cornerAt(3 * triangle + 2);
  return Bounds(min(a, min(b, c)), max(a, max(b, c)));
}

fn around(a: Bounds, b: Bounds) -> Bounds {
  return Bounds(min(a.low, b.low), max(a.high, b.high));
}

fn halfArea(bounds: Bounds) -> f32 {
  let size = bounds.high - bounds.low;
  return size.x * size.y + size.z * (size.x + size.y);
}
