#include "soft/parallel/thread_partition.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

namespace carom::soft {

void ThreadPartition::line_up(const std::vector<Block>& blocks, const Particles& particles,
                              const std::vector<Index>& class_ends, int axis) {
  line_.resize(blocks.size());
  std::iota(line_.begin(), line_.end(), 0);
  owners_.assign(particles.place.size() / Block::size + 1, 0);
  if (slabs_.size() == 1 || class_ends.size() <= 1) return;

  // A class's blocks are in layers along the axis. Heights never fall within a class, so they keep their order.
  std::vector<double> height(blocks.size());
  auto class_end = class_ends.begin();
  double highest = -infinity;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    const Index middle = (blocks[index].first + blocks[index].end) / 2;
    for (; middle >= *class_end; ++class_end) highest = -infinity;
    const auto height_of = [&](Index slot) { return particles.place[slot].position[axis]; };
    // A stray may be folded into any layer, but two in a row are rare.
    height[index] = highest = std::max(highest, std::min(height_of(middle), height_of(blocks[index].first)));
  }
  std::stable_sort(line_.begin(), line_.end(), [&](Index a, Index b) { return height[a] < height[b]; });
}

void ThreadPartition::give(std::size_t block) {
  std::vector<Slab::Run>& runs = slabs_[owners_[block]].runs;
  if (runs.empty() || runs.back().end != block) runs.push_back({block, block});
  ++runs.back().end;
}

void ThreadPartition::divide(const ThreadTeam& team, std::vector<Block>& blocks) {
  std::uint64_t total = 0;
  for (const Block& block : blocks) total += block.cost_of_step();
  std::uint64_t given = 0;
  for (const Index index : line_) {
    const std::uint64_t cost = blocks[index].cost_of_step();
    owners_[index] = static_cast<std::uint16_t>((given + cost / 2) * slabs_.size() / total);
    given += cost;
  }
  for (Slab& slab : slabs_) {
    slab.runs.clear();
    slab.sources.clear();
  }
  for (std::size_t index = 0; index < blocks.size(); ++index) give(index);
  // A block that pushes on ghosts waits too, so that its rank has as much to do meanwhile as the one that lent them.
  for (Block& block : blocks) block.waits = block.is_lent || block.ghost_pairs > 0;
  if (team.size() > 1) mark_waiting(team, blocks);
}

void ThreadPartition::mark_waiting(const ThreadTeam& team, std::vector<Block>& blocks) {
  std::vector<std::atomic<bool>> is_reached(owners_.size());
  std::vector<std::vector<bool>> reaches(team.size(), std::vector<bool>(team.size()));
  team.run([&](int member) {
    const auto mark = [&](Index slot) {
      const Index block = slot / Block::size;
      if (owners_[block] == member) return;
      is_reached[block].store(true, std::memory_order_relaxed);
      reaches[member][owners_[block]] = true;
    };
    for_each_of(member, blocks, [&](const Block& block) {
      for (const Index slot : block.outer.j) mark(slot);
      for (const Pair& pair : block.contacts.pairs.keys()) mark(pair.j);
      for (const Pair& pair : block.contacts.welds.keys()) mark(pair.j);
      for (const Pair& pair : block.contacts.spheres.keys()) mark(pair.j);
    });
  });
  for (std::size_t index = 0; index < blocks.size(); ++index)
    blocks[index].waits = blocks[index].waits || is_reached[index];
  for (int member = 0; member < team.size(); ++member) {
    for (int source = 0; source < team.size(); ++source) {
      if (reaches[source][member]) slabs_[member].sources.push_back(source);
    }
  }
}

void ThreadPartition::extend(std::vector<Block>& blocks, Index slot) {
  const Index block = slot / Block::size;
  if (line_.size() < blocks.size()) {
    line_.push_back(block);
    owners_[block] = static_cast<std::uint16_t>(slabs_.size() - 1);
    give(block);
  }
  if (block < blocks.size()) blocks[block].waits = blocks[block].is_lent || slabs_.size() > 1;
  // Its pairs may reach it from any member, and reach the ghosts.
  for (const std::size_t member : {std::size_t{owners_[block]}, std::size_t{0}}) {
    slabs_[member].sources.clear();
    for (std::size_t source = 0; source < slabs_.size(); ++source) {
      if (source != member) slabs_[member].sources.push_back(static_cast<int>(source));
    }
  }
}

}  // namespace carom::soft
