#pragma once

#include <memory>
#include <string>

#include "geometry/box.hpp"
#include "geometry/walls/belt.hpp"
#include "geometry/walls/facets.hpp"
#include "geometry/walls/primitive.hpp"
#include "geometry/walls/tiling.hpp"
#include "geometry/walls/wall_motion.hpp"

namespace carom {

/// A wall of any shape: one plane or tube or, if it is faceted, many facets in place of its one segment. The shape is
/// that of the wall at rest; `motion` says where it is at other times.
struct RigidWall : Primitive {
  std::string name;
  std::shared_ptr<const Facets> facets;

  WallMotion motion;
  double until = infinity;
  std::string material = "wall";
  Index contact_class = 0;

  std::optional<double> given_mass = std::nullopt;
  std::shared_ptr<const Belt> belt = nullptr;
  double wear_coefficient = 0;
  std::shared_ptr<const Tiling> tiling = nullptr;  ///< if its load is mapped
  /// The world's box, but periodic only along the axes on which its facets go round and round.
  Box laps = {};

  /// Whether it is a polyline or a mesh.
  [[nodiscard]] bool is_faceted() const { return form == segment; }
  [[nodiscard]] bool exists_at(double time) const { return time < until; }
  [[nodiscard]] bool is_gauged() const { return wear_coefficient > 0 || tiling; }

  /// The point that stands to its facets as `position` does to the wall in a pose.
  [[nodiscard]] Vec at_rest(const Pose& pose, const Vec& position) const {
    const Vec resting = pose.at_rest(position);
    return laps.any_periodic() ? resting - laps.excess(resting) : resting;
  }

  /// Calls visit(clearance) for each part of the wall that, at `time`, is nearer to `position` than `reach`.
  template <class Visit>
  void for_each_within(const Vec& position, double reach, double time, const Visit& visit) const {
    if (!exists_at(time)) return;
    const Pose pose = motion.is_unmoved_at(time) ? Pose{} : motion.pose_at(time);
    const Vec resting = at_rest(pose, position);
    const auto report = [&](const Clearance& found) { visit(Clearance{found.distance, pose.turn(found.normal)}); };
    if (is_faceted()) {
      facets->for_each_within(resting, reach, [&](Index, const Vec& apart) { report(Clearance::of_offset(apart)); });
    } else if (const Clearance found = closest_to(resting); found.distance < reach) {
      report(found);
    }
  }

  /// The nearest of them; if there is none, a distance of `reach`.
  [[nodiscard]] Clearance nearest_within(const Vec& position, double reach, double time) const {
    Clearance nearest{reach, {}};
    for_each_within(position, reach, time, [&](const Clearance& found) {
      if (found.distance < nearest.distance) nearest = found;
    });
    return nearest;
  }
};

}  // namespace carom
