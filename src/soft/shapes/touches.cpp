// The energy of each point of a manifold, and its gradient.
#include <algorithm>
#include <array>

#include "soft/shapes/manifold.hpp"

namespace carom::soft {
namespace {

/// As for a disc, a wall's own curve does not count. Nor does R* pass the size of the bodies.
double radius_between(const Figure& a, double curvature_a, const Figure& b, double curvature_b) {
  double curvature = 0;
  double reach = 0;
  for (const auto& [figure, own] : {std::pair(&a, curvature_a), std::pair(&b, curvature_b)}) {
    if (figure->profile == nullptr) continue;
    curvature += std::max(own, 0.0);
    reach = std::max(reach, figure->reach);
  }
  return curvature > 0 ? std::min(1 / curvature, reach) : 0;
}

/// The sides that follow one round a convex stretch, for as long as their corners are near a point.
struct Stretch {
  static constexpr std::size_t longest = 12;
  std::array<Side, longest> sides;
  std::size_t count = 1;

  Stretch(const Figure& figure, const std::vector<Side>& all, const Side& first, double sense, const Vec2& point,
          double reach) {
    for (sides[0] = first; count < std::min(longest, all.size()); ++count) {
      const Side& last = sides[count - 1];
      const Corner& end = sense > 0 ? last.to : last.from;
      const Side& next = all[sense > 0 ? last.after : last.before];
      if (end.turn < -smooth_turn || next.curvature < 0 || length_of(end.point - point) > reach) break;
      sides[count] = figure.placed(next);
    }
  }

  [[nodiscard]] std::span<const Side> all() const { return {sides.data(), count}; }
  [[nodiscard]] Vec2 support(const Vec2& direction) const {
    Vec2 farthest = sides[0].from.point;
    for (const Side& side : all()) {
      if (const Vec2 own = side.support(direction); inner(own - farthest, direction) > 0) farthest = own;
    }
    return farthest;
  }
};

/// It rises from 0 to 2 as `direction` turns from `normal` through half a turn in a sense, and is 3 beyond that.
double turn_from(const Vec2& normal, const Vec2& direction, double sense) {
  const double cosine = inner(normal, direction);
  return sense * wedge(normal, direction) >= -1e-9 ? 1 - cosine : (cosine > 0 ? 0 : 3);
}

/// How far the normals of a stretch, times `sign`, get from a normal.
double widest_turn(const Stretch& stretch, double sign, const Vec2& normal, double sense) {
  double widest = 0;
  for (const Side& side : stretch.all())
    widest = std::max(widest, turn_from(normal, sign * (sense > 0 ? side.to : side.from).normal, sense));
  return std::min(widest, 2.0);
}

}  // namespace

double Manifold::Party::rolling_radius(const Side& side, const Party& other, const Side& face) const {
  const bool is_smooth = side.from.turn < smooth_turn && inner(side.from.normal, side.from.other_normal) > 0;
  if (!is_smooth && figure.profile != nullptr) return 0;
  const double curvature = std::max(side.curvature, (*sides)[side.before].curvature / figure.reach);
  return radius_between(figure, curvature, other.figure, face.curvature);
}

void Manifold::add(bool is_first, const Vec2& point, const Depth<double>& behind, const Dual& share, double radius,
                   Index wall) {
  if (share.value == 0) return;
  const auto& [depth, normal] = behind;
  const double whole = depth * depth / 2;
  const double sign = is_first ? 1 : -1;
  const Vec2 force = sign * ((share.value * depth) * normal - whole * Vec2{share.by_x, share.by_y});
  touches_.push_back({point + (depth / 2) * normal, -sign * normal, depth, share.value * whole, force,
                      wedge(point, force) - sign * whole * share.by_turn, radius, wall});
}

/// The shares at a side's ends compare a corner's way out with the next one round. Where sides are shorter than the
/// overlap, as at a small chamfer, a later one may be shallower still.
Manifold::Escape Manifold::escape_of(const Party& party, const Side& side, const Party& other, const Side& face,
                                     double depth) {
  const Vec2& corner = side.from.point;
  const Vec2 normal = face.depth_of(corner).normal;
  const double reach = 3 * depth;
  Escape least;
  for (const double sense : {1.0, -1.0}) {
    const Vec2 to_end = (sense > 0 ? face.to : face.from).point - corner;
    if (inner(to_end, to_end) > reach * reach) continue;
    const Stretch faces(other.figure, *other.sides, face, sense, corner, reach);
    const Stretch own(party.figure, *party.sides, sense > 0 ? side : party.figure.placed((*party.sides)[side.before]),
                      sense, corner, reach);
    // Only a direction that both stretches turn through is known to clear both.
    const double widest = std::min(widest_turn(faces, 1, normal, sense), widest_turn(own, -1, normal, sense)) + 1e-9;
    const auto consider = [&](const Vec2& direction, bool is_own) {
      const double turn = turn_from(normal, direction, sense);
      if (turn <= 0 || turn > widest) return;
      Escape escape{own.support(-direction), faces.support(direction), direction, is_own};
      escape.depth = inner(escape.other - escape.own, direction);
      if (escape.depth < least.depth) least = escape;
    };
    for (const Side& one : faces.all()) consider((sense > 0 ? one.to : one.from).normal, false);
    for (const Side& one : own.all()) consider(-(sense > 0 ? one.to : one.from).normal, true);
  }
  return least;
}

void Manifold::press_corner(const Party& party, const Side& side, const Party& other, const Side& face) {
  const Corner& corner = side.from;
  const auto share_with = [&](const auto& carrier) {
    const auto point = carrier.point(corner.point);
    const auto behind = face.depth_of(point);
    // An arc that is smaller than the overlap leaves it to its neighbours, since its centre has no normal.
    const auto facing = facing_share(corner, behind.normal) * smooth_step(1 - face.curvature * behind.depth, 0, 0.5);
    if (value_of(facing) == 0) return facing;
    return facing * end_share(point, carrier.direction(corner.normal), behind.depth, face.to, 1) *
           end_share(point, carrier.direction(corner.other_normal), behind.depth, face.from, -1);
  };
  const double plain = share_with(Carrier<double>{});
  if (plain == 0) return;
  const Carrier<Dual> carrier{corner.point};
  Dual share = plain < 1 ? share_with(carrier) : Dual{1};

  // The ends' shares are spent by the time that another way out is 0.4 as deep.
  const Depth<double> behind = face.depth_of(corner.point);
  if (const Escape escape = escape_of(party, side, other, face, behind.depth); escape.depth < 0.4 * behind.depth) {
    const Planar<Dual> span = escape.other - carrier.point(escape.own);
    const Dual depth = escape.turns_with_corner ? inner(span, Carrier<Dual>::direction(escape.direction))
                                                : inner(span, escape.direction);
    share = share * smooth_step(depth / face.depth_of(carrier.point(corner.point)).depth, 0.2, 0.4);
  }
  add(party.is_first, corner.point, behind, corner.weight * share, party.rolling_radius(side, other, face),
      std::min(side.wall, face.wall));
}

void Manifold::press_arc(const Party& party, const Side& arc, const Party& other, const Side& face,
                         bool face_has_ends) {
  const double curvature = arc.curvature + face.curvature;
  if (curvature <= 0) return;
  // The normal is along the line of the two centres, written so that the face may be straight.
  const auto normal_with = [&](const auto& carrier) {
    return direction_of(arc.curvature *
                            (face.from.normal + face.curvature * (carrier.point(arc.from.point) - face.from.point)) -
                        face.curvature * carrier.direction(arc.from.normal));
  };
  const Vec2 normal = normal_with(Carrier<double>{});
  if (!(wedge(arc.from.normal, normal) < 0 && wedge(normal, arc.to.normal) < 0)) return;
  const Vec2 deepest = arc.from.point - (1 / arc.curvature) * (normal + arc.from.normal);
  const Depth<double> behind = face.depth_of(deepest);
  if (!(behind.depth > 0) || inner(behind.normal, normal) < 0) return;
  if (face_has_ends && (face.past_start(deepest) <= 0 || face.short_of_end(deepest) <= 0)) return;

  if (face_has_ends) {
    // As with a spoke, the overlap must lie within the body, and in its nearer half.
    const bool is_body = party.figure.profile != nullptr;
    const Figure& body = is_body ? party.figure : other.figure;
    const Vec2 start = body.in_own_axes(is_body ? deepest : deepest + behind.depth * normal);
    const double half =
        body.reach / 2 * body.profile->thickness_along(start, rotated_back(is_body ? normal : -normal, body.angle));
    if (behind.depth >= half) return;
    if (behind.depth > 0.9 * std::max(half, body.girth() / 2)) is_through_ = true;
  }

  const Carrier<Dual> carrier{deepest};
  const Planar<Dual> way = normal_with(carrier);
  const Planar<Dual> point =
      carrier.point(arc.from.point) - (1 / arc.curvature) * (way + Carrier<Dual>::direction(arc.from.normal));
  const Dual depth{behind.depth, -normal.x, -normal.y};
  Dual share = bulge_share(wedge(way, carrier.point(arc.from.point) - point), curvature, depth) *
               bulge_share(wedge(way, point - carrier.point(arc.to.point)), curvature, depth);
  if (face_has_ends) {
    share = share * bulge_share(wedge(way, point - face.from.point), curvature, depth) *
            bulge_share(wedge(way, face.to.point - point), curvature, depth);
  }
  add(party.is_first, deepest, behind, share, radius_between(party.figure, arc.curvature, other.figure, face.curvature),
      std::min(arc.wall, face.wall));
}

/// The energy is that of the disc with each side, less that with each corner, which both its sides have counted. It is
/// smooth, and on a convex stretch it is that of the nearest point alone.
void Manifold::press_disc(const Figure& disc, const Figure& shape, bool disc_is_first) {
  const std::vector<Side>& sides = shape.profile->sides;
  const Vec2 centre = shape.in_own_axes(disc.centre);
  const double radius = disc.reach / shape.reach;
  const auto press = [&](const Vec2& outward, double distance, double share, double curvature) {
    const Vec2 normal = rotated(outward, shape.angle);
    add(disc_is_first, disc.centre - disc.reach * normal, {shape.reach * (radius - distance), normal}, Dual{share},
        shape.reach / (1 / radius + std::max(curvature, 0.0)), none);
    if (distance < radius / 10) is_through_ = true;
  };
  for (const Side& side : sides) {
    const bool is_past_start = side.past_start(centre) > 0;
    if (is_past_start && side.short_of_end(centre) > 0) {
      const auto [depth, normal] = side.depth_of(centre);
      if (std::abs(depth) < radius) press(depth < 0 ? normal : -normal, std::abs(depth), 1, side.curvature);
    }
    const Vec2 offset = centre - side.from.point;
    if (inner(offset, offset) >= radius * radius) continue;
    const double share = (is_past_start ? 0 : 1) - (sides[side.before].short_of_end(centre) > 0 ? 1 : 0);
    if (share != 0) press(direction_of(offset), length_of(offset), share, 0);
  }
}

}  // namespace carom::soft
