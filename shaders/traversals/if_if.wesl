// If-if (Aila and Laine 2009): each round, a lane takes one step through a node or tests one leaf.
// No lane waits long, but the warp pays for both kinds of work in nearly every round.

import package::geometry::boxes::slabsOf;
import package::geometry::ray::{Hit, MISS, Ray};
import package::geometry::watertight::shearOf;
import package::trees::bvh::ROOT;
import package::trees::bvh2::descend;
import package::trees::leaves::{intersectLeaf, isInner, isLeaf};
import package::trees::stack::{DONE, pop};

fn traverse(ray: Ray, anyHit: bool) -> Hit {
  let slabs = slabsOf(ray);
  let shear = shearOf(ray);
  var hit = Hit(ray.tmax, MISS);
  var at = ROOT;
  while (at != DONE) {
    if (isInner(at)) {
      at = descend(at, slabs, hit.t, anyHit);
    }
    if (isLeaf(at)) {
      intersectLeaf(at, shear, &hit);
      at = select(pop(), DONE, anyHit && hit.triangle != MISS);
    }
  }
  return hit;
}
