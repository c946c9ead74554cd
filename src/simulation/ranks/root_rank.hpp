#pragma once

#include <memory>

#include "carom/simulation.hpp"
#include "world/solver.hpp"

// Rank 0's side of a divided run. Its solver has the other ranks do whatever it does.

namespace carom {

/// Gives each rank its part of the bodies, all of which `start` has. Throws InputError if the scene cannot be divided.
std::unique_ptr<Solver> lead_from_start(const Scene& scene, const std::shared_ptr<const World>& world,
                                        Observation start, const Options& options);

/// The same, from the sections of a checkpoint that begin with the bodies' motion at `time`.
std::unique_ptr<Solver> lead_from_checkpoint(const Scene& scene, const std::shared_ptr<const World>& world, double time,
                                             ByteSource& source, const Options& options);

/// Refuses a scene that ranks cannot share. The `remedy` is for hard contacts.
void check_divisible(const Scene& scene, const std::string& remedy);

}  // namespace carom
