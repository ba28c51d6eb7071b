// A path tracer (Kajiya 1986) that samples the lights at every diffuse bounce.

import package::render::emitters::{emitterDensity, irradianceFromEmitters};
import package::render::lights::irradianceFrom;
import package::render::paths::{
  Outcome, Path, Receiver, bounceOf, draw, matters, onward, receiverAt
};
import package::render::random::{PI, cosineDirection};
import package::render::scene::contents;
import package::render::specular::{albedoOf, mean, specularOf};
import package::render::surface::Surface;

// From this bounce on, faint paths end by chance and the survivors count for more.
const ROULETTE_BOUNCE = 3u;

fn background() -> vec3f {
  return contents.sky;
}

fn shade(path: Path, surface: Surface) -> Outcome {
  let albedo = albedoOf(surface);
  var outcome: Outcome;
  outcome.radiance = path.weight * emissionSeen(path, surface);
  outcome.receiver = receiverAt(path, surface, albedo / PI);

  // One of the three ways on is drawn, by the share of light that takes it.
  let specular = specularOf(surface, path.ray.direction);
  let shares = vec3f(mean(albedo), mean(specular.reflectance), mean(specular.transmittance));
  let total = shares.x + shares.y + shares.z;
  let numbers = draw(path.pixel, bounceOf(path), 0);
  let survival = select(1.0, min(mean(path.weight) * total, 1.0), bounceOf(path) >= ROULETTE_BOUNCE);
  if (total == 0.0 || numbers.w >= survival) {
    return outcome;
  }
  let boost = total / survival;
  if (numbers.z * total < shares.x) {
    let drawn = cosineDirection(surface.normal, numbers.xy);
    // A smooth normal can send the bounce under the triangle; it is folded back.
    let direction = drawn - 2.0 * min(dot(drawn, surface.spot.facing), 0.0) * surface.spot.facing;
    outcome.first = onward(path, surface, direction, albedo / shares.x * boost, 1);
    outcome.first.density = dot(drawn, surface.normal) / PI;
  } else if (numbers.z * total < shares.x + shares.y) {
    outcome.first = onward(path, surface, specular.reflected, specular.reflectance / shares.y * boost, 1);
  } else if (shares.z > 0.0) {
    outcome.first = onward(path, surface, specular.refracted, specular.transmittance / shares.z * boost, 1);
  }
  return outcome;
}

// After a diffuse bounce, part of an emitter's light has been counted by `gather` already.
fn emissionSeen(path: Path, surface: Surface) -> vec3f {
  let emission = surface.material.emission;
  if (path.density == 0.0 || !matters(emission)) {
    return emission;
  }
  let cosine = -dot(path.ray.direction, surface.spot.facing);
  return emission * path.density / (path.density + emitterDensity(emission, path.hit.t, cosine));
}

fn gather(receiver: Receiver) -> vec3f {
  let numbers = draw(receiver.pixel, receiver.bounce, 1);
  var irradiance = vec3f();
  if (contents.lightCount > 0) {
    let count = f32(contents.lightCount);
    irradiance += count * irradianceFrom(u32(numbers.w * count), receiver);
  }
  if (contents.emitterCount > 0) {
    irradiance += irradianceFromEmitters(receiver, numbers.xyz);
  }
  return irradiance;
}
