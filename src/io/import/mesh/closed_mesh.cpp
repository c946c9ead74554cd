#include "io/import/mesh/closed_mesh.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/index.hpp"
#include "geometry/bounds.hpp"

namespace carom {
namespace {

/// Numbers vertices. Those that differ by rounding alone, as the ends of a computed seam do, are one.
class Welder {
 public:
  Welder(double blur, std::vector<Vec>& vertices) : blur_(blur), vertices_(vertices) {}

  Index number_of(const Vec& point) {
    if (const auto known = numbers_.find(cell_of(point)); known != numbers_.end()) return known->second;
    const Vec margin{blur_ / 2, blur_ / 2, blur_ / 2};
    for (unsigned corner = 0; corner < 8; ++corner) {
      const auto known = numbers_.find(cell_of(Bounds{point - margin, point + margin}.corner(corner)));
      if (known != numbers_.end()) return known->second;
    }
    vertices_.push_back(point);
    return numbers_[cell_of(point)] = static_cast<Index>(vertices_.size() - 1);
  }

 private:
  using Cell = std::array<double, 3>;

  [[nodiscard]] Cell cell_of(const Vec& point) const {
    return {std::floor(point.x / blur_), std::floor(point.y / blur_), std::floor(point.z / blur_)};
  }

  double blur_;
  std::vector<Vec>& vertices_;
  std::map<Cell, Index> numbers_;
};

/// One triangle's use of an edge.
struct HalfEdge {
  std::pair<Index, Index> ends;  ///< the lower number first
  Index triangle = 0;
  int sense = 1;  ///< -1 if the triangle runs along it the other way
};

double cone_volume(const Triangle& triangle) { return dot(triangle[0], cross(triangle[1], triangle[2])) / 6; }

/// Winds each shell alike, and so that its volume is above 0. Each neighbour comes with whether it is wound otherwise.
void wind_outward(const std::vector<std::vector<std::pair<Index, bool>>>& neighbours,
                  std::vector<Triangle>& triangles) {
  std::vector<int> sense(triangles.size());
  for (Index seed = 0; seed < triangles.size(); ++seed) {
    if (sense[seed] != 0) continue;
    sense[seed] = 1;
    std::vector<Index> shell{seed};
    double volume = 0;
    for (std::size_t next = 0; next < shell.size(); ++next) {
      const Index triangle = shell[next];
      volume += sense[triangle] * cone_volume(triangles[triangle]);
      for (const auto& [other, is_reversed] : neighbours[triangle]) {
        if (sense[other] != 0) continue;
        sense[other] = is_reversed ? -sense[triangle] : sense[triangle];
        shell.push_back(other);
      }
    }
    for (const Index triangle : shell) {
      if (sense[triangle] * volume < 0) std::swap(triangles[triangle][1], triangles[triangle][2]);
    }
  }
}

}  // namespace

ClosedMesh::ClosedMesh(const std::vector<Triangle>& written, const LineReader& file) {
  Bounds bounds;
  for (const Triangle& triangle : written) {
    for (const Vec& corner : triangle) bounds.include(corner);
  }
  middle = bounds.middle();
  Welder welder(std::max(1e-7 * largest_component(bounds.high - bounds.low), 1e-100), vertices);
  std::vector<HalfEdge> edges;
  for (const Triangle& triangle : written) {
    std::array<Index, 3> at{};
    std::ranges::transform(triangle, at.begin(), [&](const Vec& corner) { return welder.number_of(corner - middle); });
    if (at[0] == at[1] || at[1] == at[2] || at[2] == at[0]) continue;
    for (std::size_t k = 0; k < 3; ++k) {
      const Index next = at[(k + 1) % 3];
      edges.push_back({std::minmax(at[k], next), static_cast<Index>(triangles.size()), at[k] < next ? 1 : -1});
    }
    triangles.push_back({vertices[at[0]], vertices[at[1]], vertices[at[2]]});
  }
  std::ranges::stable_sort(edges, {}, &HalfEdge::ends);

  bool is_wound_alike = true;
  std::vector<std::vector<std::pair<Index, bool>>> neighbours(triangles.size());
  for (auto first = edges.begin(), end = first; first != edges.end(); first = end) {
    int senses = 0;
    for (; end != edges.end() && end->ends == first->ends; ++end) senses += end->sense;
    if (senses != 0 && end - first != 2) {
      const Vec place = middle + (vertices[first->ends.first] + vertices[first->ends.second]) / 2;
      file.refuse_at(0, fmt::format("a shape needs a closed mesh, and this one is open: the edge at [{:.6g}, {:.6g}, "
                                    "{:.6g}] has a triangle with no partner. Close its holes, or export it as a solid.",
                                    place.x, place.y, place.z));
    }
    is_wound_alike = is_wound_alike && senses == 0;
    if (end - first != 2) continue;
    neighbours[first[0].triangle].emplace_back(first[1].triangle, senses != 0);
    neighbours[first[1].triangle].emplace_back(first[0].triangle, senses != 0);
  }
  // Where they are wound alike already, a shell that faces inward is a hollow.
  if (!is_wound_alike) wind_outward(neighbours, triangles);
  if (moments().size >= 0) return;
  for (Triangle& triangle : triangles) std::swap(triangle[1], triangle[2]);
}

Moments ClosedMesh::moments() const {
  Moments sum;
  for (const Triangle& triangle : triangles) {
    const double volume = cone_volume(triangle);
    const Vec total = triangle[0] + triangle[1] + triangle[2];
    Tensor spread = Tensor::product(total, total);
    for (const Vec& corner : triangle) spread += Tensor::product(corner, corner);
    sum += {volume, volume / 4 * total, volume / 20 * spread};
  }
  return sum;
}

}  // namespace carom
