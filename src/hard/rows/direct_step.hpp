#pragma once

#include <span>
#include <vector>

#include "hard/rows/row.hpp"

namespace carom::hard {

/// Sweeps pass a load on slowly, along a long chain or through a light body under a heavy one. This solves at once for
/// all the rows that are within their bounds, and leaves the rest as they are: subspace minimisation (Morales, Nocedal
/// and Smelyanskiy 2008).
class DirectStep {
 public:
  /// The rows have their impulses so far, and in `wanted` what is still missing. Both must outlast it.
  DirectStep(std::span<Row> rows, const std::vector<SolverBody>& sides);

  /// That of `take`, in sweeps.
  [[nodiscard]] std::size_t cost() const { return cost_; }

  /// Moves the impulses toward the solution. False if one met its bound on the way, and they stopped there.
  bool take();

 private:
  void order_free_rows();
  [[nodiscard]] double give_of(const Row& row) const;
  void factorise();
  [[nodiscard]] std::vector<double> solve() const;
  /// Of the factor, for k from first_[i] to i.
  [[nodiscard]] double& at(std::size_t i, std::size_t k) { return factor_[diagonal_[i] - (i - k)]; }
  [[nodiscard]] double at(std::size_t i, std::size_t k) const { return factor_[diagonal_[i] - (i - k)]; }

  std::span<Row> rows_;
  const std::vector<SolverBody>& sides_;
  std::vector<Index> free_;            ///< in an order that keeps those which share a body close together
  std::vector<std::size_t> first_;     ///< for each of them, the first that it shares a body with
  std::vector<std::size_t> diagonal_;  ///< and where its line of the factor ends
  std::vector<double> factor_;         ///< Cholesky's, of J M^-1 J^T
  double mass_ = 0;                    ///< of the bodies that they act on
  std::size_t cost_ = 1;
};

}  // namespace carom::hard
