// While-while with the descent capped, so that a lane at a leaf waits for a few steps at most.

import package::geometry::boxes::slabsOf;
import package::geometry::ray::{Hit, MISS, Ray};
import package::geometry::watertight::shearOf;
import package::trees::bvh::ROOT;
import package::trees::bvh2::descend;
import package::trees::leaves::{intersectLeaf, isInner, isLeaf};
import package::trees::stack::{DONE, pop};

override nodeSteps = 4u;

fn traverse(ray: Ray, anyHit: bool) -> Hit {
  let slabs = slabsOf(ray);
  let shear = shearOf(ray);
  var hit = Hit(ray.tmax, MISS);
  var at = ROOT;
  while (at != DONE) {
    for (var step = 0u; step < nodeSteps; step++) {
      if (isInner(at)) {
        at = descend(at, slabs, hit.t);
      }
    }
    if (isLeaf(at)) {
      intersectLeaf(at, shear, &hit);
      at = select(pop(), DONE, anyHit && hit.triangle != MISS);
    }
  }
  return hit;
}
