#pragma once

#include <span>
#include <vector>

#include "soft/block.hpp"
#include "soft/team.hpp"

namespace carom::soft {

/// Which member of a team does which blocks.
class Shares {
 public:
  explicit Shares(const Team& team) : for_forces_(team.size() + 1), for_waiting_(team.size() + 1) {}

  /// Gives each member about the same work, and marks the blocks that have to wait.
  void divide(const Team& team, std::vector<Block>& blocks);

  /// The last block may be new, or have new pairs that reach into it.
  void extend(std::vector<Block>& blocks);

  /// The blocks whose forces a member finds.
  [[nodiscard]] std::span<Block> of(int member, std::vector<Block>& blocks) const {
    return part(for_forces_, member, blocks);
  }
  /// The blocks among which it moves those that have waited.
  [[nodiscard]] std::span<Block> waiting_for(int member, std::vector<Block>& blocks) const {
    return part(for_waiting_, member, blocks);
  }

 private:
  static std::span<Block> part(const std::vector<std::size_t>& bounds, int member, std::vector<Block>& blocks) {
    return {blocks.data() + bounds[member], bounds[member + 1] - bounds[member]};
  }

  void mark_waiting(const Team& team, std::vector<Block>& blocks) const;

  std::vector<std::size_t> for_forces_;
  std::vector<std::size_t> for_waiting_;
};

}  // namespace carom::soft
