#pragma once

#include <memory>

#include "carom/simulation.hpp"
#include "world/solver.hpp"

namespace carom::soft {

/// The time-stepping solver: bodies overlap a little, and a spring pushes them apart.
std::unique_ptr<Solver> make_solver(const Scene& scene, const std::shared_ptr<const World>& world, Observation start,
                                    const Options& options);

/// Goes on from a checkpoint, of which `saved` and all before it have been read.
std::unique_ptr<Solver> restore_solver(Archive& archive, const Scene& scene, const std::shared_ptr<const World>& world,
                                       Observation saved, const Options& options);

}  // namespace carom::soft
