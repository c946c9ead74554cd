#include "soft/neighbours/pair_search.hpp"

#include <algorithm>
#include <array>

namespace carom::soft {
namespace {

/// Drops the `near` pairs that are among the block's `contacts`. Returns how many are left.
std::size_t drop_contacts(std::span<Pair> near, const Block& block, const ContactList<Pair>& contacts) {
  // Each slot's first few partners are compared at once, without a branch. No partner is 0, since i < j.
  constexpr Index few = 4;
  std::array<std::array<Index, few>, Block::size> partners;
  std::fill_n(partners.begin(), block.end - block.first, std::array<Index, few>{});
  std::vector<Pair> more;
  for (const Pair& pair : contacts.keys()) {
    std::array<Index, few>& known = partners[pair.i - block.first];
    if (known.back() != 0) more.push_back({pair.i, known.back()});
    known = {pair.j, known[0], known[1], known[2]};
  }
  std::sort(more.begin(), more.end());

  std::size_t count = 0;
  for (const Pair pair : near) {
    const std::array<Index, few>& known = partners[pair.i - block.first];
    Index found = 0;
    for (const Index partner : known) found += static_cast<Index>(partner == pair.j);
    if (known.back() != 0 && std::binary_search(more.begin(), more.end(), pair)) found = 1;
    near[count] = pair;
    count += 1 - found;
  }
  return count;
}

}  // namespace

std::size_t PairSearch::find_pairs(const SortedGrid& grid, const Space& space, double skin, bool any_fixed,
                                   Block& block) {
  std::size_t tested = 0;
  std::size_t candidates = 0;
  std::size_t kept = 0;
  const auto select = [&] {
    make_room(kept_, kept + candidates);
    kept += select_pairs(space, {candidates_.data(), candidates}, skin, kept_.data() + kept);
    tested += candidates;
    candidates = 0;
  };

  for (Index i = block.first; i < block.end; ++i) {
    grid.for_candidates(i + 1, space.place[i], [&](Index first, Index end) {
      // Writing whole groups, needed or not, spares a mispredicted branch on most runs.
      constexpr Index group = 12;
      make_room(candidates_, candidates + (end - first) + group);
      Pair* out = candidates_.data() + candidates;
      Index j = first;
      do {
        for (Index k = 0; k < group; ++k) *out++ = {i, j++};
      } while (j < end);
      candidates += end - first;
    });
    if (candidates > 1024) select();
  }
  select();
  if (any_fixed) {
    const auto are_fixed = [&](const Pair& pair) {
      return space.motion[pair.i].inverse_mass + space.motion[pair.j].inverse_mass == 0;
    };
    kept = std::remove_if(kept_.data(), kept_.data() + kept, are_fixed) - kept_.data();
  }
  block.outer.assign({kept_.data(), kept});
  return tested;
}

std::span<const Pair> PairSearch::find_ghost_pairs(const SortedGrid& grid, const Space& space, double skin, Index first,
                                                   Index end) {
  std::size_t kept = 0;
  for (Index ghost = first; ghost < end; ++ghost) {
    std::size_t candidates = 0;
    grid.for_candidates(0, space.place[ghost], [&](Index from, Index to) {
      make_room(candidates_, candidates + (to - from));
      for (Index slot = from; slot < to; ++slot) candidates_[candidates++] = {slot, ghost};
    });
    make_room(kept_, kept + candidates);
    kept += select_pairs(space, {candidates_.data(), candidates}, skin, kept_.data() + kept);
  }
  return {kept_.data(), kept};
}

std::span<const Pair> PairSearch::unpack_outer(const Block& block) {
  make_room(candidates_, block.outer.size());
  make_room(kept_, block.outer.size());
  unpack(block.outer, block.first, candidates_.data());
  return {candidates_.data(), block.outer.size()};
}

void PairSearch::set_inner(std::size_t count, const Sieve& sieve, Block& block) {
  if (block.contacts.welds.size() > 0) count = drop_contacts({kept_.data(), count}, block, block.contacts.welds);
  block.inner.clear();
  block.reserve_inner(count);
  block.inner.assign(kept_.data(), kept_.data() + count);
  block.near_spheres.clear();
  block.sphere_tests = block.manifolds = 0;
  block.is_unfolded = false;
  block.inner_walls.clear();
  block.facets.clear();
  for (const Pair& pair : block.outer_walls) sieve.broad_phase.list_inner(pair, sieve.skin, block);
}

void PairSearch::sift(const Space& space, const Sieve& sieve, Block& block) {
  const std::span<const Pair> outer = unpack_outer(block);
  const std::size_t near = select_pairs(space, outer, sieve.skin, kept_.data());
  set_inner(drop_contacts({kept_.data(), near}, block, block.contacts.pairs), sieve, block);
}

void PairSearch::sift_after_forces(const Space& space, const Sieve& sieve, Block& block) {
  const std::span<const Pair> outer = unpack_outer(block);
  set_inner(select_pairs_apart(space, outer, sieve.skin, kept_.data()), sieve, block);
}

}  // namespace carom::soft
