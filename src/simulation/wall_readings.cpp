#include <limits>

#include "simulation/state.hpp"

// Where the walls are, and what has been done to them.

namespace carom {
namespace {

Slide slide_in(const Frame& frame, std::size_t wall) {
  return wall < frame.slides.size() ? frame.slides[wall] : Slide{};
}

/// What is taken from a tile's totals, and over what time, to give their means.
struct MapSpan {
  const std::vector<TileAccount>* earlier = nullptr;
  double length = 0;
};

MapSpan map_span_of(const Observation& seen, const Baseline& baseline, std::size_t wall) {
  const WallAccount& account = seen.ledger.walls[wall];
  const auto& mark = baseline.warmed_up;
  if (mark && mark->time < seen.time) {
    const WallAccount& then = mark->ledger.walls[wall];
    if (then.tiles.size() == account.tiles.size() && then.mapped_since == account.mapped_since)
      return {&then.tiles, seen.time - mark->time};
  }
  return {nullptr, seen.time - account.mapped_since};
}

void add_tile(const Triangle& tile, const Pose& pose, int dimensions, WallMap& map) {
  map.area.push_back(area_of_tile(tile, dimensions));
  for (Vec& corner : map.facets.emplace_back(tile)) corner = pose.place_of(corner);
}

}  // namespace

void add_wall_readings(const World& world, const Observation& seen, const Baseline& baseline, Summary& summary) {
  constexpr double absent = std::numeric_limits<double>::quiet_NaN();
  const bool is_soft = summary.contacts == Contacts::soft;
  const auto& mark = baseline.warmed_up;
  for (std::size_t index = 0; index < world.walls.size(); ++index) {
    const RigidWall& wall = world.walls[index];
    const WallAccount& account = seen.ledger.walls[index];
    WallLoad& load = summary.walls[index];
    load.displacement =
        wall.motion.pose_at(seen.time).shift + slide_in(seen.frame, index).travel * wall.motion.load.way;
    load.peak_force = is_soft ? std::sqrt(account.peak_force_squared) : absent;
    load.work = is_soft ? account.work.value() : absent;
    load.power = absent;
    if (is_soft && mark && mark->time < seen.time)
      load.power = (account.work - mark->ledger.walls[index].work) / (seen.time - mark->time);
    load.wear = wall.wear_coefficient > 0 || account.wear.value() > 0 ? account.wear.value() : absent;
  }
}

WallPose Simulation::wall_pose(std::size_t index) const {
  const RigidWall& wall = state_->world->walls.at(index);
  const WallMotion& motion = wall.motion;
  const Pose pose = motion.pose_at(time());
  const Slide slide = motion.load.acts() ? slide_in(state_->observe().frame, index) : Slide{};
  return {wall.exists_at(time()),
          pose.pivot + state_->world->origin,
          pose.axis,
          2 * pi * motion.turns_at(time()),
          wall.laps.nearest_image(pose.shift + slide.travel * motion.load.way),
          motion.cycles_at(time()),
          slide.speed * motion.load.way};
}

std::vector<WallMap> Simulation::wall_maps() const {
  const World& world = *state_->world;
  std::vector<WallMap> maps;
  for (std::size_t index = 0; index < world.walls.size(); ++index) {
    const RigidWall& wall = world.walls[index];
    if (!wall.tiling) continue;
    const Observation& seen = state_->observe();
    const WallPose now = wall_pose(index);
    const Pose pose{now.pivot, now.axis, angle_of(now.angle / (2 * pi)), now.shift};
    const MapSpan span = map_span_of(seen, state_->baseline, index);
    WallMap& map = maps.emplace_back(WallMap{index, wall.name});
    for (std::size_t k = 0; k < wall.tiling->tiles.size(); ++k) {
      add_tile(wall.tiling->tiles[k], pose, world.dimensions, map);
      const TileAccount& totals = seen.ledger.walls[index].tiles[k];
      const TileAccount before = span.earlier != nullptr ? (*span.earlier)[k] : TileAccount{};
      const double spread = map.area[k] * span.length;
      const auto stress = [&](std::size_t total) { return spread > 0 ? (totals[total] - before[total]) / spread : 0; };
      map.pressure.push_back(stress(tile::normal_impulse));
      map.shear.push_back(stress(tile::shear_impulse));
      map.impact_energy.push_back(totals[tile::impact_energy]);
      map.wear.push_back(totals[tile::wear]);
    }
  }
  return maps;
}

}  // namespace carom
