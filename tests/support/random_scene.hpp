#pragma once

#include <cstdint>

#include "carom/scene.hpp"

namespace carom::test {

/// A small scene for hard contacts with any mixture of their features, in units in which bodies, masses and speeds are
/// about 1. Its walls move for one unit of time without squeezing anything. The same seed gives the same scene.
Scene random_scene(int dimensions, std::uint64_t seed);

/// The same, but for lasting contact: rough, dull bodies under gravity, with curves, joints and walls that turn or
/// shake.
Scene pressed_scene(int dimensions, std::uint64_t seed);

/// Other units, and another place for the origin.
struct Units {
  double length = 1;
  double time = 1;
  double mass = 1;
  Vec origin;  ///< in the old units
};

/// The same scene in those units. It must have no fills, and its bodies must have masses.
Scene in_units(Scene scene, const Units& units);

}  // namespace carom::test
