// Draws a rendered image on a canvas.

struct Display {
  size: vec2f,
  // What turns a pixel's sums into exposed radiance, and into steps from 0 to 1.
  exposure: f32,
  stepScale: f32,
  showSteps: f32,
}

@group(0) @binding(0) var<uniform> display: Display;
@group(0) @binding(1) var<storage> image: array<vec4f>;
// The colours for few to many steps.
@group(0) @binding(2) var<uniform> ramp: array<vec4f, 8>;

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) place: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
  let place = vec2f(vec2u(index & 1, index >> 1) * 2);
  return Corner(vec4f(2.0 * place.x - 1.0, 1.0 - 2.0 * place.y, 0.0, 1.0), place);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
  let pixel = vec2u(min(corner.place * display.size, display.size - 1.0));
  let sums = image[pixel.y * u32(display.size.x) + pixel.x];
  if (display.showSteps != 0) {
    let along = min(sums.w * display.stepScale, 0.9999) * 7.0;
    return mix(ramp[u32(along)], ramp[u32(along) + 1], fract(along));
  }
  // Narkowicz's fit of the ACES curve, then the display's gamma.
  let x = sums.rgb * display.exposure;
  let mapped = saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
  return vec4f(pow(mapped, vec3f(1.0 / 2.2)), 1.0);
}
