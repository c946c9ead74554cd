#include "hard/motion/surfaces.hpp"

#include <algorithm>

namespace carom::hard {

bool Surface::is_piston() const {
  const double crossing = form == RigidWall::plane
                              ? std::abs(dot(normal, velocity))
                              : norm(form == RigidWall::tube ? across(normal, velocity) : velocity);
  return crossing > 4 * epsilon * largest_component(velocity);
}

Surfaces::Surfaces(const World& world, double from) : from_(from) {
  for (Index wall = 0; wall < world.walls.size(); ++wall) {
    const RigidWall& rigid = world.walls[wall];
    first_of_wall_.push_back(size());
    add(rigid, wall);
    for (const double change : {rigid.motion.moves() ? rigid.motion.start : infinity, rigid.until}) {
      if (change > from) next_change_ = std::min(next_change_, change);
    }
  }
  first_of_wall_.push_back(size());
  if (world.dimensions > 1) return;
  foresee_overtaking(1);
  foresee_overtaking(-1);
}

void Surfaces::add(const RigidWall& rigid, Index wall) {
  // A wall that turned under soft contacts stands as it was stopped.
  const Pose& pose = poses_.emplace_back(rigid.motion.pose_at(from_));
  const auto placed = [&](const Vec& point) {
    return (pose.is_upright() ? point : pose.pivot + pose.turn(point - pose.pivot)) + pose.shift;
  };
  Surface surface{
      rigid.form, wall, rigid.contact_class, rigid.exists_at(from_), pose.velocity, pose.turn(rigid.normal)};
  if (rigid.form != RigidWall::faceted) {
    surface.offset = rigid.offset + dot(surface.normal, placed({}));
    surface.start = placed(rigid.centre);
    surface.size = rigid.radius;
    surfaces_.push_back(surface);
    return;
  }
  for (Index facet = 0; facet < rigid.facets->size(); ++facet) {
    const Triangle& ends = (*rigid.facets)[facet].corner;
    surface.start = placed(ends[0]);
    surface.size = norm(ends[1] - ends[0]);
    surface.along = pose.turn(ends[1] - ends[0]) / surface.size;
    surface.normal = {-surface.along.y, surface.along.x};
    surfaces_.push_back(surface);
  }
}

Index Surfaces::innermost(double facing) const {
  Index found = none;
  for (Index index = 0; index < size(); ++index) {
    const Surface& wall = surfaces_[index];
    if (!wall.exists || wall.normal.x * facing < 0) continue;
    if (found == none) found = index;
    // Of two that are level, the faster leads, and else the later.
    const Surface& best = surfaces_[found];
    const double gain = facing * (wall.velocity.x - best.velocity.x);
    const double rounding = gain == 0 ? 0 : 8 * epsilon * (std::abs(wall.offset) + std::abs(gain) * from_);
    if (wall.offset - best.offset >= (gain > 0 ? -rounding : rounding)) found = index;
  }
  return found;
}

void Surfaces::foresee_overtaking(double facing) {
  const Index leader = innermost(facing);
  for (const Surface& wall : surfaces_) {
    if (!wall.exists || wall.normal.x * facing < 0) continue;
    const double gain = facing * (wall.velocity.x - surfaces_[leader].velocity.x);
    if (gain <= 0) continue;
    const double level = from_ + (surfaces_[leader].offset - wall.offset) / gain;
    next_change_ = std::min(next_change_, std::max(level, std::nextafter(from_, infinity)));
  }
}

double Surfaces::tilt(Index surface) const {
  const Surface& wall = surfaces_[surface];
  return 4 * epsilon * (1 + (wall.form == RigidWall::faceted ? largest_component(wall.start) / wall.size : 0));
}

double Surfaces::blur(Index surface, const Precise& time) const {
  const Surface& wall = surfaces_[surface];
  const double travel = wall.is_piston() ? largest_component(wall.velocity) * elapsed(time) : 0;
  return 4 * epsilon * (travel + (wall.form == RigidWall::plane ? 0 : largest_component(wall.start) + wall.size));
}

SurfaceDistance Surfaces::distance_to(Index surface, const Vec& position, const Precise& time, double blur) const {
  const Surface& wall = surfaces_[surface];
  if (wall.form == RigidWall::plane) {
    const double offset = wall.offset + dot(wall.normal, wall.velocity) * elapsed(time);
    return {{dot(wall.normal, position) - offset, wall.normal}, true};
  }
  const Vec from_start = position - wall.start - elapsed(time) * wall.velocity;
  if (wall.form == RigidWall::tube) {
    const Clearance from_axis = Clearance::of_offset(across(wall.normal, -from_start));
    return {{wall.size - from_axis.distance, from_axis.normal}, false};
  }
  const double along = dot(from_start, wall.along);
  if (along < -blur) return {Clearance::of_offset(from_start), false};
  if (along > wall.size + blur) return {Clearance::of_offset(from_start - wall.size * wall.along), false};
  const double height = dot(from_start, wall.normal);
  return {{std::abs(height), height < 0 ? -wall.normal : wall.normal}, true};
}

}  // namespace carom::hard
