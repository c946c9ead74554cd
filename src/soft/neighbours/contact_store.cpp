#include "soft/neighbours/contact_store.hpp"

#include <algorithm>
#include <stdexcept>

namespace carom::soft {
namespace {

// Each of these takes one kind of list from the `old` contacts to the blocks. `moved` gives a slot's new number.

template <class Key, class Moved>
void refile_on_walls(std::vector<BlockContacts>& old, ContactList<Key> BlockContacts::* list, const Moved& moved,
                     std::vector<Block>& blocks) {
  struct Filed {
    Key contact;
    const ContactList<Key>* list;
    std::size_t number;
  };
  std::vector<Filed> all;
  for (const BlockContacts& some : old) {
    for (std::size_t k = 0; k < (some.*list).size(); ++k) {
      all.push_back({(some.*list)[k], &(some.*list), k});
      all.back().contact.i = moved(all.back().contact.i);
    }
  }
  std::stable_sort(all.begin(), all.end(), [](const Filed& a, const Filed& b) { return a.contact < b.contact; });
  for (const Filed& filed : all)
    (blocks[filed.contact.i / Block::size].contacts.*list).add(filed.contact, *filed.list, filed.number);
  for (BlockContacts& some : old) some.*list = {};
}

template <class Moved>
void refile_pairs(std::vector<BlockContacts>& old, ContactList<Pair> BlockContacts::* list, const Moved& moved,
                  std::vector<Block>& blocks) {
  std::vector<std::size_t> counts(blocks.size());
  for (const BlockContacts& some : old) {
    for (const Pair& pair : (some.*list).keys()) ++counts[std::min(moved(pair.i), moved(pair.j)) / Block::size];
  }
  // Each old list is freed once it is copied, so the two sets are never whole together.
  for (BlockContacts& some : old) {
    ContactList<Pair>& pairs = some.*list;
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      const Index i = moved(pairs[k].i);
      const Index j = moved(pairs[k].j);
      const Index block = std::min(i, j) / Block::size;
      (blocks[block].contacts.*list).reserve(counts[block]);
      (blocks[block].contacts.*list).add({std::min(i, j), std::max(i, j)}, pairs, k, i > j);
    }
    pairs = {};
  }
}

}  // namespace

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
  const auto moved = [&](Index old_slot) {
    const Index slot = particles.slot[saved.body[old_slot]];
    if (slot == none) throw std::logic_error("a contact has lost one of its bodies. Please report this scene.");
    return slot;
  };
  for (Block& block : blocks_) block.contacts = BlockContacts(layouts_);
  refile_on_walls(saved.contacts, &BlockContacts::walls, moved, blocks_);
  refile_on_walls(saved.contacts, &BlockContacts::wall_welds, moved, blocks_);
  refile_pairs(saved.contacts, &BlockContacts::pairs, moved, blocks_);
  refile_pairs(saved.contacts, &BlockContacts::welds, moved, blocks_);
  if (!particles.has_shapes) return;
  refile_on_walls(saved.contacts, &BlockContacts::wall_footings, moved, blocks_);
  refile_pairs(saved.contacts, &BlockContacts::footings, moved, blocks_);
}

}  // namespace carom::soft
