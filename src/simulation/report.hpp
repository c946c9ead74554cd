#pragma once

#include "carom/summary.hpp"
#include "world/solver.hpp"

namespace carom {

/// What a run's books are compared with.
struct Baseline {
  double energy = 0;  ///< with gravity's part measured from the world's origin
  Vec momentum;

  /// The ledger when averaging began.
  struct Mark {
    double time = 0;
    Ledger ledger;
  };
  std::optional<Mark> warmed_up;
};

/// The facts that follow from one observation. The caller adds those of the scene and the solver.
Summary summarise(const World& world, const Observation& seen, const Baseline& baseline);

}  // namespace carom
