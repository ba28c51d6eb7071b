import package::geometry::boxes::{Slabs, enters, span};
import package::trees::bvh::loadNode;
import package::trees::stack::pushOrPop;

// One step through a binary BVH: returns the first child that the ray enters and saves the other for
// later, or else returns what was saved last. First means nearer, or for any hit the left, which is
// the larger and so the likelier to stop the ray.
fn descend(at: i32, slabs: Slabs, tmax: f32, anyHit: bool) -> i32 {
  let node = loadNode(at);
  let left = span(node.left, slabs, tmax);
  let right = span(node.right, slabs, tmax);
  let rightFirst = !enters(left) | (!anyHit & enters(right) & (right.near < left.near));
  let order = select(node.children, node.children.yx, rightFirst);
  var next = order.x;
  if (enters(left) == enters(right)) {
    pushOrPop(enters(left), order.y, &next);
  }
  return next;
}
