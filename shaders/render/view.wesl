import package::geometry::ray::{FAR, Ray};

struct View {
  eye: vec3f,
  width: u32,
  forward: vec3f,
  height: u32,
  // From the picture's centre to its right and top edges, at a distance of one.
  right: vec3f,
  // How many samples each pixel holds already.
  sample: u32,
  up: vec3f,
  seed: u32,
}

@group(2) @binding(0) var<uniform> view: View;

// Pixels are taken in tiles of 8 by 4, so that a warp's rays lie close together.
fn pixelAt(item: u32) -> vec2u {
  let across = (view.width + 7) / 8;
  let tile = item / 32;
  return vec2u(tile % across * 8 + item % 8, tile / across * 4 + item / 8 % 4);
}

fn inPicture(pixel: vec2u) -> bool {
  return pixel.x < view.width && pixel.y < view.height;
}

fn eyeRay(pixel: vec2u) -> Ray {
  // The R2 sequence (Roberts 2018) spreads the samples evenly, starting at the centre.
  let within = fract(0.5 + f32(view.sample % 4096) * vec2f(0.7548777, 0.5698403));
  let place = (vec2f(pixel) + within) / vec2f(vec2u(view.width, view.height)) * 2.0 - 1.0;
  return Ray(view.eye, 0.0, normalize(view.forward + place.x * view.right - place.y * view.up), FAR);
}
