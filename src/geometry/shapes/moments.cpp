#include "geometry/shapes/moments.hpp"

#include <algorithm>
#include <optional>

#include "math/constants.hpp"

// The planes through the circles where spheres cross cut their union into cells, one for each sphere (its power cell).
// By the divergence theorem a cell's moments follow from its flat faces alone, and each of those is a disc cut by
// lines.

namespace carom {
namespace {

/// Planes that are closer than this share of a radius are one plane.
constexpr double plane_blur = 1e-9;

/// For a sphere of unit radius at the origin: the cell lies where dot(normal, x) <= height.
struct CellPlane {
  Vec normal;
  double height = 0;
};

/// The deepest cut comes first. There are none at all if the cell is empty.
std::optional<std::vector<CellPlane>> planes_of_cell(std::span<const ClumpSphere> spheres, std::size_t own) {
  std::vector<CellPlane> planes;
  for (std::size_t other = 0; other < spheres.size(); ++other) {
    const Vec apart = (spheres[other].centre - spheres[own].centre) / spheres[own].radius;
    const double distance = norm(apart);
    const double radius = spheres[other].radius / spheres[own].radius;
    if (distance + std::abs(radius - 1) < plane_blur) {
      if (other < own) return std::nullopt;
    } else if (distance + 1 <= radius) {
      return std::nullopt;
    } else if (distance < 1 + radius && distance + radius > 1) {
      double height = (squared(distance) + (1 - radius) * (1 + radius)) / (2 * distance);
      if (std::abs(height) < plane_blur / 8) height = plane_blur / 8;  // the centre must lie to one side
      planes.push_back({apart / distance, height});
    }
  }
  std::stable_sort(planes.begin(), planes.end(), [](const auto& a, const auto& b) { return a.height < b.height; });

  std::vector<CellPlane> distinct;
  for (const CellPlane& plane : planes) {
    const auto is_same = [&](const CellPlane& other) { return squared(plane.normal - other.normal) < 1e-18; };
    const auto leaves_nothing = [&](const CellPlane& other) {
      return squared(plane.normal + other.normal) < 1e-18 && plane.height + other.height < plane_blur;
    };
    if (std::any_of(distinct.begin(), distinct.end(), leaves_nothing)) return std::nullopt;
    if (std::none_of(distinct.begin(), distinct.end(), is_same)) distinct.push_back(plane);
  }
  return distinct;
}

std::vector<Vec> cut_polygon(const std::vector<Vec>& corners, const Vec& normal, double height) {
  std::vector<Vec> kept;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec& next = corners[(i + 1) % corners.size()];
    const double here = dot(normal, corners[i]) - height;
    const double there = dot(normal, next) - height;
    if (here <= 0) kept.push_back(corners[i]);
    if ((here <= 0) != (there <= 0)) kept.push_back(corners[i] + here / (here - there) * (next - corners[i]));
  }
  return kept;
}

/// A flat face of a cell, summed as a fan of triangles and sectors about the centre of its disc.
class CellFace {
 public:
  CellFace(const std::vector<CellPlane>& planes, const CellPlane& own)
      : plane_(own), radius_(std::sqrt(std::max(1 - squared(own.height), 0.0))) {
    const Vec u = 1.1 * radius_ * unit(cross(own.normal, std::abs(own.normal.x) < 0.6 ? Vec{1, 0, 0} : Vec{0, 1, 0}));
    const Vec v = cross(own.normal, u);
    std::vector<Vec> corners{u + v, v - u, -u - v, u - v};
    for (const CellPlane& other : planes) {
      if (&other == &own || corners.empty()) continue;
      corners = cut_polygon(corners, other.normal, other.height - own.height * dot(other.normal, own.normal));
    }
    for (std::size_t i = 0; i < corners.size(); ++i) add_edge(corners[i], corners[(i + 1) % corners.size()]);
  }

  /// About the centre of the sphere.
  [[nodiscard]] Moments moments() const { return fan_.shifted(plane_.height * plane_.normal); }
  /// From there too. It is negative if that centre is beyond the face.
  [[nodiscard]] double solid_angle() const { return plane_.height < 0 ? -solid_angle_ : solid_angle_; }

 private:
  void add_edge(const Vec& from, const Vec& to) {
    const Vec along = to - from;
    if (squared(along) == 0) return;
    const double nearest = -dot(from, along) / squared(along);
    const double half_squared = (squared(radius_) - squared(from + nearest * along)) / squared(along);
    const double half = std::sqrt(std::max(half_squared, 0.0));
    const double enters = std::clamp(nearest - half, 0.0, 1.0);
    const double leaves = std::clamp(nearest + half, 0.0, 1.0);
    if (enters > 0) add_sector(from, from + enters * along);
    if (leaves > enters) add_triangle(from + enters * along, from + leaves * along);
    if (leaves < 1) add_sector(from + leaves * along, to);
  }

  void add_sector(const Vec& from, const Vec& to) {
    const Vec a = unit(from);
    const Vec b = unit(to);
    const Vec& normal = plane_.normal;
    const double angle = arctangent(dot(normal, cross(a, b)), dot(a, b));
    const Tensor flat = Tensor::diagonal(1) - Tensor::product(normal, normal);
    const Tensor ends = Tensor::product(b, cross(b, normal)) - Tensor::product(a, cross(a, normal));
    const double square = squared(radius_);
    fan_ +=
        {square * angle / 2, square * radius_ / 3 * cross(b - a, normal), squared(square) / 8 * (angle * flat + ends)};
    solid_angle_ += angle * (1 - std::abs(plane_.height));
  }

  void add_triangle(const Vec& a, const Vec& b) {
    const double area = dot(plane_.normal, cross(a, b)) / 2;
    const Tensor spread = Tensor::product(a, a) + Tensor::product(b, b) + Tensor::product(a, b);
    fan_ += {area, area / 3 * (a + b), area / 6 * spread};
    // Van Oosterom and Strackee's formula.
    const double height = std::abs(plane_.height);
    const double to_a = std::sqrt(squared(a) + squared(height));
    const double to_b = std::sqrt(squared(b) + squared(height));
    solid_angle_ += 2 * arctangent(2 * area, (to_a + height) * (to_b + height) + dot(a, b));
  }

  CellPlane plane_;
  double radius_;
  Moments fan_;
  double solid_angle_ = 0;
};

struct PowerCell {
  Moments moments;
  double exposed = 0;
};

PowerCell cell_within(const std::vector<CellPlane>& planes) {
  double exposed = planes.empty() || planes.front().height > 0 ? 4 * pi : 0;
  Moments sums;
  for (const CellPlane& plane : planes) {
    const CellFace face(planes, plane);
    const Moments flat = face.moments();
    exposed -= face.solid_angle();
    // The second terms are the round part's, since the integrals of n and of x n^T over a closed surface are known.
    sums += {plane.height * flat.size, plane.height * flat.first - flat.size * plane.normal,
             plane.height * flat.second - Tensor::product(flat.first, plane.normal)};
  }
  const double volume = (exposed + sums.size) / 3;
  return {{volume, sums.first / 4, 0.2 * (Tensor::diagonal(volume) + sums.second)}, exposed};
}

}  // namespace

SphereUnion union_of(std::span<const ClumpSphere> spheres) {
  SphereUnion whole;
  for (std::size_t i = 0; i < spheres.size(); ++i) {
    const auto planes = planes_of_cell(spheres, i);
    const PowerCell cell = planes ? cell_within(*planes) : PowerCell{};
    const double radius = spheres[i].radius;
    const double cube = squared(radius) * radius;
    const Moments scaled{cube * cell.moments.size, cube * radius * cell.moments.first,
                         cube * squared(radius) * cell.moments.second};
    whole.moments += scaled.shifted(spheres[i].centre);
    whole.exposed.push_back(cell.exposed > 1e-12 ? squared(radius) * cell.exposed : 0);
  }
  return whole;
}

}  // namespace carom
