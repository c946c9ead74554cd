#pragma once

#include "soft/bodies/kernels.hpp"
#include "soft/box/box_step.hpp"
#include "soft/box/box_tally.hpp"

// In a box that moves, bodies are kicked and drifted by their velocities against its flow. So drag, the temperature and
// the wear of the lists all leave the flow out, and the kernel that moves bodies knows nothing of it.

namespace carom::soft {

/// Takes the flow behind off the velocities, and writes the flow ahead at each body to `carried`.
void subtract_flow(const BoxStep& step, double drag, const Bodies& bodies, Force* carried, FlowTally& tally);

/// Adds that to the velocities and the positions, and wraps the bodies into the next box.
void add_flow(const BoxStep& step, const Bodies& bodies, const Force* carried, OrderlessVec& wrapped_moment,
              FlowTally& tally);

/// The bodies' own part of the stress.
void tally_flux(std::span<const Motion> motions, StressTally& tally);

}  // namespace carom::soft
