#pragma once

#include <vector>

#include "geometry/walls/facets.hpp"

// A wall's `points`, as straight and curved pieces.

namespace carom {

/// The pieces in order. Each starts at exactly the corner where the one before ends. `radii` is empty, or has one for
/// each edge that is at least half of its chord.
std::vector<Facet> pieces_of(const std::vector<Vec>& points, const std::vector<double>& radii, bool smooth);

/// The pieces of a polyline that has no periodic images, by their `order`.
std::vector<const Facet*> in_order(const Facets& pieces);

/// The nearest point of a piece to some position, and the piece's direction there.
struct Foot {
  Vec point;
  Vec direction;
  bool is_at_start = false;
  bool is_at_end = false;
};
Foot foot_on(const Facet& piece, const Vec& position);

/// Follows a wire from one piece to the next for as long as it comes nearer, so a crossing is not taken for a turning.
Foot follow_wire(const std::vector<const Facet*>& wire, const Vec& position, Index& piece);

/// For drawing: a curved piece as segments that are short enough to look smooth, and any other facet as it is.
std::vector<Triangle> flattened(const Facet& facet);

}  // namespace carom
