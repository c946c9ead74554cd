#include "soft/advice.hpp"

#include <fmt/core.h>

namespace carom::soft {
namespace {

std::string shorter_step(const Settings& settings) {
  return fmt::format("Set run.step to {:.2g} or less, or leave it out", settings.safe_step);
}

}  // namespace

std::string remedy_for_overlap(const Settings& settings) {
  if (settings.step > settings.longest_step) return fmt::format("The step is too long. {}.", shorter_step(settings));
  const std::string_view key = settings.laws.normal->stiffness_key();
  if (settings.laws.pulls())
    return fmt::format("Raise {}, or lower what pulls: cohesion, surface_energy or the bridge.", key);
  if (settings.step <= settings.safe_step) return fmt::format("Raise {}.", key);
  return fmt::format("{}; if that does not mend it, raise {}.", shorter_step(settings), key);
}

std::string remedy_for_strain(const Settings& settings) {
  if (settings.step > settings.safe_step) return remedy_for_imbalance(settings);
  return "Raise the youngs_modulus of its [[bond]], or give that a tensile_strength and a shear_strength.";
}

std::string remedy_for_imbalance(const Settings& settings) {
  if (settings.step > settings.safe_step) return fmt::format("The step is too long. {}.", shorter_step(settings));
  return fmt::format("Set run.step to {:.2g} or less.", settings.step / 2);
}

std::string squeezing_warning(const World& world, const Settings& settings, const Progress& progress) {
  const bool is_strained = world.deformation.moves() && world.deformation.pressure == Vec{};
  // Rigid bodies jam at about this many contacts, and sooner with friction.
  const bool is_jammed = 2 * progress.touching > std::uint64_t{world.size()} * (world.dimensions + 1) * 9 / 10;
  if (!is_strained || !is_jammed || settings.energy_at_hand == infinity) return {};
  return "the box squeezes the bodies. The stress then depends on how stiff they are, which the scene does not say. "
         "Set "
         "contact.stiffness, or give the materials a youngs_modulus.";
}

std::string overlap_warning(const Settings& settings, const Progress& progress) {
  if (settings.step > settings.longest_step) {
    if (settings.step > settings.law_step) return {};  // it was so from the start, and has been named
    return fmt::format("Hertz contacts have been pressed so hard that they are too quick for the step. {}.",
                       shorter_step(settings));
  }
  if (const double excess = progress.deepest / settings.intended_overlap; excess > 5) {
    return fmt::format(
        "an overlap reached {:.3g}, several times what the chosen stiffness was meant to allow. For bodies that "
        "are more nearly rigid, set contact.stiffness to about {:.2g}{}.",
        progress.deepest, settings.stiffness.value_or(0) * squared(excess),
        settings.is_step_chosen ? "" : ", and leave run.step out");
  }
  if (progress.deepest_share <= deep_overlap && progress.loosest > deep_overlap) {
    return fmt::format("a joint stretched by {:.0f}% of a body's radius, since it is no stiffer than a contact. {}",
                       std::ceil(100 * progress.loosest), remedy_for_overlap(settings));
  }
  if (progress.deepest_share <= deep_overlap) return {};
  return fmt::format(
      "an overlap reached {:.0f}% of a body's radius; past {:.0f}% the bodies no longer act like stiff grains. {} Or "
      "look for bodies that start too close, or walls that move too fast.",
      std::ceil(100 * progress.deepest_share), 100 * deep_overlap, remedy_for_overlap(settings));
}

}  // namespace carom::soft
