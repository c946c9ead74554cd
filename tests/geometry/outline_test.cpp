#include "geometry/shapes/crossings.hpp"
#include "geometry/shapes/overlap.hpp"
#include "geometry/walls/polyline.hpp"
#include "support/draw.hpp"
#include "support/polygons.hpp"
#include "support/support.hpp"

namespace carom::test {
namespace {

Outline outline_through(const std::vector<Vec>& points, const std::vector<double>& radii = {}) {
  return Outline::of(Outline::edges_through(points, radii));
}

/// The polar moment of area about the centroid.
double polar_moment_of(const Outline& outline) { return outline.gyration * squared(outline.diameter) * outline.area; }

void expect_moments(const Outline& outline, double area, const Vec& centre, double polar) {
  EXPECT_NEAR(outline.area / area, 1, 1e-14);
  EXPECT_LT(norm(outline.written_centre - centre), 1e-14 * (1 + norm(centre)));
  EXPECT_NEAR(polar_moment_of(outline) / polar, 1, 1e-13);
}

TEST(Outline, HasTheMassPropertiesOfTheTextbook) {
  expect_moments(outline_through({{0, 0}, {3, 0}, {3, 1}, {0, 1}}), 3, {1.5, 0.5}, 3 * (9 + 1) / 12.0);
  expect_moments(outline_through({{1e9, 0}, {1e9, 1}, {1e9 + 3, 1}, {1e9 + 3, 0}}), 3, {1e9 + 1.5, 0.5}, 2.5);
  // A triangle's is its area x the sum of its squared sides / 36.
  expect_moments(outline_through({{0, 0}, {4, 0}, {0, 3}}), 6, {4.0 / 3, 1}, 6 * 50 / 36.0);
  expect_moments(outline_through({{-2, 0}, {2, 0}}, {2, 2}), 4 * pi, {}, 8 * pi);
  const double sink = 4 / (3 * pi);
  expect_moments(outline_through({{-1, 0}, {1, 0}}, {1, 0}), pi / 2, {0, -sink}, pi / 4 - pi / 2 * sink * sink);
  // Half of a ring, whose centre of mass is not in it.
  const double rise = sink * 7 / 3;
  expect_moments(outline_through({{2, 0}, {-2, 0}, {-1, 0}, {1, 0}}, {2, 0, -1, 0}), 1.5 * pi, {0, rise},
                 15 * pi / 4 - 1.5 * pi * rise * rise);
}

/// A star with some of its edges bent, and the same as a polygon of many short edges.
struct Star {
  std::vector<Vec> points;
  std::vector<double> radii;

  Star() {
    const int count = draw_whole(3, 9);
    const double sense = one_in(2) ? 1 : -1;
    for (int k = 0; k < count; ++k)
      points.push_back(rotated({draw(0.4, 1)}, sense * (k + draw(0, 0.4)) * 2 * pi / count));
    for (int k = 0; k < count; ++k) {
      const double chord = norm(points[(k + 1) % count] - points[k]);
      radii.push_back(one_in(2) ? 0 : (one_in(2) ? 1 : -1) * chord * draw_log(0.5, 20));
    }
    RC_PRE(!self_contact(Outline::edges_through(points, radii), 1e-2));
  }

  [[nodiscard]] Polygon finely(int parts) const {
    Polygon polygon;
    for (std::size_t k = 0; k < points.size(); ++k) {
      const Vec chord = points[(k + 1) % points.size()] - points[k];
      const double half = radii[k] == 0 ? 0 : std::asin(std::clamp(norm(chord) / 2 / radii[k], -1.0, 1.0));
      polygon.push_back(points[k]);
      for (int part = 1; half != 0 && part < parts; ++part) {
        const double turn = half * part / parts;
        polygon.push_back(points[k] + std::sin(turn) / std::sin(half) * rotated(chord, turn - half));
      }
    }
    return polygon;
  }

  [[nodiscard]] Polygon placed_as(const PlacedBody& body, double angle) const {
    Polygon polygon = finely(40);
    for (Vec& point : polygon)
      point = body.centre + body.scale() * rotated(point - body.outline->written_centre, angle);
    return polygon;
  }
};

RC_GTEST_PROP(Outline, AgreesWithAQuadratureOfItsBoundary, ()) {
  const Star star;
  const Outline outline = outline_through(star.points, star.radii);
  // Green's theorem by Simpson's rule, which is exact on each short edge.
  const Polygon polygon = star.finely(3000);
  double area = 0;
  Vec first;
  double polar = 0;
  double reach = 0;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec a = polygon[i] - outline.written_centre;
    const Vec b = polygon[(i + 1) % polygon.size()] - outline.written_centre;
    reach = std::max(reach, norm(a));
    for (const auto& [weight, at] : {std::pair(1.0, a), {4.0, (a + b) / 2}, {1.0, b}}) {
      const double strip = weight / 6 * (b.y - a.y) * at.x;
      area += strip;
      first += strip * Vec{at.x / 2, at.y};
      polar += strip * (at.x * at.x / 3 + at.y * at.y);
    }
  }
  RC_ASSERT(std::abs(std::abs(area) - outline.area) < 1e-6);
  RC_ASSERT(norm(first) < 1e-6);
  RC_ASSERT(std::abs(std::abs(polar) - polar_moment_of(outline)) < 1e-6);
  RC_ASSERT(std::abs(reach - outline.reach) < 1e-6);
}

RC_GTEST_PROP(Outline, KnowsTheSignedDistanceOfAnyPoint, ()) {
  const Star star;
  const Outline outline = outline_through(star.points, star.radii);
  const Polygon polygon = star.finely(1000);
  for (int k = 0; k < 20; ++k) {
    const Vec point{draw(-1.3, 1.3), draw(-1.3, 1.3)};
    const Clearance found = outline.closest_to(point - outline.written_centre);
    RC_ASSERT(std::abs(found.distance - signed_distance(polygon, point)) < 1e-5);
    RC_ASSERT(std::abs(signed_distance(polygon, point - found.distance * found.normal)) < 1e-5);
  }
}

RC_GTEST_PROP(Penetration, IsFoundWhereSamplingFindsItAndNowhereElse, ()) {
  const std::array<Star, 2> stars;
  const std::array outlines{outline_through(stars[0].points, stars[0].radii),
                            outline_through(stars[1].points, stars[1].radii)};
  const double angle = draw(-4, 4);
  const PlacedBody a{outlines.data(), 0.5, {}};
  const PlacedBody b{&outlines[1], draw_log(0.1, 0.6), rotated({draw(0, 1.4)}, draw(0, 7)), angle_in_radians(angle)};
  const Polygon of_a = stars[0].placed_as(a, 0);
  const Polygon of_b = stars[1].placed_as(b, angle);
  const double sampled = -std::min(sampled_gap(of_a, of_b, 0.01), sampled_gap(of_b, of_a, 0.01));
  const double depth = penetration_of(a, b).depth;
  if (sampled > 2e-3) RC_ASSERT(depth > sampled / 10);
  if (sampled < -0.01) RC_ASSERT(depth == 0);
  if (norm(b.centre) > 0.05) RC_ASSERT(depth < std::max(sampled, 0.0) + 0.01);
}

TEST(Penetration, LeadsACornerBackThroughAThinWall) {
  const Outline spike = outline_through({{0, 0}, {0.3, 3}, {-0.3, 3}});
  RigidWall wall{{Primitive::segment}};
  wall.facets = std::make_shared<const Facets>(pieces_of({{-1, 0}, {0.001, 0}, {1, 0}}, {}, false));
  const Penetration found = penetration_of({&spike, spike.diameter / 2, {0, 1.9}}, wall, 0);
  EXPECT_NEAR(found.depth, 0.1, 1e-12);
  EXPECT_NEAR(found.normal.y, 1, 1e-12);
}

}  // namespace
}  // namespace carom::test
