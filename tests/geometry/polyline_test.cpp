#include "geometry/walls/polyline.hpp"

#include "support/support.hpp"

namespace carom::test {
namespace {

double curvature_at(const Facet& piece, double u) {
  const Curve::Local local = piece.curve->at(u);
  return cross(local.tangent, local.bend).z / std::pow(norm(local.tangent), 3);
}

/// Place, direction and curvature go on from one piece to the next.
void expect_smooth_seam(const Facet& before, const Facet& after) {
  EXPECT_EQ(before.corner[1], after.corner[0]);
  EXPECT_LT(norm(before.curve->at(1).point - after.curve->at(0).point), 1e-14);
  EXPECT_LT(norm(unit(before.curve->at(1).tangent) - unit(after.curve->at(0).tangent)), 1e-13);
  EXPECT_NEAR(curvature_at(before, 1), curvature_at(after, 0), 1e-11);
}

TEST(Polyline, AnArcLiesOnItsCircleAndTurnsTheWayOfItsSign) {
  for (const double side : {1.0, -1.0}) {
    const std::vector<Facet> pieces = pieces_of({{-3, 0}, {3, 0}}, {5 * side}, false);
    ASSERT_EQ(pieces.size(), 3);  // it turns by 73.7 degrees
    for (const Facet& piece : pieces) {
      EXPECT_NEAR(norm(piece.curve->at(0.3).point - Vec{0, 4 * side}), 5, 1e-14);
      EXPECT_NEAR(curvature_at(piece, 0.3), side / 5, 1e-15);
    }
    expect_smooth_seam(pieces[0], pieces[1]);
    EXPECT_LT(norm(pieces[2].curve->at(1).point - Vec{3, 0}), 1e-14);
  }
}

TEST(Polyline, TwoSemicirclesMeetWithoutAKinkThoughTheirChordIsRounded) {
  const std::vector<Facet> pieces = pieces_of({{0.1, 0.7}, {0.7, 1.5}, {0.1, 0.7}}, {0.5, 0.5}, false);
  ASSERT_EQ(pieces.size(), 12);
  for (std::size_t i = 0; i < 12; ++i) expect_smooth_seam(pieces[i], pieces[(i + 1) % 12]);
}

TEST(Polyline, AnArcThatIsNearlyStraightKeepsItsDigits) {
  for (const double radius : {300.0, 1e12}) {
    const std::vector<Facet> pieces = pieces_of({{-1, 0}, {1, 0}}, {radius}, false);
    ASSERT_EQ(pieces.size(), 1);
    const double sagitta = 1 / (radius + std::sqrt(radius * radius - 1));
    EXPECT_NEAR(pieces[0].curve->at(0.5).point.y / sagitta, -1, 1e-12);
    EXPECT_NEAR(curvature_at(pieces[0], 0.2) * radius, 1, 1e-9);
  }
}

TEST(Polyline, AnOpenSplineIsTheNaturalOne) {
  // With chords of one length, x is linear in the parameter and y = 1 - 3 x^2 / 2 + |x|^3 / 2.
  const std::vector<Facet> pieces = pieces_of({{-1, 0}, {0, 1}, {0, 1}, {1, 0}}, {}, true);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const Vec point = pieces[i].curve->at(0.4).point;
    EXPECT_NEAR(point.y, 1 - 1.5 * squared(point.x) + 0.5 * std::pow(std::abs(point.x), 3), 1e-15);
    EXPECT_EQ(pieces[i].order, i);
  }
}

TEST(Polyline, AClosedSplineIsSmoothAllRoundInPiecesThatTurnLittle) {
  const std::vector<Facet> pieces = pieces_of({{0, 0}, {4, 0.5}, {4.2, 1}, {1, 3}, {0, 0}}, {}, true);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    expect_smooth_seam(pieces[i], pieces[(i + 1) % pieces.size()]);
    EXPECT_GE(dot(unit(pieces[i].curve->at(0).tangent), unit(pieces[i].curve->at(1).tangent)), std::cos(pi / 6));
  }
}

TEST(Polyline, ASplineThroughPointsInLineIsStraightAndACuspTakesFewPieces) {
  const std::vector<Facet> straight = pieces_of({{0, 0}, {0.1, 0.3}, {0.7, 2.1}}, {}, true);
  ASSERT_EQ(straight.size(), 1);
  EXPECT_FALSE(straight[0].curve);
  EXPECT_LT(pieces_of({{0, 0}, {1, 0}, {0, 1e-9}}, {}, true).size(), 60);
}

TEST(Polyline, CurvesAreDrawnSmoothWhereTheyAreFarFromTheOriginOrRepeat) {
  const Scene far = scene_of(R"(dimensions = 2
    wall = [{points = [[999, 1000], [1001, 1000]], radii = [1]}]
    body = [{position = [1000, 999.5], radius = 0.1}])");
  const Layout layout = Simulation(far).layout();
  ASSERT_GT(layout.walls[0].triangles.size(), 60);
  for (const Triangle& segment : layout.walls[0].triangles)
    EXPECT_NEAR(norm((segment[0] + segment[1]) / 2 - Vec{1000, 1000}), 1, 3e-4);

  // The body is clear of the arc and its chord, but not of its image.
  EXPECT_THAT(refusal_of(R"(dimensions = 2
    world = {min = [0, -5], max = [10, 5], boundary = "periodic"}
    wall = [{points = [[0.5, 1], [0.5, -1]], radii = [1]}]
    body = [{position = [9.3, 0], radius = 0.3}])"),
              HasSubstr("reaches 0.1 into"));
}

}  // namespace
}  // namespace carom::test
