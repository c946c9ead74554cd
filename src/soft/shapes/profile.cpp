#include "soft/shapes/profile.hpp"

#include <algorithm>

namespace carom::soft {

Side Side::of(const Edge& edge, double scale) {
  return {{scale * in_plane(edge.from), in_plane(edge.from_normal)},
          {scale * in_plane(edge.to), in_plane(edge.to_normal)},
          edge.is_arc() ? 1 / (scale * edge.radius) : 0};
}

void join_sides(std::vector<Side>& sides, Index first, Index second, double turn) {
  Side& in = sides[first];
  Side& out = sides[second];
  in.after = second;
  out.before = first;
  in.to.other_normal = out.from.normal;
  out.from.other_normal = in.to.normal;
  in.to.turn = out.from.turn = turn;
  double weight = std::clamp(turn / smooth_turn, 0.0, 1.0);
  const bool is_sharp = inner(in.to.normal, out.from.normal) < 0;
  // An arc hands its contact on to its ends, whatever follows them.
  if (is_sharp ? turn > 0 : in.curvature > 0 || out.curvature > 0) weight = 1;
  if (out.wall == none) out.from.dive = std::clamp(0.9 * length_of(in.to.normal + out.from.normal), 0.01, 1.0);
  in.to.weight = out.from.weight = weight;
}

Profile::Profile(const Outline& outline) : girth(outline.girth / outline.reach), thinnest(girth) {
  for (const Edge& edge : outline.edges) {
    sides.push_back(Side::of(edge, 1 / outline.reach));
    has_arcs = has_arcs || edge.is_arc();
  }
  const auto count = static_cast<Index>(sides.size());
  for (Index k = 0; k < count; ++k) join_sides(sides, (k + count - 1) % count, k, outline.turn_at(k));
  for (Side& side : sides) {
    const Corner& corner = side.from;
    extents.push_back(extent_along(corner.normal));
    is_convex_polygon = is_convex_polygon && !has_arcs && corner.weight == 1;
    if (corner.weight == 0) continue;
    // The sum of the normals vanishes at a needle, and that of the sides' directions where it is smooth.
    const Vec2 along_both = ahead_of(corner.normal - corner.other_normal);
    const Vec2 inward = direction_of((corner.turn > 0 ? along_both : Vec2{}) - (corner.normal + corner.other_normal));
    const double thickness = thickness_along(corner.point, inward);
    side.spoke = (thickness / 2) * inward;
    // Beside a notch a spoke may graze the boundary, so the thickness is taken across the corner's own sides.
    const double across = std::max(-inner(inward, corner.normal), 0.1);
    thinnest = std::min(thinnest, thickness * across);
  }
  if (outline.is_convex && !has_arcs) least_extent = *std::min_element(extents.begin(), extents.end());
}

double Profile::thickness_along(const Vec2& start, const Vec2& direction) const {
  double thickness = 2;
  for (const Side& side : sides) {
    if (const auto exit = side.exit_along(start, direction); exit && *exit > 1e-6 * girth)
      thickness = std::min(thickness, *exit);
  }
  return thickness;
}

double Profile::depth_of(const Vec2& point) const {
  double distance = infinity;
  bool is_inside = false;
  for (const Side& side : sides) {
    if (const double own = length_of(point - side.from.point); own < distance) {
      distance = own;
      const double behind = -inner(point - side.from.point, side.from.normal + side.from.other_normal);
      is_inside = std::abs(side.from.turn) > smooth_turn ? side.from.turn < 0 : behind > 0;
    }
    if (side.past_start(point) < 0 || side.short_of_end(point) < 0) continue;
    if (const double depth = side.depth_of(point).depth; std::abs(depth) <= distance) {
      distance = std::abs(depth);
      is_inside = depth > 0;
    }
  }
  return is_inside ? distance : -distance;
}

double Profile::corners_within(double depth) const {
  double most = 0;
  for (const Side& face : sides) {
    const double level = extent_along(face.from.normal) - depth;
    double count = 0;
    for (const Side& side : sides) count += inner(side.from.point, face.from.normal) > level ? side.from.weight : 0;
    most = std::max(most, count);
  }
  return most;
}

}  // namespace carom::soft
