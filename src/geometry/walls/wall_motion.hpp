#pragma once

#include <memory>

#include "geometry/walls/motion_table.hpp"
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

/// What presses a wall that is free to slide one way.
struct SlidingLoad {
  Vec way;  ///< of unit length
  double force = 0;
  double mass = 0;
  double launch = 0;  ///< the speed that it sets out with

  [[nodiscard]] bool acts() const { return force > 0; }
};

/// The state of such a wall, along its way.
struct Slide {
  double travel = 0;  ///< since the last edit
  double speed = 0;
};

/// How a wall moves, from `start` on. A loaded wall's Slide comes on top of the poses that this gives.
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

  std::shared_ptr<const MotionTable> table = nullptr;
  SlidingLoad load = {};

  [[nodiscard]] bool moves() const {
    return velocity != Vec{} || rate != 0 || (amplitude != Vec{} && frequency > 0) || table || load.acts();
  }
  /// Whether it may go any distance along an axis.
  [[nodiscard]] bool travels_along(int coordinate) const {
    return velocity[coordinate] != 0 || load.way[coordinate] != 0 || (table && table->reach()[coordinate] != 0);
  }
  /// Whether it is where it is drawn.
  [[nodiscard]] bool is_unmoved_at(double time) const { return time <= 0 && start >= 0 && !table; }
  [[nodiscard]] double top_table_speed() const { return table ? table->top_speed() : 0; }
  // These two need a table.
  [[nodiscard]] Vec table_velocity(double time) const;
  [[nodiscard]] Vec mean_table_velocity(double from, double to) const;
  [[nodiscard]] double turns_at(double time) const;
  [[nodiscard]] double cycles_at(double time) const;
  [[nodiscard]] Pose pose_at(double time) const;

  /// Makes the pose at `time` that of an earlier motion.
  void continue_from(const WallMotion& earlier, double time);
};

}  // namespace carom
