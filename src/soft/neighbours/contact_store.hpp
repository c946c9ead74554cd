#pragma once

#include <vector>

#include "soft/neighbours/block.hpp"

namespace carom::soft {

/// The contacts at one moment, with the body that was then in each slot.
struct SavedContacts {
  std::vector<BlockContacts> contacts;
  std::vector<Index> body;
};

/// The contacts and their histories, which are state. They lie block by block, each beside the lists of what may touch
/// next, so that a step has both in the cache.
class ContactStore {
 public:
  explicit ContactStore(const HistoryLayouts& layouts) : layouts_(layouts) {}

  [[nodiscard]] const HistoryLayouts& layouts() const { return layouts_; }
  [[nodiscard]] std::vector<Block>& blocks() { return blocks_; }

  /// Makes blocks for so many slots.
  void cover(Index slots);

  [[nodiscard]] SavedContacts copy(const Particles& particles) const;
  /// Leaves the blocks with none, for the particles to be reordered.
  SavedContacts take(const Particles& particles);
  /// Puts these contacts in place of the present ones, wherever their bodies are now.
  void put(SavedContacts saved, const Particles& particles);
  /// The same for what `copy` gave, which is quicker if the particles have not been reordered since.
  void put_back(SavedContacts saved, const Particles& particles);

 private:
  HistoryLayouts layouts_;
  std::vector<Block> blocks_;
};

}  // namespace carom::soft
