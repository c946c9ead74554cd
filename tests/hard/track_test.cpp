#include "support/support.hpp"

// Hard contacts on a track, against closed forms.

namespace carom::test {
namespace {

Scene blocks(const std::vector<std::string>& settings = {}) { return load_scene("colliding-blocks", settings); }

/// Blocks of width 1, each given as {position, velocity, mass}.
Scene chain(const std::vector<std::array<double, 3>>& bodies, const std::vector<std::string>& settings = {}) {
  Scene scene = scene_of("dimensions = 1", settings);
  for (const auto& [x, v, mass] : bodies)
    scene.bodies.push_back({.position = {x}, .velocity = {v}, .diameter = 1, .mass = mass});
  return scene;
}

TEST(Track, TheFirstHitOfTheBlocksIsWhereHarmonicMotionPutsIt) {
  // x = 2.5 - 2 cos(sqrt(12) t) reaches 2.4; the impulse is 2 x reduced mass x speed.
  for (const char* locate : {"run.locate=predict", "run.locate=bisect"}) {
    const Event hit = run(blocks({locate}), 1).take_events().at(0);
    EXPECT_NEAR(hit.time, std::acos(0.05) / std::sqrt(12), 1e-14);
    EXPECT_NEAR(hit.impulse, 0.75 * std::sqrt(12 * 3.99), 1e-13);
  }
}

TEST(Track, TheBlocksKeepTheirEnergyForAThousandSeconds) {
  const Simulation simulation = run(blocks(), 1000);
  EXPECT_NEAR(simulation.summary().energy.total, 12, 12e-12);
  EXPECT_TRUE(balances(simulation, 1e-12));
}

TEST(Track, UnitsAndPlaceMakeNoDifference) {
  const double expected = run(blocks(), 5).body(1).velocity.x;
  for (const auto [length, time, origin] : {std::array{1e-9, 1e-14, 0.0}, {1e11, 1e17, 0.0}, {1.0, 1.0, 0x1p30}}) {
    Scene scene = blocks();
    scene.world.min = {origin};
    scene.world.max = {origin + 7 * length};
    for (Body& body : scene.bodies) {
      body.position.x = origin + body.position.x * length;
      body.diameter *= length;
    }
    scene.springs = {{.from = Vec{origin}, .to = "block1", .stiffness = 6 / time / time, .length = 2.5 * length}};
    const Simulation simulation = run(scene, 5 * time);
    EXPECT_NEAR(simulation.body(1).velocity.x * time / length, expected, 1e-11);
    EXPECT_TRUE(balances(simulation, 1e-13));
  }
}

TEST(Track, GalperinsBlocksCountOutPi) {
  for (const auto& [mass, digits] : {std::pair{1.0, 3U}, {1e2, 31U}, {1e6, 3141U}, {1e10, 314159U}}) {
    Scene scene = load_scene("pi");
    scene.bodies[1].mass = mass;
    Simulation simulation(scene);
    simulation.advance(1e4);
    EXPECT_EQ(simulation.summary().collisions, digits);
  }
}

TEST(Track, AMassTooSmallToAddToAnotherStillTakesItsMomentum) {
  // 1e16 + 1 rounds to 1e16. A bias of that size in each of 100,000 impacts would add up to 1e-11.
  // Galperin's unfolding gives the count, and every two impacts turn (sqrt(M) V, v) by 2 atan(1e-8).
  const Simulation simulation = run(chain({{1, 0, 1}, {2.5, -1, 1e16}}, {"world.min=0"}), 1 - 0.5 / 100'000.5);
  const double angle = 100'000 * std::atan(1e-8);
  EXPECT_EQ(simulation.summary().collisions, 100'000);
  EXPECT_NEAR(simulation.body(0).velocity.x / (1e8 * std::sin(angle)), 1, 1e-13);
  EXPECT_NEAR(simulation.body(1).velocity.x, -std::cos(angle), 1e-13);
  EXPECT_TRUE(balances(simulation, 1e-13));
}

TEST(Track, GalperinsCountHoldsWithinOneInstant) {
  EXPECT_EQ(run(chain({{0.5, 0, 1}, {2, -1, 1e4}}, {"world.min=0"}), 5).summary().collisions, 314);
}

TEST(Track, ADampedSpringFollowsItsFormula) {
  // x'' + 2 x' + 26 x = 0, with the damping shared between the drag and the spring.
  Scene scene = chain({{4, 0, 0.5}}, {"world.drag=0.25"});
  scene.springs.push_back({.from = Vec{}, .to = "body1", .stiffness = 13, .length = 3, .damping = 0.75});
  const Simulation simulation = run(scene, 2);
  EXPECT_NEAR(simulation.body(0).position.x, 3 + std::exp(-2) * (std::cos(10) + std::sin(10) / 5), 1e-14);
  EXPECT_TRUE(balances(simulation, 1e-14));
}

TEST(Track, MotionThatDiesAwayStaysDead) {
  Scene scene = chain({{0, 1, 0.05}, {3, 0, 0.09}}, {"world.drag=5"});
  scene.springs.push_back({.from = "body1", .to = "body2", .stiffness = 93, .length = 4.75});
  const Simulation simulation = run(scene, 500);
  // Under equal drags the sum of the positions moves by the momentum over the drag.
  EXPECT_NEAR(simulation.body(0).position.x + simulation.body(1).position.x, 3 + 0.05 / 5, 1e-13);
  EXPECT_TRUE(balances(simulation, 1e-13));
}

TEST(Track, AGrazeIsFoundEvenBetweenSteps) {
  // x = 2 - cos t peaks at 3.
  for (const double depth : {1e-9, -1e-9}) {
    for (const char* locate : {"run.locate=predict", "run.locate=bisect"}) {
      Scene scene = chain({{1, 0, 1}, {4 - depth, 0, 1}}, {locate, "run.step=0.1"});
      scene.springs.push_back({.from = Vec{}, .to = "body1", .stiffness = 1, .length = 2});
      EXPECT_NEAR(run(scene, 4).body(1).velocity.x, depth > 0 ? std::sqrt(2 * depth) : 0, 1e-9);
    }
  }
}

TEST(Track, SimultaneousHitsReflectInTheCommonCentreOfMass) {
  // v_cm = 0.5
  const Simulation simulation = run(chain({{-3, 2, 2}, {0, 0, 1}, {3, -2, 1}}, {"contact.restitution=0.5"}), 1.5);
  EXPECT_NEAR(simulation.body(0).velocity.x, 0.5 - 0.5 * 1.5, 1e-15);
  EXPECT_NEAR(simulation.body(1).velocity.x, 0.5 + 0.5 * 0.5, 1e-15);
  EXPECT_NEAR(simulation.body(2).velocity.x, 0.5 + 0.5 * 2.5, 1e-15);
}

TEST(Track, ACradlePassesTwoForTwo) {
  const Simulation simulation = run(chain({{0, 1, 1}, {1, 1, 1}, {3, 0, 1}, {4, 0, 1}, {5, 0, 1}}), 2);
  for (std::size_t i = 0; i < 5; ++i) EXPECT_EQ(simulation.body(i).velocity.x, i < 3 ? 0 : 1);
}

TEST(Track, ABallComesToRestWhenItsGeometricSeriesEnds) {
  Simulation simulation =
      run(chain({{1.75, 0, 2}}, {"world.min=0", "world.gravity=-10", "contact.restitution=0.8", "run.warmup=5"}), 50);
  const std::vector<Event> events = simulation.take_events();
  for (int n = 0; n < 30; ++n) EXPECT_NEAR(events.at(n).time, 4.5 - 4 * std::pow(0.8, n), 1e-10);
  EXPECT_EQ(simulation.body(0).velocity.x, 0);
  EXPECT_NEAR(number(simulation, "energy.dissipated"), 25, 1e-12);
  EXPECT_NEAR(number(simulation, "walls.xmin.force.x"), -20, 1e-12);
  EXPECT_EQ(simulation.summary().touching, 1);
}

TEST(Track, InelasticCollapseEndsAtTheCentreOfMassVelocity) {
  const Simulation simulation = run(chain({{-3, 2, 1}, {0, 0, 1}, {2.5, -1, 1}}, {"contact.restitution=0.03"}), 10);
  for (std::size_t i = 0; i < 3; ++i) EXPECT_NEAR(simulation.body(i).velocity.x, 1.0 / 3, 1e-12);
  EXPECT_THAT(simulation.summary().warnings, IsEmpty());
}

TEST(Track, AHitWithNoBounceCountsOnceForEachContact) {
  const Simulation simulation = run(chain({{-3, 2, 5}, {0, 0, 1}, {1, 0, 2}}, {"contact.restitution=0"}), 2);
  EXPECT_EQ(simulation.summary().collisions, 2);
  for (std::size_t i = 0; i < 3; ++i) EXPECT_NEAR(simulation.body(i).velocity.x, 1.25, 1e-15);
}

TEST(Track, ATallPileSettlesOnAFixedBlock) {
  Scene scene = chain({{0, 0, 1}}, {"world.gravity=-10", "contact.restitution=0.5"});
  scene.bodies[0].fixed = true;
  scene.fills.push_back({.count = 60, .diameter = {1, 1}, .min = Vec{0.5}, .max = Vec{150}, .temperature = 1});
  const Simulation simulation = run(scene, 60);
  EXPECT_EQ(simulation.summary().touching, 60);
  EXPECT_EQ(simulation.summary().energy.kinetic, 0);
  EXPECT_NEAR(simulation.summary().energy.potential, 10 * 60 * 61 / 2.0, 1e-8);
  EXPECT_TRUE(balances(simulation, 1e-11));
}

TEST(Track, LastingContactEndsWhenItWouldPull) {
  // They start pressed together, move as one at frequency 1, and part at the spring's rest length at speed 1.
  Scene scene = chain({{1, 0, 1}, {2, 0, 3}});
  scene.springs.push_back({.from = Vec{}, .to = "body1", .stiffness = 4, .length = 2});
  const Simulation simulation = run(scene, 3);
  EXPECT_NEAR(simulation.body(1).position.x, 3 + (3 - pi / 2), 1e-12);
  EXPECT_NEAR(simulation.body(0).position.x, 2 + std::sin(2 * (3 - pi / 2)) / 2, 1e-12);
  EXPECT_EQ(simulation.summary().collisions, 0);
}

TEST(Track, AHeavyBlockStillBouncesOffALightOneThatRests) {
  const Scene scene = chain({{0.5, 0, 1e-6}, {1.5 + 1e-5, 0, 1}}, {"world.min=0", "world.gravity=-10"});
  EXPECT_LT(run(scene, 0.01).summary().energy.dissipated, 1e-3 * 10 * 1e-5);
}

TEST(Track, AWedgedBlockStopsAndSaysSo) {
  const Simulation simulation = run(chain({{0.5, 2, 1}}, {"world.min=0", "world.max=1", "world.gravity=-1"}), 3);
  EXPECT_EQ(simulation.body(0).velocity.x, 0);
  EXPECT_EQ(simulation.summary().energy.dissipated, 2);
  EXPECT_THAT(simulation.summary().warnings.at(0), HasSubstr("no room"));
  EXPECT_TRUE(balances(simulation, 1e-14));
}

TEST(Track, AStackAtRestBalances) {
  Scene scene = chain({{0.15, 0, 1}, {0.45, 0, 2}}, {"world.min=0", "world.gravity=-9.81"});
  for (Body& body : scene.bodies) body.diameter = 0.3;
  EXPECT_TRUE(balances(run(scene, 1), 1e-15));
  EXPECT_TRUE(run(chain({{1000, 0, 1}}, {"world.gravity=-9.81"}), 1e-5).summary().balanced);
}

TEST(Track, ABallRestsWhereTheCoordinatesAreCoarse) {
  Scene scene = chain({{1, 0, 1}, {1e8 - 2, 0, 1}}, {"world.max=1e8", "world.gravity=10", "contact.restitution=0.5"});
  scene.bodies[0].fixed = true;
  const Simulation simulation = run(scene, 10);
  EXPECT_EQ(simulation.body(1).velocity.x, 0);
  EXPECT_NEAR(simulation.body(1).position.x, 1e8 - 0.5, 1e-6);
}

TEST(Track, RoundARingTheWidestFixedBodyIsHit) {
  Scene scene = chain({{3, -1, 1}, {8, 0, 1}, {8.2, 0, 1}}, {"world.min=0", "world.max=10", "world.boundary=periodic"});
  scene.bodies[1].fixed = scene.bodies[2].fixed = true;
  scene.bodies[1].diameter = 3;
  EXPECT_DOUBLE_EQ(run(scene, 4).take_events().at(0).time, 3);
}

TEST(Track, RodsOnARingHaveTonksPressure) {
  const Simulation simulation = run(scene_of(R"(dimensions = 1
world = {min = 0, max = 100, boundary = "periodic"}
fill = [{count = 40, diameter = 1, temperature = 3}])"),
                                    2000);
  EXPECT_NEAR(number(simulation, "pressure"), 40 * 3 / 60.0, 0.004);
}

}  // namespace
}  // namespace carom::test
