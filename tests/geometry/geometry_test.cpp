#include <algorithm>

#include "geometry/walls/facets.hpp"
#include "math/complementarity.hpp"
#include "math/constants.hpp"
#include "math/elementary.hpp"
#include "support/draw.hpp"

// The geometry of walls: facets, angles, and how several walls share a load.

namespace carom::test {
namespace {

Vec draw_point(double size) { return {draw(-size, size), draw(-size, size), draw(-size, size)}; }

RC_GTEST_PROP(AngleOf, AgreesWithTheCLibrary, ()) {
  const double turns = draw(-3, 3);
  const long double radians = 2 * std::acos(-1.0L) * turns;
  RC_ASSERT(std::abs(angle_of(turns).cosine - std::cos(radians)) < 1e-15L);
  RC_ASSERT(std::abs(angle_of(turns).sine - std::sin(radians)) < 1e-15L);
}

TEST(AngleOf, QuartersAreExactAfterAnyNumberOfTurns) {
  for (const double whole : {0.0, -7.0, 1e12}) {
    for (const auto& [part, cosine, sine] : {std::array{0.0, 1.0, 0.0}, {0.25, 0, 1}, {0.5, -1, 0}, {0.75, 0, -1}}) {
      EXPECT_EQ(angle_of(whole + part).cosine, cosine);
      EXPECT_EQ(angle_of(whole + part).sine, sine);
    }
  }
}

RC_GTEST_PROP(Facet, FindsItsNearestPoint, ()) {
  Triangle corners{draw_point(1), draw_point(1), draw_point(1)};
  if (one_in(4)) corners[2] = corners[1];
  if (one_in(4)) corners[2] = corners[0] + 2 * (corners[1] - corners[0]);
  const Vec point = draw_point(1.5);
  const Vec offset = Facet(corners).offset_to(point);

  // The nearest point of a convex set has all of it behind, and none of a fine mesh over it may be much farther.
  for (const Vec& corner : corners) RC_ASSERT(dot(corner - (point - offset), offset) < 1e-12);
  constexpr int cuts = 60;
  double miss = infinity;
  for (int i = 0; i <= cuts; ++i) {
    for (int j = 0; i + j <= cuts; ++j) {
      const Vec sample = (i * corners[0] + j * corners[1] + (cuts - i - j) * corners[2]) / cuts;
      miss = std::min(miss, norm(sample - (point - offset)));
    }
  }
  RC_ASSERT(miss < 4.0 / cuts);
}

RC_GTEST_PROP(Facets, TheTreeFindsWhatALookAtAllDoes, ()) {
  std::vector<Triangle> triangles(draw_whole(1, 100));
  const double spread = one_in(5) ? 0 : 5;
  for (Triangle& triangle : triangles) {
    const Vec middle = draw_point(spread);
    triangle = {middle + draw_point(1), middle + draw_point(1), middle + draw_point(1)};
  }
  const Vec point = draw_point(5);
  const double reach = draw(0, 6);
  std::vector<double> expected;
  for (const Triangle& triangle : triangles) {
    const double distance = norm(Facet(triangle).offset_to(point));
    if (distance < reach) expected.push_back(distance);
  }
  std::vector<double> found;
  Facets(triangles).for_each_within(point, reach, [&](Index, const Vec& offset) { found.push_back(norm(offset)); });
  std::sort(expected.begin(), expected.end());
  std::sort(found.begin(), found.end());
  RC_ASSERT(found == expected);
}

RC_GTEST_PROP(Complementarity, WallsHoldALoadWithNonePullingOrIdlyPushing, ()) {
  // There may be more walls than dimensions, and the same wall twice.
  const Vec force = draw_point(1);
  std::vector<Vec> normals;
  std::vector<double> wanted;
  for (int count = draw_whole(1, 8); count > 0; --count) {
    normals.push_back(!normals.empty() && one_in(5) ? normals.front() : unit(draw_point(1) + Vec{0, 0, 1.1}));
    wanted.push_back(-dot(normals.back(), force));
  }
  Complementarity solver;
  const auto shares =
      solver.solve(wanted, [&](std::size_t i, std::size_t j) { return dot(normals[i], normals[j]); }, 1e-14);
  Vec net = force;
  for (const Complementarity::Multiplier& multiplier : shares) net += multiplier.amount * normals[multiplier.index];
  for (const Vec& normal : normals) RC_ASSERT(dot(normal, net) > -1e-10);
  for (const Complementarity::Multiplier& multiplier : shares) {
    RC_ASSERT(multiplier.amount > 0.0);
    RC_ASSERT(dot(normals[multiplier.index], net) < 1e-10);
  }
}

}  // namespace
}  // namespace carom::test
