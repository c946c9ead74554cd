#pragma once

#include <algorithm>
#include <vector>

#include "geometry/grids/cells.hpp"
#include "soft/bodies/particles.hpp"

namespace carom::soft {

/// Sorts the particles by size class and then by cell, so that a row of cells is a range of slots. Each doubling of
/// size has a grid of its own, and a pair is found by its smaller body.
class SortedGrid {
 public:
  SortedGrid() = default;
  /// Reorders `particles`. The grid finds every pair whose gap is less than `skin`.
  SortedGrid(const Box& box, double skin, Particles& particles, const ThreadTeam& team);

  /// The slot at which each size class ends.
  [[nodiscard]] std::vector<Index> class_ends() const;

  /// How many slots later than a body its last neighbour of like size usually is.
  [[nodiscard]] Index usual_lead(const Particles& particles) const;

  /// Calls visit(first, end) for ranges of slots, from `from` on, that hold all the neighbours there of a body at
  /// `place`, none twice.
  template <class Visit>
  void for_candidates(Index from, const Place& place, Visit&& visit) const {
    for (const Level& level : levels_) {
      if (level.end_slot <= from) continue;
      const Index* starts = starts_.data() + level.first_entry;
      const auto visit_slots = [&](Index first, Index end) {
        if (starts[end] > from) visit(std::max(starts[first], from), starts[end]);
      };
      const double reach = place.radius + level.largest + skin_;
      if (place.radius <= level.largest) {
        level.cells.for_runs_around(place.position, reach, visit_slots);
      } else {
        level.cells.for_runs_near(place.position, reach, visit_slots);
      }
    }
  }

  /// The same for each of a range of sorted slots, and its neighbours in later slots. Calls visit(slot, first, end),
  /// where a range may be empty, or even end before it begins. Returns how many grids were looked into in all.
  template <class Visit>
  std::size_t for_later_candidates(const Place* places, Index first_slot, Index end_slot, Visit&& visit) const {
    constexpr Index few = 8;  // are quicker to test than to look up
    std::size_t looks = 0;
    for (const Level& level : levels_) {
      const Index* const starts = starts_.data() + level.first_entry;
      const Cells cells = level.cells;
      const double beyond = level.largest + skin_;
      const Index end = std::min(end_slot, level.end_slot);
      for (Index slot = first_slot; slot < end; ++slot) {
        const auto visit_slots = [&](Index from, Index to) { visit(slot, std::max(from, slot + 1), to); };
        if (level.count <= few) {
          visit_slots(level.end_slot - level.count, level.end_slot);
          continue;
        }
        ++looks;
        cells.for_runs_around(places[slot].position, places[slot].radius + beyond,
                              [&](Index from, Index to) { visit_slots(starts[from], starts[to]); });
      }
    }
    return looks;
  }

 private:
  struct Level {
    Cells cells;
    double largest = 0;
    Index count = 0;
    Index first_entry = 0;
    Index end_slot = 0;
  };

  /// Makes the levels, and returns each slot's.
  std::vector<Index> classify(const Particles& particles, const ThreadTeam& team);
  /// Returns the number of entries in all.
  Index lay_cells(const Box& box, const Particles& particles, const std::vector<Index>& level_of);

  double skin_ = 0;
  std::vector<Level> levels_;
  std::vector<Index> starts_;  ///< the first slot of each entry of each level, and one past the last
};

}  // namespace carom::soft
