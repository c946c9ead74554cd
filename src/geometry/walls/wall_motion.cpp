#include "geometry/walls/wall_motion.hpp"

#include "math/constants.hpp"

namespace carom {
namespace {

double elapsed(const WallMotion& motion, double time) { return std::max(time - motion.start, 0.0); }

}  // namespace

double WallMotion::turns_at(double time) const { return rate * elapsed(*this, time) / (2 * pi) + extra_turns; }

double WallMotion::cycles_at(double time) const { return frequency * elapsed(*this, time) + extra_cycles; }

Pose WallMotion::pose_at(double time) const {
  Pose pose{pivot, axis};
  const Angle phase = amplitude == Vec{} ? Angle{} : angle_of(cycles_at(time));
  if (rate != 0 || extra_turns != 0) pose.angle = angle_of(turns_at(time));
  pose.shift = elapsed(*this, time) * velocity + phase.sine * amplitude + extra_shift;
  if (time >= start) {
    pose.velocity = velocity + 2 * pi * frequency * phase.cosine * amplitude;
    pose.spin = rate * axis;
  }
  if (table) {
    pose.shift += table->displacement_at(elapsed(*this, time));
    pose.velocity += table_velocity(time);
  }
  return pose;
}

Vec WallMotion::table_velocity(double time) const { return time >= start ? table->velocity_at(time - start) : Vec{}; }

Vec WallMotion::mean_table_velocity(double from, double to) const {
  if (!(to > from)) return table_velocity(to);
  return (table->displacement_at(elapsed(*this, to)) - table->displacement_at(elapsed(*this, from))) / (to - from);
}

void WallMotion::continue_from(const WallMotion& earlier, double time) {
  if (axis == Vec{}) axis = earlier.axis;
  extra_turns = earlier.turns_at(time) - turns_at(time);
  extra_cycles = earlier.cycles_at(time) - cycles_at(time);
  extra_shift = earlier.pose_at(time).shift - pose_at(time).shift;
}

}  // namespace carom
