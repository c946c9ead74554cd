#pragma once

#include <array>
#include <vector>

#include "hard/motion/neighbour.hpp"
#include "hard/motion/surfaces.hpp"

namespace carom::hard {

constexpr int left = 0;
constexpr int right = 1;

/// A body's place on a track. Hard bodies never pass each other, so its neighbours change only when the walls do.
struct TrackPlace {
  std::array<Neighbour, 2> neighbour;
  std::array<bool, 2> held{};  ///< in lasting contact on that side
};

/// One place for each body; empty in two and three dimensions.
using Track = std::vector<TrackPlace>;

Track line_up(const World& world, const Surfaces& walls, const std::vector<double>& x);

}  // namespace carom::hard
