#pragma once

#include <map>
#include <vector>

#include "soft/bodies/records.hpp"
#include "world/world.hpp"

namespace carom::soft {

/// A clump as the kernels take it: in its principal axes, at the size at which it was written.
struct Form {
  Rotation principal_axes;
  Build build;
  std::vector<Place> spheres{{{}, 1}};
  bool is_clump = false;

  Form() = default;
  explicit Form(const Clump& clump);
};

/// One for each clump of a world, and under null that of its plain spheres.
using Forms = std::map<const Clump*, Form>;

Forms forms_of(const World& world);

/// The radius of a body's smallest sphere, or a plane shape's reach.
inline double finest_radius_of(const World& world, Index body) {
  const Clump* clump = world.clump(body);
  return clump != nullptr ? world.scale(body) * clump->smallest_radius : world.reach(body);
}

inline std::size_t sphere_count_of(const World& world, Index body) {
  return world.clump(body) != nullptr ? world.clump(body)->spheres.size() : 1;
}

}  // namespace carom::soft
