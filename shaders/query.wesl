// How kernels ask what a ray hits, whatever the tree and the traversal.

import package::geometry::primitives::sceneTriangle;
import package::geometry::ray::{FAR, Hit, MISS, Ray, isTraceable};
import package::traversal::traverse;
@if(shortStack) import package::trees::deep::traverseDeep;
import package::trees::stack::{clearStack, forgetOverflow, overflowed};

// The nearest hit, or with anyHit the first one found. A miss has t = -1.
fn query(given: Ray, anyHit: bool) -> Hit {
  var ray = Ray(given.origin, max(given.tmin, 0.0), given.direction, clamp(given.tmax, 0.0, FAR));
  // No lane turns back here, so that lanes that came together are still together in `traverse`.
  // The stand-in ends before any box begins.
  if (!isTraceable(given)) {
    ray = Ray(vec3f(-FAR), 0.0, vec3f(1.0), 0.0);
  }
  clearStack();
  var hit = traverse(ray, anyHit);
  @if(shortStack) if (overflowed()) {
    forgetOverflow();
    hit = traverseDeep(ray, hit);
  }
  if (hit.triangle == MISS) {
    return Hit(-1.0, MISS);
  }
  return Hit(hit.t, sceneTriangle(hit.triangle));
}
