const PI = 3.14159265;

// Four numbers from 0 up to 1, by the pcg4d hash (Jarzynski and Olano 2020). They depend on the key
// alone, so a path gets the same ones whichever kernel or lane carries it.
fn random(key: vec4u) -> vec4f {
  var v = key * 1664525 + 1013904223;
  for (var round = 0; round < 2; round++) {
    v.x += v.y * v.w;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v.w += v.y * v.z;
    v ^= v >> vec4u(16);
  }
  return vec4f(v >> vec4u(8)) * 0x1p-24f;
}

// A direction about the normal with density cos / pi: a point on the unit sphere that rests on it.
fn cosineDirection(normal: vec3f, numbers: vec2f) -> vec3f {
  let z = 1.0 - 2.0 * numbers.x;
  let angle = 2.0 * PI * numbers.y;
  let onSphere = vec3f(sqrt(1.0 - z * z) * vec2f(cos(angle), sin(angle)), z);
  return normalize(normal + 0.9999 * onSphere);
}
