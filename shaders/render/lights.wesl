import constants::LIGHT_SLOTS;
import package::geometry::ray::{FAR, MISS, Ray};
import package::query::query;
import package::render::paths::{Receiver, matters};

struct Light {
  position: vec3f,
  // Not zero for a light so far away that only its direction counts.
  distant: u32,
  // The way it points, and the cosines at which its cone starts and ends fading.
  direction: vec3f,
  cosInner: f32,
  intensity: vec3f,
  cosOuter: f32,
}

@group(2) @binding(3) var<uniform> lights: array<Light, LIGHT_SLOTS>;

// The irradiance that one light gives a point, by one shadow ray.
fn irradianceFrom(index: u32, receiver: Receiver) -> vec3f {
  let light = lights[index];
  let distant = light.distant != 0;
  let toward = select(light.position - receiver.position, -light.direction, distant);
  let unit = normalize(toward);
  let cone = smoothstep(light.cosOuter, light.cosInner, -dot(unit, light.direction));
  let irradiance = light.intensity / dot(toward, toward) * cone * max(dot(unit, receiver.normal), 0.0);
  let ray = Ray(receiver.position, 0.0, toward, select(1.0, FAR, distant));
  if (!matters(irradiance) || query(ray, true).triangle != MISS) {
    return vec3f();
  }
  return irradiance;
}
