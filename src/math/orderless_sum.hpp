#pragma once

#include <algorithm>

#include "carom/vec.hpp"
#include "math/elementary.hpp"

namespace carom {

/// The number B for which (x + B) - B rounds x to a grid so coarse that sums up to `bound` are exact. Exact sums do
/// not depend on their order, which is what makes threads, lanes and list order invisible in the result.
inline double rounder_for(double bound) { return 6 * power_of_two_below(std::max(bound, 1e-280)); }

/// A sum whose bits do not depend on the order of its terms, provided that their sizes add up to at most `bound`.
/// Each term is split over a coarse and a fine grid (Demmel and Nguyen's pre-rounding), which keeps it to 2^-75 of
/// the bound for up to 2^28 terms. Past the bound it is an ordinary sum.
struct OrderlessSum {
  double coarse_rounder = 0;
  double fine_rounder = 0;
  double coarse = 0;
  double fine = 0;

  OrderlessSum() = default;
  explicit OrderlessSum(double bound) : coarse_rounder(rounder_for(bound)), fine_rounder(coarse_rounder * 0x1p-24) {}

  void add(double term) {
    const double rounded = (term + coarse_rounder) - coarse_rounder;
    coarse += rounded;
    fine += ((term - rounded) + fine_rounder) - fine_rounder;
  }

  /// Adds a partial sum of the same bound.
  void merge(const OrderlessSum& other) {
    coarse += other.coarse;
    fine += other.fine;
  }

  [[nodiscard]] double value() const { return coarse + fine; }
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
