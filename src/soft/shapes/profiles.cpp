#include "soft/shapes/profiles.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "geometry/shapes/biarcs.hpp"

namespace carom::soft {
namespace {

// Of the smallest girth.
constexpr double spline_error = 1e-4;
constexpr double same_end = 1e-7;

/// The arc that leaves `from` in a direction, and reaches `to`.
Side arc_from(const Vec2& from, const Vec2& direction, const Vec2& to) {
  const Vec2 chord = to - from;
  const Vec2 along = direction_of(chord);
  const double sine = wedge(direction, along);
  if (std::abs(sine) < 1e-8) return {{from, -ahead_of(along)}, {to, -ahead_of(along)}};
  const Vec2 arrival = (2 * inner(direction, along)) * along - direction;
  return {{from, -ahead_of(direction)}, {to, -ahead_of(arrival)}, 2 * sine / length_of(chord)};
}

Side other_face_of(const Side& side) {
  return {{side.to.point, -side.to.normal}, {side.from.point, -side.from.normal}, -side.curvature};
}

std::vector<Side> sides_along(const Facet& facet, double tolerance) {
  const Vec2 from = in_plane(facet.corner[0]);
  const Vec2 to = in_plane(facet.corner[1]);
  std::vector<Side> sides;
  if (facet.curve && !facet.curve->is_arc()) {
    for (const Edge& arc : biarcs_along(*facet.curve, tolerance)) sides.push_back(Side::of(arc));
  } else if (facet.corner[0] != facet.corner[1]) {
    sides.push_back(arc_from(from, direction_of(facet.curve ? in_plane(facet.curve->at(0).tangent) : to - from), to));
  }
  return sides;
}

bool stays_put(const RigidWall& wall) {
  return wall.is_faceted() && !wall.motion.moves() && wall.motion.extra_shift == Vec{} && wall.motion.extra_turns == 0;
}

/// The side in parts, which end at those of the points that lie on it.
std::vector<Side> cut_at(Side side, std::vector<Vec2> points, double tolerance) {
  const Vec2 chord = side.to.point - side.from.point;
  std::sort(points.begin(), points.end(), [&](const Vec2& a, const Vec2& b) { return inner(a - b, chord) < 0; });
  std::vector<Side> parts;
  for (const Vec2& point : points) {
    const bool is_on_it = std::min(side.past_start(point), side.short_of_end(point)) > 2 * tolerance &&
                          side.distance_to(point) <= tolerance;
    if (!is_on_it) continue;
    const auto [depth, normal] = side.depth_of(point);
    parts.push_back(side);
    parts.back().to = side.from = {point + depth * normal, normal};
  }
  parts.push_back(side);
  return parts;
}

bool lies_in(const RigidWall& wall, const Side& side, double tolerance) {
  const Vec2 middle = 0.5 * (side.from.point + side.to.point);
  const auto [depth, normal] = side.depth_of(middle);
  const auto is_in = [&](const Vec2& point) { return wall.facets->any_within(in_space(point), tolerance); };
  return is_in(side.from.point) && is_in(side.to.point) && is_in(middle + depth * normal);
}

/// It rises with the turn from one side to the next, from -2 to 2 where the second doubles back. It is -2 there if
/// they curve apart with a sliver of room between them.
double bend_between(const Side& in, const Side& out) {
  const double fall = 1 - inner(in.to.normal, out.from.normal);
  const double sine = wedge(in.to.normal, out.from.normal);
  const bool is_hollow = std::abs(sine) > 1e-12 ? sine < 0 : fall > 1 && in.curvature + out.curvature > 0;
  return is_hollow ? -fall : fall;
}

/// Whether a body that slides off `in` would meet `a` before `b`.
bool is_met_sooner(const Side& in, const Side& a, const Side& b) {
  const double lead = bend_between(in, b) - bend_between(in, a);
  const bool are_tangent = std::abs(lead) < 1 && length_of(a.from.normal - b.from.normal) < 1e-12;
  return are_tangent ? a.curvature < b.curvature : lead > 0;
}

}  // namespace

Profiles::Profiles(const World& world) {
  std::map<const Outline*, std::shared_ptr<const Profile>> made;
  for (const Kind& kind : world.kinds) {
    std::shared_ptr<const Profile>& profile = made[kind.outline.get()];
    if (kind.outline && !profile) profile = std::make_shared<const Profile>(*kind.outline);
    kinds_.push_back(profile);
  }
  double girth = infinity;
  for (Index body = 0; body < world.size(); ++body) girth = std::min(girth, world.girth(body));
  for (Index index = 0; index < world.walls.size(); ++index) {
    const RigidWall& wall = world.walls[index];
    const auto is_its_like = [&](const RigidWall& other) {
      return &other == &wall || (stays_put(wall) && stays_put(other) && other.until == wall.until);
    };
    surfaces_.push_back(
        static_cast<Index>(std::find_if(world.walls.begin(), world.walls.end(), is_its_like) - world.walls.begin()));
  }
  for (Index index = 0; index < world.walls.size(); ++index) add_wall(world, index, girth);
  join_wall_sides(same_end * girth);
}

/// For each facet of a wall, the corners of its surface that lie on it.
std::vector<std::vector<Vec2>> Profiles::corners_on(const World& world, Index wall, double tolerance) const {
  const Facets& facets = *world.walls[wall].facets;
  std::vector<std::vector<Vec2>> corners(facets.size());
  for (Index other = 0; other < world.walls.size(); ++other) {
    for (Index piece = 0; surfaces_[other] == surfaces_[wall] && piece < world.walls[other].facets->size(); ++piece) {
      for (const int end : {0, 1}) {
        const Vec& corner = (*world.walls[other].facets)[piece].corner[end];
        facets.for_each_within(corner, tolerance,
                               [&](Index facet, const Vec& /*offset*/) { corners[facet].push_back(in_plane(corner)); });
      }
    }
  }
  return corners;
}

/// A piece is cut where another ends on it, so that all sides meet at their ends. What a later wall covers is left out.
void Profiles::add_wall(const World& world, Index index, double girth) {
  const RigidWall& wall = world.walls[index];
  std::vector<Index>& firsts = first_sides_.emplace_back(1, static_cast<Index>(wall_sides_.size()));
  if (!wall.is_faceted()) return;
  const double tolerance = same_end * girth;
  const auto is_covered = [&](const Side& side) {
    for (Index later = index + 1; later < world.walls.size(); ++later) {
      if (surfaces_[later] == surfaces_[index] && lies_in(world.walls[later], side, tolerance)) return true;
    }
    return false;
  };
  const std::vector<std::vector<Vec2>> corners = corners_on(world, index, tolerance);
  for (Index facet = 0; facet < wall.facets->size(); ++facet) {
    for (const Side& whole : sides_along((*wall.facets)[facet], spline_error * girth)) {
      for (const Side& side : cut_at(whole, corners[facet], tolerance)) {
        if (is_covered(side)) continue;
        for (const Side& face : {side, other_face_of(side)}) wall_sides_.emplace_back(face).wall = index;
      }
    }
    firsts.push_back(static_cast<Index>(wall_sides_.size()));
  }
}

/// Of the sides that start where one ends, the next is the first that a body sliding along it would meet. At a free end
/// that is its own other face.
void Profiles::join_wall_sides(double tolerance) {
  std::vector<Side>& sides = wall_sides_;
  // Walls seldom run across this direction, so few of their ends are level along it.
  const auto level_of = [](const Vec2& point) { return 0.8 * point.x + 0.59 * point.y; };
  std::vector<Index> order(sides.size());
  std::iota(order.begin(), order.end(), 0);
  const auto is_below = [&](Index side, double level) { return level_of(sides[side].from.point) < level; };
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return is_below(a, level_of(sides[b].from.point)); });

  for (Index side = 0; side < sides.size(); ++side) {
    const Vec2 end = sides[side].to.point;
    const double reach = tolerance + 16 * epsilon * length_of(end);
    Index next = side ^ 1U;
    for (auto other = std::lower_bound(order.begin(), order.end(), level_of(end) - reach, is_below);
         other != order.end() && is_below(*other, level_of(end) + reach); ++other) {
      const bool meets = surfaces_[sides[*other].wall] == surfaces_[sides[side].wall] && *other != side &&
                         length_of(sides[*other].from.point - end) <= reach;
      if (meets && is_met_sooner(sides[side], sides[*other], sides[next])) next = *other;
    }
    // Where walls lie in one another a side may follow none, and it then has a free end.
    if (sides[side].from.turn == 0 && length_of(sides[side].from.other_normal) == 0) {
      sides[side].before = side ^ 1U;
      sides[side].from.other_normal = -sides[side].from.normal;
    }
    const double sine = wedge(sides[side].to.normal, sides[next].from.normal);
    const double bend = bend_between(sides[side], sides[next]);
    const double turn_in_line = std::abs(bend) > 1 ? std::copysign(1e-12, bend) : 0;
    join_sides(sides, side, next, std::abs(sine) > 1e-12 ? sine : turn_in_line);
  }
}

}  // namespace carom::soft
