#pragma once

#include <map>
#include <optional>
#include <vector>

#include "hard/impact/shape_hits.hpp"
#include "hard/rows/assembly.hpp"
#include "hard/rows/cone_solver.hpp"
#include "hard/rows/impulses.hpp"

namespace carom::hard {

/// The impacts of one instant, among bodies that are linked by touch or by joints.
class MultiImpactSolver {
 public:
  /// Leaves the assembly's sides with nothing that approaches. `least_speeds` has, for each constraint, the closing
  /// speed below which it is no impact. False if no impulses were found for that.
  bool collide(const Trajectories& trajectories, Assembly& assembly, std::span<const double> least_speeds,
               ImpactLog& log, const Precise& now);

 private:
  bool run_rounds(const Trajectories& trajectories, Assembly& assembly, std::span<const double> least_speeds,
                  ImpactLog& log, const Precise& now);
  template <class Wanted>
  void ask(const Assembly& assembly, int dimensions, const Wanted& wanted);
  bool try_to_solve(const Trajectories& trajectories, const Assembly& assembly);
  bool solve(const Trajectories& trajectories, const Assembly& assembly, const Precise& now);

  void choose_restitutions(const Trajectories& trajectories, const Assembly& assembly, const Precise& now);
  bool is_wedged(const World& world, const Assembly& assembly, std::span<const double> least_speeds, double noise);
  void add_friction(const Trajectories& trajectories, Assembly& assembly, Ledger& ledger);
  bool strike_together(const Trajectories& trajectories, Assembly& assembly, Ledger& ledger, const Precise& now);
  bool bounce(const Trajectories& trajectories, Assembly& assembly, ImpactLog& log, const Precise& now);

  // These are in rough_shapes.cpp.
  [[nodiscard]] const Row* lone_rough_shape(const Trajectories& trajectories, const Assembly& assembly) const;
  void strike_alone(const Trajectories& trajectories, Assembly& assembly, const Row& hit, Ledger& ledger);
  bool strike_in_cones(const Trajectories& trajectories, Assembly& assembly, Ledger& ledger);

  std::vector<double> restitutions_;   ///< one for each constraint, in this instant
  std::vector<ContactImpulse> dealt_;  ///< likewise, in the round in hand
  std::vector<SolverBody> before_;
  /// All the rounds of a contact with no bounce are one collision.
  std::map<std::size_t, std::pair<ContactImpulse, ImpactLog::Outcome>> plastic_;
  ShapeHits shape_hits_;

  ImpulseSolver impulses_;
  ConeSolver cones_;
  std::vector<Row> rows_;
  std::vector<Row> posed_;  ///< the rows before they were solved
  std::vector<Row> rubs_;
  double noise_ = 0;
};

}  // namespace carom::hard
