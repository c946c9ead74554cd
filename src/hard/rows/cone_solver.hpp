#pragma once

#include <span>
#include <vector>

#include "hard/rows/row.hpp"

namespace carom::hard {

/// Solves rows with friction, whose limits depend on other rows' impulses: Coulomb's cone. It sweeps through them by
/// projected Gauss-Seidel, and speeds that up by nonsmooth conjugate gradients (Silcowitz-Hansen, Niebe and Erleben
/// 2010) and, where that is slow, by DirectSteps. The same rows serve for forces and accelerations.
class ConeSolver {
 public:
  /// How hard to try. Errors are the most by which a row's speed is off.
  struct Effort {
    double goal = 0;
    std::size_t sweeps_for_goal = 0;  ///< after which `enough` will do
    double enough = 0;
    std::size_t most_sweeps = sweeps_for_goal;
  };

  /// Starts from the rows' impulses, and sets them. Leaves in `wanted` what is still missing. Returns the error.
  double solve(std::span<Row> rows, const std::vector<SolverBody>& sides, int dimensions, const Effort& effort);

 private:
  std::vector<Index> place_;  ///< of each side among those that the rows move
};

}  // namespace carom::hard
