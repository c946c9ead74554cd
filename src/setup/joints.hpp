#pragma once

#include "setup/build.hpp"

// A scene's springs and joints, fastened to bodies that have been placed.

namespace carom {

/// Resolves their ends, from where the scene starts. Whether the joints are met is left to `start_joints`.
void add_springs_and_joints(const Scene& scene, Setup& setup);

/// Refuses joints that are not met or contradict each other, and closes what gaps come of typing few digits.
void start_joints(const Scene& scene, Setup& setup);

/// Writes lengths and fastenings into the scene, as they are in a setup whose positions it has been given.
void adopt_fastenings(const Setup& setup, Scene& scene);

/// The piece of a wire that is nearest to a position on the wire at rest. Of those that are less than `leeway` farther,
/// it is the one that lies most along `direction`.
Index piece_near(const RigidWall& wire, const Vec& position, const Vec& direction, double leeway);

/// The vector from one fastening of a spring or a joint to the other, with no regard for periodic sides.
Vec plain_span(const SpringElement& spring, const Arms& arms, const Frame& frame);
Vec plain_span(const World& world, const JointElement& joint, const Arms& arms, const Frame& frame, double time);

/// Where a joint's `from` end is.
Vec from_end_of(const World& world, const JointElement& joint, const Arms& arms, const Vec& centre, double time);

/// From a body's own axes to the world's, and back. One that is not turned keeps every bit.
inline Vec arm_of(const Vec& point, double angle) {
  return angle == 0 ? point : turned(point, angle_in_radians(angle));
}
inline Vec point_of(const Vec& arm, double angle) { return arm_of(arm, -angle); }

inline Arms arms_of_spring(const Frame& frame, std::size_t spring) {
  return frame.spring_arms.empty() ? Arms{} : frame.spring_arms[spring];
}

}  // namespace carom
