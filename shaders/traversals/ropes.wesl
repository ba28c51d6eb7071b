// Stackless traversal (Popov and others 2007): descend to the leaf that holds the point where the
// ray enters, test it, and follow the rope of the face through which the ray leaves.

import package::geometry::ray::{Hit, MISS, Ray};
import package::geometry::watertight::shearOf;
import package::trees::kd::{
  OUTSIDE, ROOT, clipToScene, crossing, exitOf, intersectLeaf, isLeaf, lineOf, loadNode
};

fn traverse(ray: Ray, anyHit: bool) -> Hit {
  let line = lineOf(ray);
  let shear = shearOf(ray);
  let inside = clipToScene(ray, line);
  var hit = Hit(ray.tmax, MISS);
  var entry = inside.x;
  var at = select(OUTSIDE, ROOT, inside.x <= inside.y);
  while (at != OUTSIDE) {
    var node = loadNode(at);
    while (!isLeaf(node)) {
      let plane = crossing(at, node, line);
      at = select(plane.near, plane.far, plane.t < entry);
      node = loadNode(at);
    }
    intersectLeaf(node, shear, &hit);
    let exit = exitOf(node, line);
    entry = max(entry, exit.t);
    at = select(exit.rope, OUTSIDE, hit.t < entry || (anyHit && hit.triangle != MISS));
  }
  return hit;
}
