#pragma once

#include <vector>

#include "base/large_vector.hpp"
#include "geometry/grids/cells.hpp"

namespace carom {

/// Finds the spheres near a point, among spheres of any sizes that come and move one at a time. Each doubling of size
/// has a grid of its own, so that a few large spheres do not coarsen the search among the small ones.
class SphereGrid {
 public:
  struct alignas(32) Sphere {
    Vec centre;
    double radius = 0;
  };

  SphereGrid() = default;
  /// The search is quickest for spheres of `usual_radius` or a little less, and for its doublings.
  SphereGrid(const Box& box, double usual_radius) : box_(box), usual_radius_(usual_radius) {}

  /// Adds a sphere, or moves the one that has this number.
  void place(Index id, const Sphere& sphere);
  void reserve(Index count) {
    spheres_.reserve(count);
    next_.reserve(count);
  }

  [[nodiscard]] const Sphere& operator[](Index id) const { return spheres_[id]; }

  /// Calls visit(id) once for each sphere that may overlap `probe` or its periodic images, until that returns false.
  /// Returns whether it got through all of them.
  template <class Visit>
  bool for_each_near(const Sphere& probe, Visit&& visit) const {
    bool going = true;
    for (const Level& level : levels_) {
      if (level.count == 0 || !going) continue;
      level.cells.for_runs_near(probe.centre, probe.radius + level.largest, [&](Index first, Index end) {
        for (Index entry = first; going && entry < end; ++entry) {
          for (Index id = level.heads[entry]; going && id != none; id = next_[id]) going = visit(id);
        }
      });
    }
    return going;
  }

  /// Lists the spheres, all inside the box, that overlap `probe` or its periodic images, and some that miss by
  /// rounding. Gives up, returning false, once it has more than `most`. It is quicker than the above, and finds them in
  /// another order.
  bool find_overlapping(const Sphere& probe, std::size_t most, std::vector<Index>& found) const;

  /// For a grid that holds the spheres from 0 to `count`.
  void transfer(Archive& archive, const Box& box, Index count);

 private:
  struct Level {
    Cells cells;
    LargeVector<Index> heads{none};  ///< of a list through `next_`, for each entry of the table
    double largest = 0;
    std::size_t count = 0;
    std::size_t planned_count = 0;
    std::size_t placements = 0;  ///< since the table was planned
  };

  [[nodiscard]] std::size_t level_number_for(double radius) const;
  [[nodiscard]] std::vector<Index> members_of(const Level& level) const;
  Level& level_for(double radius);
  void link(Level& level, Index id);
  void unlink(Index id);
  void replan(Level& level);

  Box box_;
  double usual_radius_ = 1;
  std::vector<Level> levels_;
  LargeVector<Sphere> spheres_;
  LargeVector<Index> next_;
};

}  // namespace carom
