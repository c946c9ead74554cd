#include "support/draw.hpp"
#include "support/support.hpp"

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

/// Fills of these diameters that share a cube, each taking up an equal part of `fraction`.
Scene mixture(int dimensions, const std::vector<double>& diameters, int largest_count, double fraction,
              Boundary sides) {
  const auto parts = static_cast<double>(diameters.size());
  Scene scene = filled(dimensions, largest_count, fraction / parts, Pattern::random, sides);
  scene.fills.clear();
  for (const double diameter : diameters) {
    const auto count = static_cast<int>(largest_count / std::pow(diameter, dimensions));
    scene.fills.push_back({.count = count, .diameter = {diameter, diameter}});
  }
  return scene;
}

void expect_placed(const Scene& scene) {
  const Simulation simulation = run(scene, 0);
  EXPECT_GE(narrowest_gap(simulation), -1e-12);
  std::size_t index = scene.bodies.size();
  for (const Fill& fill : scene.fills) {
    const Vec low = fill.min.value_or(Vec{});
    const Vec high = fill.max.value_or(scene.world.max.value_or(Vec{}));
    for (int i = 0; i < fill.count; ++i) {
      const BodyState body = simulation.body(index++);
      const double margin = scene.world.boundary[0] == Boundary::wall ? body.diameter / 2 : 0;
      for (int axis = 0; axis < scene.dimensions; ++axis) {
        ASSERT_GE(body.position[axis], low[axis] + margin - 1e-12);
        ASSERT_LE(body.position[axis], high[axis] - margin + 1e-12);
      }
    }
  }
}

TEST(Fill, SeveralSizesShareABoxInEitherOrder) {
  for (const int dimensions : {1, 2, 3}) {
    for (const Boundary sides : {Boundary::wall, Boundary::periodic}) {
      for (const std::vector<double>& sizes : {std::vector{1.0, 0.7}, {0.7, 1.0}, {0.6, 1.0, 0.8}}) {
        expect_placed(mixture(dimensions, sizes, 100, std::array{0.9, 0.78, 0.54}[dimensions - 1], sides));
      }
    }
  }
}

TEST(Fill, FinesMakeWayForBoulders) {
  expect_placed(mixture(1, {0.01, 1}, 10, 0.9, Boundary::wall));
  expect_placed(mixture(2, {0.05, 1}, 5, 0.78, Boundary::wall));
  expect_placed(mixture(3, {0.2, 1}, 15, 0.56, Boundary::periodic));
}

TEST(Fill, RegionsMayOverlapAndListedBodiesStay) {
  Scene scene = mixture(2, {0.7, 1}, 150, 0.72, Boundary::wall);
  const Vec corner = scene.world.max.value_or(Vec{});
  scene.fills[0].max = Vec{corner.x, 0.7 * corner.y};
  scene.fills[1].min = Vec{0, 0.3 * corner.y};
  scene.bodies.push_back({.position = corner / 2, .diameter = 2});
  expect_placed(scene);
  EXPECT_EQ(run(scene, 0).body(0).position, corner / 2);
}

TEST(Fill, ALatticeSharesABoxToo) {
  Scene scene = mixture(2, {0.8, 1}, 100, 0.6, Boundary::wall);
  scene.fills[1].pattern = Pattern::lattice;
  expect_placed(scene);
  scene.fills[0].pattern = Pattern::lattice;
  expect_placed(scene);
}

TEST(Fill, MixedSizesReachFourFifthsOfAnArea) {
  for (const double smallest : {0.1, 0.5}) {
    Scene scene = filled(2, 600, 0.8 * 3 / (1 + smallest + smallest * smallest), Pattern::random, Boundary::periodic);
    scene.fills[0].diameter[0] = smallest;
    expect_placed(scene);
  }
}

TEST(Fill, TooManyTogetherAreRefusedWithTheirSum) {
  EXPECT_THAT(refusal([] { run(mixture(2, {1, 0.5}, 50, 0.96, Boundary::wall), 0); }),
              AllOf(HasSubstr("fill 2"), HasSubstr("48% of its region, and 96% with the other fills")));
}

TEST(Fill, HundredsOfFillsKeepClearOfEachOther) {
  Scene scene = filled(2, 600, 0.6, Pattern::random, Boundary::periodic);
  scene.fills.assign(300, {.count = 2, .diameter = {0.9, 1}});
  expect_placed(scene);
}

TEST(Fill, PlacingCanBeGivenUp) {
  for (const Pattern pattern : {Pattern::random, Pattern::lattice}) {
    const Options options{.while_placing = [] { throw RunError("enough"); }};
    EXPECT_THROW(Simulation(filled(2, 100, 0.1, pattern, Boundary::wall), options), RunError);
  }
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
