// Sort keys that bring similar rays together (Meister, Bokšanský, Guthe and Bittner 2020). Each is
// 32 bits with the most telling first, so a shorter key is a prefix.

import package::geometry::ray::{Ray, largest};

// A cube around the scene.
struct Frame {
  low: vec3f,
  size: f32,
}

// Puts two zeros between each of ten bits.
fn spreadByThree(bits: vec3u) -> vec3u {
  var v = (bits | (bits << vec3u(16))) & vec3u(0x030000ff);
  v = (v | (v << vec3u(8))) & vec3u(0x0300f00f);
  v = (v | (v << vec3u(4))) & vec3u(0x030c30c3);
  return (v | (v << vec3u(2))) & vec3u(0x09249249);
}

// The place of a point in the unit cube along the Morton curve.
fn morton(point: vec3f) -> u32 {
  let v = spreadByThree(vec3u(clamp(point * 1024.0, vec3f(), vec3f(1023.0))));
  return (v.x << 4) | (v.y << 3) | (v.z << 2);
}

fn pointCode(point: vec3f, frame: Frame) -> u32 {
  return morton((point - frame.low) / frame.size);
}

fn directionCode(direction: vec3f) -> u32 {
  return morton(0.5 + 0.5 * direction / largest(abs(direction)));
}

// Unfolds the directions onto a square, which spends no bits on the inside of the sphere.
fn octahedralCode(direction: vec3f) -> u32 {
  let v = direction / dot(abs(direction), vec3f(1.0));
  let folded = (1.0 - abs(v.yx)) * select(vec2f(-1.0), vec2f(1.0), v.xy >= vec2f());
  let cell = vec2u(clamp(select(v.xy, folded, v.z < 0.0) * 128.0 + 128.0, vec2f(), vec2f(255.0)));
  return alternate(cell.x << 24, 1, cell.y << 24, 1);
}

// The leading bits of one code, then the other.
fn join(first: u32, bits: u32, second: u32) -> u32 {
  return (first & ~(0xffffffffu >> bits)) | (second >> bits);
}

// Takes so many bits from each code in turn.
fn alternate(first: u32, firstBits: u32, second: u32, secondBits: u32) -> u32 {
  var key = 0u;
  for (var round = 0u; round * (firstBits + secondBits) < 32; round++) {
    let group = join(first << (round * firstBits), firstBits, second << (round * secondBits));
    key |= (group & ~(0xffffffffu >> (firstBits + secondBits))) >> (round * (firstBits + secondBits));
  }
  return key;
}

// `bits` is how many of the key's bits will be sorted on.

fn origin(ray: Ray, frame: Frame, bits: u32) -> u32 {
  return pointCode(ray.origin, frame);
}

fn originDirection(ray: Ray, frame: Frame, bits: u32) -> u32 {
  return join(pointCode(ray.origin, frame), bits * 5 / 8, octahedralCode(ray.direction));
}

fn directionOrigin(ray: Ray, frame: Frame, bits: u32) -> u32 {
  return join(octahedralCode(ray.direction), bits / 3, pointCode(ray.origin, frame));
}

fn interleaved(ray: Ray, frame: Frame, bits: u32) -> u32 {
  return alternate(pointCode(ray.origin, frame), 3, directionCode(ray.direction), 3);
}

fn octahedral(ray: Ray, frame: Frame, bits: u32) -> u32 {
  return alternate(pointCode(ray.origin, frame), 3, octahedralCode(ray.direction), 2);
}

// The origin and a guess at where the ray ends: a quarter of the scene away.
fn twoPoint(ray: Ray, frame: Frame, bits: u32) -> u32 {
  let reach = min(ray.tmax, 0.25 * frame.size / length(ray.direction));
  let end = ray.origin + reach * ray.direction;
  return alternate(pointCode(ray.origin, frame), 3, pointCode(end, frame), 3);
}
