#pragma once

#include <string>

#include "soft/step/stepper.hpp"

// What to tell the user about a soft run that is going wrong. Deep overlaps have two causes, contacts that are too soft
// and a step that is too long, and the remedy for the one makes the other worse.

namespace carom::soft {

std::string remedy_for_overlap(const Settings& settings);
std::string remedy_for_imbalance(const Settings& settings);
/// Of a bond.
std::string remedy_for_strain(const Settings& settings);

/// Empty if all is well.
std::string overlap_warning(const Settings& settings, const Progress& progress);

/// Of a box that is strained into a solid whose stiffness Carom has chosen. Empty if it is not.
std::string squeezing_warning(const World& world, const Settings& settings, const Progress& progress);

}  // namespace carom::soft
