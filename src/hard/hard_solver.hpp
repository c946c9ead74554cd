#pragma once

#include <memory>

#include "carom/simulation.hpp"
#include "world/solver.hpp"

namespace carom::hard {

/// The event-driven solver: exact paths between impulses at exact instants.
std::unique_ptr<Solver> make_solver(const Scene& scene, const std::shared_ptr<const World>& world, Observation start,
                                    const Options& options);

}  // namespace carom::hard
