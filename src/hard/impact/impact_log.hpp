#pragma once

#include <vector>

#include "carom/event.hpp"
#include "hard/impact/impact.hpp"
#include "hard/motion/contact.hpp"
#include "world/ledger.hpp"

namespace carom::hard {

/// Where impulses are written down.
struct ImpactLog {
  Ledger ledger;
  bool recording = false;
  std::vector<Event> events;
  std::uint64_t steps = 0;  ///< of contact dynamics
  std::uint64_t jams = 0;   ///< impacts that could not end in a bounce

  /// An impulse went through a round contact, pushing its sides apart; and with it, perhaps, one of friction.
  [[gnu::always_inline]] void transmit(const Trajectories& trajectories, const Contact& contact, double impulse,
                                       const Vec& friction = {}) {
    const Index other = contact.other.index();
    const Vec whole = impulse * contact.normal + friction;
    if (contact.other.is_wall()) {
      const Surface& surface = trajectories.surfaces()[other];
      ledger.receive_from_wall(surface.wall, whole);
      if (trajectories.world().dimensions > 1) {
        book_moment(trajectories, contact, whole);
        ledger.walls[surface.wall].angular_impulse +=
            -dot(trajectories.surfaces().axis_of(surface.wall), cross(contact.lever, whole));
      }
      ledger.work += dot(surface.is_steady ? surface.velocity : contact.wall_velocity, whole);
      return;
    }
    if (trajectories.is_fixed(other)) {
      ledger.receive(whole);
      book_moment(trajectories, contact, whole);
    }
    const double distance = trajectories.radius(contact.body) + trajectories.radius(other);
    ledger.virial += impulse * distance;
    if (!trajectories.has_pressure()) return;
    ledger.box.moment += Dyad::square(impulse * distance, contact.normal);
    if (friction != Vec{}) ledger.box.moment += Dyad::product(friction, distance * contact.normal);
  }

  void book_moment(const Trajectories& trajectories, const Contact& contact, const Vec& impulse) {
    const Flight& halted = trajectories.flight(contact.body);
    if (trajectories.has_moments())
      ledger.external_angular += cross(halted.position - halted.radius * contact.normal, impulse);
  }

  /// The velocities of a contact's two sides, around an impact.
  struct Outcome {
    Vec body_before;
    Vec body_after;
    Vec other_before;
    Vec other_after;
  };

  /// The same, for an impulse that counts as a collision. The caller books its loss. `outcome` is only called if events
  /// are being recorded.
  template <class Describe>
  void collide(const Trajectories& trajectories, const Contact& contact, const ContactImpulse& dealt,
               const Precise& time, const Describe& outcome) {
    transmit(trajectories, contact, dealt.normal, dealt.friction);
    count(trajectories, contact, dealt, time, outcome);
  }

  /// A collision whose impulse is booked elsewhere.
  template <class Describe>
  void count(const Trajectories& trajectories, const Contact& contact, const ContactImpulse& dealt, const Precise& time,
             const Describe& outcome) {
    ++ledger.collisions;
    if (contact.other.is_wall()) ++ledger.wall_collisions;
    if (recording) record(trajectories, contact, dealt, time, outcome());
  }

  void record(const Trajectories& trajectories, const Contact& contact, const ContactImpulse& dealt,
              const Precise& time, const Outcome& outcome) {
    const World& world = trajectories.world();
    const bool with_wall = contact.other.is_wall();
    const Index other = with_wall ? trajectories.surfaces()[contact.other.index()].wall : contact.other.index();
    Event event{time.value(), contact.body, other, with_wall, dealt.normal};
    const Vec point =
        trajectories.kinematics(contact.body, time).position - trajectories.radius(contact.body) * contact.normal;
    event.point = point - world.box.excess(point) + world.origin;
    event.normal = -contact.normal;
    event.side_a = {world.mass[event.a], outcome.body_before, outcome.body_after};
    event.side_b = {contact.other.moves(world) ? world.mass[other] : infinity, outcome.other_before,
                    outcome.other_after};
    event.loss = dealt.loss;
    if (!with_wall && event.b < event.a) {
      std::swap(event.a, event.b);
      std::swap(event.side_a, event.side_b);
      event.normal = contact.normal;
    }
    events.push_back(std::move(event));
  }
};

}  // namespace carom::hard
