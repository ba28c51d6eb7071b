// Speculative while-while (Aila and Laine 2009): a lane that finds a leaf puts it by and goes on
// descending, since it would only wait otherwise, until a vote says that every lane holds one.

import package::geometry::boxes::slabsOf;
import package::geometry::ray::{Hit, MISS, Ray};
import package::geometry::watertight::shearOf;
import package::trees::bvh::ROOT;
import package::trees::bvh2::descend;
import package::trees::leaves::{intersectLeaf, isInner, isLeaf};
import package::trees::stack::{DONE, pop};

enable subgroups;

@diagnostic(off, subgroup_uniformity)
fn traverse(ray: Ray, anyHit: bool) -> Hit {
  let slabs = slabsOf(ray);
  let shear = shearOf(ray);
  var hit = Hit(ray.tmax, MISS);
  var at = ROOT;
  while (at != DONE) {
    var postponed = DONE;
    while (isInner(at)) {
      at = descend(at, slabs, hit.t, anyHit);
      if (isLeaf(at) && postponed == DONE) {
        postponed = at;
        at = pop();
      }
      if (subgroupAll(postponed != DONE)) {
        break;
      }
    }
    while (isLeaf(postponed)) {
      intersectLeaf(postponed, shear, &hit);
      postponed = DONE;
      if (anyHit && hit.triangle != MISS) {
        at = DONE;
      } else if (isLeaf(at)) {
        postponed = at;
        at = pop();
      }
    }
  }
  return hit;
}
