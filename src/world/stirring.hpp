#pragma once

#include "world/world.hpp"

namespace carom {

/// The speeds that moving walls are likely to give to bodies.
struct Stirring {
  double top = 0;
  double usual = 0;  ///< the root of the mean square, where bodies share their energy
};

Stirring stirring_of(const World& world, const Frame& frame);

}  // namespace carom
