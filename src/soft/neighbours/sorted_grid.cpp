#include "soft/neighbours/sorted_grid.hpp"

#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace carom::soft {

SortedGrid::SortedGrid(const Box& box, double skin, Particles& particles, const ThreadTeam& team) : skin_(skin) {
  // Each slot's key is first its level, and then its entry among those of all levels.
  std::vector<Index> key = classify(particles, team);
  starts_.assign(lay_cells(box, particles, key) + 1, 0);
  team.split(key.size(), [&](Index first, Index end) {
    for (Index slot = first; slot < end; ++slot) {
      const Level& level = levels_[key[slot]];
      key[slot] = level.first_entry + level.cells.entry_of(particles.place[slot].position);
    }
  });

  // A counting sort.
  for (const Index entry : key) ++starts_[entry];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<Index> from(key.size());
  for (Index slot = particles.size(); slot-- > 0;) from[--starts_[key[slot]]] = slot;
  particles.reorder(from, team);
}

std::vector<Index> SortedGrid::classify(const Particles& particles, const ThreadTeam& team) {
  std::vector<Index> level_of(particles.size());
  std::vector<std::vector<Level>> parts(team.size());
  team.run([&](int member) {
    std::vector<Level>& levels = parts[member];
    const auto [first, end] = team.part_of(particles.size(), member);
    for (std::size_t slot = first; slot < end; ++slot) {
      const double radius = particles.place[slot].radius;
      const Index level = level_of[slot] = particles.size_class_for(radius);
      if (level >= levels.size()) levels.resize(level + 1);
      levels[level].largest = std::max(levels[level].largest, radius);
      ++levels[level].count;
    }
  });
  for (const std::vector<Level>& part : parts) {
    levels_.resize(std::max(levels_.size(), part.size()));
    for (std::size_t level = 0; level < part.size(); ++level) {
      levels_[level].largest = std::max(levels_[level].largest, part[level].largest);
      levels_[level].count += part[level].count;
    }
  }
  return level_of;
}

Index SortedGrid::lay_cells(const Box& box, const Particles& particles, const std::vector<Index>& level_of) {
  std::vector<std::vector<Vec>> samples(levels_.size());
  std::vector<Index> until_sample(levels_.size());
  for (Index slot = 0; slot < level_of.size(); ++slot) {
    const Index level = level_of[slot];
    if (until_sample[level]-- > 0) continue;
    until_sample[level] = levels_[level].count / Cells::sample_size;
    samples[level].push_back(particles.place[slot].position);
  }
  Index entries = 0;
  Index slots = 0;
  for (std::size_t i = 0; i < levels_.size(); ++i) {
    Level& level = levels_[i];
    if (level.count == 0) continue;
    level.cells = Cells(box, 2 * level.largest + skin_, samples[i], level.count);
    level.first_entry = std::exchange(entries, entries + level.cells.size());
    level.end_slot = slots += level.count;
  }
  return entries;
}

std::vector<Index> SortedGrid::class_ends() const {
  std::vector<Index> ends;
  for (const Level& level : levels_) {
    if (level.count > 0) ends.push_back(level.end_slot);
  }
  return ends;
}

Index SortedGrid::usual_lead(const Particles& particles) const {
  std::array<Index, 31> leads{};
  for (std::size_t sample = 0; sample < leads.size() && particles.size() > 0; ++sample) {
    const auto slot = static_cast<Index>(sample * particles.size() / leads.size());
    const Index level_end = std::find_if(levels_.begin(), levels_.end(), [&](const Level& level) {
                              return slot < level.end_slot;
                            })->end_slot;
    for_candidates(slot, particles.place[slot], [&](Index /*first*/, Index end) {
      if (end <= level_end) leads[sample] = std::max(leads[sample], end - slot);
    });
  }
  std::sort(leads.begin(), leads.end());
  return leads[leads.size() / 2];
}

}  // namespace carom::soft
