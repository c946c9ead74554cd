#include "arranging.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/constants.hpp"
#include "setup/mend.hpp"
#include "setup/shove.hpp"

namespace carom::lab {
namespace {

/// 0.1 in place of 0.09999999999999998, since it is written into the user's text.
double tidied(double number, double size) {
  const double power = std::pow(10.0, 8 - std::floor(std::log10(size)));
  const double round = std::round(number * power) / power + 0.0;
  return std::abs(round - number) <= 8 * epsilon * size ? round : number;
}

void adopt_tidily(Setup& setup, Scene& scene) {
  for (Index body = 0; body < setup.world.size(); ++body) {
    Vec& position = setup.frame.position[body];
    if (position == scene.bodies[body].position) continue;
    const double size = largest_component(position) + setup.world.reach(body);
    for (int axis = 0; axis < scene.dimensions; ++axis) position[axis] = tidied(position[axis], size);
  }
  for (JointElement& joint : setup.world.joints) {
    if (joint.length > 0) joint.length = tidied(joint.length, joint.length);
  }
  adopt_as_start(setup, scene);
}

bool has_joint(const World& world, Index body) {
  return std::any_of(world.joints.begin(), world.joints.end(),
                     [&](const JointElement& joint) { return joint.from == body || joint.to == body; });
}

/// Whether it can lie on something: things on a track do not.
bool has_weight(const World& world, Index body) {
  return world.dimensions == 2 && world.gravity != Vec{} && !world.fixed(body);
}

/// A wall that faces up, and how far a body is above it.
struct Support {
  const RigidWall* wall = nullptr;
  Vec normal = {};
  double gap = infinity;
};

/// The nearest within `reach`. It is sought from `lift` above the centre, so a body that is put on a line lands on top.
Support support_of(const Setup& setup, Index body, double reach, double lift) {
  const PlacedBody placed = setup.placed(body);
  const Vec up = -unit(setup.world.gravity);
  const Vec probe = placed.centre + lift * up;
  const double range = placed.reach() + reach + lift;
  Support nearest;
  for (const RigidWall& wall : setup.world.walls) {
    const Clearance found = wall.nearest_within(probe, range, 0);
    if (!(found.distance < range) || dot(found.normal, up) < 0.1) continue;
    const double gap = found.distance + dot(placed.farthest_along(-found.normal) - probe, found.normal);
    if (gap < reach && gap < nearest.gap) nearest = {&wall, found.normal, gap};
  }
  return nearest;
}

Penetration deepest_overlap(const Setup& setup, Index body) {
  const PlacedBody placed = setup.placed(body);
  Penetration deepest;
  const auto consider = [&](const Penetration& found) { deepest = found.depth > deepest.depth ? found : deepest; };
  for (const RigidWall& wall : setup.world.walls) consider(penetration_of(placed, wall, 0));
  for (Index other = 0; other < setup.world.size(); ++other) {
    if (other != body) consider(penetration_of(placed, setup.placed_near(other, placed.centre)));
  }
  return deepest;
}

/// Moves one body alone out of all that it overlaps, if there is room.
void step_clear(Setup& setup, Index body) {
  constexpr int most_steps = 60;
  Vec& position = setup.frame.position[body];
  for (int step = 0; step < most_steps; ++step) {
    const Penetration found = deepest_overlap(setup, body);
    if (found.depth <= 4 * epsilon * (largest_component(position) + setup.world.reach(body))) return;
    position += found.depth * found.normal;
  }
}

/// Lays a rectangle's nearest side along a surface.
void lay_flat(Setup& setup, Index body, const Vec& normal) {
  const double slope = std::atan2(-normal.x, normal.y) + 0.0;
  setup.set_angle(body, slope + std::round((setup.frame.angle_of(body) - slope) / (pi / 2)) * pi / 2);
}

void set_down(Setup& setup, Index body, double reach, bool is_rectangle) {
  Vec& position = setup.frame.position[body];
  const Support first = support_of(setup, body, reach, setup.world.girth(body));
  if (first.wall == nullptr) {
    // It may still be over another body.
    const Vec aloft = std::exchange(position, position + reach * unit(setup.world.gravity));
    if (deepest_overlap(setup, body).depth <= 0) position = aloft;
    return;
  }
  position -= first.gap * first.normal;
  // A curve has another normal at each place, so this goes round a few times.
  for (int round = 0; round < 4; ++round) {
    const Support support = support_of(setup, body, setup.world.reach(body), 0);
    if (support.wall == nullptr) return;
    const auto lowest = [&] { return dot(setup.placed(body).farthest_along(-support.normal), support.normal); };
    const double surface = lowest() - support.gap;
    if (is_rectangle) lay_flat(setup, body, support.normal);
    position += (surface - lowest()) * support.normal;
  }
}

bool is_rectangle(const Scene& scene, const Body& body) {
  return std::any_of(scene.shapes.begin(), scene.shapes.end(),
                     [&](const NamedShape& shape) { return shape.name == body.shape_name && shape.size; });
}

}  // namespace

void place(Scene& scene, std::size_t body, const Placing& placing) {
  const auto index = static_cast<Index>(body);
  Setup setup = listed_part_of(scene);
  const World& world = setup.world;
  if (placing.angle) turn_to(*placing.angle, index, setup);
  setup.frame.position[body] = placing.position;
  if (has_joint(world, index)) {
    mend_joints(setup, index);
  } else if (!world.fixed(index)) {
    if (placing.reach > 0 && has_weight(world, index))
      set_down(setup, index, placing.reach, is_rectangle(scene, scene.bodies[body]));
    step_clear(setup, index);
  }
  adopt_tidily(setup, scene);
}

void set_length(Scene& scene, std::size_t joint, double length) {
  Setup setup = listed_part_of(scene);
  JointElement& element = setup.world.joints[joint];
  // A rope that is taut stays so.
  if (norm(setup.frame.joints[joint].span) > (1 - 1e-4) * element.length) element.kind = JointKind::rod;
  scene.joints[joint].length = element.length = length;
  slide_along(joint, setup);
  mend_joints(setup);
  adopt_tidily(setup, scene);
}

void clear_overlaps(Scene& scene) {
  Setup setup = listed_part_of(scene);
  mend_joints(setup);
  make_room(setup);
  adopt_tidily(setup, scene);
}

std::vector<Standing> standings_in(const Scene& scene) {
  const Setup setup = listed_part_of(scene);
  const World& world = setup.world;
  std::vector<Standing> standings;
  for (Index body = 0; body < world.size(); ++body) {
    const bool may_lie = has_weight(world, body) && !has_joint(world, body);
    const RigidWall* wall = may_lie ? support_of(setup, body, 0.05 * world.girth(body), 0).wall : nullptr;
    standings.push_back({world.mass[body], world.diameter[body], wall != nullptr ? wall->name : ""});
  }
  return standings;
}

}  // namespace carom::lab
