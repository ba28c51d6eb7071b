// A BVH in the form in which its subtrees are moved. Node n has the children 2n and 2n + 1, and
// child 0 stands for the root.

import package::build::mesh::Bounds;

// Every number but the reference is the least of its two children's, so some are negated.
struct Child {
  low: vec3f,
  // As a record holds it, or 0 where there is no node.
  reference: i32,
  minusHigh: vec3f,
  minusHeight: f32,
}

@group(3) @binding(0) var<storage, read_write> children: array<Child>;
// For each node, the child that refers to it.
@group(3) @binding(1) var<storage, read_write> parents: array<u32>;
// For each child, the key of the best move that wants it.
@group(3) @binding(2) var<storage, read_write> locks: array<atomic<u32>>;
// For each node and each word of a Child, the inverted bits of what came up first, or 0.
@group(3) @binding(3) var<storage, read_write> arrivals: array<array<atomic<u32>, 8>>;

fn boundsAt(child: u32) -> Bounds {
  return Bounds(children[child].low, -children[child].minusHigh);
}

fn setChild(index: u32, child: Child) {
  children[index] = child;
  if (child.reference > 0) {
    parents[child.reference] = index;
  }
}

// Two invocations climb to each node. The first leaves its value, and the second gets it and goes on.
// WGSL orders no other memory between workgroups, so the value itself goes through the atomic.
fn meet(node: u32, word: u32, value: f32, other: ptr<function, f32>) -> bool {
  let left = atomicExchange(&arrivals[node][word], ~bitcast<u32>(value));
  if (left == 0) {
    return false;
  }
  atomicStore(&arrivals[node][word], 0);
  *other = bitcast<f32>(~left);
  return true;
}
