#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "geometry/facets.hpp"
#include "geometry/wall_motion.hpp"

namespace carom {

/// How a point stands to a wall.
struct Clearance {
  double distance = 0;  ///< negative behind a wall that has one side
  Vec normal;           ///< the way that the wall would push

  /// From the vector that leads from the wall to the point. On the wall itself any way will do.
  static Clearance of_offset(const Vec& offset) {
    const double distance = norm(offset);
    return {distance, distance > 0 ? offset / distance : Vec{1}};
  }
};

/// A wall of any shape. The shape is that of the wall at rest; `motion` says where it is at other times.
struct RigidWall {
  enum Form : std::uint8_t {
    plane,
    tube,     ///< the inside of a circle or a cylinder
    faceted,  ///< a polyline or a mesh, which has two sides
  };

  std::string name;
  Vec normal;         ///< a plane's, toward the bodies; or a tube's axis
  double offset = 0;  ///< normal . x on a plane
  Form form = plane;
  Vec centre;
  double radius = 0;
  std::shared_ptr<const Facets> facets;

  WallMotion motion;
  double until = infinity;
  std::string material = "wall";
  Index contact_class = 0;

  [[nodiscard]] bool exists_at(double time) const { return time < until; }

  /// For a plane or a tube at rest.
  [[nodiscard]] Clearance clearance(const Vec& point) const {
    if (form == plane) return {dot(normal, point) - offset, normal};
    const Clearance from_axis = Clearance::of_offset(across(normal, centre - point));
    return {radius - from_axis.distance, from_axis.normal};
  }

  /// Calls visit(clearance) for each part of the wall that, at `time`, is nearer to `position` than `reach`.
  template <class Visit>
  void for_each_within(const Vec& position, double reach, double time, const Visit& visit) const {
    if (!exists_at(time)) return;
    const Pose pose = time > 0 || motion.start < 0 ? motion.pose_at(time) : Pose{};
    const Vec point = pose.at_rest(position);
    const auto report = [&](const Clearance& found) { visit(Clearance{found.distance, pose.turn(found.normal)}); };
    if (form == faceted) {
      facets->for_each_within(point, reach, [&](Index, const Vec& apart) { report(Clearance::of_offset(apart)); });
    } else if (const Clearance found = clearance(point); found.distance < reach) {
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
