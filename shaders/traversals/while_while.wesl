// While-while (Aila and Laine 2009): every lane descends to a leaf, and then all test their leaves
// together. Tests run with full warps, but each lane waits for the longest descent.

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
    while (isInner(at)) {
      at = descend(at, slabs, hit.t, anyHit);
    }
    while (isLeaf(at)) {
      intersectLeaf(at, shear, &hit);
      at = select(pop(), DONE, anyHit && hit.triangle != MISS);
    }
  }
  return hit;
}
