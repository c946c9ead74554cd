#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "geometry/grids/sphere_grid.hpp"
#include "math/random.hpp"
#include "setup/build.hpp"

namespace carom {

/// Where a fill may put its bodies: inside a region, and clear of the walls and of the bodies placed so far.
struct Site {
  const Setup& setup;
  const World& world;
  Region region;
  SphereGrid& grid;
  const std::function<void()>& while_placing;  ///< every search calls it often

  [[nodiscard]] bool wraps(int axis) const { return region.wraps(world.box, axis); }

  [[nodiscard]] Vec draw_centre(double radius, Random& random) const {
    return region.draw_centre(world.box, radius, [&](double low, double high) { return random.uniform(low, high); });
  }

  /// The nearest centre at which a sphere is inside the region's box.
  [[nodiscard]] Vec kept_inside(const SphereGrid::Sphere& sphere) const;

  /// Whether a sphere stays out of every wall and placed body. Touching, to rounding, is allowed.
  [[nodiscard]] bool is_clear(const SphereGrid::Sphere& sphere) const;
};

/// Random centres for bodies of these radii, or nothing if they do not fit. They join the site's grid.
std::optional<std::vector<Vec>> scatter(Site& site, const std::vector<double>& radii, Random& random);

/// `count` clear sites of the widest lattice that has so many, or nothing if they do not fit.
std::optional<std::vector<Vec>> lattice(const Site& site, std::size_t count, double radius);

/// A body that may go anywhere in its site.
struct LooseBody {
  Index body = none;
  const Site* site = nullptr;
  double share = 0;  ///< for `grow`: above 0 if it has a place, which is clear for it at this share of its size
};

/// Finds places for bodies of the world all together, and puts them in the grid, which their sites share. Returns
/// `none`, or a body that found no room.
Index pack(std::span<const LooseBody> bodies, Random& random);

/// Every one is as likely as any other.
inline Quaternion random_orientation(Random& random) {
  return normalised({random.gaussian(), random.gaussian(), random.gaussian(), random.gaussian()});
}

/// The same as `pack` in a world with shapes. It turns the bodies too.
Index grow(std::span<const LooseBody> bodies, Random& random, Setup& setup);

}  // namespace carom
