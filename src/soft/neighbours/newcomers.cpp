#include "soft/neighbours/neighbour_lists.hpp"

// How the lists take in a poured body without being made again.

namespace carom::soft {

void NeighbourLists::welcome(const World& world, Particles& particles, const BodyRecord& newcomer) {
  const Index slot = comm_.is_divided()
                         ? ghosts_.welcome(world, domains_, particles, newcomer, skins_.outer() + 2 * drift_)
                         : particles.add(world, newcomer);
  if (slot != none) list_newcomer(world, particles, slot);
  if (++newcomers_ >= most_newcomers_) travel_ = swept_ = infinity;
}

void NeighbourLists::list_newcomer(const World& world, const Particles& particles, Index newcomer) {
  const Place& place = particles.place[newcomer];
  const bool is_own = newcomer < particles.size();
  make_blocks(particles.size());
  if (is_own && comm_.is_divided()) blocks_.back().is_lent = true;
  partition_.extend(blocks_, newcomer);

  // It is listed as if it had been here before the others drifted.
  const auto list_if_near = [&](Index slot) {
    const double reach = place.radius + particles.place[slot].radius + skins_.outer() + drift_;
    if (!(squared(world.box.nearest_image(particles.place[slot].position - place.position)) < reach * reach)) return;
    if (!ghosts_.has_pair(particles, slot, newcomer)) return;
    const Pair pair{std::min(slot, newcomer), std::max(slot, newcomer)};
    Block& block = blocks_[pair.i / Block::size];
    block.outer.push_back(pair);
    block.inner.push_back(pair);
  };
  for_each_near(place.position, place.radius, list_if_near);
  if (!is_own) return;
  for (Index ghost = ghosts_.first(); ghost < ghosts_.end(); ++ghost) list_if_near(ghost);
  gauge_.mark_next(place.position);

  Block& block = blocks_.back();
  const WallBroadPhase broad_phase(world, particles, time_);
  const std::size_t listed = block.outer_walls.size();
  broad_phase.list_outer(newcomer, skins_.outer(), step_, block);
  for (std::size_t k = listed; k < block.outer_walls.size(); ++k) {
    broad_phase.list_inner(block.outer_walls[k], inner_skin_, block);
  }
}

}  // namespace carom::soft
