// The rays that experiments trace: from the eye, and from where those land.

import package::geometry::ray::{FAR, MISS, Ray};
import package::query::query;
import package::render::lights::lights;
import package::render::random::{cosineDirection, random};
import package::render::scene::contents;
import package::render::surface::{leave, surfaceAt};
import package::render::view::{eyeRay, pixelAt, view};
import package::share::{flatIndex, itemAt, share};

// How many surfaces the ray has met before it starts, and whether it then heads for a light.
override bounces: u32;
override toLight: bool;

// A path that leaves the scene too soon is tried again from other pixels, this many times.
const TRIES = 64u;

@group(0) @binding(1) var<storage, read_write> rays: array<Ray>;
// The place of this batch's first ray among all the rays.
@group(0) @binding(2) var<uniform> batchStart: u32;

fn rayOf(item: u32) -> Ray {
  var ray = eyeRay(pixelAt(item));
  var bounce = 0u;
  for (var tries = 0u; bounce < bounces && tries < TRIES;) {
    let numbers = random(vec4u(item, bounce, tries, view.seed));
    let hit = query(ray, false);
    if (hit.triangle == MISS) {
      ray = eyeRay(vec2u(numbers.zw * vec2f(vec2u(view.width, view.height))));
      bounce = 0;
      tries++;
      continue;
    }
    let spot = surfaceAt(ray, hit).spot;
    ray = Ray(leave(spot, spot.facing), 0.0, cosineDirection(spot.facing, numbers.xy), FAR);
    bounce++;
  }
  if (toLight) {
    // A tile of pixels shares a light, as in a renderer's loop over the lights.
    let light = lights[item / 32 % contents.lightCount];
    ray.direction = select(light.position - ray.origin, -light.direction, light.distant != 0);
    ray.tmax = select(1.0, FAR, light.distant != 0);
  }
  return ray;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = flatIndex(id, 64);
  if (place < share.count) {
    rays[itemAt(place)] = rayOf(batchStart + itemAt(place));
  }
}
