#include "soft/law/history.hpp"

#include <numeric>

namespace carom::soft {
namespace {

/// A spring whose stiffness cannot change does not remember it.
template <class Key>
Grip grip_of(const ContactList<Key>& contacts, std::size_t k, const ContactLaw& law, Grip grip) {
  const bool remembers = contacts.width() > memory::compliance;
  grip.compliance = remembers ? contacts.at(k, memory::compliance) : law.tangential_compliance;
  grip.sliding = contacts.vector_at(k, memory::sliding);
  if (contacts.width() > memory::rolling) grip.rolling = contacts.vector_at(k, memory::rolling);
  return grip;
}

template <class Key>
void add_grip(const Key& key, const Grip& grip, ContactList<Key>& contacts) {
  const std::size_t k = contacts.size();
  contacts.add(key);
  contacts.set_vector(k, memory::sliding, grip.sliding);
  if (contacts.width() > memory::compliance) contacts.at(k, memory::compliance) = grip.compliance;
  if (contacts.width() > memory::rolling) contacts.set_vector(k, memory::rolling, grip.rolling);
}

template <class Key>
double tangential_energy(const Laws& laws, const ContactLaw& law, const ContactList<Key>& contacts, std::size_t k) {
  if (!laws.is_rough) return 0;
  const Grip grip = grip_of(contacts, k, law, {});
  return (squared(grip.sliding) + squared(grip.rolling)) * grip.compliance / 2;
}

}  // namespace

std::vector<Grip> grips_in(const std::vector<Block>& blocks, const Particles& particles, const Laws& laws) {
  std::vector<Grip> grips;
  if (!laws.is_rough) return grips;
  for (const Block& block : blocks) {
    const auto& [pairs, walls] = block.contacts;
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      const auto [i, j] = pairs[k];
      const ContactLaw& law = laws.between(particles.class_of(i), particles.class_of(j));
      grips.push_back(grip_of(pairs, k, law, {particles.body[i], particles.body[j]}));
    }
    for (std::size_t k = 0; k < walls.size(); ++k) {
      grips.push_back(grip_of(walls, k, {}, {particles.body[walls[k].i], walls[k].j, true, walls[k].normal}));
    }
  }
  return grips;
}

Remembered contacts_with(const std::vector<Grip>& grips, const World& world, const Laws& laws) {
  BlockContacts contacts(memory::widths_for(laws));
  for (const Grip& grip : grips) {
    if (!laws.is_rough || (world.fixed(grip.a) && (grip.with_wall || world.fixed(grip.b)))) continue;
    if (grip.with_wall) {
      add_grip(WallContact{{grip.a, grip.b}, grip.normal}, grip, contacts.walls);
    } else {
      add_grip(Pair{grip.a, grip.b}, grip, contacts.pairs);
    }
  }
  // They are listed as if each body had the slot of its number.
  Remembered remembered{{std::move(contacts)}, std::vector<Index>(world.size())};
  std::iota(remembered.body.begin(), remembered.body.end(), 0);
  return remembered;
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
                 tangential_energy(laws, law, pairs, k));
    pairs.remove(k);
  }

  ContactList<WallContact>& walls = block.contacts.walls;
  walls.remove_if([&](std::size_t k) {
    const WallContact& contact = walls[k];
    const Barrier& wall = world.walls[contact.j];
    if (!is_gone(contact.i) && wall.exists_at(time)) return false;
    const ContactLaw& law = laws.between(particles.class_of(contact.i), wall.contact_class);
    released.add(contact.weight * laws.normal_energy(law, contact.overlap, radius_of(contact.i)) +
                 tangential_energy(laws, law, walls, k));
    return true;
  });
}

}  // namespace carom::soft
