#include "hard/rest/constraint_system.hpp"

#include <algorithm>
#include <numeric>

#include "hard/impact/impact.hpp"
#include "math/roots.hpp"

namespace carom::hard {

void ConstraintSystem::begin(const Trajectories& trajectories, const Island& island) {
  trajectories_ = &trajectories;
  const std::size_t count = island.bodies.size();
  if (bodies_.size() < count) bodies_.resize(count);
  sides_.clear();
  force_size_.clear();
  force_blur_.clear();
  for (std::size_t slot = 0; slot < count; ++slot) {
    const Index body = island.bodies[slot];
    sides_.push_back(solver_body_of(trajectories, body, island.start));
    bodies_[slot].begin(trajectories.flight(body).position, sides_.back(), trajectories.is_oriented(body), island.unit);
    const SmoothForce load =
        island.constraints.empty() ? SmoothForce{} : smooth_force_on(trajectories, body, island.start);
    force_size_.push_back(largest_component(load.force));
    force_blur_.push_back(load.blur);
  }
  sides_.emplace_back();

  constraints_ = island.constraints;
  if (series_.size() < constraints_.size()) series_.resize(constraints_.size());
  for (std::size_t i = 0; i < constraints_.size(); ++i) {
    Constraint& constraint = constraints_[i];
    const bool moves = constraint.other.moves(trajectories.world());
    constraint.side = trajectories.slot_of(constraint.body);
    constraint.other_side = moves ? trajectories.slot_of(constraint.other.index()) : static_cast<Index>(count);
    series_[i].begin(trajectories, constraint, bodies_[constraint.side],
                     moves ? &bodies_[constraint.other_side] : nullptr, island.start, island.unit);
  }
  add_rows(island);
}

void ConstraintSystem::add_rows(const Island& island) {
  rows_.clear();
  group_count_ = 0;
  for (std::size_t i = 0; i < constraints_.size(); ++i) {
    const Constraint& constraint = constraints_[i];
    if (constraint.begins_group || i == 0) {
      if (groups_.size() == group_count_++) groups_.emplace_back();
      groups_[group_count_ - 1].first = rows_.size();
    }
    RowMaker maker(constraints_, i, trajectories_->world().dimensions, rows_);
    constraint.sliding.mode == Friction::stuck ? maker.hold_point() : maker.hold();
    if (constraint.rolling.mode == Friction::stuck) maker.resist(true, Row::two_way);
    groups_[group_count_ - 1].size = rows_.size() - groups_[group_count_ - 1].first;
  }
  biases_.resize(rows_.size());
  drifts_.assign(rows_.size(), {});
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const Constraint& constraint = constraints_[rows_[i].constraint];
    const SolverBody wall{constraint.wall_velocity, constraint.wall_spin};
    const SolverBody& other = constraint.other.is_wall() ? wall : sides_[rows_[i].b];
    drifts_[i][1] = rows_[i].speed(sides_[rows_[i].a], other) * island.unit;
  }
}

/// Gaussian elimination, each time on the row whose own multiplier does most.
void ConstraintSystem::factorise(Group& group) {
  const std::size_t n = group.size;
  group.factors.resize(n * n);
  group.scale.resize(n);
  group.order.resize(n);
  std::iota(group.order.begin(), group.order.end(), 0);
  const auto at = [&](std::size_t i, std::size_t j) -> double& {
    return group.factors[group.order[i] * n + group.order[j]];
  };

  for (std::size_t i = 0; i < n; ++i) {
    const double mobility = rows_[group.first + i].mobility(sides_);
    group.scale[i] = mobility > 0 ? 1 / std::sqrt(mobility) : 0;
  }
  std::vector<SolverBody> kicks = sides_;
  for (SolverBody& kick : kicks) kick.velocity = kick.spin = {};
  for (std::size_t j = 0; j < n; ++j) {
    const Row& response = responses_[group.first + j];
    response.push(group.scale[j], kicks);
    for (std::size_t i = 0; i < n; ++i) at(i, j) = group.scale[i] * rows_[group.first + i].speed(kicks);
    for (const Index side : {response.a, response.b}) kicks[side].velocity = kicks[side].spin = {};
  }

  constexpr double least_pivot = 1e-13;
  for (group.rank = 0; group.rank < n; ++group.rank) {
    const std::size_t k = group.rank;
    std::size_t best = k;
    for (std::size_t i = k + 1; i < n; ++i) best = std::abs(at(i, i)) > std::abs(at(best, best)) ? i : best;
    if (std::abs(at(best, best)) < least_pivot) break;
    std::swap(group.order[k], group.order[best]);
    for (std::size_t i = k + 1; i < n; ++i) {
      if (at(i, k) == 0) continue;
      const double factor = at(i, k) /= at(k, k);
      for (std::size_t j = k + 1; j < n; ++j) at(i, j) -= factor * at(k, j);
    }
  }
}

void ConstraintSystem::apply(std::size_t row, double multiplier, int k) {
  if (multiplier == 0) return;
  series_[rows_[row].constraint].add(rows_[row], multiplier, k);
  responses_[row].push(gain_ * multiplier, sides_);
}

/// Adds the multipliers that bring the rows' speeds to 0.
void ConstraintSystem::correct(const Group& group, int k) {
  const auto at = [&](std::size_t i, std::size_t j) {
    return group.factors[group.order[i] * group.size + group.order[j]];
  };
  work_.resize(group.rank);
  for (std::size_t i = 0; i < group.rank; ++i) {
    work_[i] = -group.scale[group.order[i]] * speed(group.first + group.order[i]) / gain_;
    for (std::size_t j = 0; j < i; ++j) work_[i] -= at(i, j) * work_[j];
  }
  for (std::size_t i = group.rank; i-- > 0;) {
    for (std::size_t j = i + 1; j < group.rank; ++j) work_[i] -= at(i, j) * work_[j];
    work_[i] /= at(i, i);
    apply(group.first + group.order[i], group.scale[group.order[i]] * work_[i], k);
  }
}

/// An acceleration that is only rounding would carry a resting body off, given time.
void ConstraintSystem::flush_rounding() {
  force_size_.push_back(0);
  for (std::size_t i = 0; i < constraints_.size(); ++i) {
    for (const Index side : {constraints_[i].side, constraints_[i].other_side})
      force_size_[side] += largest_component(series_[i].force()[0]);
  }
  for (std::size_t slot = 0; slot + 1 < sides_.size(); ++slot) {
    SolverBody& side = sides_[slot];
    const double blur = gain_ * (force_blur_[slot] + 16 * epsilon * force_size_[slot]);
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(side.velocity[axis]) <= blur * side.inverse_mass) side.velocity[axis] = 0;
      if (std::abs(side.spin[axis]) <= blur * side.radius * side.inverse_inertia) side.spin[axis] = 0;
    }
  }
}

void ConstraintSystem::extend(int k, std::span<const Vec> torques, Island& island) {
  const int dimensions = trajectories_->world().dimensions;
  const std::size_t count = island.bodies.size();
  gain_ = island.unit / (k + 1);
  for (std::size_t slot = 0; slot < count; ++slot) {
    SolverBody& side = sides_[slot];
    for (int axis = 0; axis < dimensions; ++axis)
      side.velocity[axis] = (k + 2) / island.unit * island.position[slot * dimensions + axis][k + 2];
    side.spin = torques.empty() ? Vec{} : gain_ * side.inverse_inertia * torques[slot];
  }
  for (std::size_t i = 0; i < constraints_.size(); ++i) {
    series_[i].extend_geometry(k + 1);
    const auto [force, torque, other_torque] = series_[i].extend_load(k);
    Row{constraints_[i].side, constraints_[i].other_side, force, torque, other_torque}.push(gain_, sides_);
  }
  for (std::size_t i = 0; i < rows_.size(); ++i) biases_[i] = series_[rows_[i].constraint].bias(rows_[i], k + 1);

  if (k == 0) {
    responses_ = rows_;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const Row& row = rows_[i];
      const Constraint& constraint = constraints_[row.constraint];
      const auto [force, torque] = series_[row.constraint].response_to(row);
      responses_[i].linear = force;
      if (!row.is_angular()) {
        responses_[i].angular_a += cross(constraint.arm, force - row.linear) + torque;
        responses_[i].angular_b += cross(constraint.other_arm, force - row.linear) + torque;
      }
      apply(i, row.is_angular() ? dot(row.angular_a, constraint.torque) : dot(row.linear, constraint.force), 0);
    }
  }
  for (Group& group : std::span(groups_).first(group_count_)) {
    if (k == 0) factorise(group);
    correct(group, k);
    if (group.size > 1 || k == 0) correct(group, k);  // for the first one's rounding
    for (std::size_t i = group.rank; i < group.size; ++i) {
      const std::size_t row = group.first + group.order[i];
      drifts_[row][k + 2] = speed(row) * island.unit / (k + 2);
    }
  }
  if (k == 0 && !constraints_.empty()) {
    flush_rounding();
    for (std::size_t i = 0; i < rows_.size(); ++i) drifts_[i][2] = speed(i) * island.unit / 2;
  }

  for (std::size_t slot = 0; slot < count; ++slot) {
    BodySeries& body = bodies_[slot];
    body.velocity[k + 1] = sides_[slot].velocity;
    body.spin[k + 1] = sides_[slot].spin;
    body.integrate(k + 1, island.unit);
    for (int axis = 0; axis < dimensions; ++axis)
      island.position[slot * dimensions + axis][k + 2] = body.position[k + 2][axis];
  }
  for (std::size_t i = 0; i < constraints_.size(); ++i) series_[i].extend_motion(k + 1);
}

double ConstraintSystem::first_change(int terms, double end) const {
  double first = infinity;
  for (std::size_t i = 0; i < constraints_.size(); ++i) {
    const Constraint& constraint = constraints_[i];
    const double size = std::max(force_size_[constraint.side], force_size_[constraint.other_side]);
    const double spare = negligible_force * size + 2 * force_blur_[constraint.side] + constraint.spare;
    first = std::min(first, series_[i].first_change(terms, spare, std::min(first, end)));
  }
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const Row& row = rows_[i];
    const double length = 8 * constraints_[row.constraint].blur / (row.is_angular() ? sides_[row.a].radius : 1);
    Series drift = drifts_[i];
    drift.keep(terms + 2);
    if (drift.size == 1 || (end < infinity && drift.swing_to(std::min(first, end)) < length)) continue;
    for (const double sense : {1, -1}) {
      Polynomial margin;
      margin.add(sense, drift);
      margin[0] = length;
      first = std::min(first, first_fall(margin, 0, std::min(first, end)));
    }
  }
  return first;
}

void ConstraintSystem::record(int terms, Island& island) const {
  for (std::size_t i = 0; i < constraints_.size(); ++i) series_[i].record(terms, trajectories_->has_moments(), island);
  for (std::size_t slot = 0; slot < island.bodies.size() && trajectories_->can_spin(); ++slot) {
    island.spin.push_back(bodies_[slot].spin);
    island.spin.back().keep(terms + 1);
    if (!bodies_[slot].turns) continue;
    island.axes.resize(island.bodies.size());
    island.axes[slot] = bodies_[slot].axes;
    for (VecSeries& axis : island.axes[slot]) axis.keep(terms + 2);
  }
}

}  // namespace carom::hard
