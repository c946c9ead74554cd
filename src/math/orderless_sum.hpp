#pragma once

#include <algorithm>
#include <array>

#include "carom/vec.hpp"
#include "math/elementary.hpp"

namespace carom {

/// The number B for which (x + B) - B rounds x to a grid so coarse that sums up to `bound` are exact. Exact sums do
/// not depend on their order, which is what makes threads, lanes and list order invisible in the result.
inline double rounder_for(double bound) { return 6 * power_of_two_below(std::max(bound, 1e-280)); }

/// One grid keeps only some of a term's digits. What it rounds off goes on a finer grid, and so on: these are the folds
/// of Demmel and Nguyen's pre-rounding. Each is finer by this factor, which leaves room for 2^28 terms.
constexpr double fold_ratio = 0x1p-24;

/// Takes from `rest` what lies on the grid of `rounder`.
template <class Number>
[[gnu::always_inline]] inline Number take_fold(Number& rest, const Number& rounder) {
  const Number rounded = (rest + rounder) - rounder;
  rest = rest - rounded;
  return rounded;
}

/// A sum whose bits do not depend on the order of its terms, provided that their sizes add up to at most `bound`.
/// Its folds keep each term to 2^-123 of the bound. Past the bound it is an ordinary sum.
struct OrderlessSum {
  double rounder = 0;  ///< of the first fold
  std::array<double, 4> folds{};

  OrderlessSum() = default;
  explicit OrderlessSum(double bound) : rounder(rounder_for(bound)) {}

  void add(double term) {
    double grid = rounder;
    for (double& fold : folds) {
      fold += take_fold(term, grid);
      grid *= fold_ratio;
    }
  }

  /// Adds a partial sum of the same bound.
  void merge(const OrderlessSum& other) {
    for (std::size_t k = 0; k < folds.size(); ++k) folds[k] += other.folds[k];
  }

  [[nodiscard]] double value() const { return (folds[0] + folds[1]) + (folds[2] + folds[3]); }
};

struct OrderlessVec {
  OrderlessSum x;
  OrderlessSum y;
  OrderlessSum z;

  OrderlessVec() = default;
  explicit OrderlessVec(double bound) : x(bound), y(x), z(x) {}

  void add(const Vec& term) {
    x.add(term.x);
    y.add(term.y);
    z.add(term.z);
  }

  void merge(const OrderlessVec& other) {
    x.merge(other.x);
    y.merge(other.y);
    z.merge(other.z);
  }

  [[nodiscard]] Vec value() const { return {x.value(), y.value(), z.value()}; }
};

}  // namespace carom
