#pragma once

#include <vector>

#include "hard/rows/row.hpp"

namespace carom::hard {

/// Finds the least impulses that raise each row's speed by what it wants. A one-way row may get more, and then has no
/// impulse. The speeds that result are unique, so they depend on no order and keep every symmetry of the scene.
///
/// This is a convex quadratic programme, solved by conjugate gradients on the rows that act (Polyak's method).
class ImpulseSolver {
 public:
  /// Sets each row's impulse, leaving in `wanted` what is still missing, of which `noise` counts as none. False if no
  /// impulses can do it.
  bool solve(std::vector<Row>& rows, const std::vector<SolverBody>& sides, double noise = 0);

 private:
  enum class Outcome : std::uint8_t { converged, one_dropped, impossible };
  Outcome descend(std::vector<Row>& rows, double tolerance);
  void respond(const std::vector<Row>& rows);

  struct Work {
    bool pushing = false;
    double reduced_mass = 0;
    double direction = 0;
    double response = 0;  ///< the change of speed that the directions cause
  };
  double longest_step_ = 0;  ///< past which impulses would be all rounding
  std::vector<Work> work_;
  std::vector<SolverBody> kicks_;
};

}  // namespace carom::hard
