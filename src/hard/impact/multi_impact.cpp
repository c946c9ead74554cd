#include "hard/impact/multi_impact.hpp"

#include <algorithm>

#include "hard/impact/crush.hpp"

namespace carom::hard {

/// Poses a problem. `wanted(constraint, speed)` gives the rise that a one-way row needs, or nothing to leave it out.
/// The others' speeds are brought to 0.
template <class Wanted>
void MultiImpactSolver::ask(const Assembly& assembly, int dimensions, const Wanted& wanted) {
  rows_.clear();
  for (std::size_t i = 0; i < assembly.constraints.size(); ++i) {
    const Constraint& constraint = assembly.constraints[i];
    const std::size_t first = rows_.size();
    const std::optional<double> rise =
        constraint.is_one_way() ? wanted(i, assembly.parting_speed(constraint)) : std::optional(0.0);
    if (!rise) continue;
    RowMaker(assembly.constraints, i, dimensions, rows_).hold();
    for (Row& row : std::span(rows_).subspan(first))
      row.wanted = constraint.is_one_way() ? *rise : -row.speed(assembly.sides);
  }
}

/// Finds the impulses of the problem in hand. False if there are none.
bool MultiImpactSolver::try_to_solve(const Trajectories& trajectories, const Assembly& assembly) {
  posed_ = rows_;
  if (impulses_.solve(rows_, assembly.sides, noise_)) return true;
  // A chain that is straight to eight digits looks wedged to the solver, so it is asked for a little less.
  double scale = assembly.fastest_speed();
  for (const Row& row : posed_) scale = std::max(scale, row.wanted);
  for (const Constraint& constraint : assembly.constraints) {
    if (const double speed = advance_on(trajectories, constraint); speed > 0) scale = std::min(scale, 1e3 * speed);
  }
  for (const double share : {1e-13, 1e-11, 1e-9, 1e-8, 1e-7, 1e-6}) {
    rows_ = posed_;
    for (Row& row : rows_) row.wanted -= row.bound == Row::one_way ? share * scale : 0;
    if (impulses_.solve(rows_, assembly.sides, noise_ > 0 ? share * scale : 0)) return true;
  }
  return false;
}

/// The same, but stops the run if that is for a wall that advances.
bool MultiImpactSolver::solve(const Trajectories& trajectories, const Assembly& assembly, const Precise& now) {
  if (try_to_solve(trajectories, assembly)) return true;
  report_any_crush(trajectories, assembly.constraints, now);
  return false;
}

void MultiImpactSolver::choose_restitutions(const Trajectories& trajectories, const Assembly& assembly,
                                            const Precise& now) {
  restitutions_.clear();
  double fastest_closing = 0;
  for (const Constraint& constraint : assembly.constraints) {
    if (constraint.is_one_way()) fastest_closing = std::max(fastest_closing, -assembly.parting_speed(constraint));
  }
  for (const Constraint& constraint : assembly.constraints) {
    double restitution = constraint.kind == Constraint::contact ? rule_of(trajectories, constraint).restitution : 0;
    // The bounce that would be lower than the lowest is none. Friction thus gets all the impulse that it would have
    // had.
    if (restitution > 0 && assembly.bodies.size() == 1 && trajectories.forces().any()) {
      const double speed = -assembly.parting_speed(constraint);
      const double pressing = -dot(constraint.normal, smooth_force_on(trajectories, constraint.body, now).force) *
                              assembly.sides[0].inverse_mass;
      // A body that is hit elsewhere may be driven in fast here, however slow it is now.
      const bool is_low =
          squared(restitution * fastest_closing) < 2 * pressing * lowest_bounce(trajectories, constraint);
      if (constraint.touching && speed > 0 && is_low && constraint.feature == Feature::flat_face) restitution = 0;
    }
    restitutions_.push_back(restitution);
  }
}

/// Whether the contacts that close faster than `noise` could not open without closing another, as in a straight chain
/// from wall to wall, or round the box. A bounce would then rattle for ever.
bool MultiImpactSolver::is_wedged(const World& world, const Assembly& assembly, std::span<const double> least_speeds,
                                  double noise) {
  const bool is_anchored = assembly.sides.size() > assembly.bodies.size();
  if (assembly.constraints.size() < 2 || !(world.box.any_periodic() || is_anchored || noise_ > 0)) return false;
  ask(assembly, world.dimensions, [&](std::size_t i, double speed) {
    const bool closes = assembly.constraints[i].touching && -speed > std::max(noise, least_speeds[i]);
    return std::optional(closes && restitutions_[i] > 0 ? 1.0 : 0.0);
  });
  for (Row& row : rows_) row.wanted = row.bound == Row::two_way ? 0 : row.wanted;
  return !impulses_.solve(rows_, assembly.sides);
}

/// Of all the impulses within Coulomb's limits that the joints allow, those that leave the least energy. Contacts that
/// rub together take the least of their tangential restitutions, since a mixture could gain energy.
void MultiImpactSolver::add_friction(const Trajectories& trajectories, Assembly& assembly, Ledger& ledger) {
  const int dimensions = trajectories.world().dimensions;
  rubs_.clear();
  double rebound = 1;
  for (const Row& row : rows_) {
    const Constraint& constraint = assembly.constraints[row.constraint];
    if (constraint.sliding.coefficient * row.impulse == 0) continue;
    const std::size_t first = rubs_.size();
    RowMaker(assembly.constraints, row.constraint, dimensions, rubs_).resist(false, Row::friction);
    for (Row& rub : std::span(rubs_).subspan(first))
      std::tie(rub.coefficient, rub.normal_lag) = std::pair(rub.coefficient * row.impulse, 0);
    rebound = std::min(rebound, rule_of(trajectories, constraint).tangential_restitution);
  }
  if (rubs_.empty()) return;
  std::copy_if(posed_.begin(), posed_.end(), std::back_inserter(rubs_),
               [](const Row& row) { return row.bound == Row::two_way; });
  for (Row& rub : rubs_) {
    rub.wanted = -rub.speed(assembly.sides);
    rub.coefficient /= 1 + rebound;
  }
  posed_ = rubs_;
  cones_.solve(rubs_, assembly.sides, dimensions, {4 * epsilon * assembly.fastest_speed(), 10'000});

  // These impulses stop the slip, and 1 + rebound times them reverses it. Times s, they change the energy by
  // s^2 curve / 2 - s slope, which is no gain up to s = 2 slope / curve. That is 2 or more, if the sweeps have ended.
  double slope = 0;
  double curve = 0;
  for (std::size_t i = 0; i < rubs_.size(); ++i) {
    slope += rubs_[i].impulse * posed_[i].wanted;
    curve += rubs_[i].impulse * (posed_[i].wanted - rubs_[i].wanted);
  }
  const double scale = curve > 0 ? std::clamp(2 * slope / curve, 0.0, 1 + rebound) : 1 + rebound;
  for (Row& rub : rubs_) rub.push(rub.impulse *= scale, assembly.sides);
  for (std::size_t i = 0; i < rubs_.size(); ++i) {
    const Row& rub = rubs_[i];
    dealt_[rub.constraint].loss += rub.impulse * (posed_[i].wanted - rub.speed(assembly.sides)) / 2;
    if (rub.bound == Row::two_way) {
      assembly.book(trajectories, rub, ledger);
    } else {
      dealt_[rub.constraint].friction += rub.impulse * rub.linear;
    }
  }
}

/// The normal impulses, then the friction that they allow.
bool MultiImpactSolver::strike_together(const Trajectories& trajectories, Assembly& assembly, Ledger& ledger,
                                        const Precise& now) {
  if (!solve(trajectories, assembly, now)) return false;
  if (strike_in_cones(trajectories, assembly, ledger)) return true;
  for (const Row& row : rows_) {
    row.push(row.impulse, assembly.sides);
    dealt_[row.constraint].loss += (1 - restitutions_[row.constraint]) * row.impulse * -row.speed(before_) / 2;
    if (assembly.constraints[row.constraint].kind == Constraint::contact) {
      dealt_[row.constraint].normal = row.impulse;
    } else {
      assembly.book(trajectories, row, ledger);
    }
  }
  add_friction(trajectories, assembly, ledger);
  return true;
}

/// One round of impacts, on the rows in hand.
bool MultiImpactSolver::bounce(const Trajectories& trajectories, Assembly& assembly, ImpactLog& log,
                               const Precise& now) {
  before_ = assembly.sides;
  dealt_.assign(assembly.constraints.size(), {});
  if (const Row* hit = lone_rough_shape(trajectories, assembly)) {
    strike_alone(trajectories, assembly, *hit, log.ledger);
  } else if (!strike_together(trajectories, assembly, log.ledger, now)) {
    return false;
  }
  for (std::size_t i = 0; i < dealt_.size(); ++i) {
    const Constraint& constraint = assembly.constraints[i];
    if (dealt_[i].loss != 0) log.ledger.dissipated += dealt_[i].loss;
    if (dealt_[i].normal == 0) continue;
    if (constraint.is_of_shape()) {
      book(trajectories, constraint, dealt_[i].normal * constraint.normal + dealt_[i].friction, {}, log.ledger);
      shape_hits_.add(trajectories, constraint, dealt_[i], before_[constraint.side], before_[constraint.other_side]);
      continue;
    }
    const ImpactLog::Outcome outcome{before_[constraint.side].velocity, assembly.sides[constraint.side].velocity,
                                     before_[constraint.other_side].velocity,
                                     assembly.sides[constraint.other_side].velocity};
    if (rule_of(trajectories, constraint).restitution > 0) {
      log.collide(trajectories, constraint, dealt_[i], now, [&] { return outcome; });
      continue;
    }
    log.transmit(trajectories, constraint, dealt_[i].normal, dealt_[i].friction);
    ContactImpulse& sum = plastic_.try_emplace(i, ContactImpulse{}, outcome).first->second.first;
    sum = {sum.normal + dealt_[i].normal, sum.friction + dealt_[i].friction, sum.loss + dealt_[i].loss};
  }
  return true;
}

bool MultiImpactSolver::collide(const Trajectories& trajectories, Assembly& assembly,
                                std::span<const double> least_speeds, ImpactLog& log, const Precise& now) {
  plastic_.clear();
  const bool is_solved = run_rounds(trajectories, assembly, least_speeds, log, now);
  for (auto& [index, hit] : plastic_) {
    const Constraint& constraint = assembly.constraints[index];
    ImpactLog::Outcome& outcome = hit.second;
    outcome.body_after = assembly.sides[constraint.side].velocity;
    outcome.other_after = assembly.sides[constraint.other_side].velocity;
    log.count(trajectories, constraint, hit.first, now, [&] { return outcome; });
  }
  shape_hits_.count(trajectories, assembly.sides, log, now);
  return is_solved;
}

/// Newton's law of restitution, u' = -e u, on all approaching contacts together, and again until none approaches.
bool MultiImpactSolver::run_rounds(const Trajectories& trajectories, Assembly& assembly,
                                   std::span<const double> least_speeds, ImpactLog& log, const Precise& now) {
  if (assembly.constraints.empty()) return true;
  const World& world = trajectories.world();
  choose_restitutions(trajectories, assembly, now);
  const double fastest = assembly.fastest_speed();
  const bool has_joints = std::any_of(assembly.constraints.begin(), assembly.constraints.end(),
                                      [](const Constraint& constraint) { return !constraint.is_one_way(); });
  noise_ = has_joints ? 2 * epsilon * fastest : 0;
  const auto size = static_cast<double>(assembly.constraints.size());
  const double elastic_limit = 1e6 / size + 4 * size;
  const double rounds = most_rounds(*std::max_element(restitutions_.begin(), restitutions_.end()), elastic_limit);

  for (std::uint64_t round = 0;; ++round) {
    const double noise = still_after(static_cast<double>(round)) * fastest;
    const auto pose = [&] {
      ask(assembly, world.dimensions, [&](std::size_t i, double speed) -> std::optional<double> {
        if (!assembly.constraints[i].touching || -speed <= std::max(noise, least_speeds[i])) return std::nullopt;
        return (1 + restitutions_[i]) * -speed;
      });
    };
    pose();
    const auto is_impact = [&](const Row& row) {
      return row.bound == Row::one_way ||
             (round == 0 && std::abs(row.wanted) > 1e3 * noise + least_speeds[row.constraint]);
    };
    const bool has_ended = std::none_of(rows_.begin(), rows_.end(), is_impact);
    if (has_ended && noise == still * fastest) return true;
    if (has_ended) break;

    // The test is dear, so it comes at rounds 0, 1, 2, 4, 8, ...
    const bool is_tested = (round & (round - 1)) == 0 && size > 1;
    const bool is_stuck = is_tested && is_wedged(world, assembly, least_speeds, noise);
    if (is_stuck || static_cast<double>(round) >= rounds) {
      if (is_stuck || rounds == elastic_limit) ++log.jams;
      break;
    }
    if (is_tested) pose();
    if (!bounce(trajectories, assembly, log, now)) break;
  }
  // The limit of endless impacts is that nothing closes any more.
  ask(assembly, world.dimensions, [](std::size_t /*constraint*/, double speed) { return std::optional(-speed); });
  if (!solve(trajectories, assembly, now)) return false;
  assembly.jerk(trajectories, rows_, log.ledger);
  return true;
}

}  // namespace carom::hard
