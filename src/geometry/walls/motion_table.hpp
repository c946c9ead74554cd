#pragma once

#include <vector>

#include "carom/scene.hpp"

namespace carom {

/// A displacement that goes straight from each waypoint to the next, and rests before the first and after the last.
class MotionTable {
 public:
  /// There is at least one, and their times rise.
  explicit MotionTable(std::vector<Waypoint> waypoints);

  [[nodiscard]] Vec displacement_at(double time) const;
  [[nodiscard]] Vec velocity_at(double time) const;
  [[nodiscard]] double top_speed() const { return top_speed_; }
  /// Along each axis, the farthest that it goes either way.
  [[nodiscard]] const Vec& reach() const { return reach_; }

 private:
  /// The number of waypoints up to a time.
  [[nodiscard]] std::size_t passed_at(double time) const;
  [[nodiscard]] Vec velocity_before(std::size_t waypoint) const;

  std::vector<Waypoint> waypoints_;
  double top_speed_ = 0;
  Vec reach_;
};

}  // namespace carom
