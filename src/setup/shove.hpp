#pragma once

#include "setup/build.hpp"

// Moving bodies by hand. Only positions, angles and arms change, and positions are left unwrapped. Joints stay met.

namespace carom {

/// Moves a body toward `target`, pushing the others aside. It slides along walls and fixed bodies, and stops where
/// nothing more will give way. What goes there is `point`, from its centre in its own axes. If it `swings`, it turns
/// as a thing does that is pulled across a table by that point.
void shove(Setup& setup, Index body, const Vec& target, const Vec& point, bool swings);

/// Pushes overlapping bodies apart and out of the walls, and returns whether that could be done.
bool separate(Setup& setup);

/// The same, but where it can it leaves them just touching and unturned, so that what lay on a wall goes on lying
/// there. Returns whether there was room.
bool make_room(Setup& setup);

}  // namespace carom
