// kd-restart (Foley and Sugerman 2005): no stack and no ropes. After each leaf, start again from the
// root with the part of the ray that is left.

import package::geometry::ray::{Hit, MISS, Ray};
import package::geometry::watertight::shearOf;
import package::trees::kd::{
  OUTSIDE, ROOT, clipToScene, crossing, intersectLeaf, isLeaf, lineOf, loadNode
};

fn traverse(ray: Ray, anyHit: bool) -> Hit {
  let line = lineOf(ray);
  let shear = shearOf(ray);
  let inside = clipToScene(ray, line);
  var hit = Hit(ray.tmax, MISS);
  var entry = inside.x;
  // The subtree that comes next. Distances alone cannot tell when several planes share one.
  var goal = select(OUTSIDE, ROOT, inside.x <= inside.y);
  while (goal != OUTSIDE) {
    var exit = inside.y;
    var next = OUTSIDE;
    var at = ROOT;
    var node = loadNode(at);
    while (!isLeaf(node)) {
      let plane = crossing(at, node, line);
      // Nodes are numbered depth first, so an index says which subtree holds it.
      let goalIsFar = (goal >= max(plane.near, plane.far)) == (plane.far > plane.near);
      let beyond = select(plane.t < entry, goalIsFar, at < goal);
      if (!beyond && plane.t <= exit) {
        exit = plane.t;
        next = plane.far;
      }
      at = select(plane.near, plane.far, beyond);
      node = loadNode(at);
    }
    intersectLeaf(node, shear, &hit);
    entry = exit;
    goal = select(next, OUTSIDE, hit.t < entry || (anyHit && hit.triangle != MISS));
  }
  return hit;
}
