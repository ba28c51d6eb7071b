import package::rays::batch::loadRay;
import package::share::flatIndex;
import package::sort::keys;
import package::sort::keys::Frame;

override bits: u32;

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(2) var<storage> count: u32;
// A key and its ray's index.
@group(0) @binding(3) var<storage, read_write> items: array<vec2u>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let index = flatIndex(id, 256);
  if (index >= count) {
    return;
  }
  let ray = loadRay(index);
  @if(origin) let key = keys::origin(ray, frame, bits);
  @if(originDirection) let key = keys::originDirection(ray, frame, bits);
  @if(directionOrigin) let key = keys::directionOrigin(ray, frame, bits);
  @if(interleaved) let key = keys::interleaved(ray, frame, bits);
  @if(octahedral) let key = keys::octahedral(ray, frame, bits);
  @if(twoPoint) let key = keys::twoPoint(ray, frame, bits);
  items[index] = vec2u(key >> (32 - bits), index);
}
