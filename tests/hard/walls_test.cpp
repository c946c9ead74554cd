#include "support/support.hpp"

// Hard contacts with walls that move, curve, end or go away.

namespace carom::test {
namespace {

TEST(Piston, ABallReboundsInThePistonsFrame) {
  for (const int dimensions : {1, 2, 3}) {
    Scene scene = balls(dimensions, {{Vec{4.5}, {-1}}}, {"contact.restitution=0.5"});
    scene.walls.push_back({.normal = {1}, .velocity = {2}, .start = 1});
    Simulation simulation = run(scene, 3);
    // They meet at time 2, at a closing speed of 3.
    EXPECT_NEAR(simulation.take_events().at(0).time, 2, 1e-15);
    EXPECT_NEAR(simulation.body(0).velocity.x, 2 + 1.5, 1e-15);
    EXPECT_NEAR(simulation.summary().energy.work, 2 * 4.5, 1e-14);
    EXPECT_TRUE(balances(simulation, 1e-15));
  }
}

TEST(Piston, ALiftDoesTheWorkOfRaisingWhatRestsOnIt) {
  for (const int dimensions : {1, 2, 3}) {
    Scene scene = balls(dimensions, {{Vec{0.5}, {}}}, {"contact.restitution=0"});
    scene.world.gravity = {-10};
    scene.walls.push_back({.normal = {1}, .velocity = {2}, .start = 1});
    const Simulation simulation = run(scene, 4);
    EXPECT_NEAR(simulation.body(0).position.x, 6.5, 1e-13);
    EXPECT_NEAR(simulation.summary().energy.work, 2 * 2 + 10 * 6, 1e-12);
    EXPECT_EQ(simulation.summary().guarded, 0);
  }
}

TEST(Piston, AFloorThatDropsAwayIsCaughtUpWith) {
  for (const int dimensions : {1, 2}) {
    Scene scene = balls(dimensions, {{Vec{0.5}, {}}});
    scene.world.gravity = {-10};
    scene.walls.push_back({.normal = {1}, .velocity = {-2}, .start = 1});
    EXPECT_NEAR(run(scene, 2).take_events().at(0).time, 1.4, 1e-14);
  }
}

TEST(Piston, SlowCompressionHeatsAThinGasAdiabatically) {
  // In two dimensions the temperature goes as 1 / area, and the excluded area adds exp(2 x the rise in packing).
  const Scene scene = scene_of(R"(dimensions = 2
world = {min = [0, 0], max = [60, 60]}
wall = [{point = [0, 0], normal = [1, 0], velocity = [0.01, 0]}]
fill = [{count = 100, diameter = 1, mass = 1, temperature = 1}])");
  const Summary summary = run(scene, 3000).summary();
  EXPECT_NEAR(summary.energy.kinetic / 100, 59.0 / 29 * std::exp(2 * 25 * pi / 59 * (1.0 / 29 - 1.0 / 59)), 0.04);
  EXPECT_NEAR(summary.energy.work, summary.energy.kinetic - 100, 1e-10);
}

TEST(Piston, OnATrackOneWallMayOvertakeAnother) {
  Scene scene = balls(1, {{Vec{3.5}, {}}}, {"world.min=0"});
  scene.walls.push_back({.point = {-3}, .normal = {1}, .velocity = {2}});
  EXPECT_NEAR(run(scene, 4).body(0).position.x, 7.5, 1e-14);
}

TEST(Tube, ABallInACircleOrACylinderDrawsASquare) {
  // Its centre keeps within 2 of the axis, so each side takes sqrt(8) at a speed of 1.
  const double half = std::sqrt(2);
  const Vec centre{3, 4};
  Scene disc = balls(2, {{centre + Vec{half, 0}, {0, 1}}});
  disc.walls.push_back({.center = centre, .radius = 2.5});
  const Simulation round = run(disc, 80 * half);
  EXPECT_EQ(round.summary().wall_collisions, 40);
  EXPECT_LT(norm(round.body(0).position - disc.bodies[0].position), 1e-11);

  const Vec axis{0, 0.6, 0.8};
  Scene sphere = balls(3, {{centre + Vec{half, 0}, cross(axis, {1}) + 0.5 * axis}});
  sphere.walls.push_back({.center = centre, .radius = 2.5, .axis = 5 * axis});
  EXPECT_LT(norm(run(sphere, 80 * half).body(0).position - (sphere.bodies[0].position + 40 * half * axis)), 1e-11);
}

TEST(Tube, AMovingCircleCatchesABallAtRest) {
  Scene scene = balls(2, {{Vec{}, {}}});
  scene.walls.push_back({.center = Vec{}, .radius = 2.5, .velocity = {1}});
  const Simulation simulation = run(scene, 3);
  EXPECT_LT(norm(simulation.body(0).position - Vec{2}), 1e-14);
  EXPECT_NEAR(simulation.summary().energy.work, 2, 1e-14);
}

TEST(Tube, ADiscSwingsInABowlLikeAPendulum) {
  // Rolling adds half to its inertia.
  for (const auto& [friction, inertia] : {std::pair{0.0, 1.0}, {1.0, 1.5}}) {
    const Vec start{2 * std::sin(0.05), -2 * std::cos(0.05)};
    Scene scene = balls(2, {{start, {}}}, {"world.gravity=[0,-10]", "contact.restitution=0"});
    scene.contact.friction = friction;
    scene.walls.push_back({.center = Vec{}, .radius = 2.5});
    // The period of a pendulum is that of small swings, over the arithmetic-geometric mean of 1 and cos(angle / 2).
    double mean = 1;
    double other = std::cos(0.025);
    for (int i = 0; i < 5; ++i) std::tie(mean, other) = std::pair((mean + other) / 2, std::sqrt(mean * other));
    const Simulation simulation = run(scene, 1.5 * pi * std::sqrt(inertia * 2 / 10) / mean);
    EXPECT_NEAR(simulation.body(0).position.x, 0, 1e-13) << friction;
    EXPECT_NEAR(simulation.body(0).velocity.x, std::sqrt(80 / inertia) * std::sin(0.025), 1e-13) << friction;
    EXPECT_EQ(simulation.summary().collisions + simulation.summary().guarded, 0);
  }
}

TEST(Polyline, BothFacesAndTheEndsReflect) {
  struct Case {
    Vec from;
    Vec velocity;
    Vec after;
  };
  for (const Case& shot : {Case{{1, 2}, {0.5, -1}, {0.5, 1}},
                           {{1, -2}, {0.5, 1}, {0.5, -1}},
                           {{-2, 0}, {1, 0}, {-1, 0}},
                           {{4.3, 2}, {0, -1}, {0.96, 0.28}},
                           {{4.5001, 2}, {0, -1}, {0, -1}}}) {
    Scene scene = balls(2, {{shot.from, shot.velocity}});
    scene.walls.push_back({.points = {{0, 0}, {4, 0}}});
    EXPECT_LT(norm(run(scene, 4).body(0).velocity - shot.after), 1e-13) << shot.from.x;
  }
}

TEST(Polyline, AVertexIsOneContactAndAGrooveTwo) {
  for (const auto& [rise, contacts] : {std::pair{-2.0, 1}, {0.0, 1}, {2.0, 2}}) {
    Scene scene = balls(2, {{Vec{0, 3}, {0, -1}}}, {"contact.restitution=0.5"});
    scene.walls.push_back({.points = {{-4, rise}, {0, 0}, {4, rise}}});
    const Simulation simulation = run(scene, 4);
    EXPECT_LT(norm(simulation.body(0).velocity - Vec{0, 0.5}), 1e-14);
    EXPECT_EQ(simulation.summary().wall_collisions, contacts);
  }
}

TEST(Polyline, AFastDiscLeavesAShelfOnAParabola) {
  Scene scene = balls(2, {{Vec{1, 0.5}, {3}}}, {"world.gravity=[0,-10]", "contact.restitution=0.5"});
  scene.walls.push_back({.points = {{0, 0}, {2, 0}, {4, 0}}});
  const Simulation simulation = run(scene, 2);
  EXPECT_LT(norm(simulation.body(0).position - Vec{7, 0.5 - 5}), 1e-11);
  EXPECT_EQ(simulation.summary().collisions + simulation.summary().guarded, 0);
}

TEST(Polyline, ASlowDiscSlidesRoundTheEndUntilItsWeightCannotHoldIt) {
  // It leaves where cos = (2 + v^2 / (g r)) / 3, at the speed sqrt(g r cos).
  Scene scene = balls(2, {{Vec{3.9, 0.5}, {1}}}, {"world.gravity=[0,-10]", "contact.restitution=0"});
  scene.walls.push_back({.points = {{0, 0}, {4, 0}}});
  const double cosine = 2.2 / 3;
  EXPECT_NEAR(run(scene, 2).body(0).velocity.x, cosine * std::sqrt(5 * cosine), 5e-3);
}

TEST(Polyline, AMovingPaddleHitsABodyFarAway) {
  const Scene scene = scene_of(R"(dimensions = 2
body = [{diameter = 1, position = [50.5, 0]}]
wall = [{points = [[0, -1], [0, 1]], velocity = [5, 0]}]
fill = [{count = 40, diameter = 1, min = [0, 5], max = [60, 15]}])");
  EXPECT_LT(norm(run(scene, 11).body(0).position - Vec{60.5}), 1e-12);
}

TEST(Until, WhatRestsOnAWallFallsWhenItGoes) {
  for (const int dimensions : {1, 2, 3}) {
    Scene scene = balls(dimensions, {{Vec{0.5}, {}}});
    scene.world.gravity = {-10};
    scene.walls.push_back({.name = "trapdoor", .normal = {1}, .until = 2});
    const Simulation simulation = run(scene, 3);
    EXPECT_NEAR(simulation.body(0).position.x, 0.5 - 5, 1e-13);
    EXPECT_NEAR(number(simulation, "walls.trapdoor.impulse.x"), -20, 1e-13);
  }
}

TEST(Until, AWallReflectsUpToTheLastMomentAndNotAfter) {
  for (const int dimensions : {1, 2}) {
    for (const auto& [until, velocity] : {std::pair{1 - 1e-12, -1.0}, {1 + 1e-12, 1.0}}) {
      Scene scene = balls(dimensions, {{Vec{1.5}, {-1}}});
      scene.walls.push_back({.normal = {1}, .until = until});
      EXPECT_EQ(run(scene, 2).body(0).velocity.x, velocity);
    }
  }
}

}  // namespace
}  // namespace carom::test
