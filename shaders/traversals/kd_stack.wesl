// The classic kd-tree traversal: where the ray crosses a plane, the far side waits on a stack.

import package::geometry::ray::{Hit, MISS, Ray};
import package::geometry::watertight::shearOf;
import package::trees::kd::{ROOT, clipToScene, crossing, intersectLeaf, isLeaf, lineOf, loadNode};
import package::trees::stack::{DONE, pop, push};

fn traverse(ray: Ray, anyHit: bool) -> Hit {
  let line = lineOf(ray);
  let shear = shearOf(ray);
  var inside = clipToScene(ray, line);
  var hit = Hit(ray.tmax, MISS);
  var at = select(DONE, ROOT, inside.x <= inside.y);
  while (at != DONE) {
    var node = loadNode(at);
    while (!isLeaf(node)) {
      let plane = crossing(at, node, line);
      at = select(plane.near, plane.far, plane.t < inside.x);
      if (plane.t >= inside.x && plane.t <= inside.y) {
        push(bitcast<i32>(inside.y));
        push(plane.far);
        inside.y = plane.t;
      }
      node = loadNode(at);
    }
    intersectLeaf(node, shear, &hit);
    at = select(pop(), DONE, hit.t < inside.y || (anyHit && hit.triangle != MISS));
    inside = vec2f(inside.y, bitcast<f32>(pop()));
  }
  return hit;
}
