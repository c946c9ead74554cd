#include "hard/motion/surfaces.hpp"

#include <algorithm>

namespace carom::hard {

bool Surface::is_piston() const {
  const double crossing = form == Primitive::plane
                              ? std::abs(dot(normal, velocity))
                              : norm(form == Primitive::tube ? across(normal, velocity) : velocity);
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
      {rigid.form, pose.turn(rigid.normal)}, wall, rigid.contact_class, rigid.exists_at(from_), pose.velocity};
  if (!rigid.is_faceted()) {
    surface.offset = rigid.offset + dot(surface.normal, placed({}));
    surface.point = placed(rigid.point);
    surface.radius = rigid.radius;
    surfaces_.push_back(surface);
    return;
  }
  for (Index facet = 0; facet < rigid.facets->size(); ++facet) {
    const Triangle& ends = (*rigid.facets)[facet].corner;
    surface.point = placed(ends[0]);
    surface.length = norm(ends[1] - ends[0]);
    surface.along = pose.turn(ends[1] - ends[0]) / surface.length;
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
  return 4 * epsilon * (1 + (wall.form == Primitive::segment ? largest_component(wall.point) / wall.length : 0));
}

double Surfaces::blur(Index surface, const Precise& time) const {
  const Surface& wall = surfaces_[surface];
  const double travel = wall.is_piston() ? largest_component(wall.velocity) * elapsed(time) : 0;
  return 4 * epsilon *
         (travel + (wall.form == Primitive::plane ? 0 : largest_component(wall.point) + (wall.radius + wall.length)));
}

}  // namespace carom::hard
