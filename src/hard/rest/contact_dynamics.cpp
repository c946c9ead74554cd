#include "hard/rest/contact_dynamics.hpp"

#include <algorithm>

#include "hard/impact/crush.hpp"
#include "hard/impact/routh.hpp"
#include "hard/rest/step_limits.hpp"
#include "hard/shapes/shape_contact.hpp"

namespace carom::hard {
namespace {

constexpr double mended_share = 0.25;  ///< of an overlap, in each step: Baumgarte's factor
constexpr int most_strikes = 8;
constexpr std::size_t few_rows = 32;  ///< so few are cheap to solve twice
constexpr double most_leverage = 100;

/// A small part is solved to rounding. A large one is too as it comes to rest, by what each step hands to the next. The
/// largest have a limit on their work, and then overlap more while they are being struck.
ConeSolver::Effort effort_for(std::size_t rows, double fastest, double pull, double enough) {
  const auto sweeps_for = [&](std::size_t row_visits) { return row_visits / (20 + rows); };
  const std::size_t least = fastest < pull ? 100 : 30;
  const std::size_t sweeps = fastest == 0 ? least + sweeps_for(20'000'000) : std::max(least, sweeps_for(20'000));
  return {1e-13 * (pull + fastest), sweeps, enough, sweeps + std::clamp<std::size_t>(sweeps_for(2'000'000), 200, 2000)};
}

/// Orders constraints by what they are between.
auto key_of(const Constraint& constraint) {
  return std::tuple(constraint.body, constraint.other.bits(), constraint.joint, constraint.kind,
                    constraint.features.own.code(), constraint.features.other.code());
}
bool comes_before(const Constraint& a, const Constraint& b) { return key_of(a) < key_of(b); }

/// The same constraint in the last step, if it bore a load then.
const Constraint* last_of(const Trajectories& trajectories, const Constraint& constraint) {
  const std::vector<Constraint>& last = trajectories.last_step();
  const auto found = std::lower_bound(last.begin(), last.end(), constraint, comes_before);
  return found != last.end() && key_of(*found) == key_of(constraint) ? &*found : nullptr;
}

}  // namespace

void ContactDynamics::strike_pair(const Instant& at, const Constraint& contact) {
  const Trajectories& trajectories = at.trajectories;
  const ContactRule& rule = rule_of(trajectories, contact);
  SolverBody& a = assembly_.sides[contact.side];
  SolverBody& b = assembly_.sides[contact.other_side];
  const std::array before{a, b};
  const ContactImpulse dealt = contact.is_of_shape()
                                   ? strike(a, b, contact, rule.restitution, contact.sliding.coefficient)
                                   : strike(a, b, contact.normal, rule, contact.sliding.coefficient);
  at.log.ledger.dissipated += dealt.loss;
  if (contact.is_of_shape()) {
    book(trajectories, contact, dealt.normal * contact.normal + dealt.friction, {}, at.log.ledger);
    shape_hits_.add(trajectories, contact, dealt, before[0], before[1]);
    return;
  }
  at.log.collide(trajectories, contact, dealt, at.now,
                 [&] { return ImpactLog::Outcome{before[0].velocity, a.velocity, before[1].velocity, b.velocity}; });
}

/// Impacts that are due within the step are made now, one pair at a time, so that they keep their restitution.
void ContactDynamics::strike_all(const Instant& at) {
  const Trajectories& trajectories = at.trajectories;
  const auto is_due = [&](const Constraint& contact) {
    const double closing = -length_ * assembly_.parting_speed(contact);
    return contact.kind == Constraint::contact && !rule_of(trajectories, contact).sticks &&
           closing > std::max(contact.gap, least_bounce * squared(fineness()) * length_ / usual_length_ *
                                               smaller_radius(trajectories, contact));
  };
  // The step itself makes those with no bounce.
  const Constraint* counted = nullptr;
  for (const Constraint& contact : assembly_.constraints) {
    if (!is_due(contact) || rule_of(trajectories, contact).restitution > 0 || last_of(trajectories, contact) != nullptr)
      continue;
    if (contact.is_of_shape() && counted != nullptr && are_of_one_pair(trajectories, *counted, contact)) continue;
    count_plastic(trajectories, contact, at.log, at.now);
    counted = &contact;
  }
  bool any = true;
  for (int round = 0; round < most_strikes && std::exchange(any, false); ++round) {
    for (const Constraint& contact : assembly_.constraints) {
      if (!is_due(contact) || rule_of(trajectories, contact).restitution == 0) continue;
      strike_pair(at, contact);
      any = true;
    }
  }
  shape_hits_.count(trajectories, assembly_.sides, at.log, at.now);
  assembly_.commit(at.trajectories);
}

void ContactDynamics::add_smooth_forces(const Instant& at) {
  const Trajectories& trajectories = at.trajectories;
  const World& world = trajectories.world();
  start_ = assembly_.sides;
  smooth_forces_.assign(assembly_.bodies.size(), {});
  for (std::size_t member = 0; member < assembly_.bodies.size(); ++member) {
    const Index body = assembly_.bodies[member];
    if (trajectories.forces().vary_on(body)) {
      smooth_forces_[member] = smooth_force_on(trajectories, body, at.now);
      smooth_forces_[member].force -= world.mass[body] * world.gravity;
    }
    SolverBody& side = assembly_.sides[member];
    side.velocity += length_ * (world.gravity + side.inverse_mass * smooth_forces_[member].force);
    side.spin += length_ * side.inverse_inertia * smooth_forces_[member].torque;
  }
}

void ContactDynamics::sort_into_parts(const Instant& at) {
  const World& world = at.trajectories.world();
  parts_.begin(assembly_.bodies.size());
  for (const Constraint& constraint : assembly_.constraints) parts_.join(constraint.side, constraint.other_side);
  for (Index member = 0; member < assembly_.bodies.size(); ++member) {
    const auto join_to = [&](Index body) { parts_.join(member, body == none ? none : assembly_.member(body)); };
    if (world.attraction > 0) parts_.join(member, 0);
    for (const Index spring : at.trajectories.forces().springs_of(assembly_.bodies[member])) {
      join_to(world.springs[spring].from);
      join_to(world.springs[spring].to);
    }
    for (const Index joint : at.trajectories.joints().of(assembly_.bodies[member])) {
      if (const Joints::Entry& entry = at.trajectories.joints()[joint]; entry.holds) join_to(entry.element.from);
    }
  }
  const auto sort = [&](std::vector<Index>& list, std::size_t count, const auto& part_of) {
    list.resize(count);
    std::iota(list.begin(), list.end(), 0);
    std::stable_sort(list.begin(), list.end(), [&](Index a, Index b) { return part_of(a) < part_of(b); });
  };
  sort(members_, assembly_.bodies.size(), [&](Index member) { return parts_.of(member); });
  sort(constraints_, assembly_.constraints.size(), [&](Index i) { return parts_.of(assembly_.constraints[i].side); });
}

/// Each gap g asks for a speed of at least -g / h, less what curvature will close. The last step's forces are the
/// start.
void ContactDynamics::add_rows(const Instant& at, Index index) {
  const Trajectories& trajectories = at.trajectories;
  const Constraint& constraint = assembly_.constraints[index];
  const std::size_t first = rows_.size();
  RowMaker maker(assembly_.constraints, index, trajectories.world().dimensions, rows_);
  maker.hold();
  const std::size_t held = rows_.size();
  if (constraint.sliding.coefficient > 0) maker.resist(false, Row::friction);
  if (constraint.rolling.coefficient > 0) maker.resist(true, Row::friction);

  const Constraint* earlier = last_of(trajectories, constraint);
  const bool is_contact = constraint.kind == Constraint::contact;
  const bool curves = !is_contact || (constraint.is_central() && constraint.other.is_wall() &&
                                      !trajectories.surfaces()[constraint.other.index()].is_convex());
  if (curves) biases_.begin(trajectories, assembly_, constraint, at.now);

  for (std::size_t i = first; i < rows_.size(); ++i) {
    Row& row = rows_[i];
    if (earlier != nullptr && !earlier->is_strained)
      row.impulse =
          length_ * (row.is_angular() ? dot(row.angular_a, earlier->torque) : dot(row.linear, earlier->force));
    row.wanted = -row.speed(assembly_.sides);
    if (i >= held) continue;
    double gap = gap_along(row, constraint);
    if (const double slop = slop_in(trajectories) * smaller_radius(trajectories, constraint);
        !constraint.is_one_way() || gap < 0) {
      gap = mended_share * length_ / usual_length_ * (gap - std::clamp(gap, -slop, slop));
      if (gap != 0) mending_.emplace_back(i, -gap / length_);
    }
    double curving = curves ? biases_.of(row) * squared(length_) / 2 : 0;
    if (constraint.is_of_shape()) curvings_.emplace_back(i, curving = curving_of(at, row));
    row.wanted -= (gap + (is_contact ? std::min(curving, 0.0) : curving)) / length_;
  }
}

/// With high friction the sweeps can cycle. The limits are then held as they stand, which makes the problem convex.
/// Where friction locks what must move, the impulses grow without end, and this one step goes without it.
double ContactDynamics::find_impulses(const Instant& at, const Part& part, const ConeSolver::Effort& effort) {
  const int dimensions = at.trajectories.world().dimensions;
  const std::span<Row> rows = part.rows;
  double mass = 0;
  for (const Index member : part.members) mass += 1 / assembly_.sides[member].inverse_mass;
  double most_impulse = 0;
  wanted_.clear();
  for (const Row& row : rows) {
    wanted_.push_back(row.wanted);
    most_impulse = std::max(most_impulse, most_leverage * mass * std::abs(row.wanted) *
                                              (row.is_angular() ? assembly_.sides[row.a].radius : 1));
  }
  const double error = cones_.solve(rows, assembly_.sides, dimensions, effort);
  const bool is_bounded = std::all_of(rows.begin(), rows.end(), [&](const Row& row) {
    return row.is_angular() || std::abs(row.impulse) <= most_impulse;
  });
  if (error <= (is_bounded && rows.size() > few_rows ? 30 : 1) * effort.enough) return error;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Row& row = rows[i];
    row.wanted = wanted_[i];
    if (!is_bounded) row.impulse = 0;
    if (row.normal_lag > 0) row.coefficient *= rows[i - std::exchange(row.normal_lag, 0)].impulse;
  }
  return cones_.solve(rows, assembly_.sides, dimensions, effort);
}

/// Forces that keep bodies at rest do so whatever their inertia. So where heavy ones lie on light ones, which sweeps
/// are slow to solve, those that would hold them if all were light make a good start; and best, any without friction.
void ContactDynamics::start_from_statics(const Instant& at, const Part& part, const ConeSolver::Effort& effort) {
  double lightest = 0;  // as inverses
  double heaviest = infinity;
  for (const Index member : part.members) {
    lightest = std::max(lightest, assembly_.sides[member].inverse_mass);
    heaviest = std::min(heaviest, assembly_.sides[member].inverse_mass);
  }
  const auto has_start = [](const Row& row) { return row.impulse != 0; };
  if (lightest < 10 * heaviest || part.rows.size() <= few_rows ||
      std::any_of(part.rows.begin(), part.rows.end(), has_start))
    return;
  for (const double friction_share : {0, 1}) {
    std::vector<SolverBody> light = assembly_.sides;
    for (const Index member : part.members) {
      SolverBody& side = light[member];
      const double factor = lightest / side.inverse_mass;
      side = {factor * side.velocity, factor * side.spin, lightest, factor * side.inverse_inertia, side.radius};
    }
    std::vector<Row> rows(part.rows.begin(), part.rows.end());
    for (Row& row : rows) {
      row.wanted += row.speed(assembly_.sides) - row.speed(light);
      row.coefficient *= friction_share;
    }
    cones_.solve(rows, light, at.trajectories.world().dimensions, effort);
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i].push(part.rows[i].impulse = rows[i].impulse, light);
    const auto rests = [&](Index member) { return largest_component(light[member].velocity) <= effort.enough; };
    if (std::all_of(part.members.begin(), part.members.end(), rests)) return;
    if (friction_share == 0) {
      for (Row& row : part.rows) row.impulse = 0;
    }
  }
}

/// Joints in a ring can ask for slightly different things, and then strain against each other. That is not handed to
/// the next step, and the welds of stuck bodies give way.
void ContactDynamics::relieve(const Instant& at, const Part& part) {
  Trajectories& trajectories = at.trajectories;
  for (const Row& row : part.rows) {
    Constraint& joint = assembly_.constraints[row.constraint];
    if (joint.is_one_way() || std::exchange(joint.is_strained, true) ||
        joint.joint < trajectories.world().joints.size())
      continue;
    trajectories.joints().refasten(joint.joint, joint.body, -trajectories.axes(joint.body, at.now).undo(joint.error));
  }
}

/// True if the part is at rest, and stays so.
bool ContactDynamics::solve(const Instant& at, const Part& part) {
  const Trajectories& trajectories = at.trajectories;
  double radius = infinity;
  double fastest = 0;
  double pull = 0;
  for (const Index member : part.members) {
    const Index body = assembly_.bodies[member];
    const SolverBody& first = start_[member];
    radius = std::min(radius, trajectories.girth(body));
    fastest = std::max(fastest, largest_component(first.velocity));
    pull = std::max(pull, largest_component(assembly_.sides[member].velocity - first.velocity));
    if (trajectories.world().outline(body) != nullptr)
      fastest = std::max(fastest, first.radius * std::abs(first.spin.z));
    if (trajectories.forces().load_on(body) != nullptr)
      pull = std::max(pull, first.radius * largest_component(assembly_.sides[member].spin - first.spin));
  }
  for (const Row& row : part.rows) fastest = std::max(fastest, largest_component(start_[row.b].velocity));

  const double enough = slop_in(trajectories) / 4 * radius / length_;
  const ConeSolver::Effort effort = effort_for(part.rows.size(), fastest, pull, enough);
  if (fastest == 0) start_from_statics(at, part, effort);
  const double error = curvings_.empty() ? find_impulses(at, part, effort) : find_shapes_impulses(at, part, effort);
  if (error > enough) relieve(at, part);
  // Once a run is inexact anyway, a speed that the solution cannot tell from none is none, up to a point.
  double asleep = std::clamp(at.log.steps > 0 ? 100 * error : 0, 1e-10 * pull, 1e-6 * pull);
  for (const Row& row : part.rows) {
    row.push(row.impulse, assembly_.sides);
    if (!row.is_angular()) asleep = std::max(asleep, 64 * epsilon * std::abs(row.impulse) * row.mobility(start_));
    Constraint& constraint = assembly_.constraints[row.constraint];
    constraint.force += row.impulse / length_ * row.linear;
    if (row.is_angular()) constraint.torque += row.impulse / length_ * row.angular_a;
    const double depth = row.bound == Row::one_way ? -constraint.gap : std::abs(gap_along(row, constraint));
    const bool has_no_room = depth > (error <= enough ? broken : crushed) * smaller_radius(trajectories, constraint);
    if (has_no_room || error == infinity) report_no_room(trajectories, assembly_.constraints, at.now, constraint.body);
  }

  const auto is_still = [&](Index member) {
    const SolverBody& end = assembly_.sides[member];
    // A round body may sleep with a steady spin, unless it matters which way it faces.
    const double turning = largest_component(end.spin - start_[member].spin) +
                           (trajectories.is_oriented(assembly_.bodies[member]) ? largest_component(end.spin) : 0);
    return largest_component(end.velocity) <= asleep && turning * end.radius <= asleep;
  };
  const auto is_on_moving_wall = [&](const Row& row) {
    const Neighbour other = assembly_.constraints[row.constraint].other;
    return other.is_wall() && trajectories.surfaces().motion_of(trajectories.surfaces()[other.index()].wall).moves();
  };
  return fastest <= asleep && std::all_of(part.members.begin(), part.members.end(), is_still) &&
         std::none_of(part.rows.begin(), part.rows.end(), is_on_moving_wall);
}

/// The new velocities may be far above those that the step was laid out for. It then ends early.
double ContactDynamics::safe_time(const Instant& at) const {
  double time = length_;
  const auto limit = [&](double room, double speed) {
    time = speed * time > room ? std::max(room / speed, least_share * length_) : time;
  };
  for (const Bystander& far : bystanders_) {
    const Vec velocity =
        assembly_.sides[far.member].velocity -
        (far.other != none ? assembly_.sides[assembly_.member(far.other)].velocity : far.wall_velocity);
    limit(far.gap, far.is_convex ? -dot(far.normal, velocity) : 2 * norm(velocity));
  }
  for (std::size_t member = 0; member < assembly_.bodies.size(); ++member) {
    const Index body = assembly_.bodies[member];
    const Flight& flight = at.trajectories.flight(body);
    const double speed = norm(assembly_.sides[member].velocity);
    const bool is_shape = at.trajectories.world().outline(body) != nullptr;
    limit(2 * travel_per_step * at.trajectories.girth(body),
          speed + (is_shape ? flight.radius * std::abs(assembly_.sides[member].spin.z) : 0));
    if (at.shells.are_bounded())
      limit(at.shells.leash(body, flight.radius) - norm(flight.position - at.shells.centre(body)), speed);
  }
  for (const ShapePair& pair : shape_pairs_) time = safe_time_for(at, pair, time);
  return time;
}

/// A `length` of infinity is sleep.
Island::Step& ContactDynamics::launch(const Instant& at, std::span<const Index> members,
                                      std::span<const Index> constraints, double length) {
  Trajectories& trajectories = at.trajectories;
  std::vector<Index> bodies;
  for (const Index member : members) bodies.push_back(assembly_.bodies[member]);
  Island& island = trajectories.form_stepped(bodies, at.now);
  Island::Step& step = island.step;
  step.length = length;
  for (const Index member : members) {
    SolverBody& end = assembly_.sides[member];
    const SolverBody& start = start_[member];
    step.smooth_force += smooth_forces_[member].force;
    if (length == infinity) {
      end.velocity = {};
      end.spin = trajectories.is_oriented(assembly_.bodies[member]) ? Vec{} : start.spin;
      trajectories.set_motion(assembly_.bodies[member], end.velocity, end.spin);
    } else {
      step.power += dot(smooth_forces_[member].force, end.velocity) + dot(smooth_forces_[member].torque, end.spin);
      step.work += work_of_load(trajectories, assembly_.bodies[member], end.velocity, end.spin, at.now);
      step.jolt += squared(end.velocity - start.velocity) / end.inverse_mass;
      if (end.inverse_inertia > 0) step.jolt += squared(end.spin - start.spin) / end.inverse_inertia;
    }
    step.ends.push_back({end.velocity, end.spin, trajectories.has_arms(assembly_.bodies[member])});
  }
  for (const Index index : constraints) {
    const Constraint& constraint = assembly_.constraints[index];
    if (constraint.force == Vec{} && constraint.torque == Vec{}) continue;
    island.constraints.push_back(constraint);
    if (length < infinity)
      step.power += dot(constraint.force, assembly_.velocity_at(constraint)) +
                    dot(constraint.torque, assembly_.spin_at(constraint));
  }
  step.potential = potential_among(trajectories, bodies, at.now);
  island.lifetime = island.next_change = length < infinity ? safe_time(at) : infinity;
  return step;
}

void ContactDynamics::step(const Instant& at) {
  Trajectories& trajectories = at.trajectories;
  gather(at);
  std::vector<Constraint>& last = trajectories.last_step();
  std::sort(last.begin(), last.end(), comes_before);
  strike_all(at);
  add_smooth_forces(at);
  sort_into_parts(at);

  std::vector<Index> moving_members;
  std::vector<Index> moving_constraints;
  double mending = 0;
  auto next = constraints_.begin();
  for (auto first = members_.begin(); first != members_.end();) {
    const Index leader = parts_.of(*first);
    const auto end = std::find_if(first, members_.end(), [&](Index member) { return parts_.of(member) != leader; });
    const std::span<const Index> members(&*first, end - first);
    first = end;
    const auto from = next;
    rows_.clear();
    mending_.clear();
    curvings_.clear();
    for (; next != constraints_.end() && parts_.of(assembly_.constraints[*next].side) == leader; ++next)
      add_rows(at, *next);
    const std::span<const Index> constraints(constraints_.data() + (from - constraints_.begin()), next - from);

    const bool is_asleep = solve(at, {members, rows_});
    const auto contacts = static_cast<std::size_t>(
        std::count_if(from, next, [&](Index i) { return assembly_.constraints[i].kind == Constraint::contact; }));
    const bool can_be_exact =
        2 * contacts <= most_exact_contacts(trajectories) && constraints.size() - contacts <= most_exact_joints;
    bool has_waited = true;
    for (const Index member : members) has_waited &= at.haste.note_step(assembly_.bodies[member]);
    for (const Index member : members)
      trajectories.set_stepped(assembly_.bodies[member], !can_be_exact || !(has_waited || is_asleep));
    if (is_asleep) {
      launch(at, members, constraints, infinity);
      continue;
    }
    for (const auto& [row, speed] : mending_) mending += rows_[row].impulse / length_ * speed;
    moving_members.insert(moving_members.end(), members.begin(), members.end());
    moving_constraints.insert(moving_constraints.end(), from, next);
  }
  if (moving_members.empty()) return;
  launch(at, moving_members, moving_constraints, length_).work += std::max(mending, 0.0);
  ++at.log.steps;
}

}  // namespace carom::hard
