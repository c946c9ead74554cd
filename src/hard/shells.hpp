#pragma once

#include <vector>

#include "hard/neighbour.hpp"
#include "world/sphere_grid.hpp"

namespace carom::hard {

/// Who can hit whom, in two and three dimensions. Each body has a shell, a sphere a little larger than itself, and can
/// only meet bodies whose shells overlap its own. When it reaches its shell it gets a new one, sized so that it has a
/// handful of neighbours whether it is in a crowd or alone.
class Shells {
 public:
  Shells() = default;
  Shells(const World& world, const Frame& frame);

  [[nodiscard]] const std::vector<Neighbour>& neighbours_of(Index body) const { return neighbours_[body]; }

  /// False in a scene so small that everything is everything's neighbour for good.
  [[nodiscard]] bool are_bounded() const { return !skin_.empty(); }
  [[nodiscard]] const Vec& centre(Index body) const { return grid_[body].centre; }
  /// How far the body may stray from the centre.
  [[nodiscard]] double leash(Index body) const { return 0.999 * skin_[body]; }

  /// Centres a body's shell on `position`, which is inside the box.
  void renew(const World& world, Index body, const Vec& position);

 private:
  bool find_neighbours(const World& world, Index body, const SphereGrid::Sphere& shell, std::size_t most);
  void join(const World& world, Index body, const Vec& position);

  SphereGrid grid_;
  std::vector<double> skin_;
  std::vector<std::vector<Neighbour>> neighbours_;
  std::vector<Neighbour> found_;
  double thinnest_ = 0;
  double thickest_ = infinity;
};

}  // namespace carom::hard
