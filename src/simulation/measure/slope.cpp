#include <algorithm>
#include <tuple>

#include "simulation/measure/grains.hpp"

// The free surface of a bed is found as the tops of narrow columns. A plane is fitted to them, or a cone or a ridge if
// that fits much better. A heap's rounded top and its toe, and the curled ends of the surface in a drum, are left out.
// Here x and y are level, and z is up.

namespace carom {
namespace {

// In mean diameters.
constexpr double column_width = 1.5;
constexpr double widest_gap_in_bed = 1;
constexpr double least_rise_to_trim = 3;

/// The share of the rise that is left out, at the top and again at the bottom.
constexpr double trimmed_share = 0.15;
/// Fewer than so many in a column are flying, or strewn over the floor.
constexpr std::ptrdiff_t fewest_in_column = 3;

struct GrainInColumn {
  double column_x;
  double column_y;
  Vec centre;
  double radius;
};
using ColumnPlace = std::vector<GrainInColumn>::const_iterator;

/// Adds the top of the largest unbroken stack among a column's grains, which are in order of height.
void add_top_of_column(ColumnPlace first, ColumnPlace end, double widest_gap, std::vector<Vec>& tops) {
  std::ptrdiff_t most = fewest_in_column - 1;
  std::optional<Vec> best;
  while (first != end) {
    Vec top = first->centre + Vec{0, 0, first->radius};
    auto next = first + 1;
    for (; next != end && next->centre.z - next->radius - top.z <= widest_gap; ++next) {
      if (next->centre.z + next->radius > top.z) top = next->centre + Vec{0, 0, next->radius};
    }
    if (next - first > most) best = top;
    most = std::max(most, next - first);
    first = next;
  }
  if (best) tops.push_back(*best);
}

/// Two sets of columns, half a width apart, see almost every grain of the surface.
std::vector<Vec> surface_of(const World& world, std::span<const Grain> grains, double diameter) {
  const Vec up = -unit(world.gravity);
  const Vec side = std::abs(up.x) < 0.7 ? Vec{1, 0, 0} : Vec{0, 1, 0};
  const Vec x = unit(across(up, side));
  const Vec y = world.dimensions == 3 ? cross(up, x) : Vec{};
  std::vector<GrainInColumn> sorted;
  sorted.reserve(grains.size());
  for (const Grain& grain : grains) {
    const Vec& at = grain.position;
    sorted.push_back({0, 0, {dot(at, x), dot(at, y), dot(at, up)}, world.diameter[grain.body] / 2});
  }

  std::vector<Vec> tops;
  for (const double offset : {0.25, 0.75}) {
    for (GrainInColumn& grain : sorted) {
      grain.column_x = std::floor(grain.centre.x / (column_width * diameter) + offset);
      grain.column_y = std::floor(grain.centre.y / (column_width * diameter) + offset);
    }
    std::sort(sorted.begin(), sorted.end(), [](const GrainInColumn& a, const GrainInColumn& b) {
      return std::tie(a.column_x, a.column_y, a.centre.z, a.centre.x, a.centre.y) <
             std::tie(b.column_x, b.column_y, b.centre.z, b.centre.x, b.centre.y);
    });
    for (auto first = sorted.cbegin(); first != sorted.cend();) {
      const auto end = std::find_if(first, sorted.cend(), [&](const GrainInColumn& grain) {
        return grain.column_x != first->column_x || grain.column_y != first->column_y;
      });
      add_top_of_column(first, end, widest_gap_in_bed * diameter, tops);
      first = end;
    }
  }
  return tops;
}

/// A height that changes evenly with the distance from an apex. With both of `axes` that is a cone, and with one a
/// ridge; turned over, they are a crater and a valley. With neither it is a plane.
struct SurfaceFit {
  Vec axes;
  Vec apex = {};
  Vec mean = {};  ///< of the points, as `unfolded` gives them
  Vec gradient = {};
  double misfit = infinity;  ///< the sum of squares

  /// Makes the surface a plane.
  [[nodiscard]] Vec unfolded(const Vec& point) const {
    if (axes == Vec{}) return point;
    return {norm({axes.x * (point.x - apex.x), axes.y * (point.y - apex.y)}), 0, point.z};
  }
  [[nodiscard]] double height_at(const Vec& point) const { return mean.z + dot(gradient, unfolded(point) - mean); }

  /// Least squares, for the apex as it is. Along a direction in which the points spread less than `blur`, as across a
  /// thin slice, the surface is taken to be level.
  void fit(const std::vector<Vec>& points, double blur) {
    const auto count = static_cast<double>(points.size());
    mean = {};
    for (const Vec& point : points) mean += unfolded(point);
    mean = mean / count;
    Dyad sums;
    for (const Vec& point : points) {
      const Vec off = unfolded(point) - mean;
      sums += Dyad::product(off, off);
    }
    const auto [xx, yy, zz, xy, xz, yz] = sums.parts;
    const double determinant = xx * yy - xy * xy;
    const double least_spread = count * squared(blur);
    if (determinant > least_spread * (xx + yy)) {
      gradient = Vec{xz * yy - yz * xy, yz * xx - xz * xy} / determinant;
    } else {
      gradient = xx + yy > least_spread ? Vec{xz, yz} / (xx + yy) : Vec{};
    }
    misfit = zz - 2 * dot(gradient, {xz, yz}) + dot(gradient, {dot(gradient, {xx, xy}), dot(gradient, {xy, yy})});
  }

  /// Moves the apex to where it fits best, by ever shorter strides.
  void fit_with_apex(const std::vector<Vec>& points, double blur) {
    fit(points, blur);
    double stride = 2 * blur;
    for (int round = 0; round < 24 && axes != Vec{} && stride > blur / 8; ++round) {
      const Vec before = apex;
      for (const Vec& way : {Vec{axes.x}, Vec{-axes.x}, Vec{0, axes.y}, Vec{0, -axes.y}}) {
        if (way == Vec{}) continue;
        SurfaceFit moved{axes, apex + stride * way};
        moved.fit(points, blur);
        if (moved.misfit < misfit) *this = moved;
      }
      if (apex == before) stride /= 2;
    }
  }
};

/// The middle of the points whose heights are within `band` of `level`.
Vec middle_near(const std::vector<Vec>& points, double level, double band) {
  Vec sum;
  double count = 0;
  for (const Vec& point : points) {
    if (std::abs(point.z - level) > band) continue;
    sum += point;
    ++count;
  }
  return sum / count;
}

SurfaceFit best_fit_to(const std::vector<Vec>& tops, int dimensions, double lowest, double highest, double blur) {
  SurfaceFit plane{};
  plane.fit(tops, blur);
  SurfaceFit peaked{};
  for (const Vec& axes : {Vec{1, 0}, Vec{0, 1}, Vec{1, 1}}) {
    if (dimensions == 2 && axes.y != 0) break;
    for (const double level : {highest, lowest}) {
      SurfaceFit trial{axes, middle_near(tops, level, (highest - lowest) / 4)};
      trial.fit_with_apex(tops, blur);
      if (trial.misfit < peaked.misfit) peaked = trial;
    }
  }
  return peaked.misfit < plane.misfit / 2 ? peaked : plane;
}

}  // namespace

std::optional<double> slope_of(const World& world, std::span<const Grain> grains) {
  constexpr std::size_t fewest_tops = 6;
  if (world.dimensions == 1 || !(squared(world.gravity) > 0)) return std::nullopt;
  const double diameter = mean_diameter_of(world, grains);
  const std::vector<Vec> tops = surface_of(world, grains, diameter);
  if (tops.size() < fewest_tops) return std::nullopt;

  const auto [lowest, highest] =
      std::minmax_element(tops.begin(), tops.end(), [](const Vec& a, const Vec& b) { return a.z < b.z; });
  const double foot = lowest->z;
  const double rise = highest->z - foot;
  SurfaceFit surface = best_fit_to(tops, world.dimensions, lowest->z, highest->z, diameter);
  // Points are chosen by the fitted height, since choosing by their own would flatten the fit.
  for (int round = 0; round < 3 && rise > least_rise_to_trim * diameter; ++round) {
    std::vector<Vec> flank;
    std::copy_if(tops.begin(), tops.end(), std::back_inserter(flank), [&](const Vec& top) {
      const double height = surface.height_at(top);
      const bool is_stray =
          squared(top.z - height) > 9 * surface.misfit / static_cast<double>(tops.size()) + 4 * squared(diameter);
      return !is_stray && std::abs(height - foot - rise / 2) <= (0.5 - trimmed_share) * rise;
    });
    if (flank.size() < fewest_tops) break;
    surface.fit(flank, diameter);
  }
  return 180 / pi * norm(surface.gradient) * arctan_ratio(squared(surface.gradient));
}

}  // namespace carom
