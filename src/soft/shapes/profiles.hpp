#pragma once

#include <memory>
#include <vector>

#include "soft/shapes/profile.hpp"
#include "world/world.hpp"

namespace carom::soft {

/// What a world's shapes meet: the profile of each kind of body, and the sides of all polylines.
class Profiles {
 public:
  explicit Profiles(const World& world);

  /// Null if its bodies are round.
  [[nodiscard]] const Profile* of_kind(Index kind) const { return kinds_[kind].get(); }

  /// Each piece of a polyline is here twice, with its faces at 2 n and 2 n + 1, and a spline as arcs. Where
  /// pieces meet, their sides follow each other, also from one still wall to another.
  [[nodiscard]] const std::vector<Side>& wall_sides() const { return wall_sides_; }
  /// Appends the numbers of a facet's sides, and of those that they lead on to.
  void list_sides(Index wall, Index facet, std::vector<Index>& sides) const {
    for (Index side = first_sides_[wall][facet]; side < first_sides_[wall][facet + 1]; ++side)
      sides.insert(sides.end(), {wall_sides_[side].before, side, wall_sides_[side].after});
  }
  /// The first of the walls that this one may be joined to. They have one pose.
  [[nodiscard]] Index surface_of(Index wall) const { return surfaces_[wall]; }

 private:
  [[nodiscard]] std::vector<std::vector<Vec2>> corners_on(const World& world, Index wall, double tolerance) const;
  void add_wall(const World& world, Index index, double girth);
  void join_wall_sides(double tolerance);

  std::vector<std::shared_ptr<const Profile>> kinds_;
  std::vector<Side> wall_sides_;
  std::vector<std::vector<Index>> first_sides_;
  std::vector<Index> surfaces_;
};

}  // namespace carom::soft
