#pragma once

#include <string>
#include <vector>

#include "carom/simulation.hpp"

// Force chains and the loads on walls, as web/src/engineering/protocol.ts describes them.

namespace carom::lab {

/// Adds the two ends and the normal force of each link of the network.
void pack_chains(const Simulation& simulation, std::vector<double>& numbers);

/// Adds the three corners of each facet that bears some of a `quantity`, and how much for each unit of its area.
void pack_wall_load(const Simulation& simulation, const std::string& quantity, std::vector<double>& numbers);

}  // namespace carom::lab
