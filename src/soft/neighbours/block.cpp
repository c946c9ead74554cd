#include "soft/neighbours/block.hpp"

#include <algorithm>
#include <stdexcept>

namespace carom::soft {

void PackedPairs::assign(std::span<const Pair> pairs) {
  if (pairs.size() > j.capacity() || pairs.size() < j.capacity() / 2) *this = {};
  i.resize(pairs.size());
  j.resize(pairs.size());
  std::transform(pairs.begin(), pairs.end(), i.begin(),
                 [](const Pair& pair) { return static_cast<std::uint8_t>(pair.i); });
  std::transform(pairs.begin(), pairs.end(), j.begin(), [](const Pair& pair) { return pair.j; });
}

std::uint64_t Block::cost_of_step() const {
  const auto& [pairs, walls] = contacts;
  const std::size_t moving = (pairs.layout().has(history::sliding_spring) ? 4 : 2) * std::size_t{end - first};
  return moving + outer.size() / 6 + inner.size() + 4 * inner_walls.size() + 4 * facets.size() +
         (4 + 3 * pairs.width() / 2) * (pairs.size() + 4 * walls.size());
}

void refile(SavedContacts saved, const Particles& particles, const HistoryLayouts& layouts,
            std::vector<Block>& blocks) {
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

  std::vector<std::size_t> counts(blocks.size());
  std::vector<Filed> on_walls;
  for (const BlockContacts& old : contacts) {
    for (const Pair& pair : old.pairs.keys()) ++counts[std::min(moved(pair.i), moved(pair.j)) / Block::size];
    for (std::size_t k = 0; k < old.walls.size(); ++k) {
      on_walls.push_back({old.walls[k], &old.walls, k});
      on_walls.back().contact.i = moved(old.walls[k].i);
    }
  }
  for (Block& block : blocks) block.contacts = BlockContacts(layouts);

  std::stable_sort(on_walls.begin(), on_walls.end(),
                   [](const Filed& a, const Filed& b) { return a.contact < b.contact; });
  for (const Filed& filed : on_walls) {
    blocks[filed.contact.i / Block::size].contacts.walls.add(filed.contact, *filed.list, filed.number);
  }

  // Each old list is freed once it is copied, so the two sets are never whole together.
  for (BlockContacts& old : contacts) {
    for (std::size_t k = 0; k < old.pairs.size(); ++k) {
      const Index i = moved(old.pairs[k].i);
      const Index j = moved(old.pairs[k].j);
      const Index block = std::min(i, j) / Block::size;
      blocks[block].contacts.pairs.reserve(counts[block]);
      blocks[block].contacts.pairs.add({std::min(i, j), std::max(i, j)}, old.pairs, k, i > j);
    }
    old = {};
  }
}

}  // namespace carom::soft
