#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "simulation/report.hpp"

namespace carom {

/// How far a run has got through its stages. Every time here follows from the run alone, so that neither watching it
/// nor advancing it in pieces changes when a stage ends.
struct Staging {
  /// What is known of the present stage's condition.
  struct Vigil {
    double next_look = infinity;
    std::optional<double> held_since;
    std::optional<double> value;  ///< at the last look
    double last_look = 0;
    std::optional<Baseline::Mark> mark;  ///< of that look, if the value is an average
  };

  Index present = 0;  ///< the count of stages, once they are over
  double begun = 0;   ///< when it began, or when the last one ended
  double averaged_from = 0;
  bool is_held_up = false;  ///< the present one could not start, and is yet to
  double stiffness = 0;     ///< see stiffness_for_all_stages
  Vigil vigil;
  std::vector<std::shared_ptr<const StageSummary>> ended;
  std::vector<Setting> replaced;      ///< what the scene said before the stages changed it
  std::vector<std::string> warnings;  ///< of the solvers that stages have replaced, and of conditions never met

  /// Null once they are over, or if there are none.
  [[nodiscard]] const Stage* stage_in(const Scene& scene) const {
    return present < scene.stages.size() ? &scene.stages[present] : nullptr;
  }
  /// When the present stage will end, unless its condition is met first.
  [[nodiscard]] double deadline(const Scene& scene) const {
    return present < scene.stages.size() ? begun + scene.stages[present].duration : infinity;
  }
  /// When the run must next stop for their sake.
  [[nodiscard]] double next_stop(const Scene& scene) const {
    return is_held_up ? begun : std::min(deadline(scene), vigil.next_look);
  }

  /// The scene as it would be but for what its stages have changed.
  [[nodiscard]] Scene unstaged(Scene scene) const;

  /// After an edit, what was foreseen no longer holds.
  void look_afresh(double time);
  /// A key that the user has set is no longer the stages' to put back.
  void forget(const Scene& scene, std::string_view path);

  void transfer(Archive& archive, const Scene& scene, const World& world);
};

}  // namespace carom
