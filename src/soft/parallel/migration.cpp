#include "soft/parallel/migration.hpp"

namespace carom::soft {
namespace {

template <class Key, class Destination>
void migrate_list(const Communicator& comm, ContactList<Key> BlockContacts::* list, const HistoryLayouts& layouts,
                  SavedContacts& saved, const Destination& destination_of) {
  std::vector<Bytes> outgoing(comm.count());
  for (BlockContacts& block : saved.contacts) {
    ContactList<Key>& contacts = block.*list;
    contacts.remove_if([&](std::size_t k) {
      const int destination = destination_of(contacts[k]);
      if (destination != comm.rank()) pack_contact(outgoing[destination], contacts, k, saved.body);
      return destination != comm.rank();
    });
  }

  // The bodies of those that arrive are remembered as if they had had further slots.
  const auto slot_for = [&](Index body) {
    saved.body.push_back(body);
    return static_cast<Index>(saved.body.size() - 1);
  };
  ContactList<Key>& arrived = saved.contacts.emplace_back(layouts).*list;
  for (const Bytes& bytes : comm.swap(std::move(outgoing))) {
    for (Unpacker from(bytes); !from.is_done();) {
      auto key = from.take<Key>();
      key.i = slot_for(key.i);
      if constexpr (std::is_same_v<Key, Pair>) key.j = slot_for(key.j);
      unpack_contact(from, key, arrived);
    }
  }
}

}  // namespace

void migrate_contacts(const Communicator& comm, const Domains& domains, const Particles& particles,
                      const HistoryLayouts& layouts, SavedContacts& saved) {
  const auto priority_of = [&](Index slot) {
    return OwnerPriority{particles.size_class_of(slot), domains.owner_of(particles.place[slot].position)};
  };
  const auto rank_of_pair = [&](const Pair& pair) { return std::min(priority_of(pair.i), priority_of(pair.j)).rank; };
  const auto rank_of_body = [&](const Pair& on_wall) { return priority_of(on_wall.i).rank; };
  migrate_list(comm, &BlockContacts::pairs, layouts, saved, rank_of_pair);
  migrate_list(comm, &BlockContacts::walls, layouts, saved, rank_of_body);
  migrate_list(comm, &BlockContacts::welds, layouts, saved, rank_of_pair);
  migrate_list(comm, &BlockContacts::wall_welds, layouts, saved, rank_of_body);
  if (!particles.has_shapes) return;
  migrate_list(comm, &BlockContacts::footings, layouts, saved, rank_of_pair);
  migrate_list(comm, &BlockContacts::wall_footings, layouts, saved, rank_of_body);
}

void migrate_bodies(const Communicator& comm, const Domains& domains, const World& world, const ThreadTeam& team,
                    Particles& particles) {
  std::vector<Bytes> outgoing(comm.count());
  for (Index slot = 0; slot < particles.size(); ++slot) {
    const int owner = domains.owner_of(particles.place[slot].position);
    if (owner == comm.rank() || particles.is_vacant(slot)) continue;
    pack(outgoing[owner], particles.record_of(slot));
    particles.vacate(slot);
  }
  const std::vector<Bytes> incoming = comm.swap(std::move(outgoing));
  particles.close_gaps(team);

  std::size_t slots = particles.size();
  for (const Bytes& bytes : incoming) slots += bytes.size() / sizeof(BodyRecord);
  particles.make_room(slots);
  for (const Bytes& bytes : incoming) {
    for (Unpacker from(bytes); !from.is_done();) particles.add(world, from.take<BodyRecord>());
  }
}

}  // namespace carom::soft
