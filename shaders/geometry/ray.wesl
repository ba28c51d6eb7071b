// The points origin + t * direction, for t between tmin and tmax.
struct Ray {
  origin: vec3f,
  tmin: f32,
  direction: vec3f,
  tmax: f32,
}

// During a traversal, t is the farthest still worth looking, and triangle is a place in the tree's
// own order. What a query returns has the triangle's place in the scene.
struct Hit {
  t: f32,
  triangle: u32,
}

const MISS = 0xffffffffu;
const FAR = 1e30f;

fn largest(v: vec3f) -> f32 {
  return max(v.x, max(v.y, v.z));
}

// 1 / direction, kept finite: WGSL need not handle infinities, and 0 times one is no number.
fn reciprocal(direction: vec3f) -> vec3f {
  let least = largest(abs(direction)) * 0x1p-60f;
  return 1.0 / select(direction, vec3f(least), abs(direction) < vec3f(least));
}

// Looks at bits, since a compiler may assume that comparisons never meet a NaN.
fn isTraceable(ray: Ray) -> bool {
  const INFINITY = 0x7f800000u;
  let origin = bitcast<vec4u>(vec4f(ray.origin, ray.tmin)) & vec4u(0x7fffffffu);
  let direction = bitcast<vec4u>(vec4f(ray.direction, ray.tmax)) & vec4u(0x7fffffffu);
  let longest = max(direction.x, max(direction.y, direction.z));
  let farthest = max(origin.x, max(origin.y, origin.z));
  // A direction below 2^-66 has no finite reciprocal, and counts as zero.
  return (max(longest, farthest) < INFINITY) & (max(origin.w, direction.w) <= INFINITY)
    & (longest >= 0x1e800000u);
}
