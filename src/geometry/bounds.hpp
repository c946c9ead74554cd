#pragma once

#include <algorithm>

#include "carom/vec.hpp"
#include "math/constants.hpp"

namespace carom {

/// A box along the axes. It starts empty.
struct Bounds {
  Vec low{infinity, infinity, infinity};
  Vec high{-infinity, -infinity, -infinity};

  void include(const Vec& point) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], point[axis]);
      high[axis] = std::max(high[axis], point[axis]);
    }
  }

  [[nodiscard]] Vec middle() const { return (low + high) / 2; }

  /// Whether any point of the straight way from `from` to `to` is inside.
  [[nodiscard]] bool meets(const Vec& from, const Vec& to) const {
    double enters = 0;
    double leaves = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const auto [least, most] = std::minmax({from[axis], to[axis]});
      if (most < low[axis] || least > high[axis]) return false;
      if (least == most) continue;
      const double way = to[axis] - from[axis];
      const auto [first, last] = std::minmax({(low[axis] - from[axis]) / way, (high[axis] - from[axis]) / way});
      enters = std::max(enters, first);
      leaves = std::min(leaves, last);
    }
    return enters <= leaves;
  }

  [[nodiscard]] double distance_squared_to(const Vec& p) const {
    const auto outside = [](double x, double from, double to) { return std::max({from - x, x - to, 0.0}); };
    return squared(Vec{outside(p.x, low.x, high.x), outside(p.y, low.y, high.y), outside(p.z, low.z, high.z)});
  }

  /// Each bit of `which` chooses the high side of one axis.
  [[nodiscard]] Vec corner(unsigned which) const {
    return {(which & 1U) != 0 ? high.x : low.x, (which & 2U) != 0 ? high.y : low.y, (which & 4U) != 0 ? high.z : low.z};
  }
};

}  // namespace carom
