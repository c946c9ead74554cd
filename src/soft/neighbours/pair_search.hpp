#pragma once

#include <vector>

#include "soft/bodies/kernels.hpp"
#include "soft/neighbours/sorted_grid.hpp"
#include "soft/walls/wall_broad_phase.hpp"

namespace carom::soft {

/// What a sifting of the outer lists goes by.
struct Sieve {
  WallBroadPhase broad_phase;
  double skin;
};

/// Fills the lists of one block after another.
class PairSearch {
 public:
  struct Yield {
    std::size_t looks = 0;  ///< of a body into a grid
    std::size_t tested = 0;
    std::size_t kept = 0;
  };

  /// Makes the outer list of pairs.
  Yield find_pairs(const SortedGrid& grid, const Space& space, double skin, bool any_fixed, Block& block);
  /// The pairs of a sorted slot and one of a range of ghosts. They last until the next call.
  std::span<const Pair> find_ghost_pairs(const SortedGrid& grid, const Space& space, double skin, Index first,
                                         Index end);

  /// Makes the inner lists from the outer ones.
  void sift(const Space& space, const Sieve& sieve, Block& block);
  /// The same, just after the block's forces were found. Its contacts are then exactly the pairs that touch, so they
  /// need not be looked up. That does not hold among shapes or clumps.
  void sift_after_forces(const Space& space, const Sieve& sieve, Block& block);

 private:
  void select_runs(const Space& space, std::span<const PairRun> runs, double skin, Yield& yield);
  std::span<const Pair> unpack_outer(const Block& block);
  void set_inner(std::size_t count, const Sieve& sieve, Block& block);

  std::vector<Pair> candidates_;
  std::vector<Pair> kept_;
};

}  // namespace carom::soft
