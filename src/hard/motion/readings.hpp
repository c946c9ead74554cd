#pragma once

#include <functional>

#include <vector>

#include "hard/motion/trajectories.hpp"
#include "world/solver.hpp"

// What lasting contacts and joints carry at some moment, for those who look on.

namespace carom::hard {

/// The summed sizes of those on each body.
std::vector<double> normal_forces(const Trajectories& trajectories, double time);

/// Those of the contacts, one by one.
/// `contacts_of(body)` gives a body's contacts at that time, since those of shapes move over their outlines.
std::vector<ContactForce> lasting_forces(const Trajectories& trajectories, double time,
                                         const std::function<const std::vector<Contact>&(Index)>& contacts_of);

/// On the `to` end of each.
std::vector<Vec> joint_forces(const Trajectories& trajectories, double time);

/// Gives a frame its joints and welds, with those forces, and its springs' arms.
void observe_fastenings(const Trajectories& trajectories, const std::vector<Vec>& forces, double time, Frame& frame);

}  // namespace carom::hard
