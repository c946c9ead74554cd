#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "geometry/box.hpp"
#include "math/elementary.hpp"
#include "math/polynomial.hpp"

namespace carom {

/// Where a probe looks: in a box along the axes, and perhaps in a cylinder too. Its low sides are part of it and its
/// high ones are not, so two that abut share no body.
struct ProbeRegion {
  struct Cylinder {
    Vec centre;
    Vec axis;  ///< of length 1
    double radius = 0;
  };

  Vec low{-infinity, -infinity, -infinity};
  Vec high{infinity, infinity, infinity};
  std::optional<Cylinder> cylinder;
  /// How far it keeps from the periodic sides of each axis; infinite if going through them makes no difference.
  Vec from_sides{infinity, infinity, infinity};

  [[nodiscard]] bool holds(const Vec& point) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (!(point[axis] >= low[axis] && point[axis] < high[axis])) return false;
    }
    return !cylinder || squared(across(cylinder->axis, point - cylinder->centre)) < squared(cylinder->radius);
  }

  /// Above 0 inside and below 0 outside. Its size is at most the distance to the surface.
  [[nodiscard, gnu::always_inline]] double depth_of(const Vec& point) const {
    const Vec above = point - low;
    const Vec below = high - point;
    const double in_box = std::min({above.x, below.x, above.y, below.y, above.z, below.z});
    if (!cylinder) return in_box;
    return std::min(in_box, cylinder->radius - norm(across(cylinder->axis, point - cylinder->centre)));
  }

  /// How far a point in `box` can go without getting in or out by way of a periodic side.
  [[nodiscard, gnu::always_inline]] double room_by_sides(const Vec& point, const Box& box) const {
    const auto along = [&](int axis) {
      return from_sides[axis] + std::min(point[axis] - box.low[axis], box.high[axis] - point[axis]);
    };
    return std::min({along(0), along(1), along(2)});
  }

  /// The length, area or volume of the part that is between the periodic sides. It may be infinite.
  [[nodiscard]] double volume_in(const Box& box) const;
};

/// A polynomial for each coordinate.
using Path = std::array<Series, 3>;

/// Follows a point into and out of a region, however briefly it is there.
class Passage {
 public:
  Passage(const ProbeRegion& region, bool is_inside) : region_(region), is_inside_(is_inside) {}

  /// Goes along a path from 0 to `end`, and through any periodic sides on the way.
  void follow(const Path& path, double end, const Box& box);
  void arrive_at(const Vec& point);

  [[nodiscard]] bool is_inside() const { return is_inside_; }
  [[nodiscard]] int entries() const { return entries_; }
  [[nodiscard]] int exits() const { return exits_; }

 private:
  void follow_within_box(const Path& path, double from, double to);

  const ProbeRegion& region_;
  bool is_inside_;
  int entries_ = 0;
  int exits_ = 0;
};

}  // namespace carom
