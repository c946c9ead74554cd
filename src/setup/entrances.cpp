#include "setup/entrances.hpp"

#include <algorithm>
#include <utility>

#include "setup/placing.hpp"

namespace carom {
namespace {

/// A wall that stands at time 0 where this one is at `time`.
RigidWall stopped_at(double time, RigidWall wall) {
  const Pose pose = wall.motion.pose_at(time);
  WallMotion still;
  if (wall.is_faceted()) {
    still.start = -1;  // or else its pose would not be asked for
    still.pivot = pose.pivot;
    still.axis = pose.axis;
    still.extra_shift = pose.shift;
    still.extra_turns = wall.motion.turns_at(time);
  } else {
    wall.normal = pose.turn(wall.normal);
    wall.offset += dot(wall.normal, pose.place_of({}));
    wall.point = pose.place_of(wall.point);
  }
  wall.motion = still;
  wall.until = wall.exists_at(time) ? infinity : 0;
  return wall;
}

/// Fills are placed as at a start, with the walls stopped for the while.
void add_staged_fills(const Scene& fills_alone, const std::function<void()>& while_placing, Setup& setup) {
  World& world = setup.world;
  const std::vector<RigidWall> walls = world.walls;
  for (RigidWall& wall : world.walls) wall = stopped_at(setup.time, wall);
  const Index first = world.size();
  const std::size_t kinds = world.kinds.size();
  add_fills(fills_alone, Materials(fills_alone), while_placing, setup);
  world.walls = walls;

  // Each fill has had its kind from the start. Only that of a body held by hand comes after theirs.
  const bool has_stand_in = world.kinds[kinds - 1].stands_in_for != none;
  const auto surplus = static_cast<Index>(world.kinds.size() - kinds + (has_stand_in ? 1 : 0));
  for (Index body = first; body < world.size(); ++body) world.kind[body] -= surplus;
  world.kinds.resize(kinds);
}

}  // namespace

void add_entrants(const Scene& before, const Scene& scene, std::size_t stage,
                  const std::function<void()>& while_placing, Setup& setup) {
  const std::string& name = before.stages[stage].name;
  if (std::any_of(before.fills.begin(), before.fills.end(), [&](const Fill& fill) { return fill.stage == name; })) {
    Scene fills_alone = scene;
    for (std::size_t i = 0; i < scene.fills.size(); ++i)
      fills_alone.fills[i].stage = before.fills[i].stage == name ? "" : name;
    // Far from any seed that a user would try next.
    fills_alone.run.seed += static_cast<std::int64_t>(stage) << 50U;
    add_staged_fills(fills_alone, while_placing, setup);
  }
  for (std::size_t i = 0; i < scene.bonds.size(); ++i) {
    if (before.bonds[i].stage == name) add_bonds_of(scene, i, setup);
  }
}

}  // namespace carom
