import package::build::mesh::Bounds;

// A subtree that has no parent yet. All zeros is a gap in a list of them.
struct Cluster {
  bounds: Bounds,
  // As its parent will hold it.
  reference: i32,
  firstLeaf: u32,
  height: u32,
  // By the SAH, not yet divided by the root's area.
  cost: f32,
}
