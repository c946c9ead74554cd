#pragma once

#include "soft/step/step_plan.hpp"

namespace carom::soft {

/// Where a body touches a wall, for belts and gauges.
struct WallSpot {
  Index wall;
  Vec point;
  Vec normal;
  double size;  ///< of the body

  /// Of the belt's surface, beyond the wall's own motion.
  [[nodiscard]] Vec belt_velocity(const StepPlan& plan) const {
    const RigidWall& rigid = plan.world.walls[wall];
    const Pose& pose = plan.walls[wall].pose;
    return pose.turn(
        rigid.belt->velocity_at(rigid.facets.get(), rigid.at_rest(pose, point), pose.turn(normal, -1), size));
  }

  /// Completes a sample with its wall and tile, and adds it to the tally.
  void gauge(const StepPlan& plan, WallSample sample, StepTally& tally) const {
    const RigidWall& rigid = plan.world.walls[wall];
    sample.wall = wall;
    if (rigid.tiling)
      sample.tile = rigid.tiling->tile_at(rigid.at_rest(plan.walls[wall].pose, point) + plan.world.origin, size);
    tally.wall_samples.push_back(sample);
  }
};

}  // namespace carom::soft
