#pragma once

#include <vector>

#include "soft/contacts.hpp"

namespace carom::soft {

/// Slot i is near wall j.
struct WallNeighbour : Pair {
  Index facets_end = 0;  ///< its facets follow those of the neighbour before
};

/// What may touch the bodies in a range of slots that is small enough to stay in the cache. A pair belongs to the block
/// of its first slot. Lists of walls are in order of slot, then wall.
struct Block {
  static constexpr Index size = 256;

  Index first = 0;
  Index end = 0;
  bool waits = false;  ///< another thread's pairs reach into it, so it cannot move until all forces are found
  BlockContacts contacts;

  std::vector<Pair> outer;
  std::vector<Pair> inner;  ///< less those that are in `contacts`

  std::vector<Pair> outer_walls;
  std::vector<WallNeighbour> inner_walls;
  std::vector<Index> facets;
  std::vector<Index> near_sinks;
};

/// Gives the blocks their contacts, after the particles have been reordered. `old_body` is the body that was in each
/// slot when the contacts were listed.
void refile(std::vector<BlockContacts> contacts, const std::vector<Index>& old_body, const Particles& particles,
            const memory::Widths& widths, std::vector<Block>& blocks);

}  // namespace carom::soft
