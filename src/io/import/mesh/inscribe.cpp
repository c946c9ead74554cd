#include "io/import/mesh/inscribe.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

#include "geometry/walls/facets.hpp"

// The solid is sampled on a grid. The samples on its medial surface are the candidates, each as the centre of the
// sphere that just touches the mesh, and a greedy cover chooses among them.

namespace carom {
namespace {

/// Points in columns along z, about the origin, which is one of them.
struct SampleGrid {
  double spacing = 0;
  std::array<int, 3> half{};  ///< how many lie to each side of the origin

  SampleGrid(const Bounds& bounds, double volume, double wanted_inside) : spacing(root(volume / wanted_inside, 3)) {
    constexpr double most_points = 4e6;
    const auto along = [&](int axis) {
      return 2 * std::floor(std::max(bounds.high[axis], -bounds.low[axis]) / spacing) + 1;
    };
    while (along(0) * along(1) * along(2) > most_points) spacing *= 1.1;
    for (int axis = 0; axis < 3; ++axis) half[axis] = static_cast<int>(along(axis) / 2);
  }

  [[nodiscard]] std::size_t side(int axis) const { return 2 * static_cast<std::size_t>(half[axis]) + 1; }
  [[nodiscard]] std::size_t size() const { return side(0) * side(1) * side(2); }
  [[nodiscard]] std::size_t index_of(int i, int j, int k) const {
    return ((i + half[0]) * side(1) + (j + half[1])) * side(2) + (k + half[2]);
  }
  [[nodiscard]] std::array<int, 3> cell_of(std::size_t index) const {
    return {static_cast<int>(index / side(2) / side(1)) - half[0],
            static_cast<int>(index / side(2) % side(1)) - half[1], static_cast<int>(index % side(2)) - half[2]};
  }
  [[nodiscard]] Vec point_at(std::size_t index) const {
    const auto [i, j, k] = cell_of(index);
    return {spacing * i, spacing * j, spacing * k};
  }
  /// The first and the last that lie between two coordinates.
  [[nodiscard]] std::pair<int, int> within(int axis, double low, double high) const {
    return {std::max(static_cast<int>(std::ceil(low / spacing)), -half[axis]),
            std::min(static_cast<int>(std::floor(high / spacing)), half[axis])};
  }

  /// Calls visit(first, last) for each run of a column that is inside a sphere.
  template <class Visit>
  void for_each_run(const ClumpSphere& sphere, const Visit& visit) const {
    const auto& [centre, radius] = sphere;
    for (auto [i, last_i] = within(0, centre.x - radius, centre.x + radius); i <= last_i; ++i) {
      for (auto [j, last_j] = within(1, centre.y - radius, centre.y + radius); j <= last_j; ++j) {
        const double square = squared(radius) - squared(spacing * i - centre.x) - squared(spacing * j - centre.y);
        if (square < 0) continue;
        const auto [k, last_k] = within(2, centre.z - std::sqrt(square), centre.z + std::sqrt(square));
        if (k <= last_k) visit(index_of(i, j, k), index_of(i, j, last_k));
      }
    }
  }
};

/// Adds 1 to the first point above where a column enters the solid through a triangle, or -1 where it leaves.
void mark_crossings(const Triangle& triangle, const SampleGrid& grid, std::vector<int>& steps) {
  const Vec aside{7.548776662e-7, 5.698402910e-7};  // so that no column runs through an edge
  Bounds bounds;
  for (const Vec& corner : triangle) bounds.include(corner - grid.spacing * aside);
  for (auto [i, last_i] = grid.within(0, bounds.low.x, bounds.high.x); i <= last_i; ++i) {
    for (auto [j, last_j] = grid.within(1, bounds.low.y, bounds.high.y); j <= last_j; ++j) {
      const Vec column = grid.spacing * (Vec{1.0 * i, 1.0 * j} + aside);
      Vec weights;
      for (int k = 0; k < 3; ++k) weights[k] = cross(triangle[(k + 1) % 3] - column, triangle[(k + 2) % 3] - column).z;
      if (std::min({weights.x, weights.y, weights.z}) <= 0 && std::max({weights.x, weights.y, weights.z}) >= 0)
        continue;
      const double height = dot(weights, {triangle[0].z, triangle[1].z, triangle[2].z}) / dot(weights, {1, 1, 1});
      const int above = grid.within(2, height, height).first;
      if (above <= grid.half[2]) steps[grid.index_of(i, j, above)] += weights.x < 0 ? 1 : -1;
    }
  }
}

class Inscriber {
 public:
  Inscriber(const ClosedMesh& mesh, std::size_t count, const LineReader& file)
      : facets_(mesh.triangles),
        span_(norm(facets_.bounds().high - facets_.bounds().low)),
        grid_(facets_.bounds(), mesh.moments().size, std::max(4e4, 100 * static_cast<double>(count))),
        is_bare_(grid_.size()),
        bare_up_to_(grid_.size()),
        depth_(grid_.size()) {
    find_inside(mesh, file);
    double last_depth = span_;
    Vec last_point;
    for (std::size_t index = 0; index < grid_.size(); ++index) {
      if (is_bare_[index] == 0) continue;
      const Vec point = grid_.point_at(index);
      last_depth = depth_[index] = norm(facets_.offset_to(point, 1.001 * (last_depth + norm(point - last_point))));
      last_point = point;
    }
  }

  std::vector<ClumpSphere> choose(std::size_t count) {
    // A gain only ever falls, so one that is still the best when it is counted again is the best of all.
    std::priority_queue<std::pair<int, std::size_t>> candidates;
    for (std::size_t index = 0; index < grid_.size(); ++index) {
      if (depth_[index] > 1e-4 * span_ && is_on_ridge(index)) candidates.emplace(gain_at(index), index);
    }
    std::vector<ClumpSphere> spheres;
    while (spheres.size() < count && !candidates.empty()) {
      const auto [promised, index] = candidates.top();
      candidates.pop();
      const int gain = gain_at(index);
      if (gain == 0) continue;
      if (gain < promised) {
        candidates.emplace(gain, index);
        continue;
      }
      cover(spheres.emplace_back(widest_around(grid_.point_at(index))));
    }
    return spheres;
  }

 private:
  void find_inside(const ClosedMesh& mesh, const LineReader& file) {
    for (const Triangle& triangle : mesh.triangles) mark_crossings(triangle, grid_, is_bare_);
    for (auto column = is_bare_.begin(); column != is_bare_.end(); column += column_length())
      std::partial_sum(column, column + column_length(), column);
    const auto amiss = std::ranges::count_if(is_bare_, [](int winding) { return winding != 0 && winding != 1; });
    if (1000 * amiss > std::ranges::count(is_bare_, 1)) {
      file.refuse_at(0,
                     "parts of this mesh are inside each other or inside out, so its mass would be wrong. Unite them "
                     "into one solid, with every triangle facing out of it.");
    }
    for (int& winding : is_bare_) winding = winding == 1 ? 1 : 0;
    for (std::size_t index = 0; index < grid_.size(); index += grid_.side(2)) count_column(index);
  }

  [[nodiscard]] std::ptrdiff_t column_length() const { return static_cast<std::ptrdiff_t>(grid_.side(2)); }

  void count_column(std::size_t index) {
    const auto first = static_cast<std::ptrdiff_t>(index - index % grid_.side(2));
    std::partial_sum(is_bare_.begin() + first, is_bare_.begin() + first + column_length(), bare_up_to_.begin() + first);
  }

  /// Elsewhere the depth grows almost as fast as one moves to some neighbour, whose sphere then holds this one's.
  [[nodiscard]] bool is_on_ridge(std::size_t index) const {
    const auto [i, j, k] = grid_.cell_of(index);
    for (int way = 0; way < 27; ++way) {
      const std::array near{i + way % 3 - 1, j + way / 3 % 3 - 1, k + way / 9 - 1};
      if (std::abs(near[0]) > grid_.half[0] || std::abs(near[1]) > grid_.half[1] || std::abs(near[2]) > grid_.half[2])
        continue;
      const std::size_t other = grid_.index_of(near[0], near[1], near[2]);
      if (depth_[other] - depth_[index] > 0.88 * norm(grid_.point_at(other) - grid_.point_at(index))) return false;
    }
    return true;
  }

  [[nodiscard]] int gain_at(std::size_t index) const {
    int gain = 0;
    grid_.for_each_run({grid_.point_at(index), depth_[index]}, [&](std::size_t first, std::size_t last) {
      gain += bare_up_to_[last] - bare_up_to_[first] + is_bare_[first];
    });
    return gain;
  }

  void cover(const ClumpSphere& sphere) {
    grid_.for_each_run(sphere, [&](std::size_t first, std::size_t last) {
      for (std::size_t index = first; index <= last; ++index) is_bare_[index] = 0;
      count_column(first);
    });
  }

  /// The sphere about a point, grown from where it touches until it touches again: Ma, Bae and Choi's shrinking ball.
  [[nodiscard]] ClumpSphere widest_around(const Vec& point) const {
    const Vec offset = facets_.offset_to(point, span_);
    const Vec foot = point - offset;
    const Vec inward = unit(offset);
    double radius = span_;
    for (int round = 0; round < 50 && radius > norm(offset); ++round) {
      const Vec centre = foot + radius * inward;
      const Vec nearest = facets_.offset_to(centre, 1.001 * radius);
      if (norm(nearest) > (1 - 1e-12) * radius) return {centre, norm(nearest)};
      const Vec chord = centre - nearest - foot;
      radius = squared(chord) / (2 * dot(chord, inward));
    }
    return {point, norm(offset)};
  }

  Facets facets_;
  double span_;
  SampleGrid grid_;
  std::vector<int> is_bare_;     ///< 1 inside the solid, and in no sphere yet
  std::vector<int> bare_up_to_;  ///< the sum of that along each column
  std::vector<double> depth_;    ///< to the mesh; 0 outside it
};

}  // namespace

std::vector<ClumpSphere> inscribe_spheres(const ClosedMesh& mesh, std::size_t count, const LineReader& file) {
  return Inscriber(mesh, count, file).choose(count);
}

}  // namespace carom
