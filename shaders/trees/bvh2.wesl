import package::geometry::boxes::{Slabs, enters, span};
import package::trees::bvh::loadNode;
import package::trees::stack::{pop, push};

// One step through a binary BVH: returns the nearer child that the ray enters and saves the farther
// for later, or else returns what was saved last.
fn descend(at: i32, slabs: Slabs, tmax: f32) -> i32 {
  let node = loadNode(at);
  let left = span(node.left, slabs, tmax);
  let right = span(node.right, slabs, tmax);
  let rightFirst = enters(right) & (!enters(left) | (right.near < left.near));
  let order = select(node.children, node.children.yx, rightFirst);
  var next = order.x;
  if (enters(left) & enters(right)) {
    push(order.y);
  }
  if (!enters(left) & !enters(right)) {
    next = pop();
  }
  return next;
}
