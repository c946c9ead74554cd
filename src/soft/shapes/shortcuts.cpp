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

/// One convex polygon, the `other`, whose deepest corner is a little behind a face of another.
struct Landing {
  const Figure& own;
  const Figure& other;
  const Side& face;
  const Side& deepest;  ///< the other's side that starts at that corner
  Vec2 normal;
  double level;
  double margin;
  bool is_firsts;  ///< the face is
  std::vector<Touch>& touches;

  void press(bool is_first, const Vec2& point, double depth, const Vec2& way_out) const {
    const Vec2 toward = is_first ? -way_out : way_out;
    touches.push_back({point + (depth / 2) * way_out, toward, depth, depth * depth / 2, -depth * toward,
                       -depth * wedge(point, toward)});
  }

  /// Follows the other's side that leads from its deepest corner toward the face's last end (`sense` 1) or its first
  /// (-1), and adds the touch that it may end in. Returns whether all is plain there.
  [[nodiscard]] bool follow(double sense) const {
    const Corner& end = sense > 0 ? face.to : face.from;
    const Vec2 end_point = own.placed(end.point);
    const auto short_of_end = [&](const Vec2& point) { return sense * wedge(normal, end_point - point); };
    const double end_cosine = inner(end.normal, end.other_normal);
    if (short_of_end(other.placed(deepest.from.point)) < margin || end_cosine < sharpest_plain) return false;

    const Side& side = sense > 0 ? other.profile->sides[deepest.before] : deepest;
    const Corner& next = sense > 0 ? side.from : side.to;
    const Vec2 point = other.placed(next.point);
    const double depth = level - inner(point, normal);
    if (short_of_end(point) >= margin) {
      if (depth <= 0) return true;
      press(!is_firsts, point, depth, normal);
      return inner(next.other_normal, rotated_back(normal, other.angle)) > -0.9 &&
             leaves_at_once(other, side, -sense, normal, level);
    }
    const bool overhangs = short_of_end(point) < -margin && end_cosine < 0.9;
    const Vec2 way_out = rotated(next.normal, other.angle);
    const double end_depth = inner(point - end_point, way_out);
    if (end_depth <= 0) return depth <= 0 || overhangs;
    press(is_firsts, end_point, end_depth, way_out);
    return overhangs && inner(next.normal, next.other_normal) >= sharpest_plain &&
           leaves_at_once(own, face, sense, way_out, inner(point, way_out));
  }

  /// For an end of a side that is behind a line: whether it faces that fully, and the next side comes out again.
  static bool leaves_at_once(const Figure& figure, const Side& side, double sense, const Vec2& way_out, double line) {
    const Side& beyond = figure.profile->sides[sense > 0 ? side.after : side.before];
    return inner(figure.placed((sense > 0 ? beyond.to : beyond.from).point), way_out) > line &&
           faces_fully((sense > 0 ? beyond : side).from, rotated_back(way_out, figure.angle));
  }
};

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
  const Side& deepest = other.profile->sides[shadow.corner];
  const Landing landing{own,           other,        own.profile->sides[shadow.side], deepest,
                        shadow.normal, shadow.level, plain_margin * shadow.overlap,   shadow.is_firsts,
                        touches_};
  const std::size_t known = touches_.size();
  landing.press(!shadow.is_firsts, other.placed(deepest.from.point), shadow.overlap, shadow.normal);
  if (landing.follow(1) && landing.follow(-1)) return true;
  touches_.resize(known);
  return false;
}

}  // namespace carom::soft
