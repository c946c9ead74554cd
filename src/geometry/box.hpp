#pragma once

#include <cmath>

#include "carom/vec.hpp"
#include "math/constants.hpp"

namespace carom {

/// The space that bodies move in. Its walls are planes like any other; what is special here is the periodic sides.
struct Box {
  int dimensions = 0;
  Vec low{-infinity, -infinity, -infinity};
  Vec high{infinity, infinity, infinity};
  Vec period;  ///< the side of each periodic axis; 0 on the others

  [[nodiscard]] bool any_periodic() const { return period != Vec{}; }

  /// The volume if every axis is periodic, else 0.
  [[nodiscard]] double periodic_volume() const {
    double volume = 1;
    for (int axis = 0; axis < dimensions; ++axis) volume *= period[axis];
    return volume;
  }

  /// The whole periods that are nearest to a displacement.
  [[nodiscard]] Vec periods_in(const Vec& displacement) const {
    const auto whole = [](double length, double side) {
      return side == 0 || 2 * std::abs(length) <= side ? 0 : side * std::rint(length / side);
    };
    return {whole(displacement.x, period.x), whole(displacement.y, period.y), whole(displacement.z, period.z)};
  }

  /// The shortest of a displacement's periodic images.
  [[nodiscard]] Vec nearest_image(const Vec& displacement) const { return displacement - periods_in(displacement); }

  /// What to take from a position to bring it back into the box: whole periods.
  [[nodiscard]] Vec excess(const Vec& position) const {
    const auto whole = [](double x, double from, double to, double side) {
      return side == 0 || (x >= from && x <= to) ? 0 : side * std::floor((x - from) / side);
    };
    return {whole(position.x, low.x, high.x, period.x), whole(position.y, low.y, high.y, period.y),
            whole(position.z, low.z, high.z, period.z)};
  }
};

}  // namespace carom
