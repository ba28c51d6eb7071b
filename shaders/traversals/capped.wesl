// While-while with the descent capped, so that a lane at a leaf waits for a few steps at most.

import package::geometry::boxes::slabsOf;
import package::geometry::ray::{Hit, MISS, Ray};
import package::geometry::watertight::shearOf;
import package::trees::bvh::ROOT;
import package::trees::bvh2::descend;
import package::trees::leaves::{intersectLeaf, isInner, isLeaf};
import package::trees::stack::{DONE, pop};

override nodeSteps = 3u;

fn traverse(ray: Ray, anyHit: bool) -> Hit {
  return improve(ray, anyHit, Hit(ray.tmax, MISS));
}

fn improve(ray: Ray, anyHit: bool, soFar: Hit) -> Hit {
  let slabs = slabsOf(ray);
  let shear = shearOf(ray);
  var hit = soFar;
  var at = select(ROOT, DONE, anyHit && hit.triangle != MISS);
  // Chrome guards a loop that might never end with a counter of its own, which costs more than this.
  for (var round = 0u; round < 0xffffffff; round++) {
    for (var step = 0u; step < nodeSteps; step++) {
      if (isInner(at)) {
        at = descend(at, slabs, hit.t, anyHit);
      }
    }
    if (isLeaf(at)) {
      intersectLeaf(at, shear, &hit);
      at = select(pop(), DONE, anyHit && hit.triangle != MISS);
    }
    if (at == DONE) {
      break;
    }
  }
  return hit;
}
