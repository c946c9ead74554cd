#include <algorithm>

#include "hard/rest/contact_dynamics.hpp"
#include "hard/rest/step_limits.hpp"

// Who takes part in a step of contact dynamics, and how long it is.

namespace carom::hard {

/// A body brings its whole island.
void ContactDynamics::join(const Instant& at, Index body) {
  Trajectories& trajectories = at.trajectories;
  if (body == none || trajectories.is_fixed(body) || assembly_.member(body) != none) return;
  const std::size_t halted = trajectories.halted().size();
  trajectories.halt(body, at.now, at.log.ledger);
  const auto add = [&](Index member) {
    assembly_.add(member);
    trajectories.set_stepped(member, true);
  };
  add(body);
  for (const Index member : trajectories.halted().subspan(halted)) add(member);
}

/// A few bodies can afford shorter steps.
double ContactDynamics::fineness() const {
  return std::clamp(static_cast<double>(assembly_.bodies.size()) / 20, 0.2, 1.0);
}

double ContactDynamics::choose_length(const Instant& at) const {
  const Trajectories& trajectories = at.trajectories;
  const World& world = trajectories.world();
  const bool forces_vary = world.drag > 0 || world.attraction > 0 || !world.springs.empty() || !world.loads.empty();
  double rate = 10 * trajectories.surfaces().fastest_rate();
  for (const Index body : assembly_.bodies) {
    const double girth = trajectories.girth(body);
    const double lever = trajectories.radius(body) / girth;
    const bool is_oriented = trajectories.is_oriented(body);
    double pull = norm(world.gravity);
    if (forces_vary) {
      const SmoothForce smooth = smooth_force_on(trajectories, body, at.now);
      pull = norm(smooth.force) / world.mass[body];
      if (is_oriented && (world.has_outlines || !world.loads.empty()))
        pull += norm(smooth.torque) / world.inertia(body) * trajectories.radius(body);
    }
    const double spin = is_oriented ? norm(trajectories.launch_spin(body)) : 0;
    rate = std::max({rate, (norm(trajectories.flight(body).velocity) / girth + spin * lever) / travel_per_step,
                     std::sqrt(pull / (fall_per_step * girth))});
    if (trajectories.forces().vary_on(body)) rate = std::max(rate, 10 / trajectories.forces().time_scale());
  }
  return rate > 0 ? fineness() / rate : 1;
}

/// A taut link pulls its ends back into line like a spring of stiffness force / length, however light they are.
double ContactDynamics::shorten_for_links(const Instant& at, double usual) {
  const Trajectories& trajectories = at.trajectories;
  const World& world = trajectories.world();
  double rate = 1 / usual;
  for (const Constraint& joint : trajectories.last_step()) {
    if (joint.kind != Constraint::rod && joint.kind != Constraint::rope && joint.kind != Constraint::pin) continue;
    const double length = joint.has_normal() ? trajectories.joints()[joint.joint].element.length : infinity;
    const auto softness = [&](Index body, const Vec& arm) {
      return world.inverse_mass(body) / length + world.inverse_inertia(body) * (norm(arm) + squared(arm) / length);
    };
    const double other = joint.other.moves(world) ? softness(joint.other.index(), joint.other_arm) : 0;
    rate = std::max(rate, std::sqrt(norm(joint.force) * (softness(joint.body, joint.arm) + other)) / turn_per_step);
  }
  return std::max(1 / rate, least_share * usual);
}

void ContactDynamics::keep_in_shell(const Instant& at, Index body) const {
  if (!at.shells.are_bounded()) return;
  Trajectories& trajectories = at.trajectories;
  const Flight& flight = trajectories.flight(body);
  const double leash = at.shells.leash(body, flight.radius);
  const double strayed = norm(flight.position - at.shells.centre(body));
  if (strayed + std::max(2 * length_ * norm(flight.velocity), leash / 16) < leash) return;
  trajectories.wrap(body, at.log.ledger);
  at.shells.renew(trajectories, body, flight.position);
}

/// Each pair belongs to its earlier body, which keeps its key from step to step.
void ContactDynamics::gather_contacts(const Instant& at, Index member) {
  Trajectories& trajectories = at.trajectories;
  const World& world = trajectories.world();
  const Index body = assembly_.bodies[member];
  const Flight& flight = trajectories.flight(body);
  contacts_.clear();
  for (const Neighbour other : at.shells.neighbours_of(body)) {
    const bool moves = other.moves(world);
    if ((moves && assembly_.member(other.index()) < member) || trajectories.passes_through(body, other)) continue;
    const bool is_turned = moves && other.index() < body;
    const Contact contact =
        is_turned ? measure(trajectories, other.index(), trajectories.kinematics(other.index(), at.now).position,
                            other.mirrored(body), at.now)
                  : measure(trajectories, body, flight.position, other, at.now);
    const bool are_shapes = trajectories.are_shapes(body, other);
    if (!are_shapes && is_hidden(trajectories, contact, flight.position, at.now)) continue;
    const Vec outward = is_turned ? -contact.normal : contact.normal;
    const Vec velocity =
        flight.velocity - (moves ? trajectories.kinematics(other.index(), at.now).velocity : contact.wall_velocity);
    const double radius = smaller_radius(trajectories, contact);
    if (moves && assembly_.member(other.index()) == none) {
      if (contact.gap > std::max(-1.5 * length_ * dot(outward, velocity), slop_in(trajectories) * radius)) continue;
      if (!are_shapes) join(at, other.index());
    }
    if (contact.gap > 2 * length_ * norm(velocity) + within_reach * radius) {
      const bool is_convex = !other.is_wall() || trajectories.surfaces()[other.index()].is_convex();
      bystanders_.push_back(
          {member, moves ? other.index() : none, outward, contact.gap, contact.wall_velocity, is_convex});
    } else if (are_shapes) {
      gather_shape_contacts(at, contact.body, contact.other);
    } else if (rule_of(trajectories, contact).sticks && contact.gap <= slop_in(trajectories) * radius) {
      stick(trajectories, contact, at.now);
      count_plastic(trajectories, contact, at.log, at.now);
    } else {
      add_unless_covered(trajectories, contact, at.now, 0, contacts_);
    }
  }
  for (const Contact& contact : contacts_) {
    assembly_.constraints.push_back(constraint_of(trajectories, contact, at.now));
    at.log.ledger.max_overlap = std::max(at.log.ledger.max_overlap, -contact.gap);
  }
}

/// Its lasting constraints, springs and joints bring in the bodies at their other ends.
void ContactDynamics::gather_ties(const Instant& at, Index member) {
  Trajectories& trajectories = at.trajectories;
  const World& world = trajectories.world();
  const Index body = assembly_.bodies[member];
  for (const Constraint& held : trajectories.held_with(body)) {
    join(at, held.body);
    if (held.other.moves(world)) join(at, held.other.index());
  }
  for (const Index spring : trajectories.forces().springs_of(body)) {
    join(at, world.springs[spring].from);
    join(at, world.springs[spring].to);
  }
  for (const Index joint : trajectories.joints().of(body)) {
    const Joints::Entry& entry = trajectories.joints()[joint];
    const Index other = entry.element.to == body ? entry.element.from : entry.element.to;
    if (!entry.holds) continue;
    join(at, other);
    if (other == none || assembly_.member(other) > member)
      add_joint(trajectories, joint, 4 * travel_per_step * trajectories.radius(body), at.now, assembly_.constraints);
  }
}

void ContactDynamics::gather(const Instant& at) {
  const Trajectories& trajectories = at.trajectories;
  const World& world = trajectories.world();
  assembly_.begin(world);
  for (const Index body : trajectories.halted()) {
    if (trajectories.is_stepped(body)) assembly_.add(body);
  }
  // Shells and wrapping settle who is whose neighbour, so they come before any contact. A body that joins later has
  // its neighbours right, and its shell only limits the step.
  for (bool is_whole = false; !is_whole;) {
    const std::size_t known = assembly_.bodies.size();
    usual_length_ = choose_length(at);
    length_ = shorten_for_links(at, usual_length_);
    for (const Index body : assembly_.bodies) keep_in_shell(at, body);
    assembly_.constraints.clear();
    bystanders_.clear();
    shape_pairs_.clear();
    for (Index body = 0; world.attraction > 0 && body < world.size(); ++body) join(at, body);
    for (Index member = 0; member < assembly_.bodies.size(); ++member) {
      gather_contacts(at, member);
      gather_ties(at, member);
    }
    is_whole = assembly_.bodies.size() == known;
  }
  assembly_.link(trajectories, at.now);
}

}  // namespace carom::hard
