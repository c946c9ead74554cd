#pragma once

#include <optional>
#include <string>
#include <vector>

#include "soft/bodies/force_grids.hpp"
#include "soft/law/law.hpp"
#include "world/solver.hpp"

namespace carom::soft {

/// Of a radius. Past this a contact is too deep for its law to hold.
constexpr double deep_overlap = 0.1;
/// Of the smallest diameter. A chosen stiffness allows this much.
constexpr double usual_overlap = 0.01;

/// The stiffness and step of a run: the scene's, or else chosen from its bodies and their start.
struct Settings {
  Laws laws;
  std::optional<double> stiffness;  ///< of the linear law, where no `[[pair]]` gives one
  bool has_welds = false;           ///< of the kind that `stick` makes, now or before an edit
  bool is_step_chosen = false;
  double step = 0;
  double law_step = 0;             ///< the step that the dashpots allow for
  double safe_step = 0;            ///< what would be chosen
  double longest_step = infinity;  ///< past this, a given step is to blame for whatever goes wrong
  double contact_time = 0;         ///< of the quickest elastic contact; infinite if nothing can touch
  ForceRange bond_forces;

  // For a chosen stiffness.
  double intended_overlap = infinity;
  double energy_at_hand = infinity;  ///< all that the bodies had at the start, or can get from falling and from walls
  double steady_load = infinity;     ///< the most that weight, attraction and drag can press on a wall

  // A Hertz contact quickens as it is pressed. None is too quick for `safe_step` unless it passes both of these.
  double followed_force = infinity;
  double followed_share = infinity;  ///< its overlap, over the smaller radius

  std::vector<std::string> warnings;

  /// Allows for contacts that are quicker by 1 / `factor`. A step that was given stays.
  void shorten_steps(double factor);
  [[nodiscard]] bool follows(double force, double share) const {
    return force <= followed_force || share <= followed_share;
  }
  /// Shortens the steps until they follow a contact of this force and share.
  void follow(double force, double share);
  /// Makes the laws, which follow from the rest.
  void make_laws(const World& world, Law law) { laws = {world, law, stiffness.value_or(1), law_step}; }
};

/// The stiffness that Carom would choose for bodies that start like this; 0 if it would need none.
double usual_stiffness(const Scene& scene, const World& world, const Frame& frame);

/// A stiffness that was chosen earlier in the run is never lowered, and is not changed while anything touches. Throws
/// InputError if the bodies start with overlaps that only the scene's author could know the stiffness of.
Settings choose_settings(const Scene& scene, const World& world, const Observation& start);

/// All but what follows from the scene.
void transfer(Archive& archive, const World& world, Settings& settings);

}  // namespace carom::soft
