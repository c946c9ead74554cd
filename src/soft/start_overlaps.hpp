#pragma once

#include "carom/scene.hpp"
#include "soft/shapes/profiles.hpp"
#include "world/solver.hpp"

namespace carom::soft {

/// The overlaps that the bodies start with.
struct Overlaps {
  double deepest = 0;
  double sum_of_squares = 0;  ///< less what the rounding of a file could explain
  Index deepest_body = 0;
  Index deepest_wall = none;  ///< that it is in, if any
  Index sunk_body = none;     ///< one that is too deep in a shape, or a shape too deep in anything, to be pushed out

  /// If `is_chosen_alone`, those of materials that have a stiffness of their own are left out.
  Overlaps(const World& world, const Observation& start, const Profiles* profiles, bool is_chosen_alone = false);
};

// Each throws InputError if the start will not do.
/// For a chosen stiffness.
void check_overlaps(const Scene& scene, const World& world, const Observation& start, const Profiles* profiles,
                    double stiffness, double smallest_radius);
void check_shapes(const Scene& scene, const World& world, const Observation& start, const Profiles& profiles);

}  // namespace carom::soft
