#pragma once

#include "setup/build.hpp"

// A box that has been strained or sheared is no longer the scene's, and goes on through edits as it is.

namespace carom {

Deformation deformation_of(const Scene& scene);

/// The box that a run has come to; none if it is still the scene's.
std::optional<Box> moved_box_of(const World& world, const Frame& now, double time);

/// Gives a scene the periodic sides of that box. Throws InputError if the scene cannot have them.
void describe_moved_box(const Box& box, const Vec& origin, Scene& scene);
/// Gives them to its world, to the last bit.
void keep_moved_box(const Box& box, World& world);

/// Leaves each body its velocity against the flow. The next solver adds its own flow, as at the start.
void take_off_flow(const World& old, Setup& setup);

/// Refuses an edit of the sides that the run has moved.
void check_moved_sides_are_kept(const World& world, const Scene& old, const Scene& revised);

/// Refuses a box that is too low to be sheared.
void check_sheared_height(const Scene& scene, const World& world);

/// Refuses a run whose given rates are sure to make the box too small before it ends.
void check_shrinking(const Scene& scene, const World& world);

}  // namespace carom
