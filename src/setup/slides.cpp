#include "setup/slides.hpp"

#include "scene/check.hpp"

namespace carom {
namespace {

bool is_free_at(double time, const RigidWall& wall) {
  return wall.motion.load.acts() && wall.exists_at(time) && time >= wall.motion.start;
}

}  // namespace

void add_drives(const Wall& wall, WallMotion& motion) {
  if (!waypoints_of(wall).empty()) motion.table = std::make_shared<const MotionTable>(waypoints_of(wall));
  if (norm(wall.force) == 0) return;
  const Vec way = unit(wall.force);
  motion.load = {way, norm(wall.force), 0, dot(way, wall.velocity)};
  motion.velocity = across(way, wall.velocity);
}

void find_laps(const Box& box, RigidWall& wall) {
  wall.laps = box;
  for (int axis = 0; axis < 3; ++axis) {
    const WallMotion& motion = wall.motion;
    const bool travels = motion.travels_along(axis) || motion.extra_shift[axis] != 0;
    const bool tilts = (motion.rate != 0 || motion.extra_turns != 0) && std::abs(motion.axis[axis]) != 1;
    if (!wall.is_faceted() || !travels || tilts) wall.laps.period[axis] = 0;
  }
}

void start_slides(Setup& setup) {
  const World& world = setup.world;
  setup.frame.slides.assign(world.has_loaded_walls() ? world.walls.size() : 0, {});
  for (std::size_t wall = 0; wall < setup.frame.slides.size(); ++wall) {
    if (is_free_at(setup.time, world.walls[wall]))
      setup.frame.slides[wall].speed = world.walls[wall].motion.load.launch;
  }
}

void continue_slides(const World& old, const Frame& now, Setup& setup) {
  start_slides(setup);
  for (Index was = 0; was < now.slides.size(); ++was) {
    const Index wall = renumber_wall(old, setup.world, was);
    const SlidingLoad& before = old.walls[was].motion.load;
    if (wall == none || !before.acts()) continue;
    WallMotion& motion = setup.world.walls[wall].motion;
    motion.extra_shift += now.slides[was].travel * before.way;
    // It keeps its speed, unless it has been given another velocity along its force.
    const bool goes_on = is_free_at(setup.time, old.walls[was]) && is_free_at(setup.time, setup.world.walls[wall]);
    if (goes_on && before.launch * before.way == motion.load.launch * motion.load.way)
      setup.frame.slides[wall].speed = now.slides[was].speed * dot(before.way, motion.load.way);
  }
}

}  // namespace carom
