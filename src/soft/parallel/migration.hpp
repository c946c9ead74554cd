#pragma once

#include <cstddef>

#include "soft/neighbours/contact_store.hpp"
#include "soft/parallel/domains.hpp"

// Hands bodies and their contacts to the ranks whose domains they have entered.

namespace carom::soft {

/// Which of two bodies' ranks has their pair: that of the smaller size class, and within a class the lower rank. The
/// other body is a ghost there. Large bodies thus never need the many small ones around them as ghosts.
struct OwnerPriority {
  Index size_class = 0;
  int rank = 0;

  friend bool operator<(const OwnerPriority& a, const OwnerPriority& b) {
    return a.size_class < b.size_class || (a.size_class == b.size_class && a.rank < b.rank);
  }
};

/// A body travels without the parts of its record that only clumps need.
inline std::size_t packed_size_in(const World& world) {
  return world.has_clumps ? sizeof(BodyRecord) : offsetof(BodyRecord, orientation);
}

inline void pack_body(Bytes& bytes, const BodyRecord& record, const World& world) {
  pack(bytes, record, packed_size_in(world));
}

/// Appends one contact, with the numbers of its bodies in place of their slots.
template <class Key>
void pack_contact(Bytes& bytes, const ContactList<Key>& contacts, std::size_t k, const std::vector<Index>& body) {
  Key key = contacts[k];
  key.i = body[key.i];
  if constexpr (joins_bodies<Key>) key.j = body[key.j];
  pack(bytes, key);
  for (std::size_t column = 0; column < contacts.width(); ++column) pack(bytes, contacts.at(k, column));
}

/// Adds a contact under `key`, whose history comes next.
template <class Key>
void unpack_contact(Unpacker& from, const Key& key, ContactList<Key>& contacts) {
  contacts.add(key);
  for (std::size_t column = 0; column < contacts.width(); ++column) {
    contacts.at(contacts.size() - 1, column) = from.take<double>();
  }
}

/// This comes first, while the particles still have their ghosts.
void migrate_contacts(const Communicator& comm, const Domains& domains, const Particles& particles,
                      const HistoryLayouts& layouts, SavedContacts& saved);

/// The particles must have no ghosts. They are left with no vacant slots.
void migrate_bodies(const Communicator& comm, const Domains& domains, const World& world, const ThreadTeam& team,
                    Particles& particles);

}  // namespace carom::soft
