#pragma once

#include <set>
#include <string>

#include "carom/scene.hpp"

namespace carom {

/// The names of the materials that a scene's things are made of.
struct MaterialsInUse {
  std::set<std::string> of_bodies;
  std::set<std::string> for_mass;  ///< those of them whose density gives some body its mass
  std::set<std::string> of_walls;

  /// An import whose file is not at hand may use any, and so may the bodies of `run.from` if they count.
  explicit MaterialsInUse(const Scene& scene, bool counts_inherited = true);

  [[nodiscard]] bool has(const std::string& name) const { return of_bodies.contains(name) || of_walls.contains(name); }
};

}  // namespace carom
