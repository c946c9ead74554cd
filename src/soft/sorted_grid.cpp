#include "soft/sorted_grid.hpp"

#include <cmath>
#include <numeric>
#include <span>
#include <utility>

namespace carom::soft {

SortedGrid::SortedGrid(const Box& box, double skin, Particles& particles) : skin_(skin) {
  const std::span<const Place> place(particles.place.data(), particles.size());
  double smallest = infinity;
  for (const Place& one : place) smallest = std::min(smallest, one.radius);

  // Each slot's key is first its level, and then its entry among those of all levels.
  std::vector<Index> key(place.size());
  for (Index slot = 0; slot < place.size(); ++slot) {
    const double radius = place[slot].radius;
    key[slot] = radius < 2 * smallest ? 0 : std::ilogb(radius / smallest);
    if (key[slot] >= levels_.size()) levels_.resize(key[slot] + 1);
    levels_[key[slot]].largest = std::max(levels_[key[slot]].largest, radius);
    ++levels_[key[slot]].count;
  }

  std::vector<std::vector<Vec>> samples(levels_.size());
  std::vector<Index> until_sample(levels_.size());
  for (Index slot = 0; slot < place.size(); ++slot) {
    if (until_sample[key[slot]]-- > 0) continue;
    until_sample[key[slot]] = levels_[key[slot]].count / Cells::sample_size;
    samples[key[slot]].push_back(place[slot].position);
  }
  Index entries = 0;
  Index slots = 0;
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    Level& level = levels_[i];
    if (level.count == 0) continue;
    level.cells = Cells(box, 2 * level.largest + skin, samples[i], level.count);
    level.first_entry = std::exchange(entries, entries + level.cells.size());
    level.end_slot = slots += level.count;
  }

  // A counting sort.
  starts_.assign(entries + 1, 0);
  for (Index slot = 0; slot < place.size(); ++slot) {
    const Level& level = levels_[key[slot]];
    key[slot] = level.first_entry + level.cells.entry_of(place[slot].position);
    ++starts_[key[slot]];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<Index> from(place.size());
  for (Index slot = particles.size(); slot-- > 0;) from[--starts_[key[slot]]] = slot;
  particles.reorder(from);
}

}  // namespace carom::soft
