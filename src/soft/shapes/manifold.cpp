// Which corners and sides of two things need a closer look.
#include "soft/shapes/manifold.hpp"

#include <algorithm>

namespace carom::soft {
namespace {

/// The share of a spoke that may be buried. With the whole of it in, its corner would not be known to be.
constexpr double deepest_burial = 0.9;

}  // namespace

Side Figure::placed(const Side& side) const {
  const auto place = [&](const Corner& corner) -> Corner {
    return {placed(corner.point),
            rotated(corner.normal, angle),
            rotated(corner.other_normal, angle),
            corner.turn,
            corner.dive,
            corner.weight};
  };
  return {place(side.from),
          place(side.to),
          side.curvature == 0 ? 0 : side.curvature / reach,
          reach * rotated(side.spoke, angle),
          side.before,
          side.after,
          side.wall};
}

void Manifold::Party::begin(const Figure& its_figure, const std::vector<Side>& its_sides, bool first) {
  figure = its_figure;
  sides = &its_sides;
  is_first = first;
  near.clear();
}

[[gnu::flatten]] void Manifold::Party::take_beyond(const Vec2& direction, double level, const Figure* other) {
  constexpr std::size_t few = 8;
  const Vec2 own_direction = rotated_back(direction, figure.angle);
  const double own_level = (level - inner(figure.centre, direction)) / figure.reach;
  const bool is_picky = other != nullptr && sides->size() > few;
  for (Index number = 0; number < sides->size(); ++number) {
    const Side& side = (*sides)[number];
    if (inner(side.support(own_direction), own_direction) < own_level) continue;
    if (!is_picky || figure.reach * side.distance_to(figure.in_own_axes(other->centre)) < 1.5 * other->reach)
      take(number);
  }
}

const Manifold::Near* Manifold::Party::find(Index number) const {
  const auto found = std::find_if(near.begin(), near.end(), [&](const Near& one) { return one.number == number; });
  return found != near.end() ? &*found : nullptr;
}

double Manifold::add_pair(const Figure& first, const Figure& second) {
  if (first.profile == nullptr || second.profile == nullptr) {
    const bool disc_is_first = first.profile == nullptr;
    press_disc(disc_is_first ? first : second, disc_is_first ? second : first, disc_is_first);
    return 0;
  }
  const Shadow shadow = least_shadow(first, second);
  if (shadow.overlap <= 0) return -shadow.overlap;
  if (add_plain(first, second, shadow)) return 0;

  // A share reaches a little beyond the overlap.
  const double margin = 3 * shadow.overlap;
  const Vec2 direction = shadow.is_firsts ? shadow.normal : -shadow.normal;
  const double first_end = shadow.is_firsts ? shadow.level : shadow.overlap - shadow.level;
  first_.begin(first, first.profile->sides, true);
  second_.begin(second, second.profile->sides, false);
  first_.take_beyond(direction, first_end - shadow.overlap - margin, &second);
  second_.take_beyond(-direction, -first_end - margin, &first);
  const std::size_t known = touches_.size();
  if (meet() || touches_.size() > known || first.profile->has_arcs || second.profile->has_arcs) return 0;
  // The sides that were left out are at least so far apart.
  const double clear = std::min(margin, std::min(first.reach, second.reach) / 2);
  return std::sqrt(std::min({clear * clear, first_.gap_squared_to(second_), second_.gap_squared_to(first_)}));
}

double Manifold::Party::gap_squared_to(const Party& other) const {
  double least = infinity;
  for (const Near& face : other.near) {
    for (const Near& own : near) {
      for (const Vec2& point : {own.side.from.point, own.side.to.point}) {
        const double beyond = std::min({face.side.past_start(point), face.side.short_of_end(point), 0.0});
        least = std::min(least, squared(beyond) + squared(inner(point - face.side.from.point, face.side.from.normal)));
      }
    }
  }
  return least;
}

void Manifold::add_surface(const Figure& body, const Vec& position, const std::vector<Side>& sides,
                           std::span<const Index> near, const Pose& pose) {
  const Angle angle{pose.angle.cosine, pose.axis.z * pose.angle.sine};
  second_.begin({nullptr, in_plane(pose.place_of({}) - position), angle, 1}, sides, false);
  // Of a spline's many arcs few are near. A share reaches a little beyond the overlap.
  const Vec2 centre = second_.figure.in_own_axes({});
  for (const Index number : near) {
    if (sides[number].distance_to(centre) < body.reach + body.girth() / 2) second_.take(number);
  }
  first_.begin(body, body.profile->sides, true);
  for (Index number = 0; number < body.profile->sides.size(); ++number) first_.take(number);
  meet();
}

void Manifold::add_primitive(const Figure& body, const Vec& position, const RigidWall& wall, Index index,
                             const Pose& pose) {
  const Clearance clearance = wall.closest_to(pose.at_rest(position));
  const Vec2 normal = in_plane(pose.turn(clearance.normal));
  const bool is_plane = wall.form == Primitive::plane;
  Side face{{-clearance.distance * normal, normal}, {}, is_plane ? 0 : -1 / wall.radius};
  face.wall = index;
  first_.begin(body, body.profile->sides, true);
  first_.take_beyond(-normal, is_plane ? clearance.distance : -infinity, nullptr);
  second_.figure = {};
  for (const Near& near : first_.near) {
    const Corner& corner = near.side.from;
    if (near.side.curvature > 0) press_arc(first_, near.side, second_, face, false);
    const Depth<double> behind = face.depth_of(corner.point);
    if (corner.weight == 0 || !(behind.depth > 0)) continue;
    const Carrier<Dual> carrier{corner.point};
    const double share = facing_share(corner, behind.normal);
    add(true, corner.point, behind,
        corner.weight * (share < 1 ? facing_share(corner, face.depth_of(carrier.point(corner.point)).normal) : Dual{1}),
        first_.rolling_radius(near.side, second_, face), index);
  }
  if (clearance.distance < -body.reach) is_through_ = true;
}

void Manifold::add_wall(const Figure& body, const Vec& position, const World& world, const Profiles& profiles,
                        Index wall, double time) {
  const RigidWall& rigid = world.walls[wall];
  if (!rigid.exists_at(time)) return;
  const Pose pose = rigid.motion.pose_at(time);
  if (!rigid.is_faceted()) {
    add_primitive(body, position, rigid, wall, pose);
    return;
  }
  std::vector<Index> sides;
  rigid.facets->for_each_within(pose.at_rest(position), body.reach,
                                [&](Index facet, const Vec& /*offset*/) { profiles.list_sides(wall, facet, sides); });
  std::erase_if(sides, [&](Index side) { return profiles.wall_sides()[side].wall != wall; });
  add_polylines(body, position, profiles, sides, [&](Index /*wall*/) { return pose; });
}

double Manifold::energy() const {
  double total = 0;
  for (const Touch& touch : touches_) total += touch.energy;
  return total;
}

bool Manifold::meet() {
  const bool has_first = bury(first_, second_);
  const bool has_any = bury(second_, first_) || has_first;
  if (has_any) {
    press_corners(first_, second_);
    press_corners(second_, first_);
  }
  const bool are_polygons =
      second_.figure.profile != nullptr && !first_.figure.profile->has_arcs && !second_.figure.profile->has_arcs;
  if (!are_polygons) press_arcs();
  return has_any;
}

void Manifold::press_arcs() {
  for (const Near& a : first_.near) {
    for (const Near& b : second_.near) {
      if (a.side.curvature + b.side.curvature <= 0) continue;
      if (a.side.curvature >= b.side.curvature) {
        press_arc(first_, a.side, second_, b.side, true);
      } else {
        press_arc(second_, b.side, first_, a.side, true);
      }
    }
  }
}

/// A corner is buried if its spoke comes out through the other's boundary. Unlike being inside, that holds of a corner
/// that is level with a flank or has gone through a tip, and tells which side of a wall it came from.
void Manifold::bury(Near& near, const Party& other) {
  const Corner& corner = near.side.from;
  const Vec2 spoke = near.side.spoke;
  const double blur = 1e-4 * squared(inner(spoke, spoke));
  double last_exit = 0;
  for (const Near& face : other.near) {
    // Few get past this, and it has one branch.
    const double depth = inner(face.side.from.point - corner.point, face.side.from.normal);
    const double across =
        wedge(spoke, face.side.from.point - corner.point) * wedge(spoke, face.side.to.point - corner.point);
    const double miss = std::max({-depth, depth - inner(spoke, face.side.from.normal), across - blur});
    if (miss > 0 && face.side.curvature == 0) continue;
    const std::optional<double> exit = face.side.exit_along(corner.point, spoke);
    if (!exit || *exit >= 1) continue;
    near.burial = std::max(near.burial, face.side.distance_to(corner.point));
    if (*exit <= last_exit) continue;
    last_exit = *exit;
    near.exit = face.number;
    near.way_out = face.side.depth_of(corner.point + *exit * spoke).normal;
  }
  const double rise = -inner(spoke, corner.normal);
  if (last_exit > deepest_burial && near.burial > deepest_burial * rise) is_through_ = true;
}

[[gnu::flatten]] bool Manifold::bury(Party& party, const Party& other) {
  bool any = false;
  for (Near& near : party.near) {
    if (near.side.from.weight == 0) continue;
    if (party.figure.profile != nullptr) {
      bury(near, other);
    } else if (const Vec2 point = other.figure.in_own_axes(near.side.from.point); inner(point, point) < 1) {
      near.burial = std::max(other.figure.reach * other.figure.profile->depth_of(point), 0.0);
    }
    any = any || near.burial > 0;
  }
  return any;
}

bool Manifold::Party::hides(Index front, const Near& face, const Vec2& point, double reach) const {
  bool is_hidden = false;
  for (const bool forward : {true, false}) {
    const Near* side = find(front);
    for (std::size_t count = 0; side != nullptr && count < near.size(); ++count) {
      if (side->number == face.number) return false;
      const Vec2& end = (forward ? side->side.to : side->side.from).point;
      const Index next = forward ? side->side.after : side->side.before;
      is_hidden = is_hidden || (side->number ^ 1U) == face.number;
      if (next == (side->number ^ 1U) || length_of(end - point) > reach) break;
      const double gap = std::min(length_of(face.side.from.point - end), length_of(face.side.to.point - end));
      is_hidden = is_hidden || gap < 1e-3 * reach;
      side = find(next);
    }
  }
  return is_hidden;
}

/// Lying behind a side means nothing by itself, since the far side of a body does too. A corner counts only as deep as
/// it, or an end of that side, is buried.
void Manifold::press_corners(const Party& party, const Party& other) {
  constexpr double usual_leeway = 8;
  // A wall's corner faces both sides of a thin body, and the nearer one is meant.
  const bool is_wall = party.figure.profile == nullptr;
  const double own_leeway = is_wall ? 2.6 : usual_leeway;
  for (const Near& face : other.near) {
    const Near* next = other.find(face.side.after);
    // Nor is it the back of a tip that is buried in the wall.
    if (is_wall && inner(face.way_out, face.side.from.normal) > 0.8) continue;
    if (is_wall && next != nullptr && inner(next->way_out, face.side.to.normal) > 0.8) continue;
    const auto at_end = [](const Near* end) {
      return end != nullptr && end->side.from.turn > -smooth_turn ? end->burial : 0;
    };
    const double at_ends = std::max(at_end(&face), at_end(next));
    for (const Near& near : party.near) {
      const double most = std::max(own_leeway * near.burial, usual_leeway * at_ends);
      if (most == 0 || near.side.from.weight == 0) continue;
      const double depth = face.side.depth_of(near.side.from.point).depth;
      if (!(depth > 0 && depth < most && face.side.distance_to(near.side.from.point) < most)) continue;
      // A corner that is in a wall may be through the back of the next piece too, or through one that branches off
      // behind.
      const bool is_astray = face.side.wall != none && other.hides(near.exit, face, near.side.from.point, 2 * most);
      if (!is_astray) press_corner(party, near.side, other, face.side);
    }
  }
}

void Manifold::drop_covered() {
  for (std::size_t k = touches_.size(); k-- > 0;) {
    const Touch& touch = touches_[k];
    const auto covers = [&](const Touch& other) {
      const double blur = 1e-3 * touch.overlap;
      return other.wall > touch.wall && other.load() > 0.999 * other.overlap &&
             length_of(other.point - touch.point) <= blur && length_of(other.normal - touch.normal) <= 1e-5;
    };
    if (std::any_of(touches_.begin(), touches_.end(), covers))
      touches_.erase(touches_.begin() + static_cast<std::ptrdiff_t>(k));
  }
}

}  // namespace carom::soft
