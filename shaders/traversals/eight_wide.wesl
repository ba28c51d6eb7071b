// Walks a compressed 8-wide BVH. The stack has one entry a level, for all of a node's children that
// are left, so it is small enough to hold the tree's whole depth.

import constants::FULL_STACK_SIZE;
import package::geometry::primitives::intersect;
import package::geometry::ray::{Hit, MISS, Ray};
import package::geometry::watertight::shearOf;
import package::trees::bvh8::{
  Children, Primitives, anyLeft, headingOf, rootAlone, takeChild, takePrimitive, visit,
};

// The most primitives that a lane tests while the others wait to visit their next node.
override primitiveSteps = 2u;

var<private> saved: array<Children, FULL_STACK_SIZE>;

fn traverse(ray: Ray, anyHit: bool) -> Hit {
  let heading = headingOf(ray);
  let shear = shearOf(ray);
  var hit = Hit(ray.tmax, MISS);
  var children = rootAlone(heading);
  var primitives = Primitives();
  var size = 0u;
  loop {
    if (primitives.left == 0) {
      let node = takeChild(&children, heading);
      if (anyLeft(children)) {
        saved[size] = children;
        size++;
      }
      let entered = visit(node, heading, hit.t);
      children = entered.children;
      primitives = entered.primitives;
    }
    for (var step = 0u; (step < primitiveSteps) & (primitives.left != 0); step++) {
      intersect(takePrimitive(&primitives), shear, &hit);
    }
    if (!anyLeft(children) & (size > 0)) {
      size--;
      children = saved[size];
    }
    if ((anyHit & (hit.triangle != MISS)) | (!anyLeft(children) & (primitives.left == 0))) {
      break;
    }
  }
  return hit;
}
