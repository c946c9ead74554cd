#include "belts.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/walls/belt.hpp"

namespace carom::lab {
namespace {

/// Points all over a facet, no farther apart than `step`, and off its edges.
std::vector<Vec> points_on(const Facet& facet, double step) {
  const auto& [a, b, c] = facet.corner;
  const int parts = 1 + static_cast<int>(std::max({norm(b - a), norm(c - a), norm(c - b)}) / step);
  std::vector<Vec> points;
  for (int i = 0; i < parts; ++i) {
    if (b == c) points.push_back(a + (i + 0.5) / parts * (b - a));
    for (int j = 0; i + j < parts && b != c; ++j)
      points.push_back(a + (i + 1.0 / 3) / parts * (b - a) + (j + 1.0 / 3) / parts * (c - a));
  }
  return points;
}

Json arrows_on(const Layout::Wall& wall, const Vec& velocity, const Vec& up) {
  std::vector<Facet> facets(wall.triangles.begin(), wall.triangles.end());
  for (Index k = 0; k < facets.size(); ++k) facets[k].order = k;
  const Belt belt(velocity, facets, up);
  const Facets tree(facets);
  const double spacing = norm(tree.bounds().high - tree.bounds().low) / 12;
  std::vector<Vec> taken;
  Json arrows = Json::array();
  for (const Facet& facet : facets) {
    for (const Vec& point : points_on(facet, spacing / 4)) {
      if (std::any_of(taken.begin(), taken.end(), [&](const Vec& other) { return norm(other - point) < spacing; }))
        continue;
      const Vec heading = belt.velocity_at(&tree, point, facet.normal, spacing / 1000) / belt.speed();
      if (heading == Vec{}) continue;
      taken.push_back(point);
      arrows.push_back({{"at", json_of(point)}, {"heading", json_of(heading)}, {"normal", json_of(facet.normal)}});
    }
  }
  return arrows;
}

}  // namespace

Json belts_of(const Scene& scene, const Layout& layout) {
  Vec up = -scene.world.gravity;
  if (up == Vec{}) up[scene.dimensions - 1] = 1;
  const std::size_t sides = layout.walls.size() - scene.walls.size();  // which come first
  Json belts = Json::array();
  for (std::size_t i = 0; i < scene.walls.size(); ++i) {
    const Layout::Wall& wall = layout.walls[sides + i];
    const Vec& velocity = scene.walls[i].surface_velocity;
    if (velocity != Vec{} && !wall.triangles.empty())
      belts.push_back({{"name", wall.name}, {"arrows", arrows_on(wall, velocity, up)}});
  }
  return belts;
}

}  // namespace carom::lab
