#pragma once

#include "geometry/shapes/clump.hpp"
#include "geometry/shapes/outline.hpp"
#include "geometry/walls/rigid_wall.hpp"

// How deep bodies that stand still are in each other and in walls, for checking and arranging a scene. It allows for
// any overlap, such as a cross or one body inside another, and is not meant for the solvers' inner loops.

namespace carom {

/// A body where it stands.
struct PlacedBody {
  const Outline* outline = nullptr;  ///< null unless it has one
  double radius = 0;                 ///< of the disc with its area, or the sphere with its volume
  Vec centre;
  Angle angle = {};
  const Clump* clump = nullptr;  ///< null unless it is one
  Quaternion orientation = {};

  [[nodiscard]] bool is_round() const { return outline == nullptr && clump == nullptr; }
  [[nodiscard]] double scale() const { return 2 * radius / (clump != nullptr ? clump->diameter : outline->diameter); }
  [[nodiscard]] double reach() const {
    return is_round() ? radius : scale() * (clump != nullptr ? clump->reach : outline->reach);
  }
  [[nodiscard]] double girth() const {
    return is_round() ? radius : scale() * (clump != nullptr ? clump->girth : outline->girth);
  }
  /// Its inertia / its mass. That of a clump is the largest.
  [[nodiscard]] double gyration() const {
    if (clump != nullptr) return squared(2 * radius) * clump->gyration.z;
    return squared(2 * radius) * (outline != nullptr ? outline->gyration : 1.0 / 8);
  }
  /// Calls visit(sphere), with each as a round body, for the spheres of a clump or else for itself.
  template <class Visit>
  void for_each_sphere(const Visit& visit) const {
    if (clump == nullptr) {
      visit(*this);
      return;
    }
    for (const ClumpSphere& sphere : clump->spheres)
      visit(PlacedBody{nullptr, scale() * sphere.radius, centre + scale() * rotated(sphere.centre, orientation)});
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
  Vec turn = {};  ///< along z in a plane
};

/// How a body moves under a `push` at a point, as mass moves under an impulse. A push at its centre is its shift.
Nudge nudge_of(const PlacedBody& body, const Vec& point, const Vec& push);
/// How far that takes the point along a push of unit length: 1, or more if the body turns.
double mobility_of(const PlacedBody& body, const Vec& point, const Vec& direction);

Penetration penetration_of(const PlacedBody& a, const PlacedBody& b);
Penetration penetration_of(const PlacedBody& body, const RigidWall& wall, double time);

}  // namespace carom
