#include "soft/neighbours/pair_search.hpp"

#include <algorithm>
#include <array>
#include <utility>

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

[[gnu::noinline]] void PairSearch::select_runs(const Space& space, std::span<const PairRun> runs, double skin,
                                               Yield& yield) {
  std::size_t count = 0;
  for (const PairRun& run : runs) count += run.end - run.first;
  make_room(candidates_, count + PairRun::excess);
  make_room(kept_, yield.kept + count);
  unpack(runs, candidates_.data());
  yield.kept += select_pairs(space, {candidates_.data(), count}, skin, kept_.data() + yield.kept);
  yield.tested += count;
}

[[gnu::flatten]] PairSearch::Yield PairSearch::find_pairs(const SortedGrid& grid, const Space& space, double skin,
                                                          bool any_fixed, Block& block) {
  Yield yield;
  std::array<PairRun, 256> runs;
  std::size_t count = 0;
  yield.looks = grid.for_later_candidates(space.place, block.first, block.end, [&](Index i, Index first, Index end) {
    runs[count] = {i, first, end};
    count += first < end ? 1 : 0;
    if (count == runs.size()) select_runs(space, {runs.data(), std::exchange(count, 0)}, skin, yield);
  });
  select_runs(space, {runs.data(), count}, skin, yield);
  std::size_t& kept = yield.kept;
  if (any_fixed) {
    const auto are_fixed = [&](const Pair& pair) {
      return space.motion[pair.i].inverse_mass + space.motion[pair.j].inverse_mass == 0;
    };
    kept = std::remove_if(kept_.data(), kept_.data() + kept, are_fixed) - kept_.data();
  }
  block.outer.assign({kept_.data(), kept});
  return yield;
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
