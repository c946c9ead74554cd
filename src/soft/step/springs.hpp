#pragma once

#include <vector>

#include "soft/step/step_plan.hpp"
#include "world/ledger.hpp"

namespace carom::soft {

/// The springs between bodies, as a step sees them. One whose body has gone does nothing.
class Springs {
 public:
  /// There are no `arms` if all are fastened at centres.
  Springs(std::vector<Vec> spans, std::vector<Arms> arms)
      : spans_(std::move(spans)), arms_(std::move(arms)), states_(spans_.size()) {}

  [[nodiscard]] const std::vector<Vec>& spans() const { return spans_; }
  [[nodiscard]] const std::vector<Arms>& arms() const { return arms_; }
  [[nodiscard]] double energy(const World& world, const Particles& particles) const;

  /// Before the kick: adds their forces to the particles. Returns the force on the anchors.
  Vec pull(const StepPlan& plan, Ledger& ledger);
  /// After the drift: follows their ends, and books what their dampers took.
  void follow(const StepPlan& plan, Ledger& ledger);

  /// All but the spans and arms.
  void transfer(Archive& archive);

 private:
  struct State {
    Vec rate_change;  ///< of the rate of its span, for each unit of time, in the last kick
    // In the step in hand:
    Vec damping;
    Vec span_rate;  ///< before the kick
  };

  /// With the arms as they stand.
  [[nodiscard]] Vec span_rate_of(const StepPlan& plan, std::size_t number) const;

  std::vector<Vec> spans_;
  std::vector<Arms> arms_;
  std::vector<State> states_;
};

}  // namespace carom::soft
