#pragma once

#include <vector>

#include "hard/rest/constraint_series.hpp"
#include "hard/rows/assembly.hpp"
#include "hard/rows/cone_solver.hpp"
#include "hard/rows/impulses.hpp"

namespace carom::hard {

/// How a constraint's rows change with no force on the bodies: by curvature, by turning arms and by a wall's
/// acceleration.
class Biases {
 public:
  void begin(const Trajectories& trajectories, const Assembly& assembly, const Constraint& constraint,
             const Precise& now);
  /// The row's acceleration.
  [[nodiscard]] double of(const Row& row) { return series_.bias(row, 1); }

 private:
  BodySeries a_;
  BodySeries b_;
  ConstraintSeries series_;
};

/// The most contacts that last exactly in one group. In a large scene a group that grows is the start of a pile.
inline std::size_t most_exact_contacts(const Trajectories& trajectories) { return trajectories.are_few() ? 64 : 6; }
constexpr std::size_t most_exact_joints = 150;

/// Decides which contacts last, and whether they slide or roll: a complementarity problem in forces and accelerations.
class ActiveSetSolver {
 public:
  /// For an assembly in which nothing approaches. Stops what little the lasting contacts still moved, closes their
  /// gaps, and gives them to the trajectories. False if the problem is too large or has no clear answer.
  bool land(Trajectories& trajectories, Assembly& assembly, Ledger& ledger, const Precise& now);

 private:
  void take_scales(const Trajectories& trajectories, const Assembly& assembly, const Precise& now);
  bool find_candidates(const Trajectories& trajectories, const Assembly& assembly, const Precise& now);
  void pose(const Trajectories& trajectories, Assembly& assembly, const Precise& now);
  void leave_margin(int dimensions, const ConeSolver::Effort& effort);
  [[nodiscard]] bool is_at_dead_centre(const Assembly& assembly) const;
  bool find_forces(const Trajectories& trajectories, Assembly& assembly, const Precise& now);
  bool release_bouncing(const Trajectories& trajectories, const Assembly& assembly);
  void choose_modes(const Trajectories& trajectories, Assembly& assembly, const std::vector<SolverBody>& result,
                    const Precise& now);
  void choose_mode(Friction& friction, const Vec& rate, const Vec& acceleration, double length, int dimensions) const;
  bool make_groups(const Trajectories& trajectories, const Assembly& assembly);
  void stop_moving(const Trajectories& trajectories, Assembly& assembly, Ledger& ledger);
  [[nodiscard]] bool are_modes_kept(const Assembly& assembly) const;
  bool close_gaps(Trajectories& trajectories, Assembly& assembly, Ledger& ledger, const Precise& now);

  enum class State : std::uint8_t { open, candidate, lasting };
  std::vector<State> states_;  ///< one for each constraint
  double acceleration_ = 0;    ///< the scale of accelerations
  double speed_ = 0;           ///< and of speeds

  std::vector<SolverBody> accelerations_;
  std::vector<Row> rows_;
  std::vector<Row> posed_;  ///< as they were before they were solved
  Biases biases_;
  ConeSolver cones_;
  ImpulseSolver impulses_;
  Parts parts_;
  std::vector<Index> order_;  ///< the lasting constraints, group by group
};

}  // namespace carom::hard
