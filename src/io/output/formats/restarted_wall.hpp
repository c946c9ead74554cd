#pragma once

#include "carom/simulation.hpp"

namespace carom {

/// A wall for a scene whose time 0 is a simulation's present.
struct RestartedWall {
  Wall wall;
  bool is_displaced = false;  ///< its motion was edited, so its shape has been moved to make up for that
  bool has_new_mesh = false;  ///< its `mesh_triangles` are no longer those of its file
  bool loses_phase = false;   ///< it waits in the middle of a vibration, and will begin one afresh
};

/// It starts at `pose`, which is that of time `now`, and moves on as `wall` would.
RestartedWall restarted(Wall wall, const WallPose& pose, double now);

/// Moves a wall's shape, so that at rest it is where `pose` has it.
void put_at(const WallPose& pose, Wall& wall);

}  // namespace carom
