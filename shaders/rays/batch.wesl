import package::geometry::ray::Ray;

struct Record {
  // With tmin and tmax last.
  origin: vec4f,
  direction: vec4f,
}

@if(!separateRays)
@group(0) @binding(1) var<storage> rays: array<Record>;
@else
@group(0) @binding(1) var<storage> rays: array<vec4f>;

fn rayCount() -> u32 {
  @if(!separateRays) return arrayLength(&rays);
  @else return arrayLength(&rays) / 2;
}

fn loadRay(index: u32) -> Ray {
  @if(!separateRays) let record = rays[index];
  @else let record = Record(rays[index], rays[rayCount() + index]);
  return Ray(record.origin.xyz, record.origin.w, record.direction.xyz, record.direction.w);
}
