#pragma once

#include "soft/bodies/particles.hpp"

namespace carom::soft {

struct Tumble {
  double top_spin_squared = 0;
  double top_sweep_squared = 0;  ///< of the farthest that turning has moved a sphere
};

/// Kicks the angular momenta of a range of slots like that of Bodies by their torques, clears those, and turns the
/// bodies for a `step`. A spin is left as the one that would have made that turn, so arms that follow it stay put on
/// their body. Adds twice the energy of spin before the kick to `twice_kinetic`, unless that is null.
Tumble kick_and_turn(Particles& particles, Index first, Index end, double kick, double step,
                     OrderlessSum* twice_kinetic);

}  // namespace carom::soft
