#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "math/elementary.hpp"

namespace carom {

/// L of a positive definite matrix L Lᵀ, which grows by a row at a time.
class Cholesky {
 public:
  [[nodiscard]] std::size_t size() const { return rows_.size(); }

  /// Adds the matrix's next row: what is left of the diagonal, and what is on it. Rounding cannot take the square of
  /// its pivot below `least`.
  void add(std::vector<double> row, double diagonal, double least) {
    row = lower_solved(std::move(row));
    row.push_back(std::sqrt(std::max(diagonal - std::inner_product(row.begin(), row.end(), row.begin(), 0.0), least)));
    rows_.push_back(std::move(row));
  }

  /// L⁻¹ b
  [[nodiscard]] std::vector<double> lower_solved(std::vector<double> b) const {
    for (std::size_t i = 0; i < size(); ++i)
      b[i] = (b[i] - std::inner_product(rows_[i].begin(), rows_[i].end() - 1, b.begin(), 0.0)) / rows_[i][i];
    return b;
  }

  /// (L Lᵀ)⁻¹ b
  [[nodiscard]] std::vector<double> solved(std::vector<double> b) const {
    b = lower_solved(std::move(b));
    for (std::size_t i = size(); i-- > 0;) {
      b[i] /= rows_[i][i];
      for (std::size_t k = 0; k < i; ++k) b[k] -= rows_[i][k] * b[i];
    }
    return b;
  }

  [[nodiscard]] double log_determinant() const {
    double sum = 0;
    for (const std::vector<double>& row : rows_) sum += 2 * logarithm(row.back());
    return sum;
  }

 private:
  std::vector<std::vector<double>> rows_;
};

}  // namespace carom
