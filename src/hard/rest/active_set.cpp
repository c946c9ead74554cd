#include "hard/rest/active_set.hpp"

#include <algorithm>

namespace carom::hard {
namespace {

double parting_speed(const Footing::Foot& foot, const Vec& velocity) {
  return dot(foot.normal, velocity - foot.wall_velocity);
}

/// The least change of velocity after which the body keeps to all its walls.
Vec change_to_rest(const Footing& footing, const Vec& velocity) {
  Vec change;
  for (int i = 0; i < footing.count; ++i) change -= parting_speed(footing.feet[i], velocity) * footing.feet[i].dual;
  return change;
}

/// A slip that is as good as none is stopped. Friction then holds the body to rolling if it can.
void choose_grip(Paths& paths, Books& books, const Contact& contact, const Load& load, const Precise& now,
                 Footing& footing) {
  const World& world = paths.world();
  Party body = paths.party_of(contact.body, now);
  Party wall{footing.feet[0].wall_velocity};
  footing.spin_share = body.surface_mobility() / body.inverse_mass - 1;
  const Vec slip = footing.along(slip_of(body, wall, contact.normal));
  const Vec pull = footing.along(load.force);
  const bool forces_vary = paths.forces_vary_on(contact.body);
  const double speed_scale = norm(body.velocity) + norm(wall.velocity) + body.radius * norm(body.spin) +
                             std::sqrt(norm(load.force) * body.inverse_mass * body.radius);
  const double slow = 1e-12 * speed_scale;

  if (norm(slip) > slow) {
    const bool is_pulled = largest_component(pull) > load.blur;
    const bool is_in_line = !is_pulled || norm(cross(slip, unit(pull))) <= slow / 4;
    const bool keeps_heading = world.dimensions == 2 || (!forces_vary && is_in_line);
    // The last of a slip has too short a way to go for its curve to show, and how it ends does not change the roll.
    const double braking = (1 + footing.spin_share) * footing.friction * footing.normal_force(0, load.force);
    const bool is_dying = norm(pull) < braking / 2 && squared(slip) < 1e-13 * body.radius * braking * body.inverse_mass;
    footing.grip = keeps_heading || is_dying ? Footing::sliding : Footing::swerving;
    footing.heading = keeps_heading && is_pulled ? unit(dot(slip, pull) < 0 ? -pull : pull) : unit(slip);
    return;
  }

  const Vec impulse = -slip / body.surface_mobility();
  rub(body, wall, contact.normal, impulse);
  paths.set_motion(contact.body, body);
  books.transmit(paths, contact, 0, impulse);
  books.ledger.dissipated += -dot(impulse, slip) / 2;

  footing.grip = Footing::rolling;
  const double limit = footing.friction * footing.normal_force(0, load.force) + (1 + footing.friction) * load.blur;
  if (norm(footing.friction_force(load.force)) <= limit) return;

  // The slip sets out along the pull. If that turns, the slip's direction is singular at the start, so it is held for a
  // moment; friction then wipes out the little that it has strayed.
  footing.grip = Footing::sliding;
  footing.heading = unit(pull);
  footing.slip_to_spare = slow / 2;
  if (world.dimensions == 3 && forces_vary) footing.until = now + 1e-3 * paths.smooth_time();
}

}  // namespace

/// The walls' forces are those that keep the body out of each, with none pulling.
void Landing::find_pressed(const Load& load, int dimensions) {
  wanted_.clear();
  for (const Contact* contact : flats_) wanted_.push_back(-dot(contact->normal, load.force));
  const auto coupling = [&](std::size_t i, std::size_t j) { return dot(flats_[i]->normal, flats_[j]->normal); };
  pressed_.clear();
  for (const Complementarity::Share& share : solver_.solve(wanted_, coupling, load.blur)) {
    pressed_.push_back({flats_[share.index], share.amount});
  }
  if (static_cast<int>(pressed_.size()) > dimensions) pressed_.clear();
}

Footing Landing::footing_on_pressed(const Paths& paths) const {
  Footing footing;
  std::array<Vec, 3> n;
  for (const Pressed& pressed : pressed_) {
    const Index surface = pressed.contact->other.index();
    n[footing.count] = pressed.contact->normal;
    footing.feet[footing.count] = {surface, paths.surfaces()[surface].wall, paths.surfaces()[surface].velocity,
                                   n[footing.count], n[footing.count]};
    footing.friction = std::max(footing.friction, rule_of(paths, *pressed.contact).friction);
    ++footing.count;
  }
  footing.is_pinned = footing.count == paths.world().dimensions;
  if (footing.count == 2) n[2] = cross(n[0], n[1]);
  for (int i = 0; i < footing.count && footing.count > 1; ++i) {
    const Vec dual = cross(n[(i + 1) % 3], n[(i + 2) % 3]);
    footing.feet[i].dual = dual / dot(dual, n[i]);
  }
  return footing;
}

/// A contact that would open by more than the lowest bounce before its force brought it back; or null.
Contact* Landing::still_bouncing(const Paths& paths, const Footing& footing, bool has_room) const {
  const Index body = pressed_[0].contact->body;
  const Vec& velocity = paths.flight(body).velocity;
  const Vec impulse = paths.world().mass[body] * change_to_rest(footing, velocity);
  for (int i = 0; i < footing.count; ++i) {
    const Footing::Foot& foot = footing.feet[i];
    Contact* contact = pressed_[i].contact;
    const double lowest = lowest_bounce(paths, *contact);
    const double speed = parting_speed(foot, velocity);
    // The force needs the time impulse / force to stop the contact, which meanwhile moves at half its speed.
    const bool is_rounding = std::abs(speed) <= still * (largest_component(velocity) + norm(foot.wall_velocity));
    const bool bounces = !is_rounding && std::abs(speed * dot(foot.dual, impulse)) / 2 > pressed_[i].force * lowest;
    // Closing a gap moves the body, which must not push it into anything else. In a shallow groove it moves far.
    const bool can_close =
        std::abs(contact->gap) <= contact->blur || (has_room && contact->gap * norm(foot.dual) < lowest / 3);
    if (bounces || (contact->gap > 0 && !can_close)) return contact;
  }
  return nullptr;
}

/// What the body had left, in speed and in height, would have been lost in the impacts that this stands for.
void Landing::set_down(Paths& paths, Books& books, const Footing& footing) const {
  const Index body = pressed_[0].contact->body;
  Flight& flight = paths.flight(body);
  const Vec change = change_to_rest(footing, flight.velocity);
  for (int i = 0; i < footing.count; ++i) {
    const Contact& contact = *pressed_[i].contact;
    const double impulse = paths.world().mass[body] * dot(footing.feet[i].dual, change);
    books.transmit(paths, contact, impulse);
    books.ledger.dissipated += -impulse * parting_speed(footing.feet[i], flight.velocity) / 2;
    if (std::abs(contact.gap) <= contact.blur) continue;
    flight.position -= contact.gap * footing.feet[i].dual;
    books.ledger.dissipated += pressed_[i].force * contact.gap;
  }
  flight.velocity += change;
}

void Landing::land(Paths& paths, Books& books, std::span<Contact> contacts, bool is_alone, const Precise& now) {
  const Index body = contacts[0].body;
  paths.set_footing(body, nullptr);
  flats_.clear();
  for (Contact& contact : contacts) {
    if (!contact.is_flat) continue;
    const bool was_touching = contact.touching;
    contact = measure(paths, body, paths.flight(body).position, contact.other, now);
    contact.touching = contact.touching || was_touching;
    if (contact.is_flat) flats_.push_back(&contact);
  }
  if (flats_.empty()) return;

  const Load load = paths.load_on(body, now);
  while (true) {
    find_pressed(load, paths.world().dimensions);
    if (pressed_.empty()) return;
    Footing footing = footing_on_pressed(paths);
    if (footing.count > 1 && footing.friction > 0) return;  // how the walls share the load has no single answer
    for (const Pressed& pressed : pressed_) pressed.contact->can_last = true;

    if (const Contact* bouncing = still_bouncing(paths, footing, is_alone && pressed_.size() == contacts.size())) {
      std::erase(flats_, bouncing);
      continue;
    }
    set_down(paths, books, footing);
    if (footing.friction > 0) choose_grip(paths, books, *pressed_[0].contact, paths.load_on(body, now), now, footing);
    paths.set_footing(body, &footing);
    return;
  }
}

}  // namespace carom::hard
