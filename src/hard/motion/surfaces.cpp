#include "hard/motion/surfaces.hpp"

#include <algorithm>

namespace carom::hard {
namespace {

constexpr double spline_error = 1e-8;  ///< as shapes meet it, in reaches of the smallest body

}  // namespace

ClosestPoint Surface::closest_on_curve(const Vec& position, double blur) const {
  const double u = curve->nearest(position);
  if (u == 0 || u == 1) {
    const End& end = ends[u == 0 ? 0 : 1];
    if (dot(position - end.point, end.inward) < -blur)
      return {Clearance::of_offset(position - end.point), Feature::vertex};
  }
  const Curve::Local foot = curve->at(u);
  const Vec leftward = left_of(unit(foot.tangent));
  const double height = dot(position - foot.point, leftward);
  return {{std::abs(height), height < 0 ? -leftward : leftward}, Feature::curved_face};
}

bool Surface::is_piston() const {
  if (!is_steady) return true;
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
  if (world.has_outlines) {
    double smallest = infinity;
    for (Index body = 0; body < world.size(); ++body) smallest = std::min(smallest, world.reach(body));
    faces_ = std::make_shared<const std::vector<Faces>>(hard::faces_of(world, *this, spline_error * smallest));
  }
  if (world.dimensions > 1) return;
  foresee_overtaking(1);
  foresee_overtaking(-1);
}

void Surfaces::add(const RigidWall& rigid, Index wall) {
  const Pose& pose = poses_.emplace_back(rigid.motion.pose_at(from_));
  Motion& motion = motions_.emplace_back();
  if (const WallMotion& given = rigid.motion; from_ >= given.start && rigid.exists_at(from_)) {
    motion = {given.velocity, given.rate};
    if (given.amplitude != Vec{} && given.frequency > 0)
      motion = {given.velocity, given.rate, given.amplitude, given.frequency,
                given.cycles_at(from_) - std::floor(given.cycles_at(from_))};
  }
  fastest_rate_ = std::max(fastest_rate_, motion.fastest_rate());
  Surface surface{{rigid.form, pose.turn(rigid.normal)},
                  wall,
                  rigid.contact_class,
                  rigid.exists_at(from_),
                  motion.velocity,
                  motion.fastest_rate() == 0};
  const Index first = size();
  if (!rigid.is_faceted()) {
    surface.offset = rigid.offset + dot(surface.normal, hard::placed(pose, {}));
    surface.point = hard::placed(pose, rigid.point);
    surface.radius = rigid.radius;
    surfaces_.push_back(surface);
    by_order_.push_back(first);
    return;
  }
  for (Index index = 0; index < rigid.facets->size(); ++index) {
    const Facet& facet = (*rigid.facets)[index];
    const Vec chord = facet.corner[1] - facet.corner[0];
    surface.point = hard::placed(pose, facet.corner[0]);
    surface.length = norm(chord);
    surface.along = pose.turn(chord) / surface.length;
    surface.normal = left_of(surface.along);
    surface.order = facet.order;
    surface.ends = {{{surface.point, surface.along}, {hard::placed(pose, facet.corner[1]), -surface.along}}};
    surface.curve = facet.curve;
    if (facet.curve) {
      Curve curve = *facet.curve;
      for (std::size_t k = 0; k < curve.c.size(); ++k)
        curve.c[k] = k == 0 ? hard::placed(pose, curve.c[k]) : pose.turn(curve.c[k]);
      surface.curve = std::make_shared<const Curve>(curve);
      surface.ends[0].inward = unit(curve.at(0).tangent);
      surface.ends[1].inward = -unit(curve.at(1).tangent);
    }
    surfaces_.push_back(surface);
  }
  link_pieces(first);
}

/// Periodic images share their place along the wall, so the next piece is the one of them that begins where this ends.
void Surfaces::link_pieces(Index first) {
  constexpr double smooth_angle = 1e-9;
  for (Index surface = first; surface < size(); ++surface) by_order_.push_back(surface);
  const auto begin = by_order_.begin() + first;
  std::stable_sort(begin, by_order_.end(), [&](Index a, Index b) { return surfaces_[a].order < surfaces_[b].order; });
  const Index last = surfaces_[by_order_.back()].order;
  for (Index surface = first; surface < size(); ++surface) {
    const Index order = surfaces_[surface].order == last ? 0 : surfaces_[surface].order + 1;
    Surface::End& end = surfaces_[surface].ends[1];
    auto next =
        std::partition_point(begin, by_order_.end(), [&](Index other) { return surfaces_[other].order < order; });
    for (; next != by_order_.end() && surfaces_[*next].order == order; ++next) {
      Surface::End& start = surfaces_[*next].ends[0];
      if (start.point != end.point) continue;
      end.next = *next;
      start.next = surface;
      end.is_smooth = start.is_smooth = norm(start.inward + end.inward) < smooth_angle;
    }
  }
}

Pose Surfaces::pose_of(Index wall, const Precise& time) const {
  const Motion& motion = motions_[wall];
  const Pose& first = poses_[wall];
  const double since = elapsed(time);
  Pose pose{first.pivot + first.shift, first.axis, {}, since * motion.velocity, motion.velocity};
  if (motion.rate != 0) {
    pose.angle = angle_of(motion.rate * since / (2 * pi));
    pose.spin = motion.rate * first.axis;
  }
  if (motion.frequency > 0) {
    const Angle phase = motion.phase_at(since);
    pose.shift += (phase.sine - motion.phase_at(0).sine) * motion.amplitude;
    pose.velocity += 2 * pi * motion.frequency * phase.cosine * motion.amplitude;
  }
  return pose;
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
  double size = wall.form == Primitive::plane ? 0 : largest_component(wall.point) + (wall.radius + wall.length);
  if (wall.curve && wall.curve->is_arc()) size += largest_component(wall.curve->c[1]);
  double travel = wall.is_piston() ? largest_component(wall.velocity) * elapsed(time) : 0;
  if (!wall.is_steady) {
    // The phase and the angle lose digits as they grow.
    const Motion& motion = motions_[wall.wall];
    const Vec& pivot = poses_[wall.wall].pivot;
    const double arm = motion.rate != 0 ? largest_component(pivot) + size + std::abs(wall.offset) : 0;
    travel += (largest_component(motion.amplitude) + arm) * (2 + motion.fastest_rate() * elapsed(time));
  }
  return 4 * epsilon * (travel + size);
}

}  // namespace carom::hard
