#include "world/pressing.hpp"

#include <algorithm>

namespace carom {
namespace {

/// The bodies that a wall may press, as one block.
struct Bulk {
  Bounds bounds;
  double count = 0;
  double cubes = 0;  ///< the volume of the cubes round them
  double finest = infinity;

  Bulk(const World& world, const Frame& frame) {
    for (Index body = 0; body < world.size(); ++body) {
      if (world.fixed(body)) continue;
      const double reach = world.reach(body);
      bounds.include(frame.position[body] - Vec{reach, reach, reach});
      bounds.include(frame.position[body] + Vec{reach, reach, reach});
      ++count;
      cubes += cube_of(world.diameter[body], world.dimensions);
      finest = std::min(finest, 2 * world.girth(body));
    }
    for (const Pour& pour : world.pours) {
      bounds.include(pour.region.low);
      bounds.include(pour.region.high);
    }
  }

  static double cube_of(double side, int dimensions) {
    double volume = 1;
    for (int axis = 0; axis < dimensions; ++axis) volume *= side;
    return volume;
  }

  /// The area of its shadow along a direction.
  [[nodiscard]] double section(const Vec& way, int dimensions) const {
    const Vec size = bounds.high - bounds.low;
    double area = 0;
    for (int axis = 0; axis < dimensions; ++axis) {
      double face = std::abs(way[axis]);
      for (int other = 0; other < dimensions; ++other) face *= other == axis ? 1 : size[other];
      area += face;
    }
    return area;
  }
};

/// How far a wall is from the far side of the bulk, or from the plane beyond that.
double depth_before(const World& world, const RigidWall& wall, const Bulk& bulk, double time) {
  const Vec& way = wall.motion.load.way;
  const Vec middle = bulk.bounds.middle();
  double half = 0;
  for (unsigned corner = 0; corner < 8; ++corner) half = std::max(half, dot(way, bulk.bounds.corner(corner) - middle));
  double beyond = infinity;
  for (const RigidWall& other : world.walls) {
    if (other.form != Primitive::plane || !other.exists_at(time)) continue;
    const Clearance plane = other.nearest_within(middle, infinity, time);
    if (const double facing = -dot(plane.normal, way); facing > 0.5) beyond = std::min(beyond, plane.distance / facing);
  }
  const double near = wall.exists_at(time) ? std::abs(wall.nearest_within(middle, infinity, time).distance) : 0;
  return near + (beyond < infinity ? std::max(beyond, half) : half);
}

}  // namespace

Pressing pressing_of(const World& world, const Frame& frame, Index wall, double time) {
  const SlidingLoad& load = world.walls[wall].motion.load;
  const Bulk bulk(world, frame);
  if (bulk.count == 0) return {};
  const int dimensions = world.dimensions;
  const double section = bulk.section(load.way, dimensions);
  // Packed grains take up somewhat less room than their cubes, and a bed gives a little however it is packed.
  const double packed = (dimensions > 1 ? 0.85 : 1) * bulk.cubes / section;
  const double travel = std::max(depth_before(world, world.walls[wall], bulk, time) - packed, 0.01 * bulk.finest);
  const double speed = wall < frame.slides.size() ? frame.slides[wall].speed : 0;
  return {std::min(bulk.count, (dimensions > 1 ? 2 : 1) * section / Bulk::cube_of(bulk.finest, dimensions - 1)),
          load.force * travel + load.mass * squared(speed) / 2};
}

}  // namespace carom
