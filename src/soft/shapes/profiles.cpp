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

/// It rises with the turn from one side to the next, from -2 to 2 where the second doubles back.
double bend_between(const Side& in, const Side& out) {
  const double fall = 1 - inner(in.to.normal, out.from.normal);
  return wedge(in.to.normal, out.from.normal) < -1e-12 ? -fall : fall;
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
    add_wall(wall, index, spline_error * girth);
  }
  join_wall_sides(same_end * girth);
}

void Profiles::add_wall(const RigidWall& wall, Index index, double tolerance) {
  std::vector<Index>& firsts = first_sides_.emplace_back(1, static_cast<Index>(wall_sides_.size()));
  for (Index facet = 0; wall.is_faceted() && facet < wall.facets->size(); ++facet) {
    for (const Side& side : sides_along((*wall.facets)[facet], tolerance)) {
      for (const Side& face : {side, other_face_of(side)}) wall_sides_.emplace_back(face).wall = index;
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
      if (meets && bend_between(sides[side], sides[*other]) < bend_between(sides[side], sides[next])) next = *other;
    }
    // Where walls lie in one another a side may follow none, and it then has a free end.
    if (sides[side].from.turn == 0 && length_of(sides[side].from.other_normal) == 0) {
      sides[side].before = side ^ 1U;
      sides[side].from.other_normal = -sides[side].from.normal;
    }
    const double sine = wedge(sides[side].to.normal, sides[next].from.normal);
    const bool doubles_back = bend_between(sides[side], sides[next]) > 1;
    join_sides(sides, side, next, doubles_back ? std::max(sine, 1e-12) : (std::abs(sine) < 1e-12 ? 0 : sine));
  }
}

}  // namespace carom::soft
