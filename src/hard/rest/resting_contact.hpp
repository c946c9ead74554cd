#pragma once

#include <array>
#include <cstdint>

#include "math/elementary.hpp"
#include "math/precise.hpp"
#include "world/world.hpp"

namespace carom::hard {

/// How a body is held by the flat walls that it rests on: one, or up to three that have no friction.
struct RestingContact {
  enum FrictionMode : std::uint8_t {
    smooth,
    rolling,
    sliding,   ///< along `heading`
    swerving,  ///< sliding in a direction that turns, which takes three dimensions
  };

  struct Face {
    Index surface = 0;
    Index wall = 0;
    Vec wall_velocity;
    Vec normal;
    Vec dual;  ///< its dot product is 1 with this normal, and 0 with the others
  };

  std::array<Face, 3> faces;
  int count = 0;
  bool is_pinned = false;  ///< by as many walls as there are dimensions

  FrictionMode mode = smooth;
  double friction = 0;
  double spin_share = 0;     ///< m r^2 / I
  Vec heading;               ///< of the slip, when the body was set down
  double slip_to_spare = 0;  ///< for a slip that starts from nothing: how far it may reverse by rounding
  Precise until = infinity;  ///< when `heading` must be looked at again

  [[nodiscard]] bool stands_on(Index surface) const {
    for (int i = 0; i < count; ++i) {
      if (faces[i].surface == surface) return true;
    }
    return false;
  }

  /// The part of a vector that leads neither into the walls nor away. The second pass removes the first's rounding.
  [[nodiscard]] Vec along(Vec v) const {
    if (is_pinned) return {};
    for (int pass = 0; pass < 2; ++pass) {
      const Vec whole = v;
      for (int i = 0; i < count; ++i) v -= dot(faces[i].dual, whole) * faces[i].normal;
    }
    return v;
  }

  /// The force with which one wall answers the other forces on the body.
  [[nodiscard]] double normal_force(int face, const Vec& force) const { return -dot(faces[face].dual, force); }

  /// The slip changes at (F_t + (1 + m r^2 / I) f) / m under the friction f. Rolling takes the f that makes this 0;
  /// sliding gives friction x N against the slip.
  [[nodiscard]] Vec friction_force(const Vec& force) const {
    if (mode == smooth) return {};
    return mode == rolling ? -along(force) / (1 + spin_share) : -friction * normal_force(0, force) * heading;
  }
};

}  // namespace carom::hard
