#pragma once

#include <vector>

#include "world/world.hpp"

namespace carom::hard {

/// Finds the impulses J >= 0 that raise each contact's parting speed by at least what it wants, with J = 0 wherever it
/// gets more. The speeds that result are unique, so they depend on no order and keep every symmetry of the scene.
///
/// This is a convex quadratic programme, solved by conjugate gradients on the contacts that push (Polyak's method).
class ImpulseSolver {
 public:
  struct Row {
    Index body;  ///< numbered within the problem
    Index other;
    Vec normal;  ///< toward `body`
    double wanted;
    double impulse = 0;
  };

  /// Sets each row's impulse, leaving in `wanted` what is still missing. False if no impulses can do it.
  bool solve(std::vector<Row>& rows, const std::vector<double>& inverse_mass);

  /// The largest change of a body's velocity that the rows' impulses make.
  double largest_kick(const std::vector<Row>& rows, const std::vector<double>& inverse_mass);

 private:
  enum class Outcome : std::uint8_t { converged, one_dropped, impossible };

  Outcome descend(std::vector<Row>& rows, const std::vector<double>& inverse_mass, double tolerance);
  void respond(const std::vector<Row>& rows, const std::vector<double>& inverse_mass);

  struct Work {
    bool pushing = false;
    double reduced_mass = 0;
    double direction = 0;
    double response = 0;  ///< the change of parting speed that the directions cause
  };

  double longest_step_ = 0;  ///< past which impulses would be all rounding
  std::vector<Work> work_;
  std::vector<Vec> kick_;
};

}  // namespace carom::hard
