// The whole renderer as one kernel: each lane traces, shades and bounces until its pixel is done.

import constants::BRANCHES;
import package::geometry::ray::MISS;
import package::query::query;
import package::render::paths::{Path, bounceOf, eyePath, matters};
import package::render::surface::surfaceAt;
import package::render::view::{inPicture, pixelAt, view};
import package::renderer::{background, gather, shade};
import package::share::{flatIndex, itemAt, share};
import package::steps::steps;

override workgroupSize = 64u;
override bounces: u32;

// The sums over a pixel's samples of its radiance, and of its steps if they are counted.
@group(0) @binding(1) var<storage, read_write> image: array<vec4f>;

fn radianceAlong(first: Path) -> vec3f {
  var radiance = vec3f();
  var path = first;
  var waiting: array<Path, BRANCHES>;
  var waitingCount = 0u;
  while (matters(path.weight)) {
    // Spelled out, since Dawn zeroes a loop's bare `var` only in the first round.
    var next = Path();
    path.hit = query(path.ray, false);
    if (path.hit.triangle == MISS) {
      radiance += path.weight * background();
    } else {
      let outcome = shade(path, surfaceAt(path.ray, path.hit));
      if (bounceOf(path) < bounces) {
        next = outcome.first;
        if (BRANCHES > 1 && matters(outcome.second.weight)) {
          waiting[waitingCount] = outcome.second;
          waitingCount++;
        }
      }
      radiance += outcome.radiance;
      if (matters(outcome.receiver.weight)) {
        radiance += outcome.receiver.weight * gather(outcome.receiver);
      }
    }
    if (BRANCHES > 1 && !matters(next.weight) && waitingCount > 0) {
      waitingCount--;
      next = waiting[waitingCount];
    }
    path = next;
  }
  return radiance;
}

@compute @workgroup_size(workgroupSize)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let place = flatIndex(id, workgroupSize);
  let pixel = pixelAt(itemAt(place));
  if (place < share.count && inPicture(pixel)) {
    let path = eyePath(pixel);
    let radiance = radianceAlong(path);
    image[path.pixel] = select(vec4f(), image[path.pixel], view.sample > 0) + vec4f(radiance, f32(steps));
  }
}
