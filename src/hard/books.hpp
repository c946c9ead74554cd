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

  /// The same, for an impulse that counts as a collision.
  void collide(const World& world, const Contact& contact, double impulse, const Precise& time) {
    transmit(world, contact, impulse);
    const bool with_wall = contact.other.is_wall();
    ++ledger.collisions;
    if (with_wall) ++ledger.wall_collisions;
    if (!recording) return;
    Event event{time.value(), contact.body, contact.other.index(), with_wall, impulse};
    if (!with_wall && event.b < event.a) std::swap(event.a, event.b);
    events.push_back(event);
  }
};

}  // namespace carom::hard
