#pragma once

#include <array>
#include <vector>

#include "carom/simulation.hpp"

namespace carom {

/// The joints that hold, as lines and dots.
struct JointFigure {
  std::vector<std::array<Vec, 2>> rods;  ///< and the arms that lead to fastenings
  std::vector<std::array<Vec, 2>> ropes;
  std::vector<Vec> pins;  ///< and fixed points, and beads' centres
  std::vector<Vec> welds;
};

/// A slack rope hangs at its full length.
JointFigure joint_figure_of(const Simulation& simulation);

}  // namespace carom
