#include "support/support.hpp"

// Hard contacts in two and three dimensions, against closed forms.

namespace carom::test {
namespace {

Scene gas(int count, double side, const std::vector<std::string>& settings) {
  Scene scene = load_scene("gas", settings);
  scene.fills[0].count = count;
  scene.world.max = {side, side};
  return scene;
}

TEST(Space, AnObliqueHitActsAlongTheLineOfCentres) {
  Scene scene = balls(2, {{Vec{}, {3, 0}}, {Vec{2, 0.6}, {}}}, {"contact.restitution=0.5"});
  scene.bodies[1].mass = 2;
  // J = (1 + e) (2/3) 2.4 along (0.8, 0.6)
  const Simulation simulation = run(scene, 1);
  EXPECT_LT(norm(simulation.body(1).velocity - 1.2 * Vec{0.8, 0.6}), 1e-14);
  EXPECT_NEAR(simulation.summary().energy.dissipated, 0.75 * (2.0 / 3) * 2.4 * 2.4 / 2, 1e-14);
}

TEST(Space, AHitFromFarAwayKeepsItsDigits) {
  const Simulation simulation = run(balls(3, {{Vec{-1e7, 0, 0}, {1, 0, 0}}, {Vec{0, 0, 0.6}, {}}}), 2e7);
  EXPECT_NEAR(simulation.body(1).velocity.z, 0.48, 1e-8);
}

TEST(Space, ASymmetricBreakStaysSymmetric) {
  const Simulation simulation = run(balls(2, {{Vec{-2, 0}, {1, 0}}, {Vec{0, 0.5}, {}}, {Vec{0, -0.5}, {}}}), 3);
  EXPECT_LT(norm(simulation.body(0).velocity - Vec{-0.2, 0}), 1e-14);
  EXPECT_LT(norm(simulation.body(1).velocity - Vec{0.6, std::sqrt(3) / 5}), 1e-14);
}

TEST(Space, ALightDiscBetweenHeavyOnesIsSolvedInOneGo) {
  Scene scene = balls(2, {{Vec{-2, 0}, {1, 0}}, {Vec{}, {}}, {Vec{3, 0}, {-2, 0}}});
  scene.bodies[1].mass = 1e-6;
  const double v_cm = -1 / (2 + 1e-6);
  EXPECT_NEAR(run(scene, 2).body(2).velocity.x, 2 * v_cm + 2, 1e-9);
}

TEST(Space, ACornerCountsOnceForEachWall) {
  const Simulation simulation = run(balls(2, {{Vec{2, 2}, {-1, -1}}}, {"world.min=[0,0]"}), 3);
  EXPECT_EQ(simulation.summary().wall_collisions, 2);
  EXPECT_LT(norm(simulation.body(0).position - Vec{2, 2}), 1e-14);
}

TEST(Space, ABallFallsOnAFixedPegOnTime) {
  Scene scene = balls(2, {{Vec{0.6, 2000.8}, {}}, {Vec{}, {}}}, {"world.gravity=[0,-10]"});
  scene.bodies[1].fixed = true;
  Simulation simulation = run(scene, 21);
  const Event hit = simulation.take_events().at(0);
  EXPECT_NEAR(hit.time, 20, 1e-12);
  EXPECT_NEAR(hit.impulse, 2 * 200 * 0.8, 1e-9);
  EXPECT_TRUE(balances(simulation, 1e-13));
}

TEST(Space, AnOrbitKeepsKeplersPeriod) {
  // G (m1 + m2) = 2 at distance 4 and speed 1/2: a = 8/3.
  const Scene scene = balls(3, {{Vec{0, 0, -2}, {-0.25, 0, 0}}, {Vec{0, 0, 2}, {0.25, 0, 0}}}, {"world.attraction=1"});
  const Simulation simulation = run(scene, 10 * 2 * pi * std::sqrt(std::pow(8.0 / 3, 3) / 2));
  EXPECT_LT(norm(simulation.body(1).position - Vec{0, 0, 2}), 1e-11);
}

TEST(Space, ASpringsEndPassesThroughItsAnchor) {
  // The rest length is 1 on either side, so each half cycle swings 2 about it, for a phase of 4 pi / 3.
  Scene scene = balls(2, {{Vec{3, 0}, {}}});
  scene.springs.push_back({.from = Vec{}, .to = "body1", .stiffness = 1, .length = 1});
  EXPECT_NEAR(run(scene, 4 * pi / 3).body(0).position.x, -3, 1e-7);
}

TEST(Space, ASpringFollowsItsBodiesThroughAPeriodicSide) {
  Scene scene = balls(2, {{Vec{9, 5}, {3, 0}}, {Vec{1.5, 5}, {3, 0}}},
                      {"world.min=[0,0]", "world.max=[10,10]", "world.boundary=periodic"});
  scene.springs.push_back({.from = "body1", .to = "body2", .stiffness = 2, .length = 2});
  for (const Contacts contacts : {Contacts::hard, Contacts::soft}) {
    scene.run.contacts = contacts;
    const double tolerance = contacts == Contacts::hard ? 1e-12 : 1e-3;
    EXPECT_NEAR(run(scene, 10).body(1).position.x, 1.25 + 0.25 * std::cos(20), tolerance);
  }
}

TEST(Space, FallingThroughAPeriodicBoxBalances) {
  EXPECT_TRUE(balances(run(gas(50, 12, {"world.gravity=[0,-1]"}), 20), 1e-12));
}

TEST(Space, APeriodicBoxMayBeBarelyWiderThanTwoBodies) {
  const Simulation simulation = run(gas(2, 2.05, {"fill1.pattern=lattice"}), 200);
  EXPECT_GT(simulation.summary().collisions, 100);
  EXPECT_LT(simulation.summary().max_overlap, 1e-13);
}

TEST(Space, DiscsHaveHendersonsPressure) {
  const double fraction = 200 * pi / 4 / 400;
  const double compressibility = (1 + fraction * fraction / 8) / std::pow(1 - fraction, 2);
  EXPECT_NEAR(number(run(gas(200, 20, {}), 150), "pressure") / (200.0 / 400) / compressibility, 1, 0.02);
}

TEST(Space, AGasThatEscapesCostsNoMoreAsItSpreads) {
  Simulation simulation(gas(200, 20, {"world.boundary=open"}));
  int slices = 0;
  while (!simulation.advance_toward(1e12) && slices < 100) ++slices;
  EXPECT_EQ(simulation.time(), 1e12);
}

TEST(Space, AWedgedRowStopsAcrossButStillSlidesAlong) {
  for (const char* width : {"world.max=[2,inf]", "world.max=[2.0000000001,inf]"}) {
    const Simulation simulation =
        run(balls(2, {{Vec{0.5, 1}, {1, 2}}, {Vec{1.5, 1}, {0, 2}}}, {"world.min=[0,0]", width}), 1);
    EXPECT_LT(norm(simulation.body(0).velocity - Vec{0, 2}), 1e-12);
    EXPECT_THAT(simulation.summary().warnings.at(0), HasSubstr("no room"));
  }
}

TEST(Space, DiscsInATightChannelStillBounceAlongIt) {
  const Scene scene = balls(2, {{Vec{1, 0.5}, {1, 0}}, {Vec{3, 0.5}, {}}}, {"world.min=[0,0]", "world.max=[9,1]"});
  EXPECT_NEAR(run(scene, 2).body(1).velocity.x, 1, 1e-14);
}

TEST(Space, ACollapsingGasKeepsMoving) {
  Simulation simulation(gas(150, 18, {"contact.restitution=0.05"}));
  ASSERT_TRUE(finishes(simulation, 40));
  EXPECT_GT(narrowest_gap(simulation), -overlap_allowed(simulation));
  EXPECT_TRUE(balances(simulation, 1e-12));
}

TEST(Pile, ADiscRestsOnAnotherWithNoWork) {
  Scene scene = balls(2, {{Vec{0, 1}, {}}, {Vec{}, {}}}, {"world.gravity=[0,-10]", "contact.restitution=0.5"});
  scene.bodies[1].fixed = true;
  const Simulation simulation = run(scene, 1e6);
  EXPECT_EQ(simulation.body(0).position, (Vec{0, 1}));
  EXPECT_EQ(simulation.summary().energy.work, 0);
  EXPECT_NEAR(number(simulation, "body1.normal_force"), 10, 1e-13);
  EXPECT_THAT(simulation.warnings(), IsEmpty());
}

TEST(Pile, CarriesItsWeight) {
  const Simulation simulation = run(
      gas(12, 5.2, {"world.boundary=wall", "world.gravity=[0,-10]", "contact.restitution=0.2", "run.warmup=9"}), 12);
  EXPECT_NEAR(number(simulation, "walls.ymin.force.y"), -120, 0.5);
  EXPECT_GT(narrowest_gap(simulation), -overlap_allowed(simulation));
  EXPECT_TRUE(balances(simulation, 1e-10));
}

TEST(Pile, ADiscDropsIntoAChainThatItFillsExactly) {
  // The room in the chain goes as the square of the disc's height, and the sideways rattle must not keep its heat.
  const Scene scene = balls(2, {{Vec{0.5, 0.5}, {}}, {Vec{1.6, 0.5}, {}}, {Vec{2.3, 2}, {}}, {Vec{3.3, 0.5}, {}}},
                            {"world.min=[0,0]", "world.max=[4,9]", "world.gravity=[0,-10]", "contact.restitution=0.2"});
  Simulation simulation(scene);
  ASSERT_TRUE(finishes(simulation, 3, 200));
  EXPECT_LT(norm(simulation.body(2).position - Vec{2.5, 0.5}), 1e-4);
  EXPECT_LT(std::abs(simulation.summary().energy.work), 1e-4);
  EXPECT_TRUE(balances(simulation, 1e-10));
}

TEST(Pile, KeepsMovingInABoxOfAWholeNumberOfDiameters) {
  for (const char* seed : {"run.seed=1", "run.seed=2"}) {
    Simulation simulation(
        gas(12, 5, {"world.boundary=wall", "world.gravity=[0,-10]", "contact.restitution=0.2", seed}));
    ASSERT_TRUE(finishes(simulation, 1.5, 200));
    EXPECT_LT(std::abs(simulation.summary().energy.work), 1e-3);
    EXPECT_LT(simulation.summary().max_overlap, overlap_allowed(simulation));
    EXPECT_TRUE(balances(simulation, 1e-10));
  }
}

TEST(Pile, AHexagonalStackThatFillsItsBoxExactlyStaysAsItIs) {
  for (const char* friction : {"contact.friction=0", "contact.friction=0.3"}) {
    Scene scene = balls(
        2, {}, {"world.min=[0,0]", "world.max=[4,9]", "world.gravity=[0,-10]", "contact.restitution=0.5", friction});
    for (int i = 0; i < 7; ++i) {
      scene.bodies.push_back({.position = {0.5 + 0.5 * i, 0.5 + i % 2 * std::sqrt(0.75)}, .diameter = 1});
    }
    const Simulation simulation = run(scene, 100);
    for (std::size_t i = 0; i < 7; ++i) EXPECT_LT(norm(simulation.body(i).position - scene.bodies[i].position), 1e-12);
    EXPECT_EQ(simulation.summary().guarded, 0);
  }
}

TEST(Pile, AChainWithNoRoomPassesItsWeightToTheWall) {
  const Simulation simulation = run(
      balls(2, {{Vec{0.5, 1}, {}}, {Vec{1.5, 1}, {}}}, {"world.min=[0,0]", "world.max=[2,9]", "world.gravity=[1,0]"}),
      1);
  EXPECT_EQ(simulation.body(0).position, (Vec{0.5, 1}));
  EXPECT_NEAR(number(simulation, "walls.xmax.force.x") + number(simulation, "walls.xmin.force.x"), 2, 1e-12);
}

TEST(Pile, RoughDiscsFallAsleepAndTheWallsCarryThem) {
  Simulation simulation(scene_of(R"(dimensions = 2
run = {warmup = 20}
world = {min = [0, 0], max = [12, 12], gravity = [0, -10]}
contact = {restitution = 0.3, friction = 0.5, rolling_friction = 0.1}
fill = [{count = 70, diameter = [0.8, 1], mass = 1, temperature = 1}])"));
  ASSERT_TRUE(finishes(simulation, 20));
  const Summary asleep = simulation.summary();
  ASSERT_TRUE(finishes(simulation, 1e6, 1));
  const Summary summary = simulation.summary();
  double carried = 0;
  for (const WallLoad& wall : summary.walls) carried -= wall.force.y;
  EXPECT_NEAR(carried, 700, 1e-3);
  EXPECT_EQ(summary.guarded, asleep.guarded);
  EXPECT_LT(summary.energy.work, 1e-5 * summary.energy.dissipated);
  EXPECT_GT(std::min(narrowest_gap(simulation), narrowest_wall_gap(simulation)), -overlap_allowed(simulation));
  EXPECT_TRUE(balances(simulation, 1e-6));
}

}  // namespace
}  // namespace carom::test
