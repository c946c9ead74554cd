#pragma once

#include "world/world.hpp"

namespace carom {

/// What a loaded wall is likely to do to the bodies, judged from where they start.
struct Pressing {
  double bearers = 1;  ///< the most bodies that may touch it at once
  double energy = 0;   ///< that it has by the time that they are packed against it

  /// Of its force or energy, the most that one contact is likely to get.
  [[nodiscard]] double share() const { return 1 / std::sqrt(bearers); }
};

Pressing pressing_of(const World& world, const Frame& frame, Index wall, double time);

}  // namespace carom
