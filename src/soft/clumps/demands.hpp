// What clumps ask of a chosen stiffness and step.
#pragma once

#include "geometry/shapes/clump.hpp"

namespace carom::soft {

/// What an overlap must be small beside: its girth, or less if that would bury its smallest sphere.
double thickness_of(const Clump& clump);

/// How many times as readily as a ball of its mass it gives way to a contact: at its worst lever, or with as many
/// springs as there are spheres in its flattest face.
double quickness_of(const Clump& clump);

/// The most of its spheres that lie so nearly in one another that whatever presses on one presses on all.
double stacking_of(const Clump& clump);

}  // namespace carom::soft
