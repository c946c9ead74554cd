#include "geometry/grids/cells.hpp"

#include <cmath>

namespace carom {

Cells::Cells(const Box& box, double side, const std::vector<Vec>& sample, std::size_t count)
    : slant_(box.shift == 0 ? 0 : box.shift / box.period.y), widening_(std::sqrt(1 + squared(slant_))) {
  constexpr double most_cells = 0x1p40;
  std::array<double, 3> cells{1, 1, 1};
  for (int axis = 0; axis < box.dimensions; ++axis) {
    if (box.period[axis] > 0) {
      axes_[axis].start = box.low[axis];
      cells[axis] = std::clamp(std::floor(box.period[axis] / (axis == 0 ? widening_ * side : side)), 1.0, most_cells);
    } else if (!sample.empty()) {
      // The table is shaped after the bulk of the bodies. A few strays must not stretch it.
      std::vector<double> places(sample.size());
      std::transform(sample.begin(), sample.end(), places.begin(), [=](const Vec& point) { return point[axis]; });
      std::sort(places.begin(), places.end());
      const std::size_t strays = places.size() / 32;
      const double bulk = places[places.size() - 1 - strays] - places[strays];
      axes_[axis].start = places[strays] - bulk / 16 - side;
      cells[axis] = std::min(std::floor(1.125 * bulk / side) + 3, most_cells);
    }
  }

  std::array<double, 3> slots = cells;
  const double budget = 3 * static_cast<double>(count) + 64;
  while (slots[0] * slots[1] * slots[2] > budget) {
    double& longest = *std::max_element(slots.begin(), slots.end());
    longest = std::floor(longest / 2);
  }

  for (int axis = 0; axis < box.dimensions; ++axis) {
    axes_[axis].slots = static_cast<std::int64_t>(slots[axis]);
    // A period must hold a whole number of tables, or a body and its image would fall in different entries.
    const double whole_tables = std::floor(cells[axis] / slots[axis]) * slots[axis];
    axes_[axis].cells_per_length = box.period[axis] > 0 ? whole_tables / box.period[axis] : 1 / side;
  }
}

}  // namespace carom
