#pragma once

#include <optional>

#include "geometry/box.hpp"
#include "geometry/walls/rigid_wall.hpp"

namespace carom {

/// Where a fill puts its bodies: in a box, and perhaps a cylinder too.
struct Region {
  Vec low;
  Vec high;
  std::optional<RigidWall> cylinder;

  /// Whether it goes all the way round a periodic axis, and so has no sides there.
  [[nodiscard]] bool wraps(const Box& box, int axis) const {
    return box.period[axis] > 0 && high[axis] - low[axis] >= box.period[axis];
  }

  /// A place at which a body is inside the box. `uniform(low, high)` draws each coordinate.
  template <class Draw>
  [[nodiscard]] Vec draw_centre(const Box& box, double radius, const Draw& uniform) const {
    Vec centre;
    for (int axis = 0; axis < box.dimensions; ++axis) {
      const double margin = wraps(box, axis) ? 0 : radius;
      centre[axis] = uniform(low[axis] + margin, high[axis] - margin);
    }
    return centre;
  }

  [[nodiscard]] bool cylinder_holds(const Vec& centre, double radius) const {
    return !cylinder || cylinder->closest_to(centre).distance >= radius;
  }
};

}  // namespace carom
