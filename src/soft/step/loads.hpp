#pragma once

#include <vector>

#include "soft/step/step_plan.hpp"
#include "world/ledger.hpp"

namespace carom::soft {

/// The forces, thrusts and torques on single bodies. As with springs, every rank works out all of them.
class Loads {
 public:
  /// Before the kick: adds them to the particles, and books their impulses.
  void push(const StepPlan& plan, Ledger& ledger);
  /// After it: books their work.
  void follow(const StepPlan& plan, Ledger& ledger) const;

 private:
  struct Applied {
    Index slot = 0;
    Vec force;
    Vec torque;
    double power = 0;  ///< before the kick

    [[nodiscard]] double power_in(const Particles& particles) const {
      return dot(force, particles.motion[slot].velocity) + dot(torque, particles.spin_of(slot));
    }
  };

  std::vector<Applied> applied_;  ///< in the step in hand
};

}  // namespace carom::soft
