#include "hard/settler.hpp"

#include <algorithm>

#include "hard/shapes/shape_contact.hpp"

namespace carom::hard {
namespace {

/// A body that slides on from one wall to the next at a smaller angle than this meets no impact.
constexpr double smooth_angle = 1e-8;

}  // namespace

/// As a constraint, or as a weld if it sticks.
void Settler::add_contact(const Instant& at, const Contact& contact) {
  Trajectories& trajectories = at.trajectories;
  if (contact.is_of_shape() && trajectories.passes_through(contact.body, contact.other)) return;
  at.log.ledger.max_overlap = std::max(at.log.ledger.max_overlap, -contact.gap);
  if (!contact.touching || !rule_of(trajectories, contact).sticks) {
    assembly_.constraints.push_back(constraint_of(trajectories, contact, at.now));
    return;
  }
  stick(trajectories, contact, at.now);
  stuck_.push_back(contact);
  std::erase_if(assembly_.constraints, [&](const Constraint& earlier) {
    return earlier.is_of_shape() && are_of_one_pair(trajectories, earlier, contact);
  });
}

/// A group that was settled earlier in this instant is settled again whole, even if one of its contacts has now ended.
void Settler::add_held(const Trajectories& trajectories) {
  for (std::size_t member = 0; member < assembly_.bodies.size(); ++member) {
    const Index body = assembly_.bodies[member];
    if (trajectories.island_of(body) != nullptr) continue;
    for (const Constraint& held : trajectories.held_with(body)) {
      assembly_.add(held.body);
      if (held.other.moves(trajectories.world())) assembly_.add(held.other.index());
    }
  }
}

/// False if it comes upon a body that is being stepped.
bool Settler::gather(const Instant& at, Index body, Neighbour hit) {
  Trajectories& trajectories = at.trajectories;
  const World& world = trajectories.world();
  assembly_.begin(world);
  assembly_.add(body);
  stuck_.clear();
  for (Index member = 0; member < assembly_.bodies.size(); ++member) {
    const Index own = assembly_.bodies[member];
    if (trajectories.is_stepped(own)) {
      add_held(trajectories);
      return false;
    }
    // Each pair is taken from the earlier of its two members.
    const auto is_new = [&](Index other) {
      if (other == none || trajectories.is_fixed(other)) return true;
      assembly_.add(other);
      return assembly_.member(other) > member;
    };

    contacts_.clear();
    find_contacts(trajectories, own, at.shells.neighbours_of(own), member == 0 ? hit : Neighbour(), at.now, contacts_);
    for (const Contact& contact : contacts_) {
      if (is_new(contact.other.is_wall() ? none : contact.other.index())) add_contact(at, contact);
    }
    for (const Index joint : trajectories.joints().of(own)) {
      const Joints::Entry& entry = trajectories.joints()[joint];
      if (entry.holds && is_new(entry.element.to == own ? entry.element.from : entry.element.to))
        add_joint(trajectories, joint, 0, at.now, assembly_.constraints);
    }
    if (member + 1 == assembly_.bodies.size()) add_held(trajectories);
  }
  return true;
}

/// The series of lasting constraints leave rounding in their speeds, and a wall's pieces meet at rounded angles.
void Settler::find_least_speeds(const Instant& at) {
  const Trajectories& trajectories = at.trajectories;
  least_speeds_.clear();
  for (const Constraint& constraint : assembly_.constraints) {
    const SolverBody& side = assembly_.sides[constraint.side];
    const double speed =
        norm(constraint.is_of_shape() ? assembly_.velocity_at(constraint)
                                      : side.velocity - assembly_.sides[constraint.other_side].velocity);
    double least = 0;
    if (trajectories.is_constrained(constraint.body)) {
      const double pull = norm(smooth_force_on(trajectories, constraint.body, at.now).force) * side.inverse_mass;
      least = smooth_angle * speed + 1e-12 * std::max(assembly_.fastest_speed(), std::sqrt(pull * side.radius));
    }
    // A body that flies into a bend along its tangent is found there once the bend has closed a gap of rounding.
    const bool is_bend = constraint.is_of_shape()
                             ? is_on_arc(trajectories, constraint)
                             : constraint.kind == Constraint::contact && constraint.other.is_wall() &&
                                   constraint.feature == Feature::curved_face;
    if (is_bend) least += std::sqrt(16 * constraint.blur / side.radius) * speed;
    least_speeds_.push_back(least);
  }
}

bool Settler::is_too_hasty(const Instant& at) {
  const Trajectories& trajectories = at.trajectories;
  double weight = 0;
  bool has_impact = false;
  for (std::size_t i = 0; i < assembly_.constraints.size(); ++i) {
    const Constraint& constraint = assembly_.constraints[i];
    const double speed = -assembly_.parting_speed(constraint);
    if (!constraint.is_one_way() || !constraint.touching || speed <= least_speeds_[i]) continue;
    has_impact = true;
    const bool loses = constraint.kind != Constraint::contact || loses_energy(rule_of(trajectories, constraint));
    if (!loses && !trajectories.forces().any()) continue;
    at.haste.begin_timing();
    // One body's bounces on one wall die away by themselves.
    if (assembly_.constraints.size() == 1 && assembly_.bodies.size() == 1 && trajectories.are_few()) continue;
    if (at.haste.is_quick(trajectories, constraint, speed, at.now))
      weight = std::max(weight, at.haste.of_quick_impact(loses, assembly_.constraints.size()));
  }

  const Index first = assembly_.bodies[0];
  if (!assembly_.constraints.empty() && (!has_impact || at.haste.is_rising(first))) {
    at.haste.begin_timing();
    const SolverBody& side = assembly_.sides[0];
    const double pull = norm(smooth_force_on(trajectories, first, at.now).force) * side.inverse_mass;
    const double speed = std::max(assembly_.fastest_speed(), std::sqrt(pull * side.radius));
    // A series may be short by itself, as under a stiff spring. One that was cut short is a sign of chatter.
    const double way = at.haste.since_last(first, at.now) * speed / side.radius;
    if (way < (at.haste.is_rising(first) ? 1e-3 : 1e-6)) weight = std::max(weight, Haste::crawling);
    if (way < 1e-3 && !has_impact && trajectories.is_rattling(first)) weight = std::max(weight, Haste::stalled);
  }
  bool is_too_much = false;
  for (const Index body : assembly_.bodies) is_too_much |= at.haste.note(body, weight, at.now);
  return is_too_much;
}

/// Whether more lossy contacts press together than could last exactly. Their impacts would be a long way to the same
/// end.
bool Settler::is_pile(const Instant& at) const {
  const Trajectories& trajectories = at.trajectories;
  if (!trajectories.forces().any() || assembly_.constraints.size() <= most_exact_contacts(trajectories)) return false;
  const auto is_slow_and_lossy = [&](const Constraint& constraint) {
    if (constraint.kind != Constraint::contact || !loses_energy(rule_of(trajectories, constraint))) return false;
    const SolverBody& side = assembly_.sides[constraint.side];
    const double pull = norm(smooth_force_on(trajectories, constraint.body, at.now).force) * side.inverse_mass;
    return squared(assembly_.parting_speed(constraint)) < 1e-4 * pull * side.radius;
  };
  return static_cast<std::size_t>(std::count_if(assembly_.constraints.begin(), assembly_.constraints.end(),
                                                is_slow_and_lossy)) > most_exact_contacts(trajectories);
}

void Settler::leave_to_steps(const Instant& at) {
  for (const Index body : assembly_.bodies) {
    if (!at.trajectories.is_stepped(body)) at.haste.begin_stepping(body);
    at.trajectories.set_stepped(body, true);
  }
}

/// The weld has made the impact, so its impulse is told from what the body gained.
void Settler::count_stuck(const Instant& at, const Contact& contact, double loss) {
  const Trajectories& trajectories = at.trajectories;
  const bool moves = contact.other.moves(trajectories.world());
  const auto sides_in = [&](const std::vector<SolverBody>& sides) {
    return std::vector{sides[assembly_.member(contact.body)],
                       moves ? sides[assembly_.member(contact.other.index())] : SolverBody{contact.wall_velocity}};
  };
  const std::vector<SolverBody> before = sides_in(before_);
  const std::vector<SolverBody> after = sides_in(assembly_.sides);
  const Vec impulse = trajectories.world().mass[contact.body] * (after[0].velocity - before[0].velocity);
  count_pair(trajectories, contact, {dot(contact.normal, impulse), across(contact.normal, impulse), loss}, before,
             after, at.log, at.now);
}

void Settler::settle(const Instant& at, Index body, Neighbour hit) {
  Trajectories& trajectories = at.trajectories;
  const bool is_exact = gather(at, body, hit);
  for (const Index member : assembly_.bodies) trajectories.halt(member, at.now, at.log.ledger);
  trajectories.begin_settling(assembly_.bodies);
  if (is_exact) {
    assembly_.link(trajectories, at.now);
    find_least_speeds(at);
  }
  if (!is_exact || is_too_hasty(at) || is_pile(at)) {
    for (const Contact& contact : stuck_) count_plastic(trajectories, contact, at.log, at.now);
    leave_to_steps(at);
    return;
  }

  if (!stuck_.empty()) before_ = assembly_.sides;
  const Precise dissipated = at.log.ledger.dissipated;
  const bool is_solved = impacts_.collide(trajectories, assembly_, least_speeds_, at.log, at.now);
  assembly_.commit(trajectories);
  for (std::size_t i = 0; i < stuck_.size(); ++i)
    count_stuck(at, stuck_[i], i == 0 ? at.log.ledger.dissipated - dissipated : 0);
  if (!is_solved || !active_set_.land(trajectories, assembly_, at.log.ledger, at.now)) leave_to_steps(at);
}

}  // namespace carom::hard
