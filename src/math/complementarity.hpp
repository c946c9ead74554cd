#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

namespace carom {

/// Finds x >= 0 with M x >= wanted, and x = 0 wherever there is more than is wanted, for a symmetric, positive
/// semi-definite M. It is Lawson and Hanson's active-set method, for problems in which few of the x are not zero.
class Complementarity {
 public:
  static constexpr std::size_t most_multipliers = 24;

  /// One of the x that are above zero.
  struct Multiplier {
    std::size_t index;
    double amount;
  };

  /// `matrix(i, j)` gives M. A shortfall of `tolerance` counts as none.
  template <class Matrix>
  std::span<const Multiplier> solve(std::span<const double> wanted, const Matrix& matrix, double tolerance) {
    count_ = 0;
    for (std::size_t pass = 0; pass < 4 * most_multipliers && count_ < most_multipliers; ++pass) {
      std::size_t neediest = wanted.size();
      double most_missing = tolerance;
      for (std::size_t i = 0; i < wanted.size(); ++i) {
        double missing = wanted[i];
        for (const Multiplier& multiplier : multipliers())
          missing = multiplier.index == i ? 0 : missing - matrix(i, multiplier.index) * multiplier.amount;
        if (missing <= most_missing || holds(i)) continue;
        most_missing = missing;
        neediest = i;
      }
      if (neediest == wanted.size()) break;
      multipliers_[count_++] = {neediest, 0};
      while (!move_toward_equality(wanted, matrix)) {
      }
      if (!holds(neediest)) break;  // only rounding had called for it
    }
    return multipliers();
  }

 private:
  [[nodiscard]] std::span<const Multiplier> multipliers() const { return {multipliers_.data(), count_}; }

  [[nodiscard]] bool holds(std::size_t index) const {
    return std::any_of(multipliers().begin(), multipliers().end(),
                       [&](const Multiplier& multiplier) { return multiplier.index == index; });
  }

  /// Solves M x = wanted on the multipliers, and goes as far toward that as keeps x >= 0. False if it dropped one.
  template <class Matrix>
  bool move_toward_equality(std::span<const double> wanted, const Matrix& matrix) {
    const std::size_t n = count_;
    for (std::size_t i = 0; i < n; ++i) {
      for (std::size_t j = 0; j < n; ++j) rows_[i][j] = matrix(multipliers_[i].index, multipliers_[j].index);
      goal_[i] = wanted[multipliers_[i].index];
    }
    eliminate();

    double step = 1;
    std::size_t blocking = n;
    for (std::size_t i = 0; i < n; ++i) {
      if (goal_[i] > 0) continue;
      const double room = multipliers_[i].amount > 0 ? multipliers_[i].amount / (multipliers_[i].amount - goal_[i]) : 0;
      if (room > step) continue;
      step = room;
      blocking = i;
    }
    for (std::size_t i = 0; i < n; ++i) multipliers_[i].amount += step * (goal_[i] - multipliers_[i].amount);
    if (blocking == n) return true;
    multipliers_[blocking] = multipliers_[--count_];
    return false;
  }

  /// Gaussian elimination. A row that depends on the others gets a tiny pivot, and so pushes one of them out.
  void eliminate() {
    for (std::size_t k = 0; k < count_; ++k) {
      rows_[k][k] = std::max(rows_[k][k], 1e-15);
      for (std::size_t i = k + 1; i < count_; ++i) {
        const double factor = rows_[i][k] / rows_[k][k];
        for (std::size_t j = k + 1; j < count_; ++j) rows_[i][j] -= factor * rows_[k][j];
        goal_[i] -= factor * goal_[k];
      }
    }
    for (std::size_t k = count_; k-- > 0;) {
      for (std::size_t j = k + 1; j < count_; ++j) goal_[k] -= rows_[k][j] * goal_[j];
      goal_[k] /= rows_[k][k];
    }
  }

  std::array<Multiplier, most_multipliers> multipliers_{};
  std::size_t count_ = 0;
  std::array<std::array<double, most_multipliers>, most_multipliers> rows_{};
  std::array<double, most_multipliers> goal_{};
};

}  // namespace carom
