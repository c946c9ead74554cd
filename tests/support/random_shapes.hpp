#pragma once

#include <cstdint>

#include "carom/scene.hpp"

namespace carom::test {

/// A few concave polygons of very different sizes and masses, that fly and spin in a closed box with no forces.
Scene tumbling_polygons(std::uint64_t seed);

/// Outlines, some with arcs, and discs, that fall on walls of every kind, perhaps with loads, springs and joints.
Scene falling_shapes(std::uint64_t seed);

}  // namespace carom::test
