#pragma once

#include <vector>

#include "base/communicator.hpp"
#include "soft/law/contact_kernels.hpp"
#include "soft/walls/wall_gauge.hpp"

namespace carom::soft {

/// What one wall does to the bodies.
struct WallTally {
  OrderlessVec force;
  OrderlessSum torque;  ///< about its axis
  OrderlessSum belt_power;
  bool is_met = false;
};

/// The mass that crosses into and out of one probe.
struct ProbeTally {
  OrderlessSum entered;
  OrderlessSum left;
};

/// An OrderlessVec of three folds. It takes a term from every contact with a wall, so it must be quick.
struct TorqueSum {
  double rounder = 0;
  std::array<Force, 3> folds{};

  TorqueSum() = default;
  explicit TorqueSum(double bound) : rounder(rounder_for(bound)) {}

  [[gnu::always_inline]] void add(const Vec& torque) {
    Force rest{torque};
    double grid = rounder;
    for (Force& fold : folds) {
      fold = fold + take_fold(rest, {{grid, grid, grid}, grid});
      grid *= fold_ratio;
    }
  }
  [[nodiscard]] Vec value() const { return (folds[0].sum + folds[1].sum) + folds[2].sum; }
};

struct StepCounts {
  std::size_t pairs = 0;
  std::size_t wall_contacts = 0;
  std::size_t pairs_begun = 0;
  std::size_t wall_contacts_begun = 0;
  std::size_t passings = 0;  ///< of shapes
  std::size_t broken_bonds = 0;
  double top_speed_squared = 0;
  double top_spin_squared = 0;
  double top_sweep_squared = 0;   ///< see Tumble
  double weld_gap = 0;            ///< the widest between two bodies that are stuck
  double loosest_weld = 0;        ///< the largest stretch, as a share of the smaller radius
  double bond_force_squared = 0;  ///< the largest
  double bond_torque_squared = 0;
};

/// A step's sums. Each has the same bits however the work was shared out.
struct StepTally {
  ContactTally contacts;
  MotionTally motion;  ///< before the kick
  MotionTally spin;
  std::vector<WallTally> walls;
  OrderlessVec wrapped_moment;
  OrderlessVec on_fixed_bodies;
  TorqueSum outer_torque;  ///< of walls and fixed bodies on the others, about the origin
  OrderlessVec swirl;      ///< under drag: the sum of x cross v, before the kick
  OrderlessSum uncovered;  ///< the energy that walls take up from others that have just been taken away
  std::vector<ProbeTally> probes;
  StepCounts counts;
  BoxTally box;
  std::vector<WallSample> wall_samples;  ///< merging leaves these out

  /// Takes in another thread's.
  void merge(const StepTally& other);
  /// Takes in those of the other ranks.
  void merge(const Communicator& comm);
};

}  // namespace carom::soft
