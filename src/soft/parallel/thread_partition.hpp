#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "soft/neighbours/block.hpp"
#include "soft/parallel/thread_team.hpp"

namespace carom::soft {

/// What one member of a team does in a step.
struct Slab {
  /// Blocks that follow each other.
  struct Run {
    std::size_t first = 0;
    std::size_t end = 0;
  };

  std::vector<Run> runs;     ///< in order
  std::vector<int> sources;  ///< the other members whose pairs reach into them
};

/// Gives each member of a team a slab of space, which is a run of blocks in each size class.
class ThreadPartition {
 public:
  explicit ThreadPartition(const ThreadTeam& team) : slabs_(team.size()) {}

  /// Puts the blocks in the order in which slabs take them. `class_ends` has the end of each size class, as a slot.
  void line_up(const std::vector<Block>& blocks, const Particles& particles, const std::vector<Index>& class_ends,
               int axis);

  /// Gives each member about the same work, and marks the blocks that have to wait.
  void divide(const ThreadTeam& team, std::vector<Block>& blocks);

  /// Allows for a body that has been put in a slot, in the last block or among the ghosts.
  void extend(std::vector<Block>& blocks, Index slot);

  [[nodiscard]] const Slab& of(int member) const { return slabs_[member]; }
  /// The member that has each block. The first has the ghosts.
  [[nodiscard]] const std::uint16_t* owners() const { return owners_.data(); }

  template <class Blocks, class Visit>
  void for_each_of(int member, Blocks& blocks, const Visit& visit) const {
    for (const Slab::Run& run : slabs_[member].runs) {
      for (std::size_t index = run.first; index < run.end; ++index) visit(blocks[index]);
    }
  }

 private:
  void give(std::size_t block);
  void mark_waiting(const ThreadTeam& team, std::vector<Block>& blocks);

  std::vector<Index> line_;
  std::vector<std::uint16_t> owners_;
  std::vector<Slab> slabs_;
};

}  // namespace carom::soft
