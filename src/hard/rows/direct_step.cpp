#include "hard/rows/direct_step.hpp"

#include <algorithm>
#include <map>

#include "math/roots.hpp"

namespace carom::hard {
namespace {

/// Redundant rows make the matrix singular, so each row is taken to give a little, as against a mass this many times
/// that of all the bodies.
constexpr double rigidity = 1e4;

/// The speed that one row gains from a unit impulse of another.
double coupling(const Row& one, const Row& other, const std::vector<SolverBody>& sides) {
  double sum = 0;
  for (const bool at_a : {true, false}) {
    const Index side = at_a ? one.a : one.b;
    if (side != other.a && side != other.b) continue;
    const bool other_at_a = side == other.a;
    const double turning = dot(at_a ? one.angular_a : one.angular_b, other_at_a ? other.angular_a : other.angular_b);
    sum += (at_a == other_at_a ? 1 : -1) *
           (sides[side].inverse_mass * dot(one.linear, other.linear) + sides[side].inverse_inertia * turning);
  }
  return sum;
}

/// A friction's impulse and its limit, if each row's impulse were value(row).
template <class Value>
std::pair<Vec, double> friction_at(std::span<const Row> rows, std::size_t i, const Value& value, double lone_limit) {
  const Row& row = rows[i];
  return {{value(i), row.bound == Row::disc ? value(i + 1) : 0},
          row.coefficient * (row.normal_lag > 0 ? value(i - row.normal_lag) : lone_limit)};
}

}  // namespace

DirectStep::DirectStep(std::span<Row> rows, const std::vector<SolverBody>& sides) : rows_(rows), sides_(sides) {
  const auto impulse = [&](std::size_t i) { return rows[i].impulse; };
  for (Index i = 0; i < rows.size(); i += rows[i].bound == Row::disc ? 2 : 1) {
    const Row& row = rows[i];
    const auto [friction, limit] = friction_at(rows, i, impulse, 1);
    const bool is_free = row.bound == Row::one_way ? row.impulse > 0
                                                   : row.bound == Row::two_way || (row.bound != Row::sliding &&
                                                                                   norm(friction) < (1 - 1e-9) * limit);
    if (!is_free || row.mobility(sides) == 0) continue;
    free_.push_back(i);
    if (row.bound == Row::disc) free_.push_back(i + 1);
  }
  order_free_rows();

  std::map<Index, std::size_t> first_on;
  std::size_t products = 0;
  for (std::size_t i = 0; i < free_.size(); ++i) {
    std::size_t first = i;
    for (const Index side : {rows[free_[i]].a, rows[free_[i]].b}) {
      if (sides[side].inverse_mass > 0) first = std::min(first, first_on.try_emplace(side, i).first->second);
    }
    first_.push_back(first);
    diagonal_.push_back((i > 0 ? diagonal_.back() + 1 : 0) + i - first);
    products += (i - first) * (i - first) / 2;
  }
  for (const auto& [side, first] : first_on) mass_ += 1 / sides[side].inverse_mass;
  constexpr std::size_t products_in_a_row = 6;
  cost_ = 10 + rows.size() / 20 + products / (products_in_a_row * rows.size());
}

/// Bodies are numbered breadth first, as by Cuthill and McKee, and each row goes with the later of its two.
void DirectStep::order_free_rows() {
  std::multimap<Index, Index> links;
  for (const Index i : free_) {
    const Row& row = rows_[i];
    const bool both_move = sides_[row.b].inverse_mass > 0;
    links.emplace(row.a, both_move ? row.b : row.a);
    if (both_move) links.emplace(row.b, row.a);
  }
  std::map<Index, std::size_t> number;
  std::vector<Index> queue;
  const auto reach = [&](Index side) {
    if (number.try_emplace(side, queue.size()).second) queue.push_back(side);
  };
  std::size_t next = 0;
  for (const Index i : free_) {
    for (reach(rows_[i].a); next < queue.size(); ++next) {
      const auto [from, to] = links.equal_range(queue[next]);
      std::for_each(from, to, [&](const auto& link) { reach(link.second); });
    }
  }
  std::vector<std::size_t> rank(rows_.size());
  for (const Index i : free_) rank[i] = std::max(number[rows_[i].a], number[rows_[i].b]);
  std::stable_sort(free_.begin(), free_.end(), [&](Index a, Index b) { return rank[a] < rank[b]; });
}

double DirectStep::give_of(const Row& row) const {
  return 1e-14 * row.mobility(sides_) + 1 / (rigidity * mass_ * (row.is_angular() ? squared(sides_[row.a].radius) : 1));
}

void DirectStep::factorise() {
  factor_.resize(diagonal_.empty() ? 0 : diagonal_.back() + 1);
  for (std::size_t i = 0; i < free_.size(); ++i) {
    for (std::size_t k = first_[i]; k <= i; ++k) {
      double rest = coupling(rows_[free_[i]], rows_[free_[k]], sides_);
      for (std::size_t j = std::max(first_[i], first_[k]); j < k; ++j) rest -= at(i, j) * at(k, j);
      at(i, k) = k < i ? rest / at(k, k) : std::sqrt(std::max(rest, 0.0) + give_of(rows_[free_[i]]));
    }
  }
}

/// The change of every row's impulse.
std::vector<double> DirectStep::solve() const {
  std::vector<double> work(free_.size());
  for (std::size_t i = 0; i < free_.size(); ++i) {
    work[i] = rows_[free_[i]].wanted;
    for (std::size_t k = first_[i]; k < i; ++k) work[i] -= at(i, k) * work[k];
    work[i] /= at(i, i);
  }
  std::vector<double> change(rows_.size());
  for (std::size_t i = free_.size(); i-- > 0;) {
    change[free_[i]] = work[i] /= at(i, i);
    for (std::size_t k = first_[i]; k < i; ++k) work[k] -= at(i, k) * work[i];
  }
  return change;
}

bool DirectStep::take() {
  factorise();
  const std::vector<double> change = solve();
  const auto impulse = [&](std::size_t i) { return rows_[i].impulse; };
  const auto more = [&](std::size_t i) { return change[i]; };

  double share = 1;
  for (const Index i : free_) {
    const Row& row = rows_[i];
    if (row.bound == Row::one_way && change[i] < 0) share = std::min(share, row.impulse / -change[i]);
    const bool begins_friction =
        row.bound == Row::disc || (row.bound == Row::friction && (i == 0 || rows_[i - 1].bound != Row::disc));
    if (!begins_friction) continue;
    // Coulomb's limit, squared, along the step.
    const auto [friction, limit] = friction_at(rows_, i, impulse, 1);
    const auto [friction_rate, limit_rate] = friction_at(rows_, i, more, 0);
    share = std::min(
        share, first_fall(squared(limit) - squared(friction), 2 * (limit * limit_rate - dot(friction, friction_rate)),
                          squared(limit_rate) - squared(friction_rate)));
  }

  // Rows that contradict each other only strain against each other, which is of use if that frees one of them.
  double missing = 0;
  double unmet = 0;
  for (const Index i : free_) {
    const double mass = 1 / rows_[i].mobility(sides_);
    missing += mass * squared(rows_[i].wanted);
    unmet += mass * squared(give_of(rows_[i]) * change[i]);
  }
  if (share == 1 && unmet > missing / 2) return true;

  std::vector<SolverBody> kicks = sides_;
  for (SolverBody& kick : kicks) kick.velocity = kick.spin = {};
  for (const Index i : free_) {
    Row& row = rows_[i];
    const bool runs_out = row.bound == Row::one_way && change[i] < 0 && row.impulse / -change[i] <= share;
    const double step = runs_out ? -row.impulse : share * change[i];
    row.impulse += step;
    row.push(step, kicks);
  }
  for (Row& row : rows_) row.wanted -= row.speed(kicks);
  return share == 1;
}

}  // namespace carom::hard
