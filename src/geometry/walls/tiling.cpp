#include "geometry/walls/tiling.hpp"

#include <algorithm>

#include "geometry/walls/polyline.hpp"

namespace carom {
namespace {

/// Rounding must not cut an edge that is just as long as was asked for.
constexpr double tile_allowance = 1 + 1e-9;

/// Leaves the first half on top. Returns false, and does nothing, if the tile is small enough.
bool halve_into(Triangle tile, double size, std::vector<Triangle>& pending) {
  const bool is_segment = tile[1] == tile[2];
  const auto edge = [&](std::size_t k) { return squared(tile[(k + 1) % 3] - tile[k]); };
  std::size_t longest = 0;
  for (std::size_t k = 1; k < 3 && !is_segment; ++k) longest = edge(k) > edge(longest) ? k : longest;
  if (edge(longest) <= squared(tile_allowance * size)) return false;
  std::rotate(tile.begin(), tile.begin() + static_cast<std::ptrdiff_t>(longest), tile.end());
  const auto& [a, b, c] = tile;
  const Vec middle = (a + b) / 2;
  pending.push_back({middle, b, c});
  pending.push_back({a, middle, is_segment ? middle : c});
  return true;
}

}  // namespace

Index Tiling::tile_at(const Vec& point, double size) const {
  Index nearest = none;
  double least = infinity;
  const auto consider = [&](Index facet, const Vec& offset) {
    if (squared(offset) >= least) return;
    least = squared(offset);
    nearest = finder[facet].order;
  };
  for (const double reach : {0.01, 0.1, 1.0, infinity}) {
    if (nearest == none) finder.for_each_within(point, reach * size, consider);
  }
  return nearest;
}

std::optional<std::vector<Triangle>> refined(const std::vector<Facet>& facets, double size, std::size_t most) {
  std::vector<Triangle> tiles;
  std::vector<Triangle> pending;
  for (const Facet& facet : facets) {
    const std::vector<Triangle> parts = flattened(facet);
    pending.assign(parts.rbegin(), parts.rend());
    while (!pending.empty()) {
      const Triangle tile = pending.back();
      pending.pop_back();
      if (!halve_into(tile, size, pending)) tiles.push_back(tile);
      if (tiles.size() + pending.size() > most) return std::nullopt;
    }
  }
  return tiles;
}

double area_of_tile(const Triangle& tile, int dimensions) {
  const auto& [a, b, c] = tile;
  return dimensions == 2 ? norm(b - a) : norm(cross(b - a, c - a)) / 2;
}

}  // namespace carom
