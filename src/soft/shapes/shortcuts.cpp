// Most pairs are apart, or touch plainly, and the separating axis test tells which at little cost.
#include <algorithm>

#include "soft/shapes/manifold.hpp"

namespace carom::soft {
namespace {

/// In depths. A corner that is this far from an end has its full share, unless that end is sharper than 30 degrees.
constexpr double plain_margin = 6;
constexpr double sharpest_plain = -0.85;

/// One shape as another sees it, in the other's axes.
class Sight {
 public:
  Sight(const Figure& own, const Figure& other)
      : own_(own), other_(other), apart_(rotated_back(other.centre - own.centre, own.angle)) {
    const Vec2 turn = rotated_back({own.angle.cosine, own.angle.sine}, other.angle);
    to_other_ = {turn.x, turn.y};
  }

  /// How far the other's centre is beyond all of this one, along the normal of a side.
  [[nodiscard]] double gap_to_centre(Index side) const {
    return inner(own_.profile->sides[side].from.normal, apart_) - own_.reach * own_.profile->extents[side];
  }

  [[nodiscard]] Index likeliest_side() const {
    Index best = 0;
    double widest = -infinity;
    for (Index side = 0; side < own_.profile->extents.size(); ++side) {
      const double gap = gap_to_centre(side);
      best = gap > widest ? side : best;
      widest = std::max(widest, gap);
    }
    return best;
  }

  /// The overlap along that normal, and the other's side that reaches farthest back.
  [[nodiscard]] std::pair<double, Index> overlap_at(Index side) const {
    const Profile& profile = *other_.profile;
    const Vec2 back = -rotated(own_.profile->sides[side].from.normal, to_other_);
    if (profile.has_arcs) return {other_.reach * profile.extent_along(back) - gap_to_centre(side), 0};
    Index corner = 0;
    double extent = -infinity;
    for (Index k = 0; k < profile.extents.size(); ++k) {
      const double own = inner(profile.sides[k].from.point, back);
      corner = own > extent ? k : corner;
      extent = std::max(extent, own);
    }
    return {other_.reach * extent - gap_to_centre(side), corner};
  }

 private:
  const Figure& own_;
  const Figure& other_;
  Vec2 apart_;
  Angle to_other_;
};

/// Whether a corner has its full facing_share. `normal` is in its own axes.
bool faces_fully(const Corner& corner, const Vec2& normal) {
  return std::min(wedge(corner.normal, normal), wedge(normal, corner.other_normal)) >= -0.5 * corner.dive / 3;
}

}  // namespace

[[gnu::flatten]] Manifold::Shadow Manifold::least_shadow(const Figure& first, const Figure& second) {
  Shadow least;
  const auto consider = [&](const Sight& sight, bool is_firsts, Index side) {
    const auto [overlap, corner] = sight.overlap_at(side);
    if (overlap < least.overlap) least = {overlap, is_firsts, side, corner};
    return overlap > 0;
  };
  const Sight of_first(first, second);
  const Index first_side = of_first.likeliest_side();
  if (!consider(of_first, true, first_side)) return least;
  const Sight of_second(second, first);
  const Index second_side = of_second.likeliest_side();
  if (!consider(of_second, false, second_side)) return least;

  const auto consider_rest = [&](const Sight& sight, bool is_firsts, Index done) {
    const Figure& other = is_firsts ? second : first;
    const double core = other.reach * other.profile->least_extent;
    const auto sides = static_cast<Index>((is_firsts ? first : second).profile->extents.size());
    for (Index side = 0; side < sides; ++side) {
      if (side != done && core - sight.gap_to_centre(side) < least.overlap && !consider(sight, is_firsts, side))
        return false;
    }
    return true;
  };
  if (!consider_rest(of_first, true, first_side) || !consider_rest(of_second, false, second_side)) return least;

  const Figure& own = least.is_firsts ? first : second;
  least.normal = rotated(own.profile->sides[least.side].from.normal, own.angle);
  least.level = inner(own.centre, least.normal) + own.reach * own.profile->extents[least.side];
  return least;
}

[[gnu::flatten]] bool Manifold::add_plain(const Figure& first, const Figure& second, const Shadow& shadow) {
  const Figure& own = shadow.is_firsts ? first : second;
  const Figure& other = shadow.is_firsts ? second : first;
  if (!own.profile->is_convex_polygon || !other.profile->is_convex_polygon) return false;
  if (shadow.overlap > 0.1 * std::min(own.reach * own.profile->thinnest, other.reach * other.profile->thinnest))
    return false;
  const std::vector<Side>& sides = other.profile->sides;
  const Side& face = own.profile->sides[shadow.side];
  const Vec2& normal = shadow.normal;
  const double margin = plain_margin * shadow.overlap;
  const std::size_t known = touches_.size();
  const auto press = [&](bool is_first, const Vec2& point, double depth, const Vec2& way_out) {
    const Vec2 toward = is_first ? -way_out : way_out;
    touches_.push_back({point + (depth / 2) * way_out, toward, depth, depth * depth / 2, -depth * toward,
                        -depth * wedge(point, toward)});
  };

  // From the deepest corner, this follows the other's side that leads toward one end of the face.
  const Vec2 deepest = other.placed(sides[shadow.corner].from.point);
  const auto follow = [&](const Corner& end, double sense) {
    const Vec2 end_point = own.placed(end.point);
    const auto short_of_end = [&](const Vec2& point) { return sense * wedge(normal, end_point - point); };
    if (short_of_end(deepest) < margin || inner(end.normal, end.other_normal) < sharpest_plain) return false;
    const Side& side = sides[sense > 0 ? sides[shadow.corner].before : shadow.corner];
    const Corner& next = sense > 0 ? side.from : side.to;
    const Vec2 point = other.placed(next.point);
    const double depth = shadow.level - inner(point, normal);
    if (short_of_end(point) >= margin) {
      if (depth <= 0) return true;
      // It lies flush, and its next side must rise clear at once.
      const Side& beyond = sides[sense > 0 ? side.before : side.after];
      const Vec2 last = other.placed((sense > 0 ? beyond.from : beyond.to).point);
      const Vec2 own_normal = rotated_back(normal, other.angle);
      press(!shadow.is_firsts, point, depth, normal);
      return inner(last, normal) > shadow.level && inner(next.other_normal, own_normal) > -0.9 &&
             faces_fully((sense > 0 ? side : beyond).from, own_normal);
    }
    const Vec2 way_out = rotated(next.normal, other.angle);
    const double end_depth = inner(point - end_point, way_out);
    if (end_depth <= 0)
      return depth <= 0 || (short_of_end(point) < -margin && inner(end.normal, end.other_normal) < 0.9);
    // It overhangs the end, from which the face's neighbour must fall clear at once.
    const Side& neighbour = own.profile->sides[sense > 0 ? face.after : face.before];
    const Vec2 last = own.placed((sense > 0 ? neighbour.to : neighbour.from).point);
    press(shadow.is_firsts, end_point, end_depth, way_out);
    return short_of_end(point) < -margin && inner(end.normal, end.other_normal) < 0.9 &&
           inner(next.normal, next.other_normal) >= sharpest_plain && inner(point - last, way_out) < 0 &&
           faces_fully((sense > 0 ? neighbour : face).from, rotated_back(way_out, own.angle));
  };
  press(!shadow.is_firsts, deepest, shadow.overlap, normal);
  if (follow(face.to, 1) && follow(face.from, -1)) return true;
  touches_.resize(known);
  return false;
}

}  // namespace carom::soft
