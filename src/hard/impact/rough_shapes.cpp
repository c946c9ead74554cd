#include <algorithm>

#include "hard/impact/multi_impact.hpp"
#include "hard/impact/routh.hpp"

// Impacts of shapes with friction, which acts off the line of centres and so changes the closing speeds too.

namespace carom::hard {

/// The row in hand, if only one approaches and it is for Routh's method. That has no tangential restitution.
const Row* MultiImpactSolver::lone_rough_shape(const Trajectories& trajectories, const Assembly& assembly) const {
  const auto approaches = [](const Row& row) { return row.bound == Row::one_way; };
  if (!trajectories.world().has_outlines || std::count_if(rows_.begin(), rows_.end(), approaches) != 1) return nullptr;
  const Row& row = *std::find_if(rows_.begin(), rows_.end(), approaches);
  const Constraint& contact = assembly.constraints[row.constraint];
  const bool is_rough_shape = contact.is_of_shape() && contact.sliding.coefficient > 0;
  const double noise = 1e-8 * assembly.fastest_speed();
  const auto is_met = [&](const Row& other) { return approaches(other) || std::abs(other.wanted) <= noise; };
  return is_rough_shape && rule_of(trajectories, contact).tangential_restitution == 0 &&
                 std::all_of(rows_.begin(), rows_.end(), is_met)
             ? &row
             : nullptr;
}

/// Joints answer each impulse at the contact with their own, and so change its mobility.
void MultiImpactSolver::strike_alone(const Trajectories& trajectories, Assembly& assembly, const Row& hit,
                                     Ledger& ledger) {
  const Constraint& contact = assembly.constraints[hit.constraint];
  rubs_.assign(1, hit);
  RowMaker(assembly.constraints, hit.constraint, 2, rubs_).resist(false, Row::friction);
  std::array<std::vector<Row>, 2> joints;
  std::array<Components, 2> gains;
  for (const int k : {0, 1}) {
    std::vector<SolverBody> kicks = assembly.sides;
    for (SolverBody& kick : kicks) kick.velocity = kick.spin = {};
    rubs_[k].push(1, kicks);
    std::copy_if(rows_.begin(), rows_.end(), std::back_inserter(joints[k]),
                 [](const Row& row) { return row.bound == Row::two_way; });
    for (Row& row : joints[k]) row.wanted = -row.speed(kicks);
    if (!joints[k].empty()) impulses_.solve(joints[k], kicks);
    for (const Row& row : joints[k]) row.push(row.impulse, kicks);
    gains[k] = {rubs_[0].speed(kicks), rubs_[1].speed(kicks)};
  }
  const Components impulse = routh_impulse({rubs_[0].speed(before_), rubs_[1].speed(before_)},
                                           {gains[0].normal, gains[0].tangent, gains[1].tangent},
                                           restitutions_[hit.constraint], contact.sliding.coefficient);
  rubs_[0].impulse = impulse.normal;
  rubs_[1].impulse = impulse.tangent;
  for (std::size_t i = 0; i < joints[0].size(); ++i) {
    rubs_.push_back(joints[0][i]);
    rubs_.back().impulse = impulse.normal * joints[0][i].impulse + impulse.tangent * joints[1][i].impulse;
    assembly.book(trajectories, rubs_.back(), ledger);
  }
  for (const Row& row : rubs_) row.push(row.impulse, assembly.sides);
  ContactImpulse& dealt = dealt_[hit.constraint] = {impulse.normal, impulse.tangent * rubs_[1].linear};
  for (const Row& row : rubs_) dealt.loss -= row.impulse * (row.speed(before_) + row.speed(assembly.sides)) / 2;
}

/// Friction after the normal impulses would tip a box that lands flat. So this goes on from those of the rows in hand,
/// and solves for both at once. False, with nothing done, if that has no clear solution or would gain energy.
bool MultiImpactSolver::strike_in_cones(const Trajectories& trajectories, Assembly& assembly, Ledger& ledger) {
  const auto is_rough_shape = [&](const Row& row) {
    const Constraint& contact = assembly.constraints[row.constraint];
    return contact.is_of_shape() && contact.sliding.coefficient > 0;
  };
  if (std::none_of(rows_.begin(), rows_.end(), is_rough_shape)) return false;
  rubs_.clear();
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const Constraint& constraint = assembly.constraints[rows_[i].constraint];
    rubs_.push_back(posed_[i]);
    rubs_.back().impulse = rows_[i].impulse;
    if (constraint.sliding.coefficient == 0) continue;
    if (rule_of(trajectories, constraint).tangential_restitution > 0) return false;
    RowMaker(assembly.constraints, rows_[i].constraint, 2, rubs_).resist(false, Row::friction);
    rubs_.back().normal_lag = 1;
    rubs_.back().wanted = -rubs_.back().speed(assembly.sides);
  }
  const double goal = 16 * epsilon * assembly.fastest_speed();
  const double enough = 16 * goal;
  if (cones_.solve(rubs_, assembly.sides, 2, {goal, 100, enough, 400}) > enough) return false;

  std::vector<SolverBody> after = assembly.sides;
  for (const Row& row : rubs_) row.push(row.impulse, after);
  const auto loss_of = [&](const Row& row) { return -row.impulse * (row.speed(before_) + row.speed(after)) / 2; };
  double loss = 0;
  double blur = 0;
  for (const Row& row : rubs_) {
    loss += loss_of(row);
    blur += enough * std::abs(row.impulse);
  }
  if (loss < -blur) return false;

  assembly.sides = after;
  for (const Row& row : rubs_) {
    ContactImpulse& dealt = dealt_[row.constraint];
    dealt.loss += loss_of(row);
    if (assembly.constraints[row.constraint].kind != Constraint::contact) {
      assembly.book(trajectories, row, ledger);
    } else if (row.bound == Row::one_way) {
      dealt.normal = row.impulse;
    } else {
      dealt.friction = row.impulse * row.linear;
    }
  }
  return true;
}

}  // namespace carom::hard
