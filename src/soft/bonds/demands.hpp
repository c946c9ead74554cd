#pragma once

#include "soft/bodies/force_grids.hpp"
#include "world/forces.hpp"

// What bonds ask of a chosen stiffness and step, and of the sums of forces.

namespace carom::soft {

/// Each is in radians or e-foldings per unit time, and 0 if there is no such thing.
struct BondRates {
  double quickest = 0;  ///< of two bodies on one bond
  double damping = 0;   ///< that, times its damping ratio
  double crowded = 0;   ///< a bound for all bonds together
  double dashpots = 0;  ///< likewise
  double turning = 0;   ///< of a bonded body
};

BondRates bond_rates(const World& world, const Frame& frame);

/// The force with which a bonded block may hit something, if a contact gives by `overlap`. It can put all its energy
/// into one contact, unless the bonds behind that give way first.
double blow_of_bonded(const World& world, const Frame& frame, const Impacts& impacts, double overlap);

ForceRange bond_forces(const World& world, const Frame& frame);

}  // namespace carom::soft
