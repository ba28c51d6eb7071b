import package::render::surface::Surface;

// The two sharp directions in which light leaves a surface, and the share that takes each.
struct Specular {
  reflected: vec3f,
  reflectance: vec3f,
  refracted: vec3f,
  transmittance: vec3f,
}

fn specularOf(surface: Surface, direction: vec3f) -> Specular {
  let material = surface.material;
  let facing = surface.spot.facing;
  let ratio = select(material.ior, 1.0 / material.ior, surface.spot.outside);
  let refracted = refract(direction, surface.normal, ratio);
  let cosIn = -dot(direction, surface.normal);
  let cosOut = -dot(refracted, surface.normal);
  // Fresnel's equations. Past the critical angle cosOut is 0, and all is reflected.
  let a = vec2f(ratio * cosIn, cosIn);
  let b = vec2f(cosOut, ratio * cosOut);
  let amplitudes = (a - b) / max(a + b, vec2f(1e-20));
  let fresnel = select(1.0, 0.5 * dot(amplitudes, amplitudes), cosOut > 0.0);
  // A smooth normal can send the reflection under the triangle; it is folded back.
  let mirrored = reflect(direction, surface.normal);
  return Specular(
    mirrored - 2.0 * min(dot(mirrored, facing), 0.0) * facing,
    material.color * material.mirror + material.glass * fresnel,
    refracted,
    material.color * material.glass * (1.0 - fresnel),
  );
}

// The share of light that a surface scatters evenly.
fn albedoOf(surface: Surface) -> vec3f {
  return surface.material.color * max(1.0 - surface.material.mirror - surface.material.glass, 0.0);
}

fn mean(color: vec3f) -> f32 {
  return (color.r + color.g + color.b) / 3.0;
}
