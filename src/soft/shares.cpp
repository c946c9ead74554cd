#include "soft/shares.hpp"

#include <atomic>

namespace carom::soft {
namespace {

/// Sets the bounds of parts that cost about the same.
template <class Cost>
void cut_evenly(const std::vector<Block>& blocks, const Cost& cost, std::vector<std::size_t>& bounds) {
  const std::size_t members = bounds.size() - 1;
  std::uint64_t total = 0;
  for (const Block& block : blocks) total += cost(block);
  std::uint64_t given = 0;
  std::size_t index = 0;
  for (std::size_t member = 1; member < members; ++member) {
    while (index < blocks.size() && (given + cost(blocks[index]) / 2) * members < total * member) {
      given += cost(blocks[index++]);
    }
    bounds[member] = index;
  }
  bounds.back() = blocks.size();
}

/// In tests of one pair.
std::uint64_t cost_of_step(const Block& block) {
  const auto& [pairs, walls] = block.contacts;
  const std::size_t moving = block.waits ? 0 : 2 * (block.end - block.first);
  return moving + block.outer.size() / 6 + block.inner.size() + 4 * block.inner_walls.size() + 4 * block.facets.size() +
         (4 + 3 * pairs.width() / 2) * (pairs.size() + 4 * walls.size());
}

}  // namespace

void Shares::divide(const Team& team, std::vector<Block>& blocks) {
  cut_evenly(blocks, cost_of_step, for_forces_);
  if (team.size() > 1) mark_waiting(team, blocks);
  cut_evenly(blocks, [](const Block& block) -> std::uint64_t { return block.waits ? 2 : 0; }, for_waiting_);
}

void Shares::mark_waiting(const Team& team, std::vector<Block>& blocks) const {
  std::vector<std::atomic<bool>> is_reached(blocks.size());
  team.run([&](int member) {
    const std::span<Block> own = of(member, blocks);
    if (own.empty() || own.back().end == blocks.back().end) return;
    const auto mark = [&, end = own.back().end](Index slot) {
      if (slot >= end) is_reached[slot / Block::size].store(true, std::memory_order_relaxed);
    };
    for (const Block& block : own) {
      for (const Index slot : block.outer.j) mark(slot);
      for (const Pair& pair : block.contacts.pairs.keys()) mark(pair.j);
    }
  });
  for (std::size_t index = 0; index < blocks.size(); ++index) blocks[index].waits = is_reached[index];
}

void Shares::extend(std::vector<Block>& blocks) {
  for_forces_.back() = for_waiting_.back() = blocks.size();
  blocks.back().waits = for_forces_.size() > 2;
}

}  // namespace carom::soft
