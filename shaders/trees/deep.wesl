import constants::FULL_STACK_SIZE;
import package::geometry::boxes::{enters, slabsOf, span};
import package::geometry::ray::{Hit, Ray};
import package::geometry::watertight::shearOf;
import package::trees::bvh::{ROOT, loadNode};
import package::trees::leaves::{intersectLeaf, isLeaf};

// Finishes the rare ray that overflowed the short stack. This stack holds the tree's whole depth,
// and is zeroed only by the invocations that come here.
fn traverseDeep(ray: Ray, soFar: Hit) -> Hit {
  let slabs = slabsOf(ray);
  let shear = shearOf(ray);
  var hit = soFar;
  var open: array<i32, FULL_STACK_SIZE>;
  open[0] = ROOT;
  for (var size = 1; size > 0;) {
    size--;
    let at = open[size];
    if (isLeaf(at)) {
      intersectLeaf(at, shear, &hit);
      continue;
    }
    // A node has as many records as the root's index says.
    for (var record = 0; record < ROOT; record++) {
      let node = loadNode(at + record);
      open[size] = node.children.x;
      size += i32(enters(span(node.left, slabs, hit.t)));
      open[size] = node.children.y;
      size += i32(enters(span(node.right, slabs, hit.t)));
    }
  }
  return hit;
}
