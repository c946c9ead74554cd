#pragma once

#include <span>
#include <vector>

#include "hard/rest/constraint_series.hpp"

namespace carom::hard {

/// Holds an island's series to its constraints. With the active set fixed, term k + 1 of each row's speed is linear in
/// term k of the multipliers, with the same matrix J M^-1 W for every k; W is J^T with friction's part. So that is
/// factorised once.
///
/// Rows that depend on others keep the multipliers that they came with.
class ConstraintSystem {
 public:
  /// For an island whose bodies are halted at its start.
  void begin(const Trajectories& trajectories, const Island& island);

  [[nodiscard]] const BodySeries& body(Index slot) const { return bodies_[slot]; }

  /// Takes term k + 2 of the island's positions, as the smooth forces would make it, and corrects it. `torques` has
  /// term k of theirs, or is empty.
  void extend(int k, std::span<const Vec> torques, Island& island);

  /// Calls visit(first, last, k, bits) for each series that is not a position: its term k, `last`, should be no more
  /// than 2^-bits of a number of the size of `first`.
  template <class Visit>
  void for_each_tail(int terms, const Visit& visit) const;

  /// The first s up to `end` at which the active set or a feature changes, or a row has drifted.
  [[nodiscard]] double first_change(int terms, double end) const;
  void record(int terms, Island& island) const;

 private:
  /// Rows that are solved together, with their matrix in its LU factors.
  struct Group {
    std::size_t first = 0;
    std::size_t size = 0;
    std::size_t rank = 0;
    std::vector<double> factors;
    std::vector<std::size_t> order;  ///< of the pivots
    std::vector<double> scale;       ///< that brings each row's mobility to 1
  };

  void add_rows(const Island& island);
  void factorise(Group& group);
  void correct(const Group& group, int k);
  void apply(std::size_t row, double multiplier, int k);
  void flush_rounding();
  [[nodiscard]] double speed(std::size_t row) const { return rows_[row].speed(sides_) + biases_[row]; }

  const Trajectories* trajectories_ = nullptr;
  double gain_ = 0;  ///< turns term k of an acceleration into term k + 1 of a velocity
  std::vector<BodySeries> bodies_;
  std::vector<Constraint> constraints_;
  std::vector<ConstraintSeries> series_;
  std::vector<SolverBody> sides_;   ///< with the term in hand as their motion. The last never moves
  std::vector<double> force_size_;  ///< of the terms of each body's first force
  std::vector<double> force_blur_;

  std::vector<Row> rows_;
  std::vector<Row> responses_;  ///< W
  std::vector<double> biases_;
  std::vector<Series> drifts_;  ///< of each row, as a length
  std::vector<Group> groups_;
  std::size_t group_count_ = 0;
  std::vector<double> work_;
};

template <class Visit>
void ConstraintSystem::for_each_tail(int terms, const Visit& visit) const {
  for (const int k : {terms - 2, terms - 1}) {
    for (std::size_t slot = 0; slot + 1 < sides_.size(); ++slot) {
      const BodySeries& body = bodies_[slot];
      // A spin matters by the speed of the surface.
      const double pace = std::max({largest_component(body.spin[0]), largest_component(body.spin[1]),
                                    largest_component(body.velocity[0]) / sides_[slot].radius});
      if (pace > 0) visit(pace, largest_component(body.spin[k + 1]), k + 1, 50);
      for (int i = 0; i < 3 && body.turns; ++i) visit(1.0, largest_component(body.axes[i][k + 2]), k + 2, 54);
    }
    for (std::size_t i = 0; i < constraints_.size(); ++i) {
      const VecSeries& force = series_[i].force();
      const double size = std::max(force_size_[constraints_[i].side], largest_component(force[1]));
      if (size > 0) visit(size, largest_component(force[k]), k, 40);
      series_[i].for_each_singular([&](const Series& inverse) { visit(inverse[0], std::abs(inverse[k]), k, 30); });
    }
  }
}

}  // namespace carom::hard
