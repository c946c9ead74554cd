#pragma once

#include <vector>

#include "geometry/grids/sphere_grid.hpp"
#include "hard/motion/trajectories.hpp"
#include "hard/search/neighbour_table.hpp"

namespace carom::hard {

/// The broad phase: who can hit whom, off a track. Each body has a shell, a sphere a little larger than itself, and can
/// only meet bodies whose shells overlap its own. When it reaches its shell it gets a new one, sized so that it has a
/// handful of neighbours whether it is in a crowd or alone.
class Shells {
 public:
  Shells() = default;
  /// Every body must be halted, inside the box.
  explicit Shells(const Trajectories& trajectories);

  /// Walls come first.
  [[nodiscard]] std::span<const Neighbour> neighbours_of(Index body) const { return neighbours_[body]; }

  /// False in a scene so small that everything is everything's neighbour for good.
  [[nodiscard]] bool are_bounded() const { return thinnest_ > 0; }
  [[nodiscard]] const Vec& centre(Index body) const { return grid_[body].centre; }
  /// How far a body of this radius may stray from the centre.
  [[nodiscard]] double leash(Index body, double radius) const { return 0.999 * (grid_[body].radius - radius); }

  /// Centres a body's shell on `position`, which is inside the box.
  void renew(const Trajectories& trajectories, Index body, const Vec& position);

  void prefetch(Index body) const {
    neighbours_.prefetch(body);
    if (are_bounded()) fetch_early(&grid_[body]);
  }

  void transfer(Archive& archive, const Trajectories& trajectories);

 private:
  bool find_neighbours(const World& world, Index body, const SphereGrid::Sphere& shell, std::size_t most);
  void fit(const Trajectories& trajectories, Index body, const Vec& position, double skin);
  void list_found(const Trajectories& trajectories, Index body);

  SphereGrid grid_;
  NeighbourTable neighbours_;
  std::vector<Index> overlapping_;
  std::vector<Neighbour> found_;
  double shortest_period_ = infinity;
  double thinnest_ = 0;
  double thickest_ = infinity;
};

}  // namespace carom::hard
