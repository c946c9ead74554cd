#pragma once

#include "setup/build.hpp"

// How walls that slide start, and go on after an edit.

namespace carom {

/// Gives a motion the wall's table and its load, but not its mass.
void add_drives(const Wall& wall, WallMotion& motion);

/// Sets `laps`, for the periodic axes that a wall's facets travel or have travelled along.
void find_laps(const Box& box, RigidWall& wall);

/// Gives each loaded wall the speed that its `velocity` has along its force.
void start_slides(Setup& setup);

/// For a world whose walls go on from the poses of the old ones, but for their slides, which `now` has.
void continue_slides(const World& old, const Frame& now, Setup& setup);

}  // namespace carom
