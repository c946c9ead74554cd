#pragma once

#include <memory>

#include "carom/simulation.hpp"
#include "soft/settings.hpp"
#include "world/solver.hpp"

namespace carom::soft {

/// The time-stepping solver: bodies overlap a little, and a spring pushes them apart.
std::unique_ptr<Solver> make_solver(const Scene& scene, const std::shared_ptr<const World>& world, Observation start,
                                    const Options& options);

/// One rank's part of it. Rank 0 has chosen the settings and writes them to the archive, from which the others read.
std::unique_ptr<Solver> share_solver(Archive& archive, const Scene& scene, const std::shared_ptr<const World>& world,
                                     Settings settings, Observation start, const Options& options);

/// Goes on from a checkpoint, of which `saved` and all before it have been read.
std::unique_ptr<Solver> restore_solver(Archive& archive, const Scene& scene, const std::shared_ptr<const World>& world,
                                       Observation saved, const Options& options);

}  // namespace carom::soft
