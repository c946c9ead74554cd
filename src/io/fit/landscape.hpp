#pragma once

#include <utility>
#include <vector>

#include "io/fit/surrogate.hpp"

namespace carom {

/// One target of a fit, with what the runs so far say of its result.
struct Aim {
  Surrogate surrogate;
  double value = 0;
  double tolerance = 0;

  // Both are in tolerances.
  [[nodiscard]] double miss(const Shares& point) const { return (surrogate.mean(point) - value) / tolerance; }
  [[nodiscard]] double doubt(const Shares& point) const { return surrogate.standard_error(point) / tolerance; }
};

/// How well all settings meet the targets, by the surrogates. It takes no runs to move about in.
struct Landscape {
  std::vector<Aim> aims;

  // Sums of squares over the aims.
  [[nodiscard]] double misfit(const Shares& point) const;
  [[nodiscard]] double doubt(const Shares& point) const;
  /// The misfit, if each result were so many standard errors nearer to its target.
  [[nodiscard]] double hope(const Shares& point, double errors) const;

  /// The local minimum of the misfit that a point leads to, with some of its unknowns held.
  [[nodiscard]] Shares descend(Shares point, const std::vector<bool>& is_held) const;

  /// How far one unknown can go from `point` toward `bound` before the misfit is above `most`. The others are held, or
  /// else make up for it as well as they can.
  [[nodiscard]] double reach(Shares point, std::size_t unknown, double bound, double most, bool holds_others) const;
};

}  // namespace carom
