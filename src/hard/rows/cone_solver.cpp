#include "hard/rows/cone_solver.hpp"

#include <algorithm>

namespace carom::hard {
namespace {

/// The problem for bodies with N freedoms each, packed for the sweeps.
template <std::size_t N>
class Sweeper {
 public:
  Sweeper(std::span<Row> rows, const std::vector<SolverBody>& sides, std::vector<Index>& place) : change_(1) {
    // All sides that cannot move share place 0.
    place.resize(sides.size());
    for (const Row& row : rows) place[row.a] = place[row.b] = 0;
    const auto place_of = [&](Index side) {
      if (place[side] == 0 && sides[side].inverse_mass > 0) {
        place[side] = static_cast<Index>(change_.size());
        change_.emplace_back();
      }
      return place[side];
    };
    packed_.reserve(rows.size());
    for (const Row& row : rows) {
      const SolverBody& a = sides[row.a];
      const SolverBody& b = sides[row.b];
      const double mobility = row.mobility(sides);
      packed_.push_back({freedoms(row.linear, row.angular_a), freedoms(row.linear, row.angular_b),
                         freedoms(a.inverse_mass * row.linear, a.inverse_inertia * row.angular_a),
                         freedoms(b.inverse_mass * row.linear, b.inverse_inertia * row.angular_b), row.wanted, mobility,
                         mobility > 0 ? 1 / mobility : 0, row.coefficient,
                         row.is_angular() ? std::max(a.radius, b.radius) * mobility : mobility, place_of(row.a),
                         place_of(row.b), row.normal_lag, row.bound});
      impulse_.push_back(0);
      set(packed_.size() - 1, row.impulse);
    }
  }

  double solve(std::span<Row> rows, const ConeSolver::Effort& effort) {
    std::vector<double> last_impulse;
    std::vector<double> impulse_drift(impulse_.size());
    std::vector<Freedoms> last_change;
    std::vector<Freedoms> change_drift(change_.size());
    double last_progress = 0;
    for (std::size_t sweeps = 1;; ++sweeps) {
      last_impulse = impulse_;
      last_change = change_;
      sweep();
      if (error_ <= (sweeps < effort.sweeps_for_goal ? effort.goal : std::max(effort.goal, effort.enough))) break;
      if (sweeps >= effort.most_sweeps || !(progress_ < infinity)) break;

      // A sweep is a step against a gradient, so earlier ones can be carried on as conjugate directions are.
      const double carried = progress_ < last_progress ? progress_ / last_progress : 0;
      last_progress = progress_;
      const auto carry = [&](double& value, double before, double& drift) {
        value += carried * drift;
        drift = value - before;
      };
      for (std::size_t i = 0; i < impulse_.size(); ++i) carry(impulse_[i], last_impulse[i], impulse_drift[i]);
      for (std::size_t i = 0; i < change_.size(); ++i) {
        for (std::size_t k = 0; k < N; ++k) carry(change_[i][k], last_change[i][k], change_drift[i][k]);
      }
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i].impulse = impulse_[i];
      rows[i].wanted = missing(packed_[i]);
    }
    return progress_ < infinity ? error_ : infinity;
  }

 private:
  using Freedoms = std::array<double, N>;

  struct Packed {
    Freedoms jacobian_a;
    Freedoms jacobian_b;
    Freedoms kick_a;  ///< M^-1 J^T
    Freedoms kick_b;
    double wanted;
    double mobility;
    double mass;
    double coefficient;
    double speed_per_impulse;  ///< at the surface, for an angular row
    Index a;
    Index b;
    Index normal_lag;
    Row::Bound bound;
  };

  static Freedoms freedoms(const Vec& linear, const Vec& angular) {
    if constexpr (N == 3) {
      return {linear.x, linear.y, angular.z};
    } else {
      return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
    }
  }

  [[nodiscard]] double missing(const Packed& row) const {
    double rise = 0;
    for (std::size_t k = 0; k < N; ++k)
      rise += row.jacobian_a[k] * change_[row.a][k] - row.jacobian_b[k] * change_[row.b][k];
    return row.wanted - rise;
  }

  void set(std::size_t i, double impulse) {
    const Packed& row = packed_[i];
    const double more = impulse - impulse_[i];
    if (more == 0) return;
    impulse_[i] = impulse;
    for (std::size_t k = 0; k < N; ++k) change_[row.a][k] += more * row.kick_a[k];
    for (std::size_t k = 0; k < N; ++k) change_[row.b][k] -= more * row.kick_b[k];
    progress_ += more * more * row.mobility;
    error_ = std::max(error_, std::abs(more) * row.speed_per_impulse);
  }

  void sweep() {
    progress_ = error_ = 0;
    for (std::size_t i = 0; i < packed_.size(); ++i) {
      const Packed& row = packed_[i];
      const auto unbounded = [&](std::size_t k) { return impulse_[k] + missing(packed_[k]) * row.mass; };
      if (row.bound <= Row::two_way) {
        set(i, row.bound == Row::one_way ? std::max(unbounded(i), 0.0) : unbounded(i));
        continue;
      }
      const double limit = row.coefficient * (row.normal_lag > 0 ? impulse_[i - row.normal_lag] : 1);
      if (row.bound == Row::disc) {
        const Vec impulse = limited({unbounded(i), unbounded(i + 1)}, limit);
        set(i, impulse.x);
        set(++i, impulse.y);
      } else if (row.bound == Row::sliding || limit == 0) {
        set(i, -limit);
      } else {
        set(i, std::clamp(unbounded(i), -limit, limit));
      }
    }
  }

  std::vector<Packed> packed_;
  std::vector<double> impulse_;
  std::vector<Freedoms> change_;  ///< of each body's motion
  double progress_ = 0;           ///< of the last sweep: twice the energy of its changes
  double error_ = 0;
};

}  // namespace

double ConeSolver::solve(std::span<Row> rows, const std::vector<SolverBody>& sides, int dimensions,
                         const Effort& effort) {
  if (dimensions < 3) return Sweeper<3>(rows, sides, place_).solve(rows, effort);
  return Sweeper<6>(rows, sides, place_).solve(rows, effort);
}

}  // namespace carom::hard
