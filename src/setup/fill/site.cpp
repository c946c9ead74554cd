#include "setup/fill/site.hpp"

#include <algorithm>

namespace carom {

Vec Site::kept_inside(const SphereGrid::Sphere& sphere) const {
  Vec centre = sphere.centre;
  for (int axis = 0; axis < world.dimensions; ++axis) {
    if (wraps(axis)) continue;
    centre[axis] =
        std::max(std::min(centre[axis], region.high[axis] - sphere.radius), region.low[axis] + sphere.radius);
  }
  return centre;
}

bool Site::is_clear(const SphereGrid::Sphere& sphere) const {
  const double rounding = 4 * epsilon * (largest_component(sphere.centre) + sphere.radius);
  const double radius = sphere.radius - rounding;
  const auto is_away = [&](const RigidWall& wall) {
    return wall.nearest_within(sphere.centre, radius, 0).distance >= radius;
  };
  return region.cylinder_holds(sphere.centre, radius) && std::all_of(world.walls.begin(), world.walls.end(), is_away) &&
         grid.for_each_near(sphere, [&](Index other) {
           if (!world.is_round(other))
             return penetration_of({nullptr, radius, sphere.centre}, setup.placed_near(other, sphere.centre)).depth ==
                    0;
           return squared(world.box.nearest_image(grid[other].centre - sphere.centre)) >=
                  squared(grid[other].radius + radius);
         });
}

}  // namespace carom
