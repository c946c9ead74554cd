#pragma once

#include "carom/summary.hpp"
#include "world/forces.hpp"
#include "world/solver.hpp"

namespace carom {

/// What a run's books are compared with.
struct Baseline {
  double energy = 0;  ///< with gravity's part measured from the world's origin
  double origin_potential = 0;
  Vec momentum;

  /// The ledger when averaging began.
  struct Mark {
    double time = 0;
    Ledger ledger;
  };
  std::optional<Mark> warmed_up;
};

/// Measured from the world's origin. A body that falls through a periodic side goes on losing height.
double potential_of(const World& world, const Holdings& held, const Ledger& ledger);

/// What gravity's potential would be with every body at the world's origin.
double origin_potential_of(const World& world);

/// The facts that follow from one observation. The caller adds those of the scene and the solver.
Summary summarise(const World& world, const Observation& seen, const Baseline& baseline, double tolerance);

}  // namespace carom
