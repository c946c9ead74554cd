#include "geometry/shapes/clump.hpp"

#include <algorithm>

#include "geometry/bounds.hpp"
#include "geometry/shapes/moments.hpp"
#include "math/constants.hpp"

namespace carom {
namespace {

void measure_spheres(Clump& clump) {
  clump.smallest_radius = infinity;
  double area = 0;
  double weighted = 0;
  for (const ClumpSphere& sphere : clump.spheres) {
    clump.reach = std::max(clump.reach, norm(sphere.centre) + sphere.radius);
    clump.smallest_radius = std::min(clump.smallest_radius, sphere.radius);
    clump.largest_radius = std::max(clump.largest_radius, sphere.radius);
    area += squared(sphere.radius);
    weighted += squared(sphere.radius) * sphere.radius;
  }
  clump.girth = weighted / area;
}

Clump clump_of_exposed(const std::vector<ClumpSphere>& spheres, const std::vector<double>& exposed,
                       const Moments& solid) {
  Clump clump;
  clump.written_centre = solid.first / solid.size;
  clump.diameter = root(6 / pi * solid.size, 3);
  const Tensor spread = 1 / (solid.size * squared(clump.diameter)) * solid.shifted(-clump.written_centre).second;
  const PrincipalAxes principal = principal_axes_of(Tensor::diagonal(spread.trace()) - spread);
  clump.gyration = principal.values;
  clump.principal_axes = principal.axes;
  for (std::size_t i = 0; i < spheres.size(); ++i) {
    if (exposed[i] > 0) clump.spheres.push_back({spheres[i].centre - clump.written_centre, spheres[i].radius});
  }
  measure_spheres(clump);
  return clump;
}

}  // namespace

Clump Clump::of(std::vector<ClumpSphere> spheres) {
  // Moments about a far-off origin would lose their digits.
  Bounds bounds;
  for (const ClumpSphere& sphere : spheres) bounds.include(sphere.centre);
  const Vec middle = (bounds.low + bounds.high) / 2;
  for (ClumpSphere& sphere : spheres) sphere.centre -= middle;
  const SphereUnion whole = union_of(spheres);
  Clump clump = clump_of_exposed(spheres, whole.exposed, whole.moments);
  clump.written_centre += middle;
  return clump;
}

Clump Clump::of(const std::vector<ClumpSphere>& spheres, const Moments& solid) {
  return clump_of_exposed(spheres, union_of(spheres).exposed, solid);
}

}  // namespace carom
