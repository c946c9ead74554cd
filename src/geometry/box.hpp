#pragma once

#include <cmath>

#include "carom/vec.hpp"
#include "geometry/flow.hpp"
#include "math/constants.hpp"

namespace carom {

/// The space that bodies move in. Its walls are planes like any other; what is special here is the periodic sides.
struct Box {
  int dimensions = 0;
  Vec low{-infinity, -infinity, -infinity};
  Vec high{infinity, infinity, infinity};
  Vec period;        ///< the side of each periodic axis; 0 on the others
  double shift = 0;  ///< along x, of the image above (Lees and Edwards); half a period at most
  Flow flow = {};    ///< each image moves against the box by this, over its offset

  void set_shift(double any) { shift = any == 0 ? 0 : any - period.x * std::rint(any / period.x); }

  /// The point that stays as the box deforms; 0 on an axis that is not periodic.
  [[nodiscard]] Vec centre() const {
    Vec middle;
    for (int axis = 0; axis < 3; ++axis) middle[axis] = period[axis] > 0 ? (low[axis] + high[axis]) / 2 : 0;
    return middle;
  }
  [[nodiscard]] Vec flow_at(const Vec& position) const { return flow.over(position - centre()); }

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
    const double y = whole(displacement.y, period.y);
    const double z = whole(displacement.z, period.z);
    if (y == 0 || shift == 0) return {whole(displacement.x, period.x), y, z};
    return {slide_over(y) + whole(displacement.x - slide_over(y), period.x), y, z};
  }

  /// The shortest of a displacement's periodic images.
  [[nodiscard]] Vec nearest_image(const Vec& displacement) const { return displacement - periods_in(displacement); }

  /// What to take from a position to bring it back into the box: whole periods.
  [[nodiscard]] Vec excess(const Vec& position) const {
    const auto whole = [](double x, double from, double to, double side) {
      return side == 0 || (x >= from && x <= to) ? 0 : side * std::floor((x - from) / side);
    };
    const double y = whole(position.y, low.y, high.y, period.y);
    const double z = whole(position.z, low.z, high.z, period.z);
    if (y == 0 || shift == 0) return {whole(position.x, low.x, high.x, period.x), y, z};
    return {slide_over(y) + whole(position.x - slide_over(y), low.x, high.x, period.x), y, z};
  }

  /// How far along x an image has slid that is so many whole periods away along y.
  [[nodiscard]] double slide_over(double periods) const { return shift * std::rint(periods / period.y); }
};

}  // namespace carom
