#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "carom/scene.hpp"

namespace carom {

/// What the bodies have done to each facet of one wall. All its lists have the same length.
/// docs/engineering/machines.md defines them.
struct WallMap {
  std::size_t wall = 0;  ///< its place in `Layout::walls`
  std::string name;
  /// Where they are now. A polyline's segments are triangles whose last two corners are the same.
  std::vector<Triangle> facets;
  std::vector<double> area;  ///< in 2D, the length

  // Means since `warmup`, or since the start until then.
  std::vector<double> pressure;
  std::vector<double> shear;

  // Totals since the start.
  std::vector<double> impact_energy;
  std::vector<double> wear;  ///< a volume
};

/// Has every mesh and polyline of a scene keep its map.
void map_all_walls(Scene& scene);

}  // namespace carom
