#pragma once

#include "soft/joints/joint_law.hpp"
#include "soft/law/law.hpp"
#include "world/forces.hpp"

// What joints, sticking and springs with arms ask of a chosen stiffness and step.

namespace carom::soft {

/// Whether `stick` has made welds, or may.
inline bool has_welds(const World& world, const Frame& frame) {
  return world.rules.any_sticks() || !frame.stuck.empty();
}

/// Bodies that are joined can put all their energy into one joint or hit, spin included, and swing as far down as
/// their joints reach.
void allow_for_joints(const World& world, const Frame& frame, Impacts& impacts);

/// Each is in radians or e-foldings per unit time, and 0 if there is no such thing.
struct JointRates {
  double rope = 0;      ///< of the quickest rope's spring
  double joint = 0;     ///< of the quickest joint's, or weld's that `stick` could make
  double dashpots = 0;  ///< of all those on one body together
  double turning = 0;   ///< of a body that something is fastened to off its centre
};

JointRates joint_rates(const World& world, const Frame& frame, const Laws& laws, const Impacts& impacts);

/// Its mass, inertia and size alone. `body` may be `none`.
JointEnd end_of(const World& world, Index body);

/// How many bodies of the smallest radius fit round one, as far as the world has them.
double room_round(const World& world, Index body, double smallest_radius);

}  // namespace carom::soft
