#include "soft/clumps/spheres.hpp"

namespace carom::soft {

std::vector<Place> spheres_of(const World& world, Index body, const Vec& centre, const Quaternion& orientation) {
  const Clump* clump = world.clump(body);
  if (clump == nullptr) return {{centre, world.radius(body)}};
  const double scale = world.scale(body);
  std::vector<Place> spheres;
  spheres.reserve(clump->spheres.size());
  for (const ClumpSphere& sphere : clump->spheres)
    spheres.push_back({centre + scale * rotated(sphere.centre, orientation), scale * sphere.radius});
  return spheres;
}

}  // namespace carom::soft
