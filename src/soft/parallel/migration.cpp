#include "soft/parallel/migration.hpp"

namespace carom::soft {
namespace {

template <class Key, class Destination>
void migrate_list(const Network& network, ContactList<Key> BlockContacts::* list, const memory::Widths& widths,
                  Remembered& remembered, const Destination& destination_of) {
  std::vector<Bytes> outgoing(network.count());
  for (BlockContacts& block : remembered.contacts) {
    ContactList<Key>& contacts = block.*list;
    contacts.remove_if([&](std::size_t k) {
      const int destination = destination_of(contacts[k]);
      if (destination != network.rank()) pack_contact(outgoing[destination], contacts, k, remembered.body);
      return destination != network.rank();
    });
  }

  // The bodies of those that arrive are remembered as if they had had further slots.
  const auto slot_for = [&](Index body) {
    remembered.body.push_back(body);
    return static_cast<Index>(remembered.body.size() - 1);
  };
  ContactList<Key>& arrived = remembered.contacts.emplace_back(widths).*list;
  for (const Bytes& bytes : network.swap(std::move(outgoing))) {
    for (Unpacker from(bytes); !from.is_done();) {
      auto key = from.take<Key>();
      key.i = slot_for(key.i);
      if constexpr (std::is_same_v<Key, Pair>) key.j = slot_for(key.j);
      unpack_contact(from, key, arrived);
    }
  }
}

}  // namespace

void migrate_contacts(const Network& network, const Domains& domains, const Particles& particles,
                      const memory::Widths& widths, Remembered& remembered) {
  const auto standing_of = [&](Index slot) {
    return Standing{particles.size_class_of(slot), domains.owner_of(particles.place[slot].position)};
  };
  migrate_list(network, &BlockContacts::pairs, widths, remembered,
               [&](const Pair& pair) { return std::min(standing_of(pair.i), standing_of(pair.j)).rank; });
  migrate_list(network, &BlockContacts::walls, widths, remembered,
               [&](const WallContact& contact) { return standing_of(contact.i).rank; });
}

void migrate_bodies(const Network& network, const Domains& domains, const World& world, const Team& team,
                    Particles& particles) {
  std::vector<Bytes> outgoing(network.count());
  for (Index slot = 0; slot < particles.size(); ++slot) {
    const int owner = domains.owner_of(particles.place[slot].position);
    if (owner == network.rank() || particles.is_vacant(slot)) continue;
    pack(outgoing[owner], particles.record_of(slot));
    particles.vacate(slot);
  }
  const std::vector<Bytes> incoming = network.swap(std::move(outgoing));
  particles.close_gaps(team);

  std::size_t slots = particles.size();
  for (const Bytes& bytes : incoming) slots += bytes.size() / sizeof(BodyRecord);
  particles.make_room(slots);
  for (const Bytes& bytes : incoming) {
    for (Unpacker from(bytes); !from.is_done();) particles.add(world, from.take<BodyRecord>());
  }
}

}  // namespace carom::soft
