#include "hard/rest/active_set.hpp"

#include <algorithm>

namespace carom::hard {
namespace {

double parting_speed(const RestingContact::Face& face, const Vec& velocity) {
  return dot(face.normal, velocity - face.wall_velocity);
}

/// The least change of velocity after which the body keeps to all its walls.
Vec change_to_rest(const RestingContact& rest, const Vec& velocity) {
  Vec change;
  for (int i = 0; i < rest.count; ++i) change -= parting_speed(rest.faces[i], velocity) * rest.faces[i].dual;
  return change;
}

/// A slip that is as good as none is stopped. Friction then holds the body to rolling if it can.
void choose_friction_mode(Trajectories& trajectories, ImpactLog& log, const Contact& contact, const Load& load,
                          const Precise& now, RestingContact& rest) {
  const World& world = trajectories.world();
  SolverBody body = solver_body_of(trajectories, contact.body, now);
  SolverBody wall{rest.faces[0].wall_velocity};
  rest.spin_share = body.surface_mobility() / body.inverse_mass - 1;
  const Vec slip = rest.along(slip_of(body, wall, contact.normal));
  const Vec pull = rest.along(load.force);
  const bool forces_vary = trajectories.forces().vary_on(contact.body);
  const double speed_scale = norm(body.velocity) + norm(wall.velocity) + body.radius * norm(body.spin) +
                             std::sqrt(norm(load.force) * body.inverse_mass * body.radius);
  const double slow = 1e-12 * speed_scale;

  if (norm(slip) > slow) {
    const bool is_pulled = largest_component(pull) > load.blur;
    const bool is_in_line = !is_pulled || norm(cross(slip, unit(pull))) <= slow / 4;
    const bool keeps_heading = world.dimensions == 2 || (!forces_vary && is_in_line);
    // The last of a slip has too short a way to go for its curve to show, and how it ends does not change the roll.
    const double braking = (1 + rest.spin_share) * rest.friction * rest.normal_force(0, load.force);
    const bool is_dying = norm(pull) < braking / 2 && squared(slip) < 1e-13 * body.radius * braking * body.inverse_mass;
    rest.mode = keeps_heading || is_dying ? RestingContact::sliding : RestingContact::swerving;
    rest.heading = keeps_heading && is_pulled ? unit(dot(slip, pull) < 0 ? -pull : pull) : unit(slip);
    return;
  }

  const Vec impulse = -slip / body.surface_mobility();
  rub(body, wall, contact.normal, impulse);
  trajectories.set_motion(contact.body, body.velocity, body.spin);
  log.transmit(trajectories, contact, 0, impulse);
  log.ledger.dissipated += -dot(impulse, slip) / 2;

  rest.mode = RestingContact::rolling;
  const double limit = rest.friction * rest.normal_force(0, load.force) + (1 + rest.friction) * load.blur;
  if (norm(rest.friction_force(load.force)) <= limit) return;

  // The slip sets out along the pull. If that turns, the slip's direction is singular at the start, so it is held for a
  // moment; friction then wipes out the little that it has strayed.
  rest.mode = RestingContact::sliding;
  rest.heading = unit(pull);
  rest.slip_to_spare = slow / 2;
  if (world.dimensions == 3 && forces_vary) rest.until = now + 1e-3 * trajectories.forces().time_scale();
}

}  // namespace

/// The walls' forces are those that keep the body out of each, with none pulling.
void ActiveSetSolver::find_pressed(const Load& load, int dimensions) {
  wanted_.clear();
  for (const Contact* contact : flats_) wanted_.push_back(-dot(contact->normal, load.force));
  const auto coupling = [&](std::size_t i, std::size_t j) { return dot(flats_[i]->normal, flats_[j]->normal); };
  pressed_.clear();
  for (const Complementarity::Multiplier& multiplier : solver_.solve(wanted_, coupling, load.blur)) {
    pressed_.push_back({flats_[multiplier.index], multiplier.amount});
  }
  if (static_cast<int>(pressed_.size()) > dimensions) pressed_.clear();
}

RestingContact ActiveSetSolver::rest_on_pressed(const Trajectories& trajectories) const {
  RestingContact rest;
  std::array<Vec, 3> n;
  for (const Pressed& pressed : pressed_) {
    const Index surface = pressed.contact->other.index();
    n[rest.count] = pressed.contact->normal;
    rest.faces[rest.count] = {surface, trajectories.surfaces()[surface].wall, trajectories.surfaces()[surface].velocity,
                              n[rest.count], n[rest.count]};
    rest.friction = std::max(rest.friction, rule_of(trajectories, *pressed.contact).friction);
    ++rest.count;
  }
  rest.is_pinned = rest.count == trajectories.world().dimensions;
  if (rest.count == 2) n[2] = cross(n[0], n[1]);
  for (int i = 0; i < rest.count && rest.count > 1; ++i) {
    const Vec dual = cross(n[(i + 1) % 3], n[(i + 2) % 3]);
    rest.faces[i].dual = dual / dot(dual, n[i]);
  }
  return rest;
}

/// A contact that would open by more than the lowest bounce before its force brought it back; or null.
Contact* ActiveSetSolver::still_bouncing(const Trajectories& trajectories, const RestingContact& rest,
                                         bool has_room) const {
  const Index body = pressed_[0].contact->body;
  const Vec& velocity = trajectories.flight(body).velocity;
  const Vec impulse = trajectories.world().mass[body] * change_to_rest(rest, velocity);
  for (int i = 0; i < rest.count; ++i) {
    const RestingContact::Face& face = rest.faces[i];
    Contact* contact = pressed_[i].contact;
    const double lowest = lowest_bounce(trajectories, *contact);
    const double speed = parting_speed(face, velocity);
    // The force needs the time impulse / force to stop the contact, which meanwhile moves at half its speed.
    const bool is_rounding = std::abs(speed) <= still * (largest_component(velocity) + norm(face.wall_velocity));
    const bool bounces = !is_rounding && std::abs(speed * dot(face.dual, impulse)) / 2 > pressed_[i].force * lowest;
    // Closing a gap moves the body, which must not push it into anything else. In a shallow groove it moves far.
    const bool can_close =
        std::abs(contact->gap) <= contact->blur || (has_room && contact->gap * norm(face.dual) < lowest / 3);
    if (bounces || (contact->gap > 0 && !can_close)) return contact;
  }
  return nullptr;
}

/// What the body had left, in speed and in height, would have been lost in the impacts that this stands for.
void ActiveSetSolver::set_down(Trajectories& trajectories, ImpactLog& log, const RestingContact& rest) const {
  const Index body = pressed_[0].contact->body;
  Flight& flight = trajectories.flight(body);
  const Vec change = change_to_rest(rest, flight.velocity);
  for (int i = 0; i < rest.count; ++i) {
    const Contact& contact = *pressed_[i].contact;
    const double impulse = trajectories.world().mass[body] * dot(rest.faces[i].dual, change);
    log.transmit(trajectories, contact, impulse);
    log.ledger.dissipated += -impulse * parting_speed(rest.faces[i], flight.velocity) / 2;
    if (std::abs(contact.gap) <= contact.blur) continue;
    flight.position -= contact.gap * rest.faces[i].dual;
    log.ledger.dissipated += pressed_[i].force * contact.gap;
  }
  flight.velocity += change;
}

void ActiveSetSolver::land(Trajectories& trajectories, ImpactLog& log, std::span<Contact> contacts, bool is_alone,
                           const Precise& now) {
  const Index body = contacts[0].body;
  trajectories.set_rest(body, nullptr);
  flats_.clear();
  for (Contact& contact : contacts) {
    if (!contact.is_flat()) continue;
    const bool was_touching = contact.touching;
    contact = measure(trajectories, body, trajectories.flight(body).position, contact.other, now);
    contact.touching = contact.touching || was_touching;
    if (contact.is_flat()) flats_.push_back(&contact);
  }
  if (flats_.empty()) return;

  const Load load = load_on(trajectories, body, now);
  while (true) {
    find_pressed(load, trajectories.world().dimensions);
    if (pressed_.empty()) return;
    RestingContact rest = rest_on_pressed(trajectories);
    if (rest.count > 1 && rest.friction > 0) return;  // how the walls share the load has no single answer
    for (const Pressed& pressed : pressed_) pressed.contact->can_last = true;

    if (const Contact* bouncing = still_bouncing(trajectories, rest, is_alone && pressed_.size() == contacts.size())) {
      std::erase(flats_, bouncing);
      continue;
    }
    set_down(trajectories, log, rest);
    if (rest.friction > 0)
      choose_friction_mode(trajectories, log, *pressed_[0].contact, load_on(trajectories, body, now), now, rest);
    trajectories.set_rest(body, &rest);
    return;
  }
}

}  // namespace carom::hard
