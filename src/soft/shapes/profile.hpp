// Outlines and walls in the one form that the narrow phase of shapes reads.
#pragma once

#include <optional>
#include <vector>

#include "base/index.hpp"
#include "geometry/shapes/outline.hpp"
#include "math/constants.hpp"
#include "soft/shapes/planar.hpp"

namespace carom::soft {

/// In radians. Sides that turn by less are nearly one curve.
constexpr double smooth_turn = 1e-3;

/// Where two sides meet.
struct Corner {
  Vec2 point;
  Vec2 normal;        ///< of the side in hand
  Vec2 other_normal;  ///< of the one that it meets
  double turn = 0;    ///< see Outline::turn_at
  double dive = 1;    ///< below 1 at a sharp tip; see facing_share
  double weight = 0;  ///< 1 if it presses, and down to 0 where two straight sides are in line or form a hollow
};

/// How far a point lies behind a side, or behind its whole line or circle.
template <class Number>
struct Depth {
  Number depth;
  Planar<Number> normal;
};

/// A straight or circular piece of a boundary. The matter is on its left, and its normals point away from that.
struct Side {
  Corner from;
  Corner to;
  double curvature = 0;  ///< above 0 if it bulges
  /// From `from` to the middle of the matter, along the bisector. Zero on a wall, which has no inside.
  Vec2 spoke;
  Index before = 0;
  Index after = 0;
  Index wall = none;

  /// These forms need no centre, so they serve a straight side and keep the digits of a shallow arc.
  template <class Number>
  [[nodiscard]] Depth<Number> depth_of(const Planar<Number>& point) const {
    const Planar<Number> offset = point - from.point;
    if (curvature == 0) return {-inner(offset, from.normal), {Number{from.normal.x}, Number{from.normal.y}}};
    const Planar<Number> outward = from.normal + curvature * offset;
    const Number length = length_of(outward);
    return {-(2 * inner(offset, from.normal) + curvature * inner(offset, offset)) / (1 + length),
            {outward.x / length, outward.y / length}};
  }
  // How far a point is past the start, and short of the end.
  [[nodiscard]] double past_start(const Vec2& point) const { return wedge(from.normal, point - from.point); }
  [[nodiscard]] double short_of_end(const Vec2& point) const { return wedge(to.normal, to.point - point); }

  /// The share of `way` at which a line from `start` comes out from behind it, if it does.
  [[nodiscard]] std::optional<double> exit_along(const Vec2& start, const Vec2& way) const {
    const Vec2 offset = start - from.point;
    const double height = 2 * inner(offset, from.normal) + curvature * inner(offset, offset);
    const double slope = inner(way, from.normal + curvature * offset);
    const double discriminant = slope * slope - curvature * inner(way, way) * height;
    if (curvature == 0 ? height >= 0 || slope <= 0 : discriminant <= 0) return std::nullopt;
    const double root = curvature == 0 ? slope : std::sqrt(discriminant);
    const double share = slope > 0 ? -height / (slope + root) : (root - slope) / (curvature * inner(way, way));
    const Vec2 exit = start + share * way;
    const double blur = 1e-9 * (std::abs(way.x) + std::abs(way.y));
    if (!(share > 0) || past_start(exit) < -blur || short_of_end(exit) < -blur) return std::nullopt;
    return share;
  }

  [[nodiscard]] double distance_to(const Vec2& point) const {
    if (past_start(point) >= 0 && short_of_end(point) >= 0) return std::abs(depth_of(point).depth);
    return std::sqrt(
        std::min(inner(point - from.point, point - from.point), inner(point - to.point, point - to.point)));
  }

  /// Its farthest point along a unit vector.
  [[nodiscard]] Vec2 support(const Vec2& direction) const {
    if (curvature != 0) {
      const Vec2 normal = curvature > 0 ? direction : -direction;
      if (curvature * wedge(from.normal, normal) > 0 && curvature * wedge(normal, to.normal) > 0)
        return from.point + (1 / curvature) * (normal - from.normal);
    }
    return inner(from.point, direction) > inner(to.point, direction) ? from.point : to.point;
  }

  static Side of(const Edge& edge, double scale = 1);
};

/// Tells two sides that one follows the other. `turn` is as Outline::turn_at.
void join_sides(std::vector<Side>& sides, Index first, Index second, double turn);

/// An outline, scaled to a reach of 1.
struct Profile {
  std::vector<Side> sides;
  std::vector<double> extents;  ///< along each side's first normal
  bool has_arcs = false;
  bool is_convex_polygon = true;  ///< and each corner counts in full
  double least_extent = 0;        ///< along any direction; 0 unless it is convex and has no arcs
  double girth = 0;
  double thinnest = 0;  ///< its girth, or the thickness of its thinnest limb if that is less

  explicit Profile(const Outline& outline);

  [[nodiscard]] double extent_along(const Vec2& direction) const {
    double extent = -infinity;
    for (const Side& side : sides)
      extent = std::max(extent, inner(has_arcs ? side.support(direction) : side.from.point, direction));
    return extent;
  }
  /// How far a line from a point of its boundary runs through the inside.
  [[nodiscard]] double thickness_along(const Vec2& start, const Vec2& direction) const;
  /// Above 0 inside.
  [[nodiscard]] double depth_of(const Vec2& point) const;
  /// The most corners that a flat face can hold this deep.
  [[nodiscard]] double corners_within(double depth) const;
};

}  // namespace carom::soft
