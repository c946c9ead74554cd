#pragma once

#include <vector>

#include "carom/simulation.hpp"

namespace carom {

/// Leaves a scene whose time 0 is the present with the stages that are left, the first of them cut to its rest. Its
/// walls must have been restarted.
void restart_stages(const Simulation& simulation, Scene& scene);

/// For each fill, the number after that of its last body; 0 if it waits for its stage.
std::vector<std::size_t> ends_of_fills(const Simulation& simulation);

/// Makes the paths of stages suit a scene that has only the fills `kept`, given in rising order, of `count`.
void renumber_fills_in(std::vector<Stage>& stages, const std::vector<std::size_t>& kept, std::size_t count);

}  // namespace carom
