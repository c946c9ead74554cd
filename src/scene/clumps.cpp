#include <fmt/core.h>

#include <algorithm>

#include "geometry/bounds.hpp"
#include "geometry/shapes/moments.hpp"
#include "scene/check.hpp"
#include "scene/shapes.hpp"

// A scene's shapes in 3D.

namespace carom {
namespace {

/// The integral of x x^T about its centre of mass.
Tensor spread_of(const MassProperties& solid) {
  const std::vector<double>& i = solid.inertia;
  const Tensor inertia{{Vec{i[0], i[3], i[4]}, Vec{i[3], i[1], i[5]}, Vec{i[4], i[5], i[2]}}};
  return Tensor::diagonal(inertia.trace() / 2) - inertia;
}

void check_solid(const Scene& scene, const TableId& table, const MassProperties& solid) {
  if (!solid.volume && solid.inertia.empty() && solid.center == Vec{}) return;
  if (!solid.volume || solid.inertia.size() != 6) {
    refuse(scene, table, solid.volume ? "solid.inertia" : "solid.volume",
           "solid needs a volume and six numbers of inertia: {volume = ..., inertia = [xx, yy, zz, xy, xz, yz]}.");
  }
  if (principal_axes_of(spread_of(solid)).values.x > 0) return;
  refuse(scene, table, "solid.inertia",
         "no solid has this inertia: each principal moment must be less than the other two together. Check its "
         "order, which is xx, yy, zz, xy, xz, yz.");
}

void check_spheres(const Scene& scene, const TableId& table, const std::vector<ClumpSphere>& spheres, const char* key) {
  constexpr double finest_share = 1e-6;  // below which rounding is too large a part of a sphere
  const std::string& name = scene.shapes[table.index].name;
  if (spheres.size() > limits::clump_spheres) {
    refuse(scene, table, key,
           fmt::format("[shape.{}] has {} spheres, and the limit is {}. Use fewer, and larger ones.", name,
                       spheres.size(), limits::clump_spheres));
  }
  Bounds bounds;
  double smallest = infinity;
  for (const ClumpSphere& sphere : spheres) {
    for (const double side : {-sphere.radius, sphere.radius}) bounds.include(sphere.centre + Vec{side, side, side});
    smallest = std::min(smallest, sphere.radius);
  }
  const double span = largest_component(bounds.high - bounds.low);
  if (smallest >= std::max(finest_share * span, limits::smallest_positive) && span <= limits::largest_number) return;
  refuse(scene, table, key,
         fmt::format("[shape.{}] is {:.3g} long, and has a sphere of radius {:.3g}. Make each at least a millionth of "
                     "its length, and all sizes from {} to {}.",
                     name, span, smallest, limits::smallest_positive, limits::largest_number));
}

const char* source_of(const NamedShape& shape) {
  return !shape.spheres.empty() ? "spheres" : (!shape.file.empty() ? "file" : "mesh");
}

}  // namespace

void check_clump(const Scene& scene, const TableId& table) {
  const NamedShape& shape = scene.shapes[table.index];
  const std::array are_given{!shape.spheres.empty(), !shape.file.empty(), !shape.mesh.empty()};
  if (std::count(are_given.begin(), are_given.end(), true) != 1) {
    refuse(scene, table, {},
           fmt::format("[shape.{}] needs just one of spheres = [[x, y, z, radius], ...], a file of them, or a mesh.",
                       shape.name));
  }
  need_soft_contacts(scene, table, source_of(shape), fmt::format("[shape.{}] is a clump, which", shape.name));
  check_solid(scene, table, shape.solid);
  if (!names_a_file(shape)) {
    check_spheres(scene, table, shape.spheres, "spheres");
  } else if (shape.solid.volume) {
    refuse(scene, table, "solid.volume", "solid goes with spheres that are written out. Remove it.");
  } else if (shape.loaded) {
    check_spheres(scene, table, shape.loaded->spheres, source_of(shape));
    check_solid(scene, table, shape.loaded->solid);
  }
}

Clump clump_of(const Scene& scene, std::size_t shape) {
  NamedShape written = scene.shapes[shape];
  if (names_a_file(written) && !written.loaded)
    refuse(scene, {"shape", shape}, source_of(written), "this file has not been read. Call load_imports first.");
  write_out(written);
  const MassProperties& solid = written.solid;
  if (!solid.volume) return Clump::of(std::move(written.spheres));
  for (ClumpSphere& sphere : written.spheres) sphere.centre -= solid.center;
  Clump clump = Clump::of(written.spheres, {*solid.volume, {}, spread_of(solid)});
  clump.written_centre = solid.center;
  return clump;
}

void write_out(NamedShape& shape) {
  if (!names_a_file(shape)) return;
  shape = {.name = shape.name, .spheres = shape.loaded->spheres, .solid = shape.loaded->solid};
}

}  // namespace carom
