#include "geometry/walls/facets.hpp"

#include <algorithm>

#include "math/elementary.hpp"

namespace carom {
namespace {

Vec offset_from_edge(const Vec& from, const Vec& to, const Vec& point) {
  const Vec edge = to - from;
  const double along = dot(point - from, edge);
  if (along <= 0) return point - from;
  if (along >= squared(edge)) return point - to;
  return (point - from) - along / squared(edge) * edge;
}

Vec centroid_of(const Facet& facet) { return facet.corner[0] + facet.corner[1] + facet.corner[2]; }

}  // namespace

Facet::Facet(const Triangle& corners) : corner(corners) {
  const Vec a = corner[1] - corner[0];
  const Vec b = corner[2] - corner[0];
  // A sliver's normal would be mostly rounding.
  const Vec area = cross(a, b);
  if (norm(area) > 1e-9 * std::max(squared(a), squared(b))) normal = unit(area);
}

Facet::Facet(const Curve& piece)
    : corner{piece.at(0).point, piece.at(1).point, piece.at(1).point}, curve(std::make_shared<const Curve>(piece)) {}

Facet Facet::shifted(const Vec& by) const {
  Facet moved = *this;
  for (Vec& point : moved.corner) point += by;
  if (!curve) return moved;
  Curve piece = *curve;
  piece.c[0] += by;
  moved.curve = std::make_shared<const Curve>(piece);
  return moved;
}

Vec Facet::offset_to(const Vec& point) const {
  if (curve) return point - curve->at(curve->nearest(point)).point;
  const bool is_edges = normal == Vec{};
  Vec nearest{infinity, 0, 0};
  for (std::size_t k = 0; k < (corner[1] == corner[2] ? 1 : 3); ++k) {
    const Vec& from = corner[k];
    const Vec& to = corner[(k + 1) % 3];
    if (!is_edges && dot(cross(to - from, point - from), normal) >= 0) continue;
    const Vec offset = offset_from_edge(from, to, point);
    if (squared(offset) < squared(nearest)) nearest = offset;
  }
  // A point that is outside no edge is over the face.
  return nearest.x == infinity ? dot(point - corner[0], normal) * normal : nearest;
}

Facets::Facets(std::vector<Facet> facets) : facets_(std::move(facets)) { add_node(0, size()); }

Vec Facets::offset_to(const Vec& point, double reach) const {
  Vec nearest{reach, 0, 0};
  for (Index at = 0; at < nodes_.size();) {
    const Node& node = nodes_[at];
    const bool is_near = node.bounds.distance_squared_to(point) < squared(nearest);
    for (Index facet = node.first; is_near && facet < node.end; ++facet) {
      const Vec offset = facets_[facet].offset_to(point);
      if (squared(offset) < squared(nearest)) nearest = offset;
    }
    at = is_near ? at + 1 : node.after;
  }
  return nearest;
}

void Facets::add_node(Index first, Index end) {
  constexpr Index leaf_size = 4;
  Bounds bounds;
  Bounds centroids;
  for (Index facet = first; facet < end; ++facet) {
    const double bulge = facets_[facet].curve ? facets_[facet].curve->bulge : 0;
    for (const Vec& corner : facets_[facet].corner) {
      bounds.include(corner - Vec{bulge, bulge});
      bounds.include(corner + Vec{bulge, bulge});
    }
    centroids.include(centroid_of(facets_[facet]));
  }
  const std::size_t at = nodes_.size();
  nodes_.push_back({bounds, first, end - first <= leaf_size ? end : first});
  if (end - first > leaf_size) {
    const Vec spread = centroids.high - centroids.low;
    const int axis = spread.x >= std::max(spread.y, spread.z) ? 0 : (spread.y >= spread.z ? 1 : 2);
    // A stable partition numbers the facets alike with every standard library.
    const double middle = (centroids.low[axis] + centroids.high[axis]) / 2;
    const auto split = std::stable_partition(facets_.begin() + first, facets_.begin() + end,
                                             [&](const Facet& facet) { return centroid_of(facet)[axis] < middle; });
    const auto found = static_cast<Index>(split - facets_.begin());
    const Index cut = std::clamp(found, first + 1 + (end - first) / 16, end - 1 - (end - first) / 16);
    add_node(first, cut);
    add_node(cut, end);
  }
  nodes_[at].after = static_cast<Index>(nodes_.size());
}

}  // namespace carom
