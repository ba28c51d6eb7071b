import constants::LEAF_SIZE;
import package::geometry::primitives::intersect;
import package::geometry::ray::Hit;
import package::geometry::watertight::Shear;

// A BVH refers to an inner node by its index, which is positive, and to a leaf by the complement of
// its first primitive's index, with the number of further primitives in bits 28 to 30.

fn isInner(reference: i32) -> bool {
  return reference > 0;
}

fn isLeaf(reference: i32) -> bool {
  return reference < 0;
}

fn intersectLeaf(reference: i32, shear: Shear, hit: ptr<function, Hit>) {
  let bits = u32(~reference);
  if (LEAF_SIZE == 1) {
    intersect(bits, shear, hit);
    return;
  }
  for (var i = 0u; i < LEAF_SIZE; i++) {
    intersect((bits & 0xfffffff) + i, shear, hit);
    if (i == bits >> 28) {
      break;
    }
  }
}
