#include "soft/law/history.hpp"

#include <numeric>

#include "soft/shapes/shape_law.hpp"

namespace carom::soft {
namespace {

/// A spring whose stiffness cannot change does not remember it.
template <class Key>
ContactHistory history_at(const ContactList<Key>& contacts, std::size_t k, const ContactLaw& law, ContactHistory kept) {
  const bool varies = contacts.layout().has(history::compliance);
  kept.compliance = varies ? contacts.at(k, history::compliance.offset) : law.tangential_compliance;
  kept.sliding = contacts.vector_at(k, history::sliding_spring);
  kept.rolling = contacts.vector_at(k, history::rolling_spring);
  return kept;
}

template <class Key>
void add_history(const Key& key, const ContactHistory& kept, ContactList<Key>& contacts) {
  const std::size_t k = contacts.size();
  contacts.add(key);
  if (contacts.layout().has(history::compliance)) contacts.at(k, history::compliance.offset) = kept.compliance;
  contacts.set_vector(k, history::sliding_spring, kept.sliding);
  contacts.set_vector(k, history::rolling_spring, kept.rolling);
}

template <class Key>
double tangential_energy(const ContactLaw& law, const ContactList<Key>& contacts, std::size_t k) {
  const ContactHistory kept = history_at(contacts, k, law, {});
  return (squared(kept.sliding) + squared(kept.rolling)) * kept.compliance / 2;
}

ContactHistory history_of(const Footing& footing, Index a, Index b, const ContactLaw& law) {
  return {a,
          b,
          footing.wall != none,
          in_space(footing.normal),
          law.tangential_compliance,
          in_space(footing.sliding * ahead_of(footing.normal)),
          {0, 0, footing.rolling}};
}

/// The first body of a footing is the earlier one.
void add_footing_history(const ContactHistory& kept, BlockContacts& contacts) {
  const Vec2 normal = in_plane(kept.normal);
  Footing footing{normal, wedge(normal, in_plane(kept.sliding)), kept.rolling.z};
  if (kept.with_wall) {
    add_footing(contacts.wall_footings, {{kept.a, kept.b}}, footing);
    return;
  }
  if (kept.a > kept.b) footing = {-normal, footing.sliding, -footing.rolling};
  add_footing(contacts.footings, {kept.a, kept.b}, footing);
}

}  // namespace

std::vector<ContactHistory> histories_in(const std::vector<Block>& blocks, const Particles& particles,
                                         const Laws& laws) {
  std::vector<ContactHistory> histories;
  if (!laws.is_rough) return histories;
  for (const Block& block : blocks) {
    const auto& [pairs, walls, welds, wall_welds, footings, wall_footings] = block.contacts;
    for (std::size_t k = 0; k < footings.size(); ++k) {
      const auto [i, j] = footings[k];
      histories.push_back(history_of(footing_at(footings, k), std::min(particles.body[i], particles.body[j]),
                                     std::max(particles.body[i], particles.body[j]),
                                     laws.between(particles.class_of(i), particles.class_of(j))));
    }
    for (std::size_t k = 0; k < wall_footings.size(); ++k) {
      const Pair& pair = wall_footings[k];
      histories.push_back(history_of(footing_at(wall_footings, k), particles.body[pair.i], pair.j, {}));
    }
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      const auto [i, j] = pairs[k];
      const ContactLaw& law = laws.between(particles.class_of(i), particles.class_of(j));
      histories.push_back(history_at(pairs, k, law, {particles.body[i], particles.body[j]}));
    }
    for (std::size_t k = 0; k < walls.size(); ++k) {
      histories.push_back(history_at(walls, k, {}, {particles.body[walls[k].i], walls[k].j, true, walls[k].normal}));
    }
  }
  return histories;
}

SavedContacts contacts_with(const std::vector<ContactHistory>& histories, const World& world, const Laws& laws) {
  BlockContacts contacts{HistoryLayouts(laws)};
  for (const ContactHistory& kept : histories) {
    if (!laws.is_rough || (world.fixed(kept.a) && (kept.with_wall || world.fixed(kept.b)))) continue;
    const Index other_class = kept.with_wall ? world.walls[kept.b].contact_class : world.contact_class(kept.b);
    if (world.rules.between(world.contact_class(kept.a), other_class).sticks) continue;
    if (world.outline(kept.a) != nullptr || (!kept.with_wall && world.outline(kept.b) != nullptr)) {
      add_footing_history(kept, contacts);
    } else if (kept.with_wall) {
      add_history(WallContact{{kept.a, kept.b}, kept.normal}, kept, contacts.walls);
    } else {
      add_history(Pair{kept.a, kept.b}, kept, contacts.pairs);
    }
  }
  // They are listed as if each body had the slot of its number.
  SavedContacts saved{{std::move(contacts)}, std::vector<Index>(world.size())};
  std::iota(saved.body.begin(), saved.body.end(), 0);
  return saved;
}

void release_contacts(const World& world, const Laws& laws, const Particles& particles, double time, Block& block,
                      OrderlessSum& released) {
  // This is quicker than `is_vacant`, which looks far away in memory.
  const auto is_gone = [&](Index slot) { return std::isnan(particles.place[slot].radius); };
  const auto radius_of = [&](Index slot) { return world.radius(particles.body[slot]); };
  ContactList<Pair>& pairs = block.contacts.pairs;
  for (std::size_t k = pairs.size(); k-- > 0;) {
    const auto [i, j] = pairs[k];
    if (!is_gone(i) && !is_gone(j)) continue;
    const double reach = radius_of(i) + radius_of(j);
    const double distance = norm(world.box.nearest_image(particles.place[j].position - particles.place[i].position));
    const ContactLaw& law = laws.between(particles.class_of(i), particles.class_of(j));
    released.add(laws.normal_energy(law, reach - distance, radius_of(i) * radius_of(j) / reach) +
                 tangential_energy(law, pairs, k));
    pairs.remove(k);
  }

  ContactList<WallContact>& walls = block.contacts.walls;
  walls.remove_if([&](std::size_t k) {
    const WallContact& contact = walls[k];
    const RigidWall& wall = world.walls[contact.j];
    if (!is_gone(contact.i) && wall.exists_at(time)) return false;
    const ContactLaw& law = laws.between(particles.class_of(contact.i), wall.contact_class);
    released.add(contact.weight * laws.normal_energy(law, contact.overlap, radius_of(contact.i)) +
                 tangential_energy(law, walls, k));
    return true;
  });

  const auto release_footings = [&](auto& footings, const auto& has_lost_a_side) {
    footings.remove_if([&](std::size_t k) {
      if (!has_lost_a_side(footings[k])) return false;
      released.add(footing_at(footings, k).energy);
      return true;
    });
  };
  release_footings(block.contacts.footings, [&](const Pair& pair) { return is_gone(pair.i) || is_gone(pair.j); });
  release_footings(block.contacts.wall_footings,
                   [&](const Pair& pair) { return is_gone(pair.i) || !world.walls[pair.j].exists_at(time); });
}

}  // namespace carom::soft
