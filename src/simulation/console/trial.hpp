#pragma once

#include <optional>
#include <string>
#include <utility>

#include "carom/simulation.hpp"

// Trying a start before the console takes it.

namespace carom {

/// Fills make way for the listed bodies, so they are left out.
inline Simulation trial_of(Scene scene, const Options& options) {
  scene.fills.clear();
  for (Stage& stage : scene.stages) stage = {stage.name, 1};
  scene.view = {};
  scene.questions.clear();
  scene.ranges.clear();
  scene.origins.clear();
  return Simulation(std::move(scene), options);
}

/// Why the listed bodies cannot start as they are, if they cannot.
inline std::optional<std::string> fault_in_start(const Scene& scene, const Options& options) {
  try {
    (void)trial_of(scene, options);
  } catch (const InputError& error) {
    return error.what();
  }
  return std::nullopt;
}

}  // namespace carom
