import package::geometry::ray::{Hit, Ray, largest};
import package::geometry::watertight::{barycentrics, project, shearOf};
import package::render::scene::{Material, colorAt, cornersOf, materialOf, normalAt};

// A place on a triangle, from which rays can leave without meeting that triangle again.
struct Spot {
  position: vec3f,
  // The triangle's own normal, on the side of whoever looks at it.
  facing: vec3f,
  // How far off the triangle the position must move to be clear of all rounding.
  lift: f32,
  // Whether that is the side from which its corners run anticlockwise.
  outside: bool,
}

struct Surface {
  spot: Spot,
  // The smooth normal.
  normal: vec3f,
  material: Material,
}

fn spotOn(corners: mat3x3f, weights: vec3f, viewer: vec3f) -> Spot {
  let ab = corners[1] - corners[0];
  let ac = corners[2] - corners[0];
  let extent = largest(max(abs(ab), abs(ac)));
  // Scaled first, as the square of a tiny or huge triangle's area is no float.
  let across = cross(ab / extent, ac / extent);
  let normal = normalize(across / max(largest(abs(across)), 0x1p-100f));
  // A little toward the middle, so that a point in a corner is not also in the next wall.
  let inward = mix(weights, vec3f(1.0 / 3.0), 0x1p-15f);
  let position = corners[0] + (inward.y * ab + inward.z * ac);
  // No fixed epsilon: the position is rounded by its size, and the triangle test by the triangle's.
  let lift = 0x1p-22f * dot(abs(normal), abs(position)) + 0x1p-19f * extent;
  let outside = dot(normal, viewer - corners[0]) > 0.0;
  return Spot(position, select(-normal, normal, outside), lift, outside);
}

// Where a ray that leaves in this direction starts.
fn leave(spot: Spot, direction: vec3f) -> vec3f {
  return spot.position + select(-spot.lift, spot.lift, dot(direction, spot.facing) > 0.0) * spot.facing;
}

fn surfaceAt(ray: Ray, hit: Hit) -> Surface {
  let corners = cornersOf(hit.triangle);
  let shear = shearOf(ray);
  let weights = barycentrics(
    project(shear, corners[0] - ray.origin),
    project(shear, corners[1] - ray.origin),
    project(shear, corners[2] - ray.origin),
  );
  let spot = spotOn(corners, weights, ray.origin);
  let given = normalAt(hit.triangle, weights);
  let smoothed = given * sign(dot(given, spot.facing));
  // Near a silhouette a smooth normal can turn away from the viewer; there the flat one serves.
  let usable = dot(smoothed, ray.direction) < 0.0;
  var material = materialOf(hit.triangle);
  material.color = colorAt(hit.triangle, weights, material);
  return Surface(spot, normalize(select(spot.facing, smoothed, usable)), material);
}
