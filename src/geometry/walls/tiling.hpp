#pragma once

#include <optional>
#include <vector>

#include "geometry/walls/facets.hpp"

namespace carom {

/// The tiles on which a wall's load is mapped. Contacts are found with the wall's own facets, so how finely it is
/// tiled has no effect on the motion. Its coordinates are the scene's, with the wall at rest.
struct Tiling {
  std::vector<Triangle> tiles;
  Facets finder;  ///< the tiles and their periodic images, whose `order` is a place among `tiles`

  /// The tile that is nearest to where a body of some `size` touches.
  [[nodiscard]] Index tile_at(const Vec& point, double size) const;
};

/// Halves the longest edge of each facet, again and again, until none is longer than `size`. Curves become short
/// segments first. There is no result if that takes more than `most` tiles.
std::optional<std::vector<Triangle>> refined(const std::vector<Facet>& facets, double size, std::size_t most);

/// Of a segment, its length.
double area_of_tile(const Triangle& tile, int dimensions);

}  // namespace carom
