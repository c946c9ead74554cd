#pragma once

#include <optional>
#include <string>
#include <vector>

#include "soft/law.hpp"
#include "world/solver.hpp"

namespace carom::soft {

/// Of a radius. Past this a contact is too deep for its law to hold.
constexpr double deep_overlap = 0.1;

/// The stiffness and step of a run: the scene's, or else chosen from its bodies and their start.
struct Settings {
  Laws laws;
  std::optional<double> stiffness;  ///< of the linear law, where no `[[pair]]` gives one
  double step = 0;
  double law_step = 0;                 ///< the step that the dashpots allow for
  double safe_step = 0;                ///< what would have been chosen
  double contact_time = 0;             ///< of the quickest elastic contact; infinite if nothing can touch
  double intended_overlap = infinity;  ///< of a chosen stiffness
  double deepest_followed = infinity;  ///< past this, a Hertz contact is too stiff for the step
  std::vector<std::string> warnings;
};

/// A stiffness that was chosen earlier in the run is never lowered, and is not changed while anything touches.
Settings choose_settings(const Scene& scene, const World& world, const Observation& start);

/// All but the laws, which follow from the rest.
void transfer(Archive& archive, Settings& settings);

/// What to raise for stiffer contacts.
inline const char* stiffness_key(const Laws& laws) { return laws.is_hertz ? "youngs_modulus" : "contact.stiffness"; }

}  // namespace carom::soft
