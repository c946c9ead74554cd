#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "soft/law/contacts.hpp"
#include "soft/neighbours/respites.hpp"

namespace carom::soft {

/// Slot i is near wall j.
struct WallNeighbour : Pair {
  Index facets_end = 0;  ///< its facets follow those of the neighbour before
};

/// The pairs of one block, in five bytes each. They are much of a large scene's memory.
struct PackedPairs {
  std::vector<std::uint8_t> i;  ///< counted from the block's first slot
  std::vector<Index> j;

  [[nodiscard]] std::size_t size() const { return j.size(); }
  void push_back(const Pair& pair) {
    i.push_back(static_cast<std::uint8_t>(pair.i));
    j.push_back(pair.j);
  }
  void reserve_more(std::size_t count) {
    i.reserve(size() + count);
    j.reserve(size() + count);
  }
  void assign(std::span<const Pair> pairs) {
    if (pairs.size() > j.capacity() || pairs.size() < j.capacity() / 2) *this = {};
    i.resize(pairs.size());
    j.resize(pairs.size());
    std::transform(pairs.begin(), pairs.end(), i.begin(),
                   [](const Pair& pair) { return static_cast<std::uint8_t>(pair.i); });
    std::transform(pairs.begin(), pairs.end(), j.begin(), [](const Pair& pair) { return pair.j; });
  }
};

/// The bodies of one block that may soon enter or leave a probe.
struct NearProbes {
  struct Body {
    Vec start;        ///< of the present step
    double room = 0;  ///< how far it can go before it must be looked at
    Index slot = 0;
  };

  std::vector<Body> bodies;  ///< in order of slot
  double room = 0;           ///< how far the others can go. At 0 the list must be made again
  double stride = 0;         ///< the longest of the last step
};

/// What may touch the bodies in a range of slots that is small enough to stay in the cache. A pair belongs to the block
/// of its first slot. Lists of walls are in order of slot, then wall.
struct Block {
  static constexpr Index size = 256;  ///< as many as a byte can tell apart

  Index first = 0;
  Index end = 0;
  bool is_lent = false;  ///< some of its bodies are ghosts on other ranks
  bool waits = false;    ///< others' pairs reach into it, so it cannot move until all forces are found
  BlockContacts contacts;

  // The rest is the cache that VerletLists keeps.
  PackedPairs outer;
  std::size_t ghost_pairs = 0;  ///< among those
  std::vector<Pair> inner;      ///< less those that are in `contacts`, and some that a joint excludes

  std::vector<Pair> outer_walls;
  std::vector<WallNeighbour> inner_walls;
  std::vector<Index> facets;
  std::vector<Index> near_sinks;
  NearProbes near_probes;
  std::vector<Respites> respites;  ///< for each slot, among shapes

  // Among clumps. The next step takes their pairs out of the inner list, and unfolds them into these.
  std::vector<SpherePair> near_spheres;  ///< less those that are in `contacts`
  Index manifolds = 0;                   ///< how many have been numbered
  std::size_t sphere_tests = 0;          ///< what that took
  bool is_unfolded = false;

  /// In tests of one pair. Ghosts cost their messages too.
  [[nodiscard]] std::uint64_t cost_of_step() const {
    const auto& [pairs, walls, welds, wall_welds, footings, wall_footings, spheres] = contacts;
    const std::size_t moving = (pairs.layout().has(history::sliding_spring) ? 4 : 2) * std::size_t{end - first};
    return moving + outer.size() / 6 + 3 * ghost_pairs + inner.size() + 4 * inner_walls.size() + 4 * facets.size() +
           (4 + 3 * pairs.width() / 2) * (pairs.size() + 2 * spheres.size() + 4 * walls.size()) +
           5 * near_spheres.size() +
           100 * (welds.size() + wall_welds.size() + 2 * (footings.size() + wall_footings.size()));
  }

  /// Leaves some room for contacts that end, and less than a vector would.
  void reserve_inner(std::size_t count) {
    if (count > inner.capacity()) inner.reserve(count + count / 8 + 8);
  }
};

}  // namespace carom::soft
