#include "hard/rows/cone_solver.hpp"

#include <algorithm>
#include <utility>

#include "hard/rows/direct_step.hpp"

namespace carom::hard {
namespace {

constexpr std::size_t sweeps_before_direct = 24;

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
  Sweeper(std::span<Row> rows, const std::vector<SolverBody>& sides, std::vector<Index>& place)
      : rows_(rows), sides_(sides), change_(1) {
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
    }
    take_impulses();
    has_many_contacts_ =
        std::count_if(rows.begin(), rows.end(), [](const Row& row) { return row.bound == Row::one_way; }) > 100;
  }

  double solve(const ConeSolver::Effort& effort) {
    // Impulses that grow without end must not pass their error off as rounding.
    double most_blur = 0;
    for (const Row& row : rows_) most_blur = std::max(most_blur, row.is_angular() ? 0 : 1e-5 * std::abs(row.wanted));
    Progress last;
    std::size_t next_direct = sweeps_before_direct;
    for (std::size_t sweeps = 1;; ++sweeps) {
      before_.impulse = impulse_;
      before_.change = change_;
      last = sweep();
      last.error = std::max(last.error - std::min(last.blur, most_blur), 0.0);
      if (last.error <= (sweeps < effort.sweeps_for_goal ? effort.goal : std::max(effort.goal, effort.enough))) break;
      if (sweeps >= effort.most_sweeps || !(last.size < infinity)) break;
      // Among many contacts the bounds keep changing, and sweeps do better unless they are far off.
      const bool is_near = has_many_contacts_ && sweeps >= effort.sweeps_for_goal && last.error < 100 * effort.enough;
      if (sweeps < next_direct || is_near) {
        carry_on(last.size);
      } else {
        next_direct = step_directly(sweeps, effort.most_sweeps);
      }
    }
    give_impulses();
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
    double blur = 0;  ///< how much of that may be rounding, as where a light body carries a heavy one
  };

  struct State {
    std::vector<double> impulse;
    std::vector<Freedoms> change;
  };

  void take_impulses() {
    std::fill(change_.begin(), change_.end(), Freedoms{});
    std::fill(impulse_.begin(), impulse_.end() - 1, 0);
    Progress unused;
    for (std::size_t i = 0; i < packed_.size(); ++i) set(i, rows_[packed_[i].source].impulse, unused);
  }

  void give_impulses() {
    for (std::size_t i = 0; i < packed_.size(); ++i) {
      rows_[packed_[i].source].impulse = impulse_[i];
      rows_[packed_[i].source].wanted = missing(packed_[i]);
    }
  }

  /// A sweep is a step against a gradient, so earlier ones can be carried on as conjugate directions are.
  void carry_on(double size) {
    const double carried = size < last_size_ ? size / last_size_ : 0;
    last_size_ = size;
    drift_.impulse.resize(impulse_.size());
    drift_.change.resize(change_.size());
    const auto carry = [&](double& value, double before, double& drift) {
      value += carried * drift;
      drift = value - before;
    };
    for (std::size_t i = 0; i < impulse_.size(); ++i) carry(impulse_[i], before_.impulse[i], drift_.impulse[i]);
    for (std::size_t i = 0; i < change_.size(); ++i) {
      for (std::size_t k = 0; k < N; ++k) carry(change_[i][k], before_.change[i][k], drift_.change[i][k]);
    }
  }

  /// Takes direct steps once the sweeps have cost several times as much, and adds their cost to `sweeps`. Returns when
  /// to try again.
  std::size_t step_directly(std::size_t& sweeps, std::size_t most_sweeps) {
    // A guess at the cost spares a large problem even the ordering.
    if (const std::size_t guess = rows_.size() / 2; sweeps < guess && has_many_contacts_) return guess;
    give_impulses();
    const std::size_t start = sweeps;
    for (bool is_done = false; !is_done && sweeps < std::min(most_sweeps, 8 * start);) {
      DirectStep step(rows_, sides_);
      if (sweeps == start && sweeps < 2 * step.cost()) return 2 * step.cost();
      sweeps += step.cost();
      is_done = step.take();
    }
    take_impulses();
    last_size_ = 0;
    return sweeps + std::max<std::size_t>(8, (sweeps - start) / 4);
  }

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
    progress.blur = std::max(progress.blur, 8 * epsilon * std::abs(impulse) * row.speed_per_impulse);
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

  std::span<Row> rows_;
  const std::vector<SolverBody>& sides_;
  std::vector<Packed> packed_;
  std::vector<double> impulse_;
  std::vector<Freedoms> change_;  ///< of each body's motion
  State before_;                  ///< the last sweep
  State drift_;
  double last_size_ = 0;
  bool has_many_contacts_ = false;
};

}  // namespace

double ConeSolver::solve(std::span<Row> rows, const std::vector<SolverBody>& sides, int dimensions,
                         const Effort& effort) {
  if (dimensions < 3) return Sweeper<3>(rows, sides, place_).solve(effort);
  return Sweeper<6>(rows, sides, place_).solve(effort);
}

}  // namespace carom::hard
