// Whitted (1980): a shadow ray for each light, and sharp reflections and refractions.

import package::render::lights::irradianceFrom;
import package::render::paths::{Outcome, Path, Receiver, branchesOf, onward, receiverAt};
import package::render::random::PI;
import package::render::scene::contents;
import package::render::specular::{albedoOf, mean, specularOf};
import package::render::surface::Surface;

const TOO_FAINT = 0.01;

fn background() -> vec3f {
  return contents.sky;
}

fn shade(path: Path, surface: Surface) -> Outcome {
  let albedo = albedoOf(surface);
  let ambient = contents.ambient * (0.75 + 0.25 * surface.normal.y);
  var outcome: Outcome;
  outcome.radiance = path.weight * (surface.material.emission + albedo * ambient);
  outcome.receiver = receiverAt(path, surface, albedo / PI);

  // Glass doubles the rays at every bounce. A path that may fork no more takes the stronger way.
  let specular = specularOf(surface, path.ray.direction);
  let reflects = mean(specular.reflectance) >= mean(specular.transmittance);
  let stronger = select(specular.transmittance, specular.reflectance, reflects);
  let weaker = select(specular.reflectance, specular.transmittance, reflects);
  let forks = branchesOf(path) > 1 && mean(path.weight * weaker) > TOO_FAINT;
  if (mean(path.weight * stronger) > TOO_FAINT) {
    let direction = select(specular.refracted, specular.reflected, reflects);
    let share = select(stronger + weaker, stronger, forks);
    outcome.first = onward(path, surface, direction, share, branchesOf(path) - u32(forks));
  }
  if (forks) {
    let direction = select(specular.reflected, specular.refracted, reflects);
    outcome.second = onward(path, surface, direction, weaker, 1);
  }
  return outcome;
}

fn gather(receiver: Receiver) -> vec3f {
  var irradiance = vec3f();
  for (var light = 0u; light < contents.lightCount; light++) {
    irradiance += irradianceFrom(light, receiver);
  }
  return irradiance;
}
