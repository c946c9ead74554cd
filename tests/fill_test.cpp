#include "draw.hpp"
#include "support.hpp"

namespace carom::test {
namespace {

/// `count` bodies of diameter 1 in a cube, at a packing fraction.
Scene filled(int dimensions, int count, double fraction, Pattern pattern, Boundary boundary) {
  const double size = std::array{1.0, pi / 4, pi / 6}[dimensions - 1];
  Scene scene;
  scene.dimensions = dimensions;
  Vec corner;
  for (int axis = 0; axis < dimensions; ++axis) corner[axis] = std::pow(count * size / fraction, 1.0 / dimensions);
  scene.world = {Vec{}, corner, {boundary, boundary, boundary}};
  scene.fills.push_back({.count = count, .diameter = {1, 1}, .pattern = pattern});
  return scene;
}

RC_GTEST_PROP(Fill, PlacesEveryBodyClearOfTheOthersAndTheWalls, ()) {
  const int dimensions = draw_whole(1, 3);
  const int count = draw_whole(30, 200);
  const Boundary boundary = one_in(2) ? Boundary::wall : Boundary::periodic;
  Scene scene = filled(dimensions, count, draw(0.01, 0.25), one_in(2) ? Pattern::random : Pattern::lattice, boundary);
  scene.run.seed = draw_whole(0, 1000);
  scene.fills[0].diameter[0] = draw(0.1, 1);
  scene.bodies.push_back({.position = scene.world.max.value_or(Vec{}) / 2, .diameter = 1.5});

  const Simulation simulation = run(scene, 0);
  RC_ASSERT(simulation.body_count() == count + 1U);
  RC_ASSERT(narrowest_gap(simulation) > -1e-12);
  for (std::size_t i = 0; i < simulation.body_count(); ++i) {
    const BodyState body = simulation.body(i);
    const double margin = boundary == Boundary::wall ? body.diameter / 2 : 0;
    RC_ASSERT(body.position.x >= margin - 1e-12);
    RC_ASSERT(body.position.x <= scene.world.max.value_or(Vec{}).x - margin + 1e-12);
  }
}

TEST(Fill, RandomGoesPastWhereThrowingStalls) {
  EXPECT_GE(narrowest_gap(run(filled(1, 100, 0.9, Pattern::random, Boundary::wall), 0)), 0);
  EXPECT_GE(narrowest_gap(run(filled(2, 500, 0.72, Pattern::random, Boundary::wall), 0)), 0);
  EXPECT_GE(narrowest_gap(run(filled(3, 500, 0.55, Pattern::random, Boundary::periodic), 0)), 0);
}

TEST(Fill, TheLatticeIsFaceCentredCubic) {
  // Close packing fills pi / sqrt(18) of space, which gives the spacing at any other fraction.
  const Simulation simulation = run(filled(3, 500, 0.7, Pattern::lattice, Boundary::periodic), 0);
  EXPECT_NEAR(narrowest_gap(simulation) + 1, std::cbrt(pi / std::sqrt(18) / 0.7), 1e-12);
}

TEST(Fill, TemperatureGivesExactEnergyAndNoMomentum) {
  Scene scene = filled(3, 100, 0.1, Pattern::random, Boundary::wall);
  scene.fills[0].diameter[0] = 0.3;
  scene.fills[0].temperature = 2;
  const Summary summary = run(scene, 0).summary();
  EXPECT_NEAR(summary.energy.kinetic, 300, 1e-11);
  EXPECT_LT(norm(summary.momentum.total), 1e-13);
}

TEST(Fill, FollowsItsSeed) {
  Scene scene = filled(2, 20, 0.2, Pattern::random, Boundary::wall);
  const std::vector<double> first = motion_of(run(scene, 0));
  EXPECT_EQ(motion_of(run(scene, 0)), first);
  scene.run.seed = 2;
  EXPECT_NE(motion_of(run(scene, 0)), first);
}

TEST(Fill, GivesUpWhenAWallTakesTheRoom) {
  for (const Pattern pattern : {Pattern::random, Pattern::lattice}) {
    Scene scene = filled(2, 200, 0.5, pattern, Boundary::wall);
    scene.walls.push_back({.point = {12, 0}, .normal = {1, 0}});
    EXPECT_THAT(refusal([&] { run(scene, 0); }), HasSubstr("does not fit"));
  }
}

}  // namespace
}  // namespace carom::test
