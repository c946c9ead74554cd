#include "soft/neighbours/contact_store.hpp"

#include <algorithm>
#include <stdexcept>

namespace carom::soft {

void ContactStore::cover(Index slots) {
  const std::size_t count = (slots + Block::size - 1) / Block::size;
  const std::size_t whole = std::min(count, blocks_.size());
  blocks_.resize(count, {.contacts = BlockContacts(layouts_)});
  for (auto i = static_cast<Index>(whole > 0 ? whole - 1 : 0); i < count; ++i) {
    blocks_[i].first = i * Block::size;
    blocks_[i].end = std::min(blocks_[i].first + Block::size, slots);
  }
}

SavedContacts ContactStore::copy(const Particles& particles) const {
  SavedContacts saved{{}, particles.body};
  for (const Block& block : blocks_) saved.contacts.push_back(block.contacts);
  return saved;
}

SavedContacts ContactStore::take(const Particles& particles) {
  SavedContacts saved{{}, particles.body};
  for (Block& block : blocks_) saved.contacts.push_back(std::move(block.contacts));
  return saved;
}

void ContactStore::put_back(SavedContacts saved, const Particles& particles) {
  if (saved.body != particles.body) {
    put(std::move(saved), particles);
    return;
  }
  for (std::size_t i = 0; i < blocks_.size(); ++i) blocks_[i].contacts = std::move(saved.contacts[i]);
}

void ContactStore::put(SavedContacts saved, const Particles& particles) {
  std::vector<BlockContacts>& contacts = saved.contacts;
  const auto moved = [&](Index old_slot) {
    const Index slot = particles.slot[saved.body[old_slot]];
    if (slot == none) throw std::logic_error("a contact has lost one of its bodies. Please report this scene.");
    return slot;
  };
  struct Filed {
    WallContact contact;
    const ContactList<WallContact>* list;
    std::size_t number;
  };

  std::vector<std::size_t> counts(blocks_.size());
  std::vector<Filed> on_walls;
  for (const BlockContacts& old : contacts) {
    for (const Pair& pair : old.pairs.keys()) ++counts[std::min(moved(pair.i), moved(pair.j)) / Block::size];
    for (std::size_t k = 0; k < old.walls.size(); ++k) {
      on_walls.push_back({old.walls[k], &old.walls, k});
      on_walls.back().contact.i = moved(old.walls[k].i);
    }
  }
  for (Block& block : blocks_) block.contacts = BlockContacts(layouts_);

  std::stable_sort(on_walls.begin(), on_walls.end(),
                   [](const Filed& a, const Filed& b) { return a.contact < b.contact; });
  for (const Filed& filed : on_walls) {
    blocks_[filed.contact.i / Block::size].contacts.walls.add(filed.contact, *filed.list, filed.number);
  }

  // Each old list is freed once it is copied, so the two sets are never whole together.
  for (BlockContacts& old : contacts) {
    for (std::size_t k = 0; k < old.pairs.size(); ++k) {
      const Index i = moved(old.pairs[k].i);
      const Index j = moved(old.pairs[k].j);
      const Index block = std::min(i, j) / Block::size;
      blocks_[block].contacts.pairs.reserve(counts[block]);
      blocks_[block].contacts.pairs.add({std::min(i, j), std::max(i, j)}, old.pairs, k, i > j);
    }
    old = {};
  }
}

}  // namespace carom::soft
