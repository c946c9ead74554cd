#pragma once

#include "world/world.hpp"

namespace carom {

/// The speeds that moving walls are likely to give to bodies.
struct Stirring {
  double top = 0;
  double usual = 0;  ///< the root of the mean square, where bodies share their energy
};

Stirring stirring_of(const World& world, const Frame& frame);

/// Bodies only answer a shaken wall as rigid ones do if a push crosses their bed, a contact's time for each layer, in a
/// small part of its period. Infinite if nothing shakes.
double longest_contact_under_shaking(const World& world, const Frame& frame);

}  // namespace carom
