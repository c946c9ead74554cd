#include "hard/rows/cone_solver.hpp"

#include <algorithm>
#include <utility>

namespace carom::hard {
namespace {

/// Successive rows that share a body must wait for each other, which idles the processor. So many rows go in batches:
/// the first rows of some constraints that lie far apart in the list, then their second rows, and so on.
std::vector<Index> sweep_order(std::span<const Row> rows) {
  std::vector<Index> firsts;
  for (Index i = 0; i < rows.size(); ++i) {
    if (i == 0 || rows[i].constraint != rows[i - 1].constraint) firsts.push_back(i);
  }
  const std::size_t count = firsts.size();
  firsts.push_back(static_cast<Index>(rows.size()));
  const std::size_t batch = count < 64 ? 1 : 8;
  const std::size_t stride = (count + batch - 1) / batch;
  std::vector<Index> next = firsts;
  std::vector<Index> order;
  for (std::size_t start = 0; start < stride; ++start) {
    for (bool any = true; std::exchange(any, false);) {
      for (std::size_t i = start; i < count; i += stride) {
        if (next[i] == firsts[i + 1]) continue;
        if (rows[next[i]].bound == Row::disc) order.push_back(next[i]++);
        order.push_back(next[i]++);
        any = true;
      }
    }
  }
  return order;
}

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
    const std::vector<Index> order = sweep_order(rows);
    std::vector<Index> packed_at(rows.size());
    for (Index i = 0; i < order.size(); ++i) packed_at[order[i]] = i;
    packed_.reserve(rows.size());
    impulse_.resize(rows.size() + 1);
    impulse_.back() = 1;  // what a limit that depends on no row is multiplied by
    for (const Index source : order) {
      const Row& row = rows[source];
      const SolverBody& a = sides[row.a];
      const SolverBody& b = sides[row.b];
      const double mobility = row.mobility(sides);
      packed_.push_back({freedoms(row.linear, row.angular_a), freedoms(row.linear, row.angular_b),
                         freedoms(a.inverse_mass * row.linear, a.inverse_inertia * row.angular_a),
                         freedoms(b.inverse_mass * row.linear, b.inverse_inertia * row.angular_b), row.wanted, mobility,
                         mobility > 0 ? 1 / mobility : 0, row.coefficient,
                         row.is_angular() ? std::max(a.radius, b.radius) * mobility : mobility, place_of(row.a),
                         place_of(row.b),
                         row.normal_lag > 0 ? packed_at[source - row.normal_lag] : static_cast<Index>(rows.size()),
                         source, row.bound});
      Progress unused;
      set(packed_.size() - 1, row.impulse, unused);
    }
  }

  double solve(std::span<Row> rows, const ConeSolver::Effort& effort) {
    std::vector<double> last_impulse;
    std::vector<double> impulse_drift(impulse_.size());
    std::vector<Freedoms> last_change;
    std::vector<Freedoms> change_drift(change_.size());
    double last_progress = 0;
    Progress last;
    for (std::size_t sweeps = 1;; ++sweeps) {
      last_impulse = impulse_;
      last_change = change_;
      const auto [progress, error] = last = sweep();
      if (error <= (sweeps < effort.sweeps_for_goal ? effort.goal : std::max(effort.goal, effort.enough))) break;
      if (sweeps >= effort.most_sweeps || !(progress < infinity)) break;

      // A sweep is a step against a gradient, so earlier ones can be carried on as conjugate directions are.
      const double carried = progress < last_progress ? progress / last_progress : 0;
      last_progress = progress;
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
      rows[packed_[i].source].impulse = impulse_[i];
      rows[packed_[i].source].wanted = missing(packed_[i]);
    }
    return last.size < infinity ? last.error : infinity;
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
    Index normal;  ///< the impulse that its limit goes by
    Index source;  ///< its place among the rows as they were given
    Row::Bound bound;
  };

  /// What a sweep has changed.
  struct Progress {
    double size = 0;  ///< twice the energy of the changes
    double error = 0;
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

  [[gnu::always_inline]] void set(std::size_t i, double impulse, Progress& progress) {
    const Packed& row = packed_[i];
    const double more = impulse - std::exchange(impulse_[i], impulse);
    Freedoms a = change_[row.a];
    Freedoms b = change_[row.b];
    for (std::size_t k = 0; k < N; ++k) a[k] += more * row.kick_a[k];
    for (std::size_t k = 0; k < N; ++k) b[k] -= more * row.kick_b[k];
    change_[row.a] = a;
    change_[row.b] = b;
    progress.size += more * more * row.mobility;
    progress.error = std::max(progress.error, std::abs(more) * row.speed_per_impulse);
  }

  Progress sweep() {
    Progress progress;
    for (std::size_t i = 0; i < packed_.size(); ++i) {
      const Packed& row = packed_[i];
      const auto unbounded = [&](std::size_t k) { return impulse_[k] + missing(packed_[k]) * row.mass; };
      const double limit = row.coefficient * impulse_[row.normal];
      if (row.bound == Row::one_way) {
        set(i, std::max(unbounded(i), 0.0), progress);
      } else if (row.bound == Row::friction) {
        set(i, std::min(std::max(unbounded(i), -limit), limit), progress);
      } else if (row.bound == Row::disc) {
        const Vec impulse = limited({unbounded(i), unbounded(i + 1)}, limit);
        set(i, impulse.x, progress);
        set(++i, impulse.y, progress);
      } else {
        set(i, row.bound == Row::sliding ? -limit : unbounded(i), progress);
      }
    }
    return progress;
  }

  std::vector<Packed> packed_;
  std::vector<double> impulse_;
  std::vector<Freedoms> change_;  ///< of each body's motion
};

}  // namespace

double ConeSolver::solve(std::span<Row> rows, const std::vector<SolverBody>& sides, int dimensions,
                         const Effort& effort) {
  if (dimensions < 3) return Sweeper<3>(rows, sides, place_).solve(rows, effort);
  return Sweeper<6>(rows, sides, place_).solve(rows, effort);
}

}  // namespace carom::hard
