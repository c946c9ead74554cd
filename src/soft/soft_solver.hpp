#pragma once

#include <memory>

#include "carom/simulation.hpp"
#include "world/solver.hpp"

namespace carom::soft {

/// The time-stepping solver: bodies overlap a little, and a spring pushes them apart.
std::unique_ptr<Solver> make_solver(const Scene& scene, const std::shared_ptr<const World>& world, Observation start,
                                    const Options& options);

}  // namespace carom::soft
