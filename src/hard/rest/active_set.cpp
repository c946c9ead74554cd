#include "hard/rest/active_set.hpp"

#include <algorithm>

namespace carom::hard {
namespace {

// Shares of the scale of speeds or accelerations.
constexpr double no_slip = 1e-12;
constexpr double no_acceleration = negligible_force / 30;
/// The last of a slip has too short a way to go for its curve to show, and so has the first.
constexpr double short_slip = 3e-7;

/// Sweeps x rows, after which the forces are taken to have no clear answer.
constexpr std::size_t most_row_visits = 400'000;

}  // namespace

void Biases::begin(const Trajectories& trajectories, const Assembly& assembly, const Constraint& constraint,
                   const Precise& now) {
  const auto begin_body = [&](BodySeries& series, Index body, Index side, const Vec& arm) {
    series.begin(trajectories.flight(body).position, assembly.sides[side], !constraint.is_central() && arm != Vec{}, 1);
  };
  const bool moves = constraint.other.moves(trajectories.world());
  begin_body(a_, constraint.body, constraint.side, constraint.arm);
  if (moves) begin_body(b_, constraint.other.index(), constraint.other_side, constraint.other_arm);
  series_.begin(trajectories, constraint, a_, moves ? &b_ : nullptr, now, 1);
  series_.extend_geometry(1);
}

void ActiveSetSolver::take_scales(const Trajectories& trajectories, const Assembly& assembly, const Precise& now) {
  accelerations_ = assembly.sides;
  for (SolverBody& side : accelerations_) side.velocity = side.spin = {};
  acceleration_ = 0;
  speed_ = assembly.fastest_speed();
  for (std::size_t i = 0; i < assembly.bodies.size(); ++i) {
    const SmoothForce load = smooth_force_on(trajectories, assembly.bodies[i], now);
    SolverBody& side = accelerations_[i];
    side.velocity = side.inverse_mass * load.force;
    side.spin = side.inverse_inertia * load.torque;
    const double size = std::max(norm(side.velocity), side.inverse_mass * load.blur / no_acceleration);
    acceleration_ = std::max({acceleration_, size, side.radius * norm(side.spin)});
    speed_ = std::max(speed_, std::sqrt(size * side.radius));
  }
}

/// Makes the candidates' rows, in accelerations.
void ActiveSetSolver::pose(const Trajectories& trajectories, Assembly& assembly, const Precise& now) {
  rows_.clear();
  for (std::size_t i = 0; i < states_.size(); ++i) {
    if (states_[i] == State::open) continue;
    Constraint& constraint = assembly.constraints[i];
    const std::size_t first = rows_.size();
    RowMaker maker(assembly.constraints, i, trajectories.world().dimensions, rows_);
    maker.hold();
    for (const bool rolls : {false, true}) {
      Friction& friction = rolls ? constraint.rolling : constraint.sliding;
      if (friction.coefficient == 0) continue;
      const Vec rate =
          across(constraint.normal, rolls ? assembly.spin_at(constraint) : assembly.velocity_at(constraint));
      const bool moves = norm(rate) * (rolls ? trajectories.radius(constraint.body) : 1) > no_slip * speed_;
      friction.mode = moves ? Friction::straight : Friction::stuck;
      if (moves) friction.heading = unit(rate);
      maker.resist(rolls, moves ? Row::sliding : Row::friction);
    }
    biases_.begin(trajectories, assembly, constraint, now);
    for (Row& row : std::span(rows_).subspan(first)) {
      const double bias = biases_.of(row);
      if (!row.is_angular()) acceleration_ = std::max(acceleration_, std::abs(bias));
      row.wanted = -bias - row.speed(accelerations_);
    }
  }
}

/// `rate` is the slip or the roll, and `length` turns it into a speed.
void ActiveSetSolver::choose_mode(Friction& friction, const Vec& rate, const Vec& acceleration, double length,
                                  int dimensions) const {
  const double speed = speed_ / length;
  const double negligible = no_acceleration * acceleration_ / length;
  friction.backlash = 0;
  if (friction.mode == Friction::stuck) {
    if (norm(acceleration) <= negligible) return;
    friction = {friction.coefficient, Friction::straight, unit(acceleration), no_slip * speed, short_slip * speed};
  } else if (friction.mode == Friction::straight && dimensions == 3) {
    const bool is_in_line = norm(across(friction.heading, acceleration)) <= negligible;
    const bool is_dying = norm(rate) < short_slip * speed && dot(acceleration, friction.heading) < -negligible;
    friction.leeway = (is_in_line ? 10 * no_slip : short_slip) * speed;
    if (!is_in_line && !is_dying) friction.mode = Friction::turning;
  }
}

/// Where statics leaves the forces open, the sweeps may end at a friction's limit, which the least change would then
/// pass. If less friction gives the same motion, its forces leave some room.
void ActiveSetSolver::leave_margin(int dimensions, const ConeSolver::Effort& effort) {
  const double negligible = no_acceleration * acceleration_;
  std::vector<std::size_t> holding;
  bool is_tight = false;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const Row& row = rows_[i];
    if (row.bound != Row::friction && row.bound != Row::disc) continue;
    const std::size_t first = i;
    const Row second = row.bound == Row::disc ? rows_[++i] : Row();
    if (norm({row.wanted, second.wanted}) > negligible) continue;
    holding.push_back(first);
    is_tight |= norm({row.impulse, second.impulse}) > 0.999 * row.coefficient * rows_[first - row.normal_lag].impulse;
  }
  for (const double share : {0.5, 0.9, 0.99}) {
    if (!is_tight) return;
    std::vector<Row> trial = posed_;
    for (std::size_t i = 0; i < trial.size(); ++i) trial[i].impulse = rows_[i].impulse;
    for (const std::size_t i : holding) trial[i].coefficient *= share;
    const auto agree = [&](const Row& a, const Row& b) { return std::abs(a.wanted - b.wanted) <= negligible / 2; };
    is_tight = cones_.solve(trial, accelerations_, dimensions, effort) > effort.enough ||
               !std::equal(trial.begin(), trial.end(), rows_.begin(), agree);
    if (!is_tight) rows_ = trial;
  }
}

/// As a moving linkage comes into line, two of its paths cross, and series would swerve between them by rounding. The
/// sign is forces far above any that its masses could need.
bool ActiveSetSolver::is_at_dead_centre(const Assembly& assembly) const {
  constexpr double leverage = 100;
  double mass = 0;
  for (std::size_t i = 0; i < assembly.bodies.size(); ++i) mass += 1 / assembly.sides[i].inverse_mass;
  return assembly.fastest_speed() > short_slip * speed_ && std::any_of(rows_.begin(), rows_.end(), [&](const Row& row) {
           return row.bound == Row::two_way && !row.is_angular() &&
                  std::abs(row.impulse) > leverage * mass * acceleration_;
         });
}

bool ActiveSetSolver::find_forces(const Trajectories& trajectories, Assembly& assembly, const Precise& now) {
  pose(trajectories, assembly, now);
  const int dimensions = trajectories.world().dimensions;
  const std::size_t sweeps = 100 + most_row_visits / (20 + rows_.size());
  const double enough = no_acceleration * acceleration_ / 10;
  const ConeSolver::Effort effort{enough / 30, std::min<std::size_t>(sweeps / 8, 200), enough, sweeps};
  posed_ = rows_;
  if (cones_.solve(rows_, accelerations_, dimensions, effort) > enough) return false;
  if (is_at_dead_centre(assembly)) return false;
  // A light body that carries a heavy one has the rounding of that load in its acceleration.
  for (const Row& row : rows_) {
    const double blur = row.is_angular() ? 0 : 64 * epsilon * std::abs(row.impulse) * row.mobility(assembly.sides);
    acceleration_ = std::max(acceleration_, blur / no_acceleration);
  }
  const double negligible = no_acceleration * acceleration_;
  leave_margin(dimensions, effort);

  std::vector<SolverBody> result = accelerations_;
  for (Constraint& constraint : assembly.constraints) constraint.force = constraint.torque = {};
  for (const Row& row : rows_) {
    row.push(row.impulse, result);
    Constraint& constraint = assembly.constraints[row.constraint];
    constraint.force += row.impulse * row.linear;
    if (row.is_angular()) constraint.torque += row.impulse * row.angular_a;
    if (row.bound == Row::two_way) states_[row.constraint] = State::lasting;
    if (row.bound != Row::one_way) continue;
    const double mobility = row.mobility(assembly.sides);
    states_[row.constraint] = row.impulse * mobility > negligible ? State::lasting : State::candidate;
    constraint.spare = negligible_force * acceleration_ / mobility;
  }

  choose_modes(trajectories, assembly, result, now);
  return true;
}

/// `result` has the bodies' accelerations, with the constraints' forces.
void ActiveSetSolver::choose_modes(const Trajectories& trajectories, Assembly& assembly,
                                   const std::vector<SolverBody>& result, const Precise& now) {
  const int dimensions = trajectories.world().dimensions;
  std::vector<Row> across_rows;
  for (std::size_t i = 0; i < states_.size(); ++i) {
    Constraint& constraint = assembly.constraints[i];
    if (states_[i] != State::lasting || constraint.sliding.coefficient + constraint.rolling.coefficient == 0) continue;
    biases_.begin(trajectories, assembly, constraint, now);
    for (const bool rolls : {false, true}) {
      Friction& friction = rolls ? constraint.rolling : constraint.sliding;
      if (friction.coefficient == 0) continue;
      across_rows.clear();
      RowMaker(assembly.constraints, i, dimensions, across_rows).resist(rolls, Row::two_way);
      Vec acceleration;
      for (const Row& row : across_rows)
        acceleration += (row.speed(result) + biases_.of(row)) * (rolls ? row.angular_a : row.linear);
      const Vec rate =
          across(constraint.normal, rolls ? assembly.spin_at(constraint) : assembly.velocity_at(constraint));
      choose_mode(friction, rate, acceleration, rolls ? trajectories.radius(constraint.body) : 1, dimensions);
    }
  }
}

/// Opens the contacts that would part by more than the lowest bounce before their force brought them back.
bool ActiveSetSolver::release_bouncing(const Trajectories& trajectories, const Assembly& assembly) {
  bool any = false;
  for (const Row& row : rows_) {
    if (row.bound != Row::one_way || states_[row.constraint] != State::lasting) continue;
    const Constraint& constraint = assembly.constraints[row.constraint];
    const double speed = assembly.parting_speed(constraint);
    const double height = squared(speed) / (2 * row.impulse * row.mobility(assembly.sides));
    if (speed <= no_slip * speed_ || height <= lowest_bounce(trajectories, constraint)) continue;
    states_[row.constraint] = State::open;
    any = true;
  }
  return any;
}

/// False if one of them is too large.
bool ActiveSetSolver::make_groups(const Trajectories& trajectories, const Assembly& assembly) {
  parts_.begin(assembly.bodies.size());
  order_.clear();
  for (Index i = 0; i < states_.size(); ++i) {
    if (states_[i] != State::lasting) continue;
    parts_.join(assembly.constraints[i].side, assembly.constraints[i].other_side);
    order_.push_back(i);
  }
  const auto part_of = [&](Index i) { return parts_.of(assembly.constraints[i].side); };
  std::sort(order_.begin(), order_.end(),
            [&](Index a, Index b) { return std::pair(part_of(a), a) < std::pair(part_of(b), b); });
  std::size_t contacts = 0;
  std::size_t joints = 0;
  for (std::size_t k = 0; k < order_.size(); ++k) {
    if (k > 0 && part_of(order_[k]) != part_of(order_[k - 1])) contacts = joints = 0;
    ++(assembly.constraints[order_[k]].kind == Constraint::contact ? contacts : joints);
    if (contacts > most_exact_contacts(trajectories) || joints > most_exact_joints) return false;
  }
  return true;
}

/// What the contacts had left would have been lost in the impacts that this stands for.
void ActiveSetSolver::stop_moving(const Trajectories& trajectories, Assembly& assembly, Ledger& ledger) {
  rows_.clear();
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const Constraint& constraint = assembly.constraints[i];
    if (states_[i] != State::lasting && !constraint.touching) continue;
    RowMaker maker(assembly.constraints, i, trajectories.world().dimensions, rows_);
    maker.hold();
    if (states_[i] != State::lasting) continue;
    if (constraint.is_one_way()) rows_.back().bound = Row::two_way;
    for (const bool rolls : {false, true}) {
      const Friction& friction = rolls ? constraint.rolling : constraint.sliding;
      if (friction.mode == Friction::stuck || friction.backlash > 0) maker.resist(rolls, Row::two_way);
    }
  }
  for (Row& row : rows_) row.wanted = -row.speed(assembly.sides);
  if (impulses_.solve(rows_, assembly.sides, 2 * epsilon * assembly.fastest_speed()))
    assembly.jerk(trajectories, rows_, ledger);

  // What rounding leaves of a motion that has been stopped would keep a resting island awake.
  for (std::size_t i = 0; i < assembly.bodies.size() && !order_.empty(); ++i) {
    SolverBody& side = assembly.sides[i];
    if (largest_component(side.velocity) <= epsilon * speed_) side.velocity = {};
    if (largest_component(side.spin) * side.radius <= epsilon * speed_) side.spin = {};
  }
}

/// The least move that meets the lasting constraints, and pushes nothing into anything else. False if none was needed.
bool ActiveSetSolver::close_gaps(Trajectories& trajectories, Assembly& assembly, Ledger& ledger, const Precise& now) {
  rows_.clear();
  bool is_needed = false;
  double blur = infinity;
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const Constraint& constraint = assembly.constraints[i];
    const std::size_t first = rows_.size();
    RowMaker(assembly.constraints, i, trajectories.world().dimensions, rows_).hold();
    for (Row& row : std::span(rows_).subspan(first)) {
      row.wanted = -gap_along(row, constraint);
      if (states_[i] == State::lasting) row.bound = Row::two_way;
      const double shortfall = row.bound == Row::two_way ? std::abs(row.wanted) : row.wanted - 64 * constraint.blur;
      is_needed = is_needed || shortfall > constraint.blur / 4;
      blur = std::min(blur, constraint.blur);
    }
  }
  if (!is_needed || !impulses_.solve(rows_, assembly.sides, blur / 8)) return false;

  std::vector<SolverBody> moves = assembly.sides;
  for (SolverBody& move : moves) move.velocity = move.spin = {};
  double largest_gap = 0;
  for (const Row& row : rows_) {
    row.push(row.impulse, moves);
    largest_gap = std::max(largest_gap, std::abs(gap_along(row, assembly.constraints[row.constraint])));
  }
  // In a shallow groove the move is far longer than the gap, and could end in something that is not yet near.
  // Shapes that are nearly jammed make such grooves, with the gaps that steps leave.
  const auto is_too_long = [&](const SolverBody& move) {
    if (!trajectories.world().has_outlines) return norm(move.velocity) > 1000 * largest_gap;
    const double way = norm(move.velocity) + move.radius * norm(move.spin);
    return way > std::clamp(1e-6 * move.radius, 8 * largest_gap, 1000 * largest_gap);
  };
  if (std::any_of(moves.begin(), moves.end(), is_too_long)) return false;

  // The potential that this releases, by the trapezoid rule.
  const auto book_half = [&] {
    for (std::size_t i = 0; i < assembly.bodies.size(); ++i) {
      const SmoothForce load = smooth_force_on(trajectories, assembly.bodies[i], now, false);
      ledger.dissipated += (dot(load.force, moves[i].velocity) + dot(load.torque, moves[i].spin)) / 2;
      ledger.work += work_of_load(trajectories, assembly.bodies[i], moves[i].velocity, moves[i].spin, now) / 2;
    }
  };
  book_half();
  for (std::size_t i = 0; i < assembly.bodies.size(); ++i) {
    trajectories.displace(assembly.bodies[i], moves[i].velocity, moves[i].spin);
    // The bounces that this stands for would have brought it too.
    if (trajectories.has_moments())
      ledger.external_angular += cross(moves[i].velocity, assembly.sides[i].velocity) / assembly.sides[i].inverse_mass;
  }
  book_half();
  for (Constraint& constraint : assembly.constraints) measure_again(trajectories, constraint, now);
  return true;
}

/// Whether each friction that opposes a motion still has that motion to oppose.
bool ActiveSetSolver::are_modes_kept(const Assembly& assembly) const {
  return std::all_of(order_.begin(), order_.end(), [&](Index i) {
    const Constraint& constraint = assembly.constraints[i];
    const auto is_kept = [&](const Friction& friction, const Vec& motion, double length) {
      if (!friction.gives_way() || friction.backlash > 0) return true;
      const Vec rate = length * across(constraint.normal, motion);
      const double onward = dot(rate, friction.heading);
      return onward > no_slip * speed_ / 2 && onward > 0.999 * norm(rate);
    };
    return is_kept(constraint.sliding, assembly.velocity_at(constraint), 1) &&
           is_kept(constraint.rolling, assembly.spin_at(constraint), assembly.sides[constraint.side].radius);
  });
}

/// False if no contact could last.
bool ActiveSetSolver::find_candidates(const Trajectories& trajectories, const Assembly& assembly, const Precise& now) {
  take_scales(trajectories, assembly, now);
  states_.clear();
  for (const Constraint& constraint : assembly.constraints) {
    // No force or curvature could bring back one that parts faster than this within the lowest bounce.
    const double size = trajectories.radius(constraint.body);
    const double pressing =
        acceleration_ + squared(speed_) / size +
        (constraint.other.is_wall() ? trajectories.surfaces().shaking(constraint.other.index()) : 0);
    const double speed = constraint.is_one_way() ? assembly.parting_speed(constraint) : 0;
    const bool is_slow = squared(speed) <= 2 * pressing * lowest_bounce(trajectories, constraint);
    states_.push_back(is_slow ? State::candidate : State::open);
  }
  return std::count(states_.begin(), states_.end(), State::candidate) > 0;
}

bool ActiveSetSolver::land(Trajectories& trajectories, Assembly& assembly, Ledger& ledger, const Precise& now) {
  if (assembly.constraints.empty()) return true;
  // Stopping one contact may stop the slip at another, whose friction must then be chosen again.
  for (int attempt = 0; attempt == 0 || !are_modes_kept(assembly); ++attempt) {
    if (attempt == 3) return false;
    if (!find_candidates(trajectories, assembly, now)) return true;
    do {
      if (!find_forces(trajectories, assembly, now)) return false;
    } while (release_bouncing(trajectories, assembly));
    if (!make_groups(trajectories, assembly)) return false;

    for (int pass = 0; pass < 3 && close_gaps(trajectories, assembly, ledger, now);) ++pass;
    stop_moving(trajectories, assembly, ledger);
    assembly.commit(trajectories);
  }
  for (std::size_t k = 0; k < order_.size(); ++k) {
    Constraint& constraint = assembly.constraints[order_[k]];
    constraint.begins_group =
        k == 0 || parts_.of(constraint.side) != parts_.of(assembly.constraints[order_[k - 1]].side);
    trajectories.hold(constraint);
  }
  return true;
}

}  // namespace carom::hard
