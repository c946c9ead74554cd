#include "support/soft_crowds.hpp"
#include "support/support.hpp"
#include "support/thread_ranks.hpp"

// Bodies that stick where they hit, under soft contacts.

namespace carom::test {
namespace {

constexpr std::string_view two_that_stick = R"(dimensions = 2
run = {contacts = "soft"}
contact = {stick = true, stiffness = 1e7}
body = [{name = "a", diameter = 1, mass = 1, position = [-1.1, -0.6], velocity = [3, 0]},
        {name = "b", diameter = 1, mass = 2, position = [0, 0]}])";

/// They meet with the angular momentum 2/3 x 0.6 x 3, and then have the moment of inertia 2/3 + 3/8.
void expect_one_body(const Simulation& simulation, double tolerance) {
  for (const std::size_t body : {0, 1}) EXPECT_NEAR(simulation.body(body).spin.z, 1.152, tolerance);
  EXPECT_NEAR(norm(simulation.body(1).position - simulation.body(0).position), 1, tolerance);
  EXPECT_EQ(simulation.summary().collisions, 1U);
  EXPECT_TRUE(balances(simulation, 2e-3));
}

TEST(SoftStick, TwoDiscsGoOnAsOneBody) {
  const Simulation simulation = run(scene_of(two_that_stick), 0.6);
  expect_one_body(simulation, 1e-5);
  const double angle = std::atan2(0.6, 0.8) + 1.152 * 0.5;
  const Vec centre{-0.8 / 3 + 0.5, -0.2};
  EXPECT_LT(norm(simulation.body(1).position - centre - Vec{std::cos(angle), std::sin(angle)} / 3), 1e-3);
  EXPECT_NEAR(simulation.summary().energy.dissipated, 3 - 1.2 * 1.152 / 2, 5e-3);
}

TEST(SoftStick, AWeldOutlastsEditsAndTheEndOfSticking) {
  Simulation simulation = run(scene_of(two_that_stick), 0.2);
  simulation.set("contact.stick", false);
  simulation = Simulation::from_bytes(simulation.to_bytes());
  simulation.advance_to(0.4);
  simulation.set("contact.friction", 0.3);
  simulation.advance_to(0.6);
  expect_one_body(simulation, 1e-5);
}

TEST(SoftStick, GoesByThePairOfMaterialsAlsoOnATrack) {
  const Simulation simulation = run(scene_of(R"(dimensions = 1
run = {contacts = "soft"}
material = {putty = {}}
pair = [{between = ["putty", "default"], stick = true}]
body = [{width = 1, mass = 1, position = 0, velocity = 2}, {width = 1, mass = 1, position = 2},
        {width = 1, mass = 3, position = 4, material = "putty"}])"),
                                    2);
  EXPECT_NEAR(simulation.body(0).velocity.x, 0, 5e-3);
  EXPECT_NEAR(simulation.body(1).velocity.x, 0.5, 2e-3);
  EXPECT_NEAR(simulation.body(2).velocity.x, simulation.body(1).velocity.x, 1e-9);
  EXPECT_EQ(simulation.summary().collisions, 2U);
}

TEST(SoftStick, ABodyRidesOnATurningWallUntilThatGoes) {
  Simulation simulation = run(scene_of(R"(dimensions = 2
run = {contacts = "soft"}
contact = {stick = true, stiffness = 1e7}
wall = [{center = [0, 0], radius = 2.5, rotate = {rate = 3}, until = 0.6}]
body = [{diameter = 1, mass = 1, position = [1.9, 0], velocity = [1, 0]}])"),
                              0.5);
  EXPECT_LT(norm(simulation.body(0).position - 2 * Vec{std::cos(1.2), std::sin(1.2)}), 5e-3);
  EXPECT_NEAR(simulation.body(0).spin.z, 3, 1e-6);
  EXPECT_NEAR(simulation.summary().energy.work, 9 * (4 + 0.125), 1e-3);
  simulation.advance_to(0.8);
  EXPECT_NEAR(norm(simulation.body(0).position), std::hypot(2, 6 * 0.2), 1e-3);
  EXPECT_EQ(simulation.summary().touching, 0U);
  EXPECT_EQ(simulation.summary().collisions, 1U);
  EXPECT_TRUE(balances(simulation, 1e-3));
}

TEST(SoftStick, BeingShakenIsNoSqueeze) {
  const Simulation simulation = run(scene_of(R"(dimensions = 1
run = {contacts = "soft"}
contact = {stick = true}
wall = [{point = 0, normal = 1, vibrate = {amplitude = 0.2, frequency = 1}}]
body = [{width = 1, mass = 1, position = 0.5}])"),
                                    0.75);
  EXPECT_NEAR(simulation.body(0).position.x, 0.3, 1e-4);
}

TEST(SoftStick, TheChosenStepHoldsAPackedCrystal) {
  Scene scene = scene_of(
      "dimensions = 3\nrun = {contacts = \"soft\"}\n"
      "contact = {stick = true, stiffness = 1e5, friction = 0.5, restitution = 0.5}");
  for (int k = 0; k < 512; ++k) {
    const int x = k % 8;
    const int y = k / 8 % 8;
    const int z = k / 64;
    if ((x + y + z) % 2 == 1) continue;
    scene.bodies.push_back({.position = 0.7071 * Vec{1.0 * x, 1.0 * y, 1.0 * z},
                            .velocity = {std::sin(k), std::sin(2 * k), 0},
                            .spin = {0, std::sin(3 * k), std::sin(5 * k)},
                            .diameter = 1,
                            .mass = 1});
  }
  const Simulation simulation = run(scene, 0.03);
  EXPECT_LT(simulation.summary().energy.kinetic, 0.1 * simulation.summary().energy.initial);
  EXPECT_TRUE(balances(simulation, 0.02));
}

/// Putty and sand, poured through a turning paddle and past every kind of joint onto a floor that goes, and drained.
constexpr std::string_view sticky_machine = R"(dimensions = 2
run = {contacts = "soft", step = 5e-4}
world = {min = [0, -5], max = [150, 60], boundary = ["periodic", "open"], gravity = [0, -30]}
contact = {restitution = 0.5, stiffness = 2e4}
material = {putty = {}}
pair = [{between = ["putty", "putty"], stick = true}, {between = ["putty", "wall"], stick = true}]
wall = [{name = "floor", points = [[0, 0], [70, 0.5], [150, 0]], radii = [900, 0], until = 0.08},
        {name = "paddle", points = [[60, 10], [80, 10]], rotate = {center = [70, 10], rate = 1}},
        {name = "rail", point = [0, 56], normal = [0, -1]}]
body = [{name = "a", diameter = 1, position = [20, 56], velocity = [9, 0]}, {name = "b", diameter = 1, position = [20, 20]},
        {name = "c", diameter = 2, position = [21, 20], material = "putty"}, {name = "d", diameter = 1, position = [100, 1], velocity = [0, -20]},
        {name = "e", diameter = 1, position = [101, 1], velocity = [0, -20]}]
joint = [{kind = "bead", from = "rail", to = "a"}, {kind = "rod", from = "a", to = "b", to_point = [0, 0.3]},
         {kind = "pin", from = "b", to = "c"}, {kind = "weld", from = "d", to = "e", until = 0.06},
         {kind = "rope", from = [100, 30], to = "d", length = 30}]
spring = [{from = "c", to = "e", from_point = [0.5, 0], stiffness = 1, length = 60, damping = 0.1}]
fill = [{count = 2600, diameter = [0.7, 1.1], mass = 1, min = [0, 0], max = [150, 27], temperature = 30, material = "putty"},
        {count = 300, diameter = 0.4, mass = 0.5, min = [0, 0], max = [150, 27], velocity = [25, -3]},
        {count = 500, diameter = 0.8, mass = 1, min = [0, 27], max = [150, 30], velocity = [0, -20], rate = 4000, material = "putty"}]
sink = [{min = [0, -9], max = [150, -0.1]}])";

TEST(SoftStick, GivesTheSameBitsOnAnyThreadsAndRanksWatchedOrResumed) {
  const Scene scene = scene_of(sticky_machine);
  Simulation plain(scene, {.threads = 1, .record_events = true});
  plain.advance_to(0.11);
  EXPECT_GT(plain.summary().touching, 1500U);
  EXPECT_GT(plain.summary().removed, 0U);
  EXPECT_TRUE(balances(plain, 0.01));
  const std::string expected = outcome_of(plain);

  std::string saved;
  with_ranks(3, {.threads = 1, .record_events = true}, [&](const Options& options) {
    Simulation watched(scene, options);
    for (int look = 1; look <= 7; ++look) {
      watched.advance_to(0.0101 * look);
      (void)watched.summary();
    }
    saved = watched.to_bytes();
    watched.advance_to(0.11);
    EXPECT_TRUE(outcome_of(watched) == expected);
  });
  for (const int ranks : {1, 2}) {
    with_ranks(ranks, {.threads = 3 - ranks, .record_events = true}, [&](const Options& options) {
      Simulation resumed = Simulation::from_bytes(saved, options);
      resumed.advance_to(0.11);
      EXPECT_TRUE(outcome_of(resumed) == expected) << ranks;
    });
  }
}

}  // namespace
}  // namespace carom::test
