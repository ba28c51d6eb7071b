// The renderer as a wavefront (Laine, Karras and Aila 2013): a small kernel for each kind of work,
// with queues between them that hold only the paths still alive.

import package::geometry::ray::MISS;
import package::query::query;
import package::render::paths::{bounceOf, eyePath, matters};
import package::render::queues::{
  PATHS, RECEIVERS, claim, lengths, nextPaths, paths, receivers, workgroupSize
};
import package::render::surface::surfaceAt;
import package::render::view::{inPicture, pixelAt, view};
import package::renderer;
import package::share::{flatIndex, itemAt, share};

override bounces: u32;

// The bits of each pixel's four floats. Several paths may add to one pixel at once.
@group(0) @binding(2) var<storage, read_write> image: array<atomic<u32>>;
@group(0) @binding(3) var<storage> order: array<vec2u>;

fn addTo(pixel: u32, radiance: vec3f) {
  if (!matters(radiance)) {
    return;
  }
  for (var channel = 0u; channel < 3; channel++) {
    let word = &image[4 * pixel + channel];
    for (var done = false; !done;) {
      let old = atomicLoad(word);
      let sum = bitcast<u32>(bitcast<f32>(old) + radiance[channel]);
      done = atomicCompareExchangeWeak(word, old, sum).exchanged;
    }
  }
}

@compute @workgroup_size(workgroupSize)
fn generate(@builtin(global_invocation_id) id: vec3u) {
  let place = flatIndex(id, workgroupSize);
  let pixel = pixelAt(itemAt(place));
  if (place < share.count && inPicture(pixel)) {
    let path = eyePath(pixel);
    nextPaths[claim(PATHS)] = path;
    for (var channel = 0u; channel < 4 && view.sample == 0; channel++) {
      atomicStore(&image[4 * path.pixel + channel], 0);
    }
  }
}

@compute @workgroup_size(workgroupSize)
fn trace(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < lengths[PATHS].x) {
    @if(sorted) let index = order[id.x].y;
    @else let index = id.x;
    paths[index].hit = query(paths[index].ray, false);
  }
}

@compute @workgroup_size(workgroupSize)
fn shade(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= lengths[PATHS].x) {
    return;
  }
  let path = paths[id.x];
  if (path.hit.triangle == MISS) {
    addTo(path.pixel, path.weight * renderer::background());
    return;
  }
  let outcome = renderer::shade(path, surfaceAt(path.ray, path.hit));
  addTo(path.pixel, outcome.radiance);
  if (matters(outcome.receiver.weight)) {
    receivers[claim(RECEIVERS)] = outcome.receiver;
  }
  if (bounceOf(path) < bounces && matters(outcome.first.weight)) {
    nextPaths[claim(PATHS)] = outcome.first;
  }
  if (bounceOf(path) < bounces && matters(outcome.second.weight)) {
    nextPaths[claim(PATHS)] = outcome.second;
  }
}

@compute @workgroup_size(workgroupSize)
fn shadow(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < lengths[RECEIVERS].x) {
    let receiver = receivers[id.x];
    addTo(receiver.pixel, receiver.weight * renderer::gather(receiver));
  }
}
