#include "geometry/walls/motion_table.hpp"

#include <algorithm>
#include <utility>

namespace carom {

MotionTable::MotionTable(std::vector<Waypoint> waypoints) : waypoints_(std::move(waypoints)) {
  for (std::size_t k = 0; k < waypoints_.size(); ++k) {
    top_speed_ = std::max(top_speed_, norm(velocity_before(k)));
    for (int axis = 0; axis < 3; ++axis)
      reach_[axis] = std::max(reach_[axis], std::abs(waypoints_[k].displacement[axis]));
  }
}

std::size_t MotionTable::passed_at(double time) const {
  const auto is_before = [](double moment, const Waypoint& waypoint) { return moment < waypoint.time; };
  return std::upper_bound(waypoints_.begin(), waypoints_.end(), time, is_before) - waypoints_.begin();
}

Vec MotionTable::velocity_before(std::size_t waypoint) const {
  if (waypoint == 0 || waypoint == waypoints_.size()) return {};
  const Waypoint& from = waypoints_[waypoint - 1];
  const Waypoint& to = waypoints_[waypoint];
  return (to.displacement - from.displacement) / (to.time - from.time);
}

Vec MotionTable::displacement_at(double time) const {
  const std::size_t passed = passed_at(time);
  const Waypoint& last = waypoints_[std::max<std::size_t>(passed, 1) - 1];
  return last.displacement + (time - last.time) * velocity_before(passed);
}

Vec MotionTable::velocity_at(double time) const { return velocity_before(passed_at(time)); }

}  // namespace carom
