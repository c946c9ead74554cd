#pragma once

#include <span>
#include <vector>

#include "soft/particles.hpp"
#include "soft/team.hpp"

namespace carom::soft {

class SortedGrid;

/// The pairs that may touch. They are only a cache: when they are renewed, and how wide, has no effect on the motion.
///
/// The outer list comes from the grid and lasts until some body has used up half of its skin. The inner list, which
/// is what each step looks at, is sifted from it with a much thinner skin, every few steps.
class NeighbourLists {
 public:
  /// The pairs whose first slot is in a range small enough to stay in the cache.
  struct Block {
    Index first = 0;
    Index end = 0;
    std::vector<Pair> outer;
    std::vector<Pair> inner;
    std::vector<Pair> walls;
  };

  NeighbourLists(const World& world, const Team& team);

  /// No body has moved farther than `distance` since the last call.
  void note_travel(double distance) { travel_ += distance; }

  /// Makes the inner lists hold every pair that touches, which may reorder the particles. `stride` is how far the
  /// fastest body moves in a step.
  void prepare(const World& world, const Team& team, Particles& particles, double stride);

  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }

  /// The range of blocks that is one member's share of the work.
  [[nodiscard]] std::pair<std::size_t, std::size_t> share_of(int member) const {
    return {shares_[member], shares_[member + 1]};
  }

 private:
  struct Scratch {
    std::vector<Pair> candidates;
    std::vector<Pair> kept;
    double farthest_squared = 0;
  };

  double farthest_moved(const World& world, const Team& team, const Particles& particles);
  void rebuild(const World& world, const Team& team, Particles& particles);
  void find_pairs(const World& world, const Particles& particles, const SortedGrid& grid, Block& block,
                  Scratch& scratch) const;
  void share_out(const Team& team);
  void sift(const World& world, const Team& team, const Particles& particles);

  double outer_skin_ = 0;
  double inner_skin_ = 0;
  double travel_ = infinity;
  bool any_fixed_ = false;
  std::vector<Vec> built_at_;
  std::vector<Block> blocks_;
  std::vector<std::size_t> shares_;
  std::vector<Scratch> scratch_;
};

}  // namespace carom::soft
