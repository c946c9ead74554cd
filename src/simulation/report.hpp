#pragma once

#include "carom/summary.hpp"
#include "world/forces.hpp"
#include "world/solver.hpp"

namespace carom {

/// The motion of all bodies together, which is no part of their pressure. It is followed in legs, from the positions
/// and momenta at their ends.
struct Drift {
  double time = 0;  ///< when the present leg began
  double mass = 0;
  Vec momentum;
  std::optional<Vec> moment;  ///< sum of m x, unwrapped; none where bodies come and go
  double virial = 0;          ///< the integral of momentum^2 / mass, up to then
  Dyad flux;                  ///< the same by its components, while the solver left them in the stress

  Drift() = default;
  Drift(const World& world, const Observation& seen, const Holdings& held);

  /// The next leg, which begins at `seen`.
  [[nodiscard]] Drift followed_to(const World& world, const Observation& seen, const Holdings& held) const;
};

/// What a run's books are compared with.
struct Baseline {
  double energy = 0;  ///< with gravity's part measured from the world's origin
  double origin_potential = 0;
  Vec momentum;
  Vec angular_momentum;  ///< about the world's origin
  // The largest that the Holdings' were, at the start and at edits.
  double angular_size = 0;
  double lever = 0;

  void widen_angular_scales(const Holdings& held);

  /// The ledger when averaging began.
  struct Mark {
    double time = 0;
    Ledger ledger;
    Drift drift;
    bool has_box_part = true;  ///< see transfer_box_part
  };
  std::optional<Mark> warmed_up;
};

Holdings holdings_of(const World& world, const Observation& seen);

/// For averages that begin at `seen`.
Baseline::Mark mark_at(const World& world, const Observation& seen);

/// Measured from the world's origin. A body that falls through a periodic side goes on losing height.
double potential_of(const World& world, const Holdings& held, const Ledger& ledger);

/// What gravity's potential would be with every body at the world's origin.
double origin_potential_of(const World& world);

/// Warnings of bodies that have left the apparatus, as users seldom mean them to. A `[[body]]` may fall where it likes.
std::vector<std::string> stray_warnings(const Scene& scene, const World& world, const Observation& seen);

/// Adds the walls' displacements, work and wear to a summary that has its `contacts`.
void add_wall_readings(const World& world, const Observation& seen, const Baseline& baseline, Summary& summary);

/// As far as it bears on `balanced`. Inexact steps of lasting contact leave one of first order, which does not.
double judged_angular_error(const Summary& summary);

/// What is wrong with a summary that is not balanced.
std::string fault_in_books(const World& world, const Observation& seen, const Summary& summary);

/// The facts that follow from one observation. The caller adds those of the scene and the solver.
Summary summarise(const World& world, const Observation& seen, const Baseline& baseline, double tolerance);

}  // namespace carom
