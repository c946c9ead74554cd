#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "base/index.hpp"
#include "geometry/box.hpp"

namespace carom {

class Archive;

/// Divides all of space into cells and folds them into a table of bounded size, by taking each coordinate modulo the
/// table's side. Neighbouring cells stay neighbours, periodic sides come for free, and a body that flies far away
/// costs no memory: it merely shares an entry with others that it is nowhere near.
class Cells {
 public:
  Cells() = default;

  /// Cells at least `side` wide, in a table fit for `count` bodies that lie about as `sample` does.
  Cells(const Box& box, double side, const std::vector<Vec>& sample, std::size_t count);

  /// How many positions make a good sample.
  static constexpr std::size_t sample_size = 512;

  [[nodiscard]] Index size() const { return static_cast<Index>(axes_[0].slots * axes_[1].slots * axes_[2].slots); }

  [[nodiscard]] Index entry_of(const Vec& point) const {
    const Vec position{upright_x(point), point.y, point.z};
    const auto slot = [&](int axis) { return axes_[axis].fold(axes_[axis].cell(position[axis])); };
    return static_cast<Index>((slot(2) * axes_[1].slots + slot(1)) * axes_[0].slots + slot(0));
  }

  /// Calls visit(first, end) for runs of entries that cover everything within `reach` of `centre`, none twice.
  template <class Visit>
  void for_runs_near(const Vec& centre, double reach, Visit&& visit) const {
    const Span x = axes_[0].span(upright_x(centre), widening_ * reach);
    const Span y = axes_[1].span(centre.y, reach);
    const Span z = axes_[2].span(centre.z, reach);
    const std::int64_t width = axes_[0].slots;
    const std::int64_t overhang = x.first + x.count - width;
    for (std::int64_t k = 0; k < z.count; ++k) {
      for (std::int64_t j = 0; j < y.count; ++j) {
        const std::int64_t row = (axes_[2].after(z.first, k) * axes_[1].slots + axes_[1].after(y.first, j)) * width;
        visit(static_cast<Index>(row + x.first), static_cast<Index>(row + std::min(x.first + x.count, width)));
        if (overhang > 0) visit(static_cast<Index>(row), static_cast<Index>(row + overhang));
      }
    }
  }

  /// The same, for a `reach` no longer than the side of a cell. Within the table it takes the cells next to the
  /// centre's, which is a pattern that the processor can foresee.
  template <class Visit>
  void for_runs_around(const Vec& centre, double reach, Visit&& visit) const {
    const Axis& along = axes_[0];
    const Axis& aside = axes_[1];
    const Axis& up = axes_[2];
    const Vec at{along.measure(upright_x(centre)), aside.measure(centre.y), up.measure(centre.z)};
    if (!along.holds(at.x) || !aside.holds(at.y) || (up.slots > 1 && !up.holds(at.z))) {
      for_runs_near(centre, reach, visit);
      return;
    }
    const auto x = static_cast<std::int64_t>(at.x);
    const auto y = static_cast<std::int64_t>(at.y);
    const std::int64_t width = along.slots;
    const std::int64_t first = std::max<std::int64_t>(x - 1, 0);
    const std::int64_t end = std::min(x + 2, width);
    const std::int64_t wrapped = x == 0 ? width - 1 : 0;
    const auto visit_row = [&](std::int64_t row) {
      visit(static_cast<Index>(row * width + first), static_cast<Index>(row * width + end));
      if (end - first < 3)
        visit(static_cast<Index>(row * width + wrapped), static_cast<Index>(row * width + wrapped + 1));
    };
    const auto visit_layer = [&](std::int64_t layer) {
      visit_row(layer * aside.slots + aside.before(y));
      visit_row(layer * aside.slots + y);
      visit_row(layer * aside.slots + aside.after(y, 1));
    };
    if (up.slots == 1) {
      visit_layer(0);
      return;
    }
    const auto z = static_cast<std::int64_t>(at.z);
    for (const std::int64_t layer : {up.before(z), z, up.after(z, 1)}) visit_layer(layer);
  }

  void transfer(Archive& archive, std::size_t most_bodies);

 private:
  struct Span {
    std::int64_t first;
    std::int64_t count;
  };

  struct Axis {
    double start = 0;
    double cells_per_length = 0;
    std::int64_t slots = 1;

    /// In cells from the start.
    [[nodiscard]] double measure(double x) const { return (x - start) * cells_per_length; }

    [[nodiscard]] std::int64_t cell(double x) const {
      const double real = std::clamp(measure(x), -0x1p60, 0x1p60);
      const auto whole = static_cast<std::int64_t>(real);
      return whole - static_cast<std::int64_t>(real < static_cast<double>(whole));
    }

    [[nodiscard]] std::int64_t fold(std::int64_t cell) const {
      if (cell >= 0 && cell < slots) return cell;
      const std::int64_t remainder = cell % slots;
      return remainder < 0 ? remainder + slots : remainder;
    }

    /// Whether a measure lies in the table, and in a cell that has two others beside it.
    [[nodiscard]] bool holds(double measure) const {
      return measure >= 0 && measure < static_cast<double>(slots) && slots >= 3;
    }

    [[nodiscard]] std::int64_t before(std::int64_t slot) const { return (slot > 0 ? slot : slots) - 1; }

    [[nodiscard]] std::int64_t after(std::int64_t slot, std::int64_t steps) const {
      return slot + steps < slots ? slot + steps : slot + steps - slots;
    }

    [[nodiscard]] Span span(double x, double reach) const {
      if (slots == 1) return {0, 1};
      const std::int64_t first = cell(x - reach);
      return {fold(first), std::min(cell(x + reach) - first + 1, slots)};
    }
  };

  /// In a sheared box the cells lean, so that a body and its image share one.
  [[nodiscard]] double upright_x(const Vec& point) const { return point.x - slant_ * point.y; }

  std::array<Axis, 3> axes_;
  double slant_ = 0;
  double widening_ = 1;  ///< of a ball along x, by that measure
};

}  // namespace carom
