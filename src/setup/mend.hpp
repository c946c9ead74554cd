#pragma once

#include <functional>

#include "setup/build.hpp"

// What an edit does to bodies that it leaves in a wall, or out of reach of their joints.

namespace carom {

/// Carries the beads and the stuck bodies of a revised world over from the old world's walls. A body comes
/// unstuck if its wall has gone, or has been moved where they touch.
void follow_walls(const World& old, Setup& setup);

/// Meets the joints again, after `leader` has been put somewhere else or, with `none`, after a change to the joints or
/// their walls. Throws InputError if that cannot be done.
void mend_joints(Setup& setup, Index leader = none);

/// Gives a body an angle, and meets its joints again likewise.
void turn_to(double angle, Index body, Setup& setup);
void turn_to(const Quaternion& orientation, Index body, Setup& setup);

/// Turns the ends of the bonds as far as their bodies have been turned since `before`. Throws InputError if an edit has
/// left a bond without its fastening or its length.
void turn_bonds(const World& old, const Frame& before, Setup& setup);

/// For a rod or a rope that has a new length: all that hangs from it moves along it, and so keeps its angles. Nothing
/// moves if that is also tied elsewhere.
void slide_along(std::size_t index, Setup& setup);

/// Pushes bodies clear of a wall that has been given a new shape. A polyline of which one point has moved goes there in
/// short strides, so that it carries along what lies on it.
void clear_reshaped_wall(const Wall& before, const Wall& after, Setup& setup);

/// Pushes bodies clear of those whose shape is not what it was in the old world. Each starts within its old outline and
/// grows in short strides, since a deep overlap does not show the way out.
void clear_reshaped_bodies(const World& old, Setup& setup);

/// Makes a setup the start of its scene.
void adopt_as_start(const Setup& setup, Scene& scene);

/// Makes to the start of a revised scene a change that the present needs, so that it can be started again.
void mend_start(const Scene& old, Scene& revised, const std::function<void(Setup&)>& change);

/// Takes the stretch of soft contacts out of a scene's joints, so that it can start.
void relax_joints(Scene& scene);

}  // namespace carom
