#include "geometry/matter.hpp"
#include "geometry/shapes/clump.hpp"
#include "geometry/shapes/moments.hpp"
#include "math/random.hpp"
#include "support/support.hpp"

namespace carom::test {
namespace {

/// By the midpoint rule across x and y, and exactly along z.
Moments moments_by_columns(const std::vector<ClumpSphere>& spheres, double half_width) {
  constexpr int columns = 160;
  const double width = 2 * half_width / columns;
  Moments sum;
  std::vector<std::pair<double, double>> runs;
  for (int column = 0; column < columns * columns; ++column) {
    const auto [i, j] = std::div(column, columns);
    const Vec foot{(i + 0.5) * width - half_width, (j + 0.5) * width - half_width};
    runs.clear();
    for (const auto& [centre, radius] : spheres) {
      const double square = squared(radius) - squared(centre.x - foot.x) - squared(centre.y - foot.y);
      if (square > 0) runs.emplace_back(centre.z - std::sqrt(square), centre.z + std::sqrt(square));
    }
    std::sort(runs.begin(), runs.end());
    double top = -infinity;
    for (const auto& [low, high] : runs) {
      const double length = high - std::max(low, top);
      if (length <= 0) continue;
      top = high;
      Moments run{width * width * length};
      run.second.rows[2].z = run.size * length * length / 12;
      sum += run.shifted({foot.x, foot.y, high - length / 2});
    }
  }
  return sum;
}

TEST(ClumpMass, OfTwoSpheresCountsTheirLensOnce) {
  for (const double apart : {1e-6, 0.3, 1.0, 1.9, 2.0}) {
    // Each is a unit sphere from -1 to h along the axis, cut into discs.
    const double h = apart / 2;
    const auto discs = [&](int power, int moment) {
      double sum = 0;
      constexpr int slices = 2000;
      for (int k = 0; k <= slices; ++k) {
        const double x = -1 + (1 + h) * k / slices;
        const double simpson = k == 0 || k == slices ? 1 : 2 + 2 * (k % 2);
        sum += simpson * std::pow(1 - x * x, power) * std::pow(h - x, moment);
      }
      return 2 * pi * sum * (1 + h) / slices / 3;
    };
    const Vec axis = unit({1, 2, -2});
    const Clump clump = Clump::of({{{7, 0, 0}, 1}, {Vec{7, 0, 0} + apart * axis, 1}});
    const double volume = size_of(Shape::sphere, clump.diameter);
    const Vec inertia = volume * squared(clump.diameter) * clump.gyration;
    EXPECT_NEAR(volume, discs(1, 0), 1e-11) << apart;
    EXPECT_NEAR(inertia.x, discs(2, 0) / 2, 1e-11) << apart;
    EXPECT_NEAR(inertia.y, discs(2, 0) / 4 + discs(1, 2), 1e-11) << apart;
    EXPECT_NEAR(inertia.z, inertia.y, 1e-11) << apart;
    EXPECT_LT(norm(clump.written_centre - Vec{7, 0, 0} - h * axis), 1e-12);
    EXPECT_LT(norm(cross(rotated({1, 0, 0}, clump.principal_axes), axis)), 1e-7);
  }
}

TEST(ClumpMass, AgreesWithColumnsHoweverTheSpheresOverlap) {
  Random random(1);
  std::vector<std::vector<ClumpSphere>> clumps{
      // Three that share one circle, whose plane passes through the middle one's centre; and twins.
      {{{-0.4, 0, 0}, 0.5}, {{0, 0, 0}, 0.3}, {{0.4, 0, 0}, 0.5}, {{0.4, 0, 0}, 0.5}},
      // Two planes through one centre.
      {{{0, 0, 0}, 0.3}, {{0.4, 0, 0}, 0.5}, {{0, 0.4, 0}, 0.5}},
      {}};
  // Many planes of a lattice meet in one line.
  for (int k = 0; k < 27; ++k) {
    const auto along = [&](int period) { return 0.4 * (k / period % 3 - 1); };
    clumps.back().push_back({{along(1), along(3), along(9)}, 0.4});
  }
  for (const int count : {3, 8, 30}) {
    auto& spheres = clumps.emplace_back(count);
    for (auto& [centre, radius] : spheres) {
      centre = {random.uniform(-0.4, 0.4), random.uniform(-0.4, 0.4), random.uniform(-0.4, 0.4)};
      radius = random.uniform(0.1, 0.55);
    }
  }
  for (const auto& spheres : clumps) {
    const Moments exact = union_of(spheres).moments;
    const Moments summed = moments_by_columns(spheres, 0.97);
    const double tolerance = 1e-3 * summed.size;
    EXPECT_NEAR(exact.size, summed.size, tolerance) << spheres.size();
    EXPECT_LT(norm(exact.first - summed.first), tolerance / 2) << spheres.size();
    for (const Vec& row : (exact.second - summed.second).rows) EXPECT_LT(norm(row), tolerance / 4) << spheres.size();
  }
}

TEST(ClumpMass, OfACompoundFollowsTheParallelAxesAtAnyScaleAndTurn) {
  const Quaternion turn = normalised({3, -1, 4, 2});
  for (const double scale : {1e-30, 1e-6, 1.0, 1e30}) {
    std::vector<ClumpSphere> spheres{{{-2, 0, 0}, 1}, {{2, 0, 0}, 1}, {{0, 3, 0}, 1}, {{0, -3, 0}, 1}};
    for (ClumpSphere& sphere : spheres) sphere = {scale * (rotated(sphere.centre, turn) + Vec{1e4, 0, 0}), scale};
    const Clump clump = Clump::of(spheres);
    const double to_units = squared(clump.diameter / scale);
    EXPECT_LT(norm(to_units * clump.gyration - Vec{0.4 + 2, 0.4 + 4.5, 0.4 + 6.5}), 1e-10) << scale;
    // Turned back to where it was drawn, it spins about x with the moment of the two that are 3 from that axis.
    EXPECT_LT(norm(to_units * clump.momentum_of({1, 0, 0}, inverse(turn)) - Vec{4.9, 0, 0}), 1e-10) << scale;
  }
}

TEST(ClumpMass, LeavesOutTheSpheresThatAreBuried) {
  // The third is in neither of the others alone.
  const Clump clump = Clump::of({{{-0.5, 0, 0}, 1}, {{0.5, 0, 0}, 1}, {{0, 0, 0}, 0.8}, {{0.6, 0, 0}, 0.1}});
  EXPECT_EQ(clump.spheres.size(), 2);
  EXPECT_NEAR(size_of(Shape::sphere, clump.diameter), 9 * pi / 4, 1e-13);
  EXPECT_EQ(Clump::of({{{-0.5, 0, 0}, 1}, {{0.5, 0, 0}, 1}, {{0, 0, 0}, 0.9}}).spheres.size(), 3);
}

}  // namespace
}  // namespace carom::test
