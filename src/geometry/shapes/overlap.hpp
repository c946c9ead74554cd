#pragma once

#include "geometry/shapes/outline.hpp"
#include "geometry/walls/rigid_wall.hpp"

// How deep bodies that stand still are in each other and in walls, for checking and arranging a scene. It allows for
// any overlap, such as a cross or one body inside another, and is not meant for the solvers' inner loops.

namespace carom {

/// A body where it stands.
struct PlacedBody {
  const Outline* outline = nullptr;  ///< null if it is round
  double radius = 0;                 ///< of the disc with its area
  Vec centre;
  Angle angle = {};

  [[nodiscard]] double scale() const { return 2 * radius / outline->diameter; }
  [[nodiscard]] double reach() const { return outline != nullptr ? scale() * outline->reach : radius; }
  [[nodiscard]] double girth() const { return outline != nullptr ? scale() * outline->girth : radius; }
  /// Its inertia / its mass.
  [[nodiscard]] double gyration() const {
    return squared(2 * radius) * (outline != nullptr ? outline->gyration : 1.0 / 8);
  }
  /// The point of it that lies farthest along a unit vector.
  [[nodiscard]] Vec farthest_along(const Vec& direction) const;
};

/// The deepest place that was found. The true overlap is no less, and is about the same while it is shallow.
struct Penetration {
  double depth = 0;  ///< 0 if they are apart
  Vec normal = {};   ///< the way out for the first of the two
  Vec point = {};
};

/// A small move of a body.
struct Nudge {
  Vec shift;
  double turn = 0;
};

/// How a body moves under a `push` at a point, as mass moves under an impulse. A push at its centre is its shift.
Nudge nudge_of(const PlacedBody& body, const Vec& point, const Vec& push);
/// How far that takes the point along a push of unit length: 1, or more if the body turns.
double mobility_of(const PlacedBody& body, const Vec& point, const Vec& direction);

Penetration penetration_of(const PlacedBody& a, const PlacedBody& b);
Penetration penetration_of(const PlacedBody& body, const RigidWall& wall, double time);

}  // namespace carom
