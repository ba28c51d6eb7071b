// Everything that shading reads of a scene lies in one buffer, since a kernel may bind only eight.

// Where each array starts in `words`. An array that the scene lacks starts at 0.
struct Contents {
  sky: vec3f,
  // The sum over emitting triangles of area times mean emission.
  emittedPower: f32,
  ambient: vec3f,
  // The length of the scene's diagonal.
  size: f32,
  normals: u32,
  uvs: u32,
  materialIds: u32,
  materials: u32,
  emitters: u32,
  emitterCount: u32,
  lightCount: u32,
}

struct Material {
  color: vec3f,
  mirror: f32,
  emission: vec3f,
  glass: f32,
  ior: f32,
  // Where its texels start, or 0.
  texels: u32,
  textureSize: vec2u,
}

@group(2) @binding(1) var<uniform> contents: Contents;
@group(2) @binding(2) var<storage> words: array<u32>;

fn floatAt(at: u32) -> f32 {
  return bitcast<f32>(words[at]);
}

fn vectorAt(at: u32) -> vec3f {
  return vec3f(floatAt(at), floatAt(at + 1), floatAt(at + 2));
}

fn threeVectorsAt(at: u32) -> mat3x3f {
  return mat3x3f(vectorAt(at), vectorAt(at + 3), vectorAt(at + 6));
}

fn cornersOf(triangle: u32) -> mat3x3f {
  return threeVectorsAt(9 * triangle);
}

// Zero where the triangle is flat-shaded.
fn normalAt(triangle: u32, weights: vec3f) -> vec3f {
  if (contents.normals == 0) {
    return vec3f();
  }
  return threeVectorsAt(contents.normals + 9 * triangle) * weights;
}

fn materialOf(triangle: u32) -> Material {
  let at = contents.materials + 12 * words[contents.materialIds + triangle];
  return Material(
    vectorAt(at), floatAt(at + 3), vectorAt(at + 4), floatAt(at + 7),
    floatAt(at + 8), words[at + 9], vec2u(words[at + 10], words[at + 11]),
  );
}

fn colorAt(triangle: u32, weights: vec3f, material: Material) -> vec3f {
  if (material.texels == 0) {
    return material.color;
  }
  let at = contents.uvs + 6 * triangle;
  let first = vectorAt(at);
  let second = vectorAt(at + 3);
  let uv = mat3x2f(first.xy, vec2f(first.z, second.x), second.yz) * weights;
  let place = (fract(uv) + 1.0) * vec2f(material.textureSize) - 0.5;
  let corner = vec2u(place);
  let blend = fract(place);
  let top = mix(texel(material, corner), texel(material, corner + vec2u(1, 0)), blend.x);
  let bottom = mix(texel(material, corner + vec2u(0, 1)), texel(material, corner + 1), blend.x);
  return material.color * mix(top, bottom, blend.y);
}

fn texel(material: Material, place: vec2u) -> vec3f {
  let wrapped = place % material.textureSize;
  let srgb = unpack4x8unorm(words[material.texels + wrapped.y * material.textureSize.x + wrapped.x]).rgb;
  return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}
