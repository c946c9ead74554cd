#include "world/stirring.hpp"

#include <algorithm>

#include "world/forces.hpp"

namespace carom {
namespace {

/// How far bodies can spread along an axis and still be shaken by a wall.
double width_on(const World& world, const Frame& frame, const RigidWall& shaken, int axis) {
  if (world.box.period[axis] > 0) return world.box.period[axis];
  if (shaken.is_faceted()) {
    // A paddle is no vessel.
    const Bounds& bounds = shaken.facets->bounds();
    const auto is_within = [&](const Vec& at) { return bounds.low[axis] <= at[axis] && at[axis] <= bounds.high[axis]; };
    const bool holds_all = std::all_of(frame.position.begin(), frame.position.end(), is_within);
    return holds_all ? bounds.high[axis] - bounds.low[axis] : infinity;
  }
  double low = -infinity;
  double high = infinity;
  for (const RigidWall& wall : world.walls) {
    if (wall.until < infinity || wall.motion.velocity != Vec{} || wall.motion.rate != 0) continue;
    if (wall.form == Primitive::tube && wall.normal[axis] == 0) return 2 * wall.radius;
    if (wall.form != Primitive::plane) continue;
    if (wall.normal[axis] == 1) low = std::max(low, wall.offset);
    if (wall.normal[axis] == -1) high = std::min(high, -wall.offset);
  }
  return high > low ? high - low : infinity;
}

/// The sum of the bodies' d, or in space d^2, over the length or the area that is shaken. 0 if their number can change.
double layers_on(const World& world, const Frame& frame, const RigidWall& shaken) {
  if (world.dimensions == 1 || world.has_sources_or_sinks()) return 0;
  const Vec way = unit(shaken.motion.amplitude);
  double section = 0;
  for (int axis = 0; axis < world.dimensions; ++axis) {
    double face = std::abs(way[axis]);
    for (int other = 0; face > 0 && other < world.dimensions; ++other)
      face *= other == axis ? 1 : width_on(world, frame, shaken, other);
    section += face;
  }
  double cover = 0;
  for (Index body = 0; body < world.size(); ++body) {
    const double diameter = world.fixed(body) ? 0 : 2 * world.girth(body);
    cover += world.dimensions == 2 ? diameter : squared(diameter);
  }
  return section > 0 ? cover / section : 0;
}

}  // namespace

Stirring stirring_of(const World& world, const Frame& frame) {
  const double e = world.rules.most(&ContactRule::restitution);
  Stirring stirring;
  for (const RigidWall& wall : world.walls) {
    // One hit adds twice a wall's speed.
    double top = 2;
    double usual = 2;
    if (wall.motion.amplitude != Vec{}) {
      // Many in time with a shaken wall build up to (1 + e) / (1 - e) times it. In a bed, collisions take out what the
      // wall puts in at a far lower temperature (Kumaran 1998), and few bodies pass four times the thermal speed.
      const double layers = layers_on(world, frame, wall);
      const double losses = (1 - e * e) * (1 + 2.2 * (world.dimensions - 1) * layers);
      const double thermal = std::sqrt(2 / losses);
      top = std::max(std::min({(1 + e) / (1 - e), 12.0, 4 * thermal}), 2.0);
      usual = std::min(std::sqrt(world.dimensions) * thermal, top);
    }
    const double speed = top_speed_of(wall, world, frame);
    stirring = {std::max(stirring.top, top * speed), std::max(stirring.usual, usual * speed)};
  }
  return stirring;
}

double longest_contact_under_shaking(const World& world, const Frame& frame) {
  constexpr double crossings_per_period = 10;
  constexpr double fewest_layers = 2.5;
  double longest = infinity;
  for (const RigidWall& wall : world.walls) {
    if (wall.motion.amplitude == Vec{}) continue;
    const double layers = std::max(layers_on(world, frame, wall), fewest_layers);
    longest = std::min(longest, 1 / (wall.motion.frequency * crossings_per_period * layers));
  }
  return longest;
}

}  // namespace carom
