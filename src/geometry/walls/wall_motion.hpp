#pragma once

#include "math/elementary.hpp"

namespace carom {

/// Where a wall is at one moment: turned about its pivot, then shifted.
struct Pose {
  Vec pivot;
  Vec axis;
  Angle angle;
  Vec shift;
  Vec velocity;
  Vec spin;

  [[nodiscard]] bool is_upright() const { return angle.sine == 0 && angle.cosine == 1; }

  /// Rodrigues' formula, for a direction of the wall at rest.
  [[nodiscard]] Vec turn(const Vec& v, double sense = 1) const {
    if (is_upright()) return v;
    return angle.cosine * v + sense * angle.sine * cross(axis, v) + (1 - angle.cosine) * dot(axis, v) * axis;
  }

  /// The point that stands to the wall at rest as `position` does to the wall now.
  [[nodiscard]] Vec at_rest(const Vec& position) const {
    return is_upright() ? position - shift : pivot + turn(arm_to(position), -1);
  }

  /// The inverse of that: where a point of the wall is now.
  [[nodiscard]] Vec place_of(const Vec& resting) const {
    return is_upright() ? resting + shift : pivot + shift + turn(resting - pivot);
  }

  [[nodiscard]] Vec arm_to(const Vec& position) const { return position - shift - pivot; }
  [[nodiscard]] Vec velocity_at(const Vec& position) const { return velocity + cross(spin, arm_to(position)); }
};

/// How a wall moves, from `start` on.
struct WallMotion {
  double start = 0;
  Vec velocity;
  Vec pivot;
  Vec axis;  ///< of unit length, or zero if it has none. Its torque is about this, whether or not it turns
  double rate = 0;
  Vec amplitude;
  double frequency = 0;

  // These let a wall whose motion is edited go on from where it is.
  Vec extra_shift;
  double extra_turns = 0;
  double extra_cycles = 0;

  [[nodiscard]] bool moves() const { return velocity != Vec{} || rate != 0 || (amplitude != Vec{} && frequency > 0); }
  [[nodiscard]] double turns_at(double time) const;
  [[nodiscard]] double cycles_at(double time) const;
  [[nodiscard]] Pose pose_at(double time) const;

  /// Makes the pose at `time` that of an earlier motion.
  void continue_from(const WallMotion& earlier, double time);
};

}  // namespace carom
