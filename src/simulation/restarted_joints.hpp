#pragma once

#include <string>
#include <vector>

#include "carom/simulation.hpp"

namespace carom {

/// For a scene whose bodies have been put where the simulation has them: its joints keep their lengths, and are
/// fastened where they now are, as are its springs.
void refasten(const Simulation& simulation, Scene& scene);

/// The joints of a scene whose time 0 is a simulation's present.
struct RestartedJoints {
  std::vector<Joint> joints;      ///< with a weld for each pair that has stuck
  std::vector<std::string> lost;  ///< the names of those that have no effect any more
  std::size_t welds_left_out = 0;
};

/// The new scene has a `[[body]]` for the first `listed` bodies, so only those can be named.
RestartedJoints restarted_joints(const Simulation& simulation, std::size_t listed);

/// The scene's spring of that index, fastened where its bodies have turned to.
Spring refastened_spring(Spring spring, std::size_t index, const Simulation& simulation);

}  // namespace carom
