import package::geometry::ray::{Ray, reciprocal};

// As a centre and a half-size, a box needs no min and max to tell its near planes from its far ones.
struct Box {
  centre: vec3f,
  half: vec3f,
}

// What box tests need of a ray.
struct Slabs {
  inverse: vec3f,
  offset: vec3f,
  tmin: f32,
}

// Where a ray enters and leaves a box. Distances are compared by their bits: that orders floats
// that are not negative, and recent GPUs take the least of three integers in one instruction.
struct Span {
  near: i32,
  far: i32,
}

fn slabsOf(ray: Ray) -> Slabs {
  let inverse = reciprocal(ray.direction);
  return Slabs(inverse, -ray.origin * inverse, ray.tmin);
}

fn span(box: Box, slabs: Slabs, tmax: f32) -> Span {
  let middle = fma(box.centre, slabs.inverse, slabs.offset);
  let near = bitcast<vec3i>(fma(box.half, -abs(slabs.inverse), middle));
  let far = bitcast<vec3i>(fma(box.half, abs(slabs.inverse), middle));
  return Span(
    max(max(near.x, near.y), max(near.z, bitcast<i32>(slabs.tmin))),
    min(min(far.x, far.y), min(far.z, bitcast<i32>(tmax))),
  );
}

// Rounding grows with the box's coordinates, for which the builder pads it, and with the distance,
// for which this allows (Ize 2013). So no box that a ray touches is missed.
fn enters(span: Span) -> bool {
  return bitcast<f32>(span.near) <= bitcast<f32>(span.far) * (1.0 + 0x1p-20f);
}
