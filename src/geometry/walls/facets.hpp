#pragma once

#include <array>
#include <memory>
#include <vector>

#include "base/index.hpp"
#include "carom/scene.hpp"
#include "geometry/bounds.hpp"
#include "geometry/walls/curve.hpp"

namespace carom {

/// A triangle of a mesh. A polyline's segment is one whose last two corners are the same.
struct Facet {
  Triangle corner;
  Vec normal;  ///< zero if it has no area, in which case it is its edges

  Index order = 0;                     ///< its place in a polyline or a mesh, which its periodic images share
  std::shared_ptr<const Curve> curve;  ///< if the segment is bent

  explicit Facet(const Triangle& corners);
  explicit Facet(const Curve& piece);

  [[nodiscard]] Facet shifted(const Vec& by) const;

  /// The vector to `point` from the facet's nearest point.
  [[nodiscard]] Vec offset_to(const Vec& point) const;
};

/// The facets of one wall, in a tree of boxes. A search costs by the facets that it finds, and the logarithm of all.
class Facets {
 public:
  explicit Facets(const std::vector<Triangle>& triangles)
      : Facets(std::vector<Facet>(triangles.begin(), triangles.end())) {}
  explicit Facets(std::vector<Facet> facets);

  [[nodiscard]] Index size() const { return static_cast<Index>(facets_.size()); }
  [[nodiscard]] const Facet& operator[](Index facet) const { return facets_[facet]; }
  [[nodiscard]] const Bounds& bounds() const { return nodes_[0].bounds; }

  /// Calls visit(facet, offset) in order of number, for each facet that is nearer to `point` than `reach`.
  template <class Visit>
  void for_each_within(const Vec& point, double reach, const Visit& visit) const {
    (void)search(point, reach, [&](Index facet, const Vec& offset) {
      visit(facet, offset);
      return false;
    });
  }

  [[nodiscard]] bool any_within(const Vec& point, double reach) const {
    return search(point, reach, [](Index /*facet*/, const Vec& /*offset*/) { return true; });
  }

  /// The vector to `point` from the nearest facet, which must be nearer than `reach`. A tight one makes it quick.
  [[nodiscard]] Vec offset_to(const Vec& point, double reach) const;

 private:
  /// Nodes are in depth-first order, so a walk needs no stack. Only leaves hold facets.
  struct Node {
    Bounds bounds;
    Index first = 0;
    Index end = 0;
    Index after = 0;  ///< the first node that is not below this one
  };

  /// Stops, and returns true, once is_enough(facet, offset) does.
  template <class Condition>
  [[nodiscard]] bool search(const Vec& point, double reach, const Condition& is_enough) const {
    for (Index at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      if (node.bounds.distance_squared_to(point) > reach * reach) {
        at = node.after;
        continue;
      }
      for (Index facet = node.first; facet < node.end; ++facet) {
        if (std::abs(dot(point - facets_[facet].corner[0], facets_[facet].normal)) > 1.001 * reach) continue;
        const Vec offset = facets_[facet].offset_to(point);
        if (squared(offset) < reach * reach && is_enough(facet, offset)) return true;
      }
      ++at;
    }
    return false;
  }

  void add_node(Index first, Index end);

  std::vector<Facet> facets_;
  std::vector<Node> nodes_;
};

}  // namespace carom
