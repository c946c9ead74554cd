#pragma once

#include <vector>

#include "hard/impact/impact.hpp"

namespace carom::hard {

/// Friction in impacts that happen together. Of all the impulses within Coulomb's limits it finds those that leave the
/// least energy. The speeds that result are unique, so they depend on no order. For one contact this is `strike`.
class FrictionSolver {
 public:
  struct Row {
    Index a;
    Index b;
    Vec normal;
    double limit;  ///< friction x the normal impulse
    Vec impulse;
    double loss = 0;
  };

  /// Gives the bodies the impulses. `rebound` is the tangential restitution.
  void solve(std::vector<Row>& rows, double rebound, std::vector<SolverBody>& bodies);

 private:
  bool relax(std::vector<Row>& rows, double share);

  std::vector<SolverBody> trial_;
  std::vector<Vec> first_slip_;
  std::vector<Vec> change_;
  std::vector<int> contacts_of_;
};

}  // namespace carom::hard
