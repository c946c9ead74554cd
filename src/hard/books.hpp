#pragma once

#include <vector>

#include "carom/event.hpp"
#include "hard/contact.hpp"
#include "world/ledger.hpp"

namespace carom::hard {

/// Where impulses are written down.
struct Books {
  Ledger ledger;
  bool recording = false;
  std::vector<Event> events;
  std::uint64_t guarded = 0;
  std::uint64_t jams = 0;  ///< impacts that could not end in a bounce

  /// An impulse went through a contact, pushing its sides apart.
  void transmit(const World& world, const Contact& contact, double impulse) {
    const Index other = contact.other.index();
    if (contact.other.is_wall()) {
      ledger.receive_from_wall(other, impulse * contact.normal);
      return;
    }
    if (world.fixed(other)) ledger.receive(impulse * contact.normal);
    ledger.virial += impulse * (world.radius(contact.body) + world.radius(other));
  }

  /// What an impact did to the two sides of a contact.
  struct Outcome {
    double impulse;
    double restitution;
    Vec body_before;
    Vec body_after;
    Vec other_before;
    Vec other_after;
  };

  /// The same, for an impulse that counts as a collision. `outcome` is only called if events are being recorded.
  template <class Describe>
  void collide(const World& world, const Contact& contact, double impulse, const Precise& time,
               const Describe& outcome) {
    transmit(world, contact, impulse);
    ++ledger.collisions;
    if (contact.other.is_wall()) ++ledger.wall_collisions;
    if (recording) record(world, contact, time.value(), outcome());
  }

  void record(const World& world, const Contact& contact, double time, const Outcome& outcome) {
    Event event{time, contact.body, contact.other.index(), contact.other.is_wall(), outcome.impulse};
    event.normal = -contact.normal;
    event.side_a = {world.mass[event.a], outcome.body_before, outcome.body_after};
    event.side_b = {contact.other.moves(world) ? world.mass[event.b] : infinity, outcome.other_before,
                    outcome.other_after};
    event.loss =
        (1 - outcome.restitution) * outcome.impulse * dot(event.normal, outcome.body_before - outcome.other_before) / 2;
    if (!event.with_wall && event.b < event.a) {
      std::swap(event.a, event.b);
      std::swap(event.side_a, event.side_b);
      event.normal = contact.normal;
    }
    events.push_back(std::move(event));
  }
};

}  // namespace carom::hard
