#include "soft/walls/wall_broad_phase.hpp"

#include <algorithm>
#include <utility>

namespace carom::soft {

WallBroadPhase::WallBroadPhase(const World& world, const Particles& particles, double time,
                               std::span<const Slide> slides)
    : world_(world), particles_(particles) {
  for (const RigidWall& wall : world.walls) poses_.push_back(wall.motion.pose_at(time));
  for (Index wall = 0; wall < slides.size(); ++wall)
    poses_[wall].shift += slides[wall].travel * world.walls[wall].motion.load.way;
}

template <class Visit>
void WallBroadPhase::for_each_image(const Vec& position, double skin, const Visit& visit) const {
  const Box& box = world_.box;
  const auto images = [&](int axis, const Vec& point, const auto& next) {
    next(point);
    if (box.period[axis] == 0) return;
    Vec period;
    period[axis] = box.period[axis];
    if (point[axis] < box.low[axis] + skin) next(point + period);
    if (point[axis] > box.high[axis] - skin) next(point - period);
  };
  images(0, position, [&](const Vec& a) { images(1, a, [&](const Vec& b) { images(2, b, visit); }); });
}

template <class Visit>
void WallBroadPhase::for_each_resting_image(Index wall, Index slot, double skin, const Visit& visit) const {
  const Pose& pose = poses_[wall];
  const Box& laps = world_.walls[wall].laps;
  Vec position = particles_.place[slot].position;
  Pose lapless = pose;
  for (int axis = 0; axis < 3; ++axis) {  // along these it is the wall's own sides that a body wraps at
    if (laps.period[axis] > 0) position[axis] -= std::exchange(lapless.shift[axis], 0);
  }
  for_each_image(position - laps.excess(position), skin + overhang(slot),
                 [&](const Vec& image) { visit(lapless.at_rest(image)); });
}

void WallBroadPhase::list_outer(Index slot, double skin, double step, Block& block) const {
  if (particles_.motion[slot].inverse_mass == 0) return;
  const Place& place = particles_.place[slot];
  const double reach = place.radius + skin;
  for (Index index = 0; index < world_.walls.size(); ++index) {
    const RigidWall& wall = world_.walls[index];
    const Pose& pose = poses_[index];
    bool near = false;
    if (wall.is_faceted()) {
      for_each_resting_image(index, slot, skin,
                             [&](const Vec& image) { near = near || wall.facets->any_within(image, reach); });
    } else {
      near = wall.closest_to(pose.at_rest(place.position)).distance < reach;
    }
    if (near) block.outer_walls.push_back({slot, index});
  }
  if (world_.sinks.empty()) return;
  const double range = skin + step * norm(particles_.motion[slot].velocity);
  bool near_sink = false;
  for_each_image(place.position, skin, [&](const Vec& image) {
    const auto is_near = [&](const Bounds& sink) { return sink.distance_squared_to(image) < range * range; };
    near_sink = near_sink || world_.sinks.any(is_near);
  });
  if (near_sink) block.near_sinks.push_back(slot);
}

void WallBroadPhase::list_inner(const Pair& pair, double skin, Block& block) const {
  const RigidWall& wall = world_.walls[pair.j];
  const Pose& pose = poses_[pair.j];
  const Place& place = particles_.place[pair.i];
  if (particles_.is_vacant(pair.i)) return;
  std::vector<Index>& facets = block.facets;
  if (wall.is_faceted()) {
    const auto before = static_cast<std::ptrdiff_t>(facets.size());
    for_each_resting_image(pair.j, pair.i, skin, [&](const Vec& image) {
      wall.facets->for_each_within(image, place.radius + skin,
                                   [&](Index facet, const Vec& /*offset*/) { facets.push_back(facet); });
    });
    if (facets.begin() + before == facets.end()) return;
    std::sort(facets.begin() + before, facets.end());
    facets.erase(std::unique(facets.begin() + before, facets.end()), facets.end());
  } else if (wall.closest_to(pose.at_rest(place.position)).distance >= place.radius + skin) {
    return;
  }
  block.inner_walls.push_back({pair, static_cast<Index>(facets.size())});
}

double WallBroadPhase::sweep_speed(double skin) const {
  double fastest = 0;
  for (Index index = 0; index < world_.walls.size(); ++index) {
    const RigidWall& wall = world_.walls[index];
    const WallMotion& motion = wall.motion;
    if (!motion.moves()) continue;

    // How far from its axis a turn can bring the wall nearer to a body.
    double arm = 0;
    const bool turns_in_itself = !wall.is_faceted() && cross(motion.axis, wall.normal) == Vec{};
    if (turns_in_itself) {
      arm = wall.form == Primitive::tube ? norm(across(motion.axis, wall.point - motion.pivot)) : 0;
    } else if (wall.is_faceted()) {
      for (unsigned corner = 0; corner < 8; ++corner) {
        arm = std::max(arm, norm(across(motion.axis, wall.facets->bounds().corner(corner) - motion.pivot)));
      }
    } else if (motion.rate != 0) {
      for (Index slot = 0; slot < particles_.size(); ++slot) {
        arm = std::max(arm, norm(poses_[index].arm_to(particles_.place[slot].position)) + 2 * skin);
      }
      for (const Pour& pour : world_.pours) {
        arm = std::max(
            arm, norm(poses_[index].arm_to(pour.region.low)) + norm(pour.region.high - pour.region.low) + 2 * skin);
      }
      arm += norm(world_.box.period);
    }
    fastest = std::max(fastest, norm(motion.velocity) + 2 * pi * motion.frequency * norm(motion.amplitude) +
                                    std::abs(motion.rate) * arm + motion.top_table_speed());
  }
  return fastest;
}

}  // namespace carom::soft
