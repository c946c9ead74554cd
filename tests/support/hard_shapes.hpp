#pragma once

#include "support/support.hpp"

namespace carom::test {

/// Bodies may be a `box` of 2 by 1, a `crate` of 1 by 1, or a `round` outline of radius 0.5.
inline Scene shaped(const std::string& tables, const std::vector<std::string>& settings = {}) {
  return scene_of(R"(dimensions = 2
      shape.box.size = [2, 1]
      shape.crate.size = [1, 1]
      shape.round = {points = [[-0.5, 0], [0.5, 0]], radii = [0.5, 0.5]}
      )" + tables,
                  settings);
}

inline Body crate_at(const Vec& position) { return {.position = position, .mass = 1, .shape_name = "crate"}; }

inline testing::AssertionResult is_exact(const Simulation& simulation, double overlap = 1e-10) {
  const Summary summary = simulation.summary();
  const double angular = summary.angular_momentum ? summary.angular_momentum->error : 0;
  if (summary.guarded == 0 && angular < 1e-11 && summary.max_overlap < overlap) return balances(simulation, 1e-11);
  return testing::AssertionFailure() << summary.guarded << " steps, angular error " << angular << ", overlap "
                                     << summary.max_overlap;
}

}  // namespace carom::test
