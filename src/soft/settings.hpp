#pragma once

#include <string>
#include <vector>

#include "soft/law.hpp"
#include "world/solver.hpp"

namespace carom::soft {

/// The stiffness and step of a run: the scene's, or else chosen from its bodies and their start.
struct Settings {
  ContactLaw law;
  double step = 0;
  double safe_step = 0;     ///< what would have been chosen
  double contact_time = 0;  ///< of the quickest elastic contact; infinite if nothing can touch
  double unexpected_overlap = infinity;
  std::vector<std::string> warnings;
};

/// A stiffness that was chosen earlier in the run is never lowered, and is not changed while anything touches.
Settings choose_settings(const Scene& scene, const World& world, const Observation& start);

}  // namespace carom::soft
