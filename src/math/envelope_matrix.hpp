#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace carom {

/// A symmetric, positive definite matrix whose lines start near the diagonal. Cholesky's factor fills no more than that
/// envelope, so a chain of any length is solved in linear time.
class EnvelopeMatrix {
 public:
  void clear() {
    first_.clear();
    diagonal_.clear();
  }
  /// Appends a line that is 0 before the column `first`.
  void add_line(std::size_t first) {
    diagonal_.push_back(entries() + (first_.size() - first));
    first_.push_back(first);
  }
  [[nodiscard]] std::size_t entries() const { return diagonal_.empty() ? 0 : diagonal_.back() + 1; }

  /// `entry(i, k)` is asked for those in the envelope, with k <= i.
  template <class Entry>
  void factorise(const Entry& entry) {
    factor_.resize(entries());
    for (std::size_t i = 0; i < first_.size(); ++i) {
      for (std::size_t k = first_[i]; k <= i; ++k) {
        double rest = entry(i, k);
        for (std::size_t j = std::max(first_[i], first_[k]); j < k; ++j) rest -= at(i, j) * at(k, j);
        at(i, k) = k < i ? rest / at(k, k) : std::sqrt(rest);
      }
    }
  }

  /// Replaces a right-hand side with its solution.
  void solve(std::span<double> side) {
    for (std::size_t i = 0; i < side.size(); ++i) {
      for (std::size_t k = first_[i]; k < i; ++k) side[i] -= at(i, k) * side[k];
      side[i] /= at(i, i);
    }
    for (std::size_t i = side.size(); i-- > 0;) {
      side[i] /= at(i, i);
      for (std::size_t k = first_[i]; k < i; ++k) side[k] -= at(i, k) * side[i];
    }
  }

 private:
  [[nodiscard]] double& at(std::size_t i, std::size_t k) { return factor_[diagonal_[i] - (i - k)]; }

  std::vector<std::size_t> first_;
  std::vector<std::size_t> diagonal_;  ///< where each line ends in `factor_`
  std::vector<double> factor_;
};

}  // namespace carom
