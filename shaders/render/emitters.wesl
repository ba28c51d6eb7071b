// Light from emitting triangles, which are drawn in proportion to their power.

import package::geometry::ray::{MISS, Ray};
import package::query::query;
import package::render::paths::Receiver;
import package::render::random::PI;
import package::render::scene::{contents, cornersOf, floatAt, materialOf, words};
import package::render::specular::mean;
import package::render::surface::{leave, spotOn};

// The density, by direction, with which a point on an emitter is drawn from this far away.
fn emitterDensity(emission: vec3f, distance: f32, cosine: f32) -> f32 {
  return mean(emission) * (distance / contents.emittedPower * distance) / max(cosine, 1e-6);
}

// Each entry is a triangle and the share of the power that it and those before it emit.
fn pickEmitter(number: f32) -> u32 {
  var low = 0u;
  for (var high = contents.emitterCount - 1; low < high;) {
    let middle = (low + high) / 2;
    if (floatAt(contents.emitters + 2 * middle + 1) > number) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return words[contents.emitters + 2 * low];
}

// One sample of the emitters' irradiance, less the part that a diffuse bounce is better at finding
// (the balance heuristic of Veach and Guibas 1995).
fn irradianceFromEmitters(receiver: Receiver, numbers: vec3f) -> vec3f {
  let triangle = pickEmitter(numbers.x);
  let root = sqrt(numbers.y);
  let weights = vec3f(1.0 - root, root * numbers.z, root * (1.0 - numbers.z));
  let spot = spotOn(cornersOf(triangle), weights, receiver.position);
  let toward = leave(spot, spot.facing) - receiver.position;
  let unit = normalize(toward);
  let cosine = dot(unit, receiver.normal);
  // The ray's own rounding grows with its length, so it stops that much short.
  let ray = Ray(receiver.position, 0.0, toward, 1.0 - 0x1p-12f);
  if (!(cosine > 0.0) || query(ray, true).triangle != MISS) {
    return vec3f();
  }
  let emission = materialOf(triangle).emission;
  let density = emitterDensity(emission, length(toward), -dot(unit, spot.facing));
  return emission * cosine / (density + cosine / PI);
}
