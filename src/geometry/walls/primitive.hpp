#pragma once

#include <cstdint>

#include "math/elementary.hpp"

// The narrow phase for walls: all that the geometry of one piece of a wall tells a solver.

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

/// The part of a primitive that is closest to a point.
enum class Feature : std::uint8_t { flat_face, curved_face, vertex };

struct ClosestPoint : Clearance {
  Feature feature = Feature::flat_face;
};

/// A piece of a wall that a round body touches at one point.
struct Primitive {
  enum Form : std::uint8_t {
    plane,
    tube,     ///< the inside of a circle or a cylinder
    segment,  ///< it has two sides
  };

  Form form = plane;
  Vec normal;         ///< of a plane, toward the bodies, or of a segment; or a tube's axis
  double offset = 0;  ///< normal . x on a plane
  Vec point;          ///< on a tube's axis, or at a segment's first end
  double radius = 0;  ///< of a tube
  Vec along;          ///< a segment's direction
  double length = 0;

  /// After it has moved at `velocity` for `time`. A position within `blur` of a segment's face counts as facing it.
  [[nodiscard]] ClosestPoint closest_to(const Vec& position, const Vec& velocity = {}, double time = 0,
                                        double blur = 0) const {
    if (form == plane) return {{dot(normal, position) - (offset + dot(normal, velocity) * time), normal}};
    if (form == tube) {
      const Clearance from_axis = Clearance::of_offset(across(normal, time * velocity - (position - point)));
      return {{radius - from_axis.distance, from_axis.normal}, Feature::curved_face};
    }
    const Vec from_point = position - point - time * velocity;
    const double way = dot(from_point, along);
    if (way < -blur) return {Clearance::of_offset(from_point), Feature::vertex};
    if (way > length + blur) return {Clearance::of_offset(from_point - length * along), Feature::vertex};
    const double height = dot(from_point, normal);
    return {{std::abs(height), height < 0 ? -normal : normal}};
  }
};

}  // namespace carom
