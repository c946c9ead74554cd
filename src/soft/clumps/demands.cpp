#include "soft/clumps/demands.hpp"

#include <algorithm>

#include "math/constants.hpp"

namespace carom::soft {
namespace {

/// The most that m (r x n) . I^-1 (r x n) can be, for a unit vector n.
double leverage_at(const Clump& clump, const Vec& centre) {
  const Vec arm = rotated_back(centre, clump.principal_axes) / clump.diameter;
  Tensor leverage;
  for (int axis = 0; axis < 3; ++axis) {
    Vec way;
    way[axis] = 1;
    leverage += 1 / clump.gyration[axis] * Tensor::product(cross(way, arm), cross(way, arm));
  }
  return principal_axes_of(leverage).values.z;
}

/// How many spheres a plane with this normal would press on at once.
double spheres_facing(const Clump& clump, const Vec& normal) {
  const auto height_of = [&](const ClumpSphere& sphere) { return dot(sphere.centre, normal) + sphere.radius; };
  double top = -infinity;
  for (const ClumpSphere& sphere : clump.spheres) top = std::max(top, height_of(sphere));
  const double least = top - thickness_of(clump) / 50;
  return static_cast<double>(std::count_if(clump.spheres.begin(), clump.spheres.end(),
                                           [&](const ClumpSphere& sphere) { return height_of(sphere) > least; }));
}

}  // namespace

double thickness_of(const Clump& clump) { return std::min(clump.girth, 4 * clump.smallest_radius); }

double quickness_of(const Clump& clump) {
  double most = 1;
  for (const ClumpSphere& sphere : clump.spheres) most = std::max(most, 1 + leverage_at(clump, sphere.centre));
  // Faces mostly lie across the axes in which it was written or its principal ones, or their diagonals.
  for (const double x : {-1, 0, 1}) {
    for (const double y : {-1, 0, 1}) {
      for (const double z : {-1, 0, 1}) {
        if (Vec{x, y, z} == Vec{}) continue;
        const Vec normal = unit(Vec{x, y, z});
        most = std::max(
            {most, spheres_facing(clump, normal), spheres_facing(clump, rotated(normal, clump.principal_axes))});
      }
    }
  }
  return most;
}

double stacking_of(const Clump& clump) {
  // Over this share of its radius, a sphere's surface falls away by the usual overlap.
  constexpr double near = 0.2;
  std::ptrdiff_t most = 1;
  for (const ClumpSphere& sphere : clump.spheres) {
    const auto is_near = [&](const ClumpSphere& other) {
      return squared(other.centre - sphere.centre) < squared(near * std::min(sphere.radius, other.radius));
    };
    most = std::max(most, std::count_if(clump.spheres.begin(), clump.spheres.end(), is_near));
  }
  return static_cast<double>(most);
}

}  // namespace carom::soft
