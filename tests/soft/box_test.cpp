#include <cmath>
#include <random>

#include "support/recording.hpp"
#include "support/soft_crowds.hpp"
#include "support/thread_ranks.hpp"

namespace carom::test {
namespace {

using Changes = std::vector<std::string>;

constexpr std::string_view periodic_square = R"(dimensions = 2
run = {contacts = "soft"}
world = {min = [0, 0], max = [10, 10], boundary = "periodic"}
contact = {stiffness = 1e4, restitution = 0.6, friction = 0.4}
)";

Scene square_with(std::string_view tables, const Changes& changes) {
  return scene_of(std::string(periodic_square) + std::string(tables), changes);
}

/// Bodies of unit size and mass at the centres of a cubic grid of unit cells, which fills a periodic box.
Scene crystal_in_box(int dimensions, int side, const Changes& changes, std::string_view tables = "") {
  Scene scene = scene_of("dimensions = " + std::to_string(dimensions) + R"(
run = {contacts = "soft"}
contact = {stiffness = 1e5, restitution = 0.3, friction = 0.5}
)" + std::string(tables),
                         changes);
  const int layers = dimensions == 3 ? side : 1;
  scene.world.min = Vec{};
  scene.world.max = side * Vec{1, 1, dimensions - 2.0};
  scene.set("world.boundary", "periodic");
  for (int k = 0; k < side * side * layers; ++k) {
    const int row = k / side;
    const int layer = row / side;
    scene.bodies.push_back({"", {k % side + 0.5, row % side + 0.5, dimensions == 3 ? layer + 0.5 : 0}, {}, {}, 1, 1});
  }
  return scene;
}

TEST(Box, ABodyThatLeavesByTheTopComesInShiftedAndSlowed) {
  const Simulation simulation =
      run(square_with("body = [{name = 'a', diameter = 1, position = [5, 5], velocity = [0.3, 1]}]",
                      {"world.shear_rate=0.1"}),
          8);
  EXPECT_NEAR(number(simulation, "a.position.x"), 5 + 0.3 * 8 - 0.1 * 10 * 8 + 10, 1e-9);
  EXPECT_NEAR(number(simulation, "a.position.y"), 3, 1e-9);
  EXPECT_NEAR(number(simulation, "a.velocity.x"), 0.3 - 0.1 * 10, 1e-12);
  EXPECT_NEAR(number(simulation, "box.shear_strain"), 0.8, 1e-12);
  EXPECT_NEAR(simulation.layout().shear_offset, -2, 1e-9);
  EXPECT_TRUE(balances(simulation, 1e-10));
}

TEST(Box, MotionAgainstTheFlowFadesAsTheBoxGrowsAndByDrag) {
  // Their momenta cancel, and they never meet.
  const Scene scene =
      square_with(R"(body = [{name = "a", diameter = 0.1, mass = 2, position = [8, 2], velocity = [3, 0]},
{diameter = 0.1, mass = 2, position = [1, 7], velocity = [-3, 0]}])",
                  {"world.strain_rate=[0.2, -0.1]", "world.drag=0.2", "run.step=1e-3"});
  const Simulation simulation = run(scene, 4);
  const double rate = 0.2 + 0.2 / 2;
  EXPECT_NEAR(number(simulation, "box.size.x"), 10 * std::exp(0.8), 1e-9);
  EXPECT_NEAR(number(simulation, "box.strain.y"), -0.4, 1e-12);
  EXPECT_NEAR(number(simulation, "a.position.y"), 5 - 3 * std::exp(-0.4), 1e-6);
  EXPECT_NEAR(number(simulation, "a.velocity.x") - 0.2 * (number(simulation, "a.position.x") - 5),
              3 * std::exp(-4 * rate), 1e-3);
  const auto mean_of_decay = [](double decay) { return (1 - std::exp(-4 * decay)) / (4 * decay); };
  EXPECT_NEAR(number(simulation, "temperature"), 9 * mean_of_decay(2 * rate), 5e-3);
  EXPECT_NEAR(number(simulation, "stress.xx"), 36.0 / 100 * mean_of_decay(2 * rate + 0.1), 2e-4);
  EXPECT_NEAR(number(simulation, "stress.yy"), 0, 1e-4);
  EXPECT_TRUE(balances(simulation, rate * 1e-3));  // the strain of one step
}

/// A stirred crowd in a box that is sheared and strained, with all bodies moved by `offset`.
Simulation stirred_in_box(int dimensions, std::string_view tables, const Changes& changes, const Vec& offset) {
  Scene scene = crystal_in_box(dimensions, dimensions == 3 ? 4 : 6, changes, tables);
  scene.contact.stiffness = 2e3;
  scene.run.step = 4e-4;
  scene.world.shear_rate = 0.5;
  scene.world.strain_rate = {0.05, -0.1, 0};
  std::mt19937 random(7);
  const auto draw = [&] { return static_cast<double>(random()) / 0x1p31 - 1; };
  for (Body& body : scene.bodies) {
    body.position += offset;
    body.velocity = {draw(), draw(), dimensions == 3 ? draw() : 0};
    body.diameter = scene.shapes.empty() ? 0.95 : 0.75;
    if (!scene.shapes.empty()) body.shape_name = scene.shapes[0].name;
  }
  return run(scene, 0.8);
}

/// A contact across a side is like any other only if its friction and its dashpot see the image's velocity.
void expect_no_place_is_special(int dimensions, std::string_view tables, const Changes& changes = {}) {
  const Simulation one = stirred_in_box(dimensions, tables, changes, {});
  const Simulation other = stirred_in_box(dimensions, tables, changes, {1.37, 2.45, dimensions == 3 ? 0.8 : 0});
  EXPECT_GT(one.summary().energy.dissipated, 0.5);
  for (const char* path : {"energy.dissipated", "energy.rotational", "stress.xy", "stress.yy", "temperature"})
    EXPECT_NEAR(number(other, path), number(one, path), 1e-3 * std::abs(number(one, path))) << path;
  EXPECT_TRUE(balances(one, 2e-3));
  EXPECT_TRUE(balances(other, 2e-3));
}

TEST(Box, NoPlaceIsSpecialAmongDiscs) { expect_no_place_is_special(2, "", {"contact.rolling_friction=0.1"}); }
TEST(Box, NoPlaceIsSpecialAmongSmoothSpheres) { expect_no_place_is_special(3, "", {"contact.friction=0"}); }
TEST(Box, NoPlaceIsSpecialAmongPolygons) { expect_no_place_is_special(2, "shape.tile = {size = [1, 1]}"); }
TEST(Box, NoPlaceIsSpecialAmongClumps) {
  expect_no_place_is_special(3, "shape.pair = {spheres = [[-0.2, 0, 0, 0.5], [0.2, 0, 0, 0.5]]}");
}
TEST(Box, NoPlaceIsSpecialAmongBonds) {
  expect_no_place_is_special(2, "bond = [{gap = 0.1, youngs_modulus = 300, damping_ratio = 0.2}]");
}
TEST(Box, NoPlaceIsSpecialAmongBodiesThatStick) { expect_no_place_is_special(2, "", {"contact.stick=true"}); }

/// By looking at every pair and every image nearby.
std::uint64_t overlaps_with_images(const Simulation& simulation) {
  const Layout layout = simulation.layout();
  std::uint64_t count = 0;
  for (std::size_t a = 0; a < simulation.body_count(); ++a) {
    const BodyState first = simulation.body(a);
    for (std::size_t b = 0; b < a; ++b) {
      const BodyState second = simulation.body(b);
      for (const double row : {-1, 0, 1}) {
        Vec apart = second.position - first.position + row * Vec{layout.shear_offset, layout.period.y};
        apart.x = std::remainder(apart.x, layout.period.x);
        count += norm(apart) < (first.diameter + second.diameter) / 2 ? 1 : 0;
      }
    }
  }
  return count;
}

TEST(Box, TheListsMissNoPair) {
  for (const Changes& changes : {Changes{"world.shear_rate=3", "world.strain_rate=[0.1, -0.3]"},
                                 Changes{"world.shear_rate=-2", "world.max=[35, 2.7]"},
                                 Changes{"world.shear_offset=3.3"}, Changes{"world.pressure=100"}}) {
    Simulation simulation(square_with("fill = [{count = 70, diameter = [0.5, 1.2], temperature = 2}]", changes));
    std::uint64_t seen = 0;
    for (int look = 0; look < 40; ++look) {
      simulation.advance(0.0371);
      seen += simulation.summary().touching;
      ASSERT_EQ(simulation.summary().touching, overlaps_with_images(simulation)) << changes[0] << ", look " << look;
    }
    EXPECT_GT(seen, 0);
    EXPECT_TRUE(balances(simulation, 0.01)) << changes[0];
  }
}

TEST(Box, AStrainedCrystalHasTheStressOfItsSprings) {
  Simulation simulation(crystal_in_box(3, 4, {"world.strain_rate=[-0.02, -0.03, -0.05]"}));
  simulation.advance(0.2);
  simulation.set("world.strain_rate", Value({}, 3));
  simulation.set("run.warmup", 0.2);
  simulation.advance(0.05);
  const Vec cell{std::exp(-0.004), std::exp(-0.006), std::exp(-0.01)};
  const Summary summary = simulation.summary();
  EXPECT_NEAR(number(simulation, "stress.xx"), 1e5 * (1 - cell.x) / (cell.y * cell.z), 1e-3);
  EXPECT_NEAR(number(simulation, "box.stress.zz"), 1e5 * (1 - cell.z) / (cell.x * cell.y), 1e-3);
  EXPECT_NEAR(number(simulation, "stress.xy"), 0, 1e-6);
  EXPECT_NEAR(number(simulation, "packing"), pi / 6 * std::exp(0.02), 1e-12);
  EXPECT_EQ(summary.coordination, 6);
  EXPECT_NEAR(summary.energy.kinetic, 0, 1e-12);
  EXPECT_TRUE(balances(simulation, 1e-3));
}

TEST(Box, AnAverageSpansAnEditOfTheRate) {
  // In a plane, stress.xx = k (1 - exp(-t / 10)) while the box shrinks along x alone.
  Simulation simulation(crystal_in_box(2, 4, {"world.strain_rate=[-0.1, 0]", "contact.restitution=1"}));
  simulation.advance(0.2);
  simulation.set("world.strain_rate", Value({}, 2));
  simulation.advance(0.1);
  const double last = 1e5 * (1 - std::exp(-0.02));
  EXPECT_NEAR(number(simulation, "stress.xx"), (1e5 * 0.2 - 10 * last + 0.1 * last) / 0.3, 0.01);
  EXPECT_NEAR(number(simulation, "pressure"), number(simulation, "stress.xx") / 2, 0.01);
}

TEST(Box, EachSideFindsItsPressureWithoutOvershootingWhateverTheContacts) {
  for (const char* change : {"contact.restitution=1", "contact.restitution=0.05", "contact.stiffness=1e7"}) {
    Simulation simulation(crystal_in_box(2, 6, {"world.pressure=[300, 600]", change}));
    for (int look = 0; look < 50; ++look) {
      simulation.advance(0.004);
      ASSERT_LT(number(simulation, "box.stress.yy"), 606) << change;
    }
    simulation.advance(0.7);
    const Vec cell = simulation.summary().box.size / 6;
    const double stiffness = number(simulation, "stiffness");
    EXPECT_NEAR(stiffness * (1 - cell.x) / cell.y, 300, 0.1) << change;
    EXPECT_NEAR(stiffness * (1 - cell.y) / cell.x, 600, 0.1) << change;
    EXPECT_TRUE(balances(simulation, 0.01)) << change;
  }
}

TEST(Box, AChosenStiffnessBearsThePressureThatEndsAStageAndNoSqueezeWithoutOne) {
  const std::string text = R"(dimensions = 2
    run = {contacts = "soft"}
    world = {min = [0, 0], max = [7, 7], boundary = "periodic", strain_rate = [-0.1, -0.1]}
    contact = {restitution = 0.3}
    fill = [{count = 40, diameter = [0.8, 1.2]}]
    stage = [{name = "squeeze", duration = 4, until = "pressure > 500"}])";
  EXPECT_NEAR(number(run(scene_of(text), end_of_stages), "packing"), 0.84, 0.03);  // where discs jam
  EXPECT_THAT(failure_of(scene_of(text, {"squeeze.until=time > 9"}), 4), HasSubstr("the box squeezes the bodies"));
}

TEST(Box, HertzContactsAndBondsFindTheirPressureToo) {
  Scene hertz = crystal_in_box(3, 3, {"world.pressure=100", "material.default.youngs_modulus=1e6"},
                               "material.default = {poisson_ratio = 0}");
  hertz.contact.stiffness.reset();
  const double cell = run(hertz, 0.6).summary().box.size.z / 3;
  EXPECT_NEAR(4.0 / 3 * 5e5 * std::sqrt(0.25) * std::pow(1 - cell, 1.5) / (cell * cell), 100, 0.1);

  Scene bonded = crystal_in_box(2, 4, {"world.pressure=100", "contact.stiffness=1e3"},
                                "bond = [{gap = 0.25, youngs_modulus = 1e6, radius_ratio = 1}]");
  for (Body& body : bonded.bodies) body.diameter = 0.8;
  const double span = run(bonded, 0.2).summary().box.size.x / 4;
  EXPECT_NEAR(1e6 * pi * 0.16 * (1 - span) / span, 100, 0.1);
}

TEST(Box, LooseBodiesAreClosedInOnAtASmallInertialNumber) {
  const Scene scene = square_with("body = [{diameter = 1, position = [3, 3]}]", {"world.pressure=[0, 400]"});
  const Summary summary = run(scene, 2).summary();
  EXPECT_EQ(summary.box.size.x, 10);
  EXPECT_NEAR(summary.box.strain.y, -0.01 * std::sqrt(400) * 2, 0.002);
}

TEST(Box, PressureIsHeldWhileGrainsFlow) {
  const Scene scene = square_with("fill = [{count = 100, diameter = [0.8, 1.1]}]",
                                  {"world.pressure=[0, 10]", "world.shear_rate=0.3", "run.warmup=6"});
  const Simulation simulation = run(scene, 14);
  EXPECT_NEAR(number(simulation, "stress.yy"), 10, 0.2);
  // Shear does work at the rate -stress.xy x shear rate, and grains take that at a friction of about 0.35.
  EXPECT_NEAR(-number(simulation, "stress.xy") / 10, 0.35, 0.1);
  EXPECT_NEAR(number(simulation, "inertial_number"), 0.3 * 0.95 / std::sqrt(10), 0.005);
  EXPECT_TRUE(balances(simulation, 0.01));
}

TEST(Box, AChangeOfRateGivesEachBodyTheFlowsChangeAsWork) {
  Simulation simulation(square_with("body = [{name = 'a', diameter = 1, mass = 2, position = [6, 8]}]", {}));
  simulation.advance(1);
  simulation.set("world.shear_rate", 0.5);
  EXPECT_EQ(simulation.body(0).velocity, (Vec{1.5, 0}));
  EXPECT_NEAR(simulation.summary().energy.work, 2.25, 1e-12);
  simulation.advance(1);
  simulation.set("a.velocity", Value({2, 0}, 2));
  EXPECT_NEAR(simulation.body(0).velocity.x, 2, 1e-12);
  simulation.set("world.shear_rate", 0.0);
  EXPECT_NEAR(simulation.body(0).velocity.x, 0.5, 1e-12);
  EXPECT_NEAR(std::abs(simulation.layout().shear_offset), 5, 1e-9);
  EXPECT_TRUE(balances(simulation, 1e-12));
  EXPECT_THAT(refusal([&] { simulation.set("world.max.x", 12.0); }), HasSubstr("have moved since the start"));
  EXPECT_THAT(refusal([&] { simulation.set("run.contacts", "hard"); }), HasSubstr("offset by shear needs soft"));
}

TEST(Box, AnEditAtTheStartAddsTheFlowOnce) {
  Simulation simulation(square_with("body = [{diameter = 1, position = [6, 7]}]", {"world.shear_rate=0.5"}));
  simulation.set("contact.friction", 0.1);
  EXPECT_EQ(simulation.body(0).velocity, (Vec{1, 0}));
  EXPECT_EQ(Simulation(simulation.scene()).body(0).velocity, (Vec{1, 0}));
}

/// It is edited on the way, and is looked at and saved there if `is_disturbed`.
std::string outcome_in_box(const Options& options, bool is_disturbed) {
  const Scene scene =
      square_with("fill = [{count = 700, diameter = [0.7, 1.1], temperature = 3}]",
                  {"world.max=[27, 27]", "world.shear_rate=2", "world.pressure=[0, 50]", "run.step=5e-4"});
  Simulation simulation(scene, options);
  for (int leg = 1; leg <= 6; ++leg) {
    simulation.advance_to(0.0613 * leg);
    if (leg == 3) simulation.set("world.strain_rate", Value({-0.1, 0}, 2));
    if (!is_disturbed) continue;
    (void)simulation.summary();
    if (leg % 2 == 0) simulation = Simulation::from_bytes(simulation.to_bytes(), options);
  }
  return outcome_of(simulation);
}

TEST(Box, ThreadsRanksLookingAndCheckpointsChangeNoBit) {
  const std::string plain = outcome_in_box({.threads = 1}, false);
  EXPECT_TRUE(outcome_in_box({.threads = 2}, true) == plain);
  for (const int ranks : {2, 5})
    with_ranks(ranks, {.threads = 1},
               [&](const Options& options) { EXPECT_TRUE(outcome_in_box(options, true) == plain); });
}

TEST(Box, ABoxThatWouldGetTooSmallIsRefusedOrStops) {
  const std::string_view two = "body = [{diameter = 1, position = [2, 2]}, {diameter = 1, position = [7, 7]}]";
  EXPECT_THAT(
      refusal([&] { const Simulation doomed(square_with(two, {"world.strain_rate=[-1, 0]", "run.duration=2"})); }),
      AllOf(HasSubstr("along x would shrink to 2"), HasSubstr("in a time of 1.609")));
  EXPECT_THAT(failure_of(square_with(two, {"world.strain_rate=[-1, 0]"}), 2), HasSubstr("at time 1.6"));
  EXPECT_THAT(failure_of(square_with(two, {"world.pressure=[0, 100]"}), 30), HasSubstr("along y has shrunk"));
}

TEST(Box, StagesThatAreSureToShrinkItTooFarAreRefused) {
  const auto refusal_after = [](const std::string& first) {
    const std::string tables = "body = [{diameter = 1, position = [2, 2]}]\nstage = [{duration = 2, " + first +
                               "}, {name = 'last', duration = 1, set = {world.strain_rate = [-1, 0]}}]";
    return refusal([&] { const Simulation staged(square_with(tables, {"world.strain_rate=[-1, 0]"})); });
  };
  EXPECT_THAT(refusal_after("name = 'first'"), AllOf(HasSubstr("in the stage last"), HasSubstr("a time of 0.3026")));
  EXPECT_EQ(refusal_after("until = 'box.size.x < 5'"), "accepted");
}

TEST(Box, WhatCannotFollowItIsRefused) {
  const auto refusal_with = [](std::string_view tables, const Changes& changes) {
    return refusal([&] { const Simulation refused(square_with(tables, changes)); });
  };
  const std::string one = "body = [{name = 'a', diameter = 1, position = [5, 1]}]\n";
  const std::string sheared = "world.shear_rate=1";
  const std::string walled = R"(world.boundary=["periodic", "wall"])";
  EXPECT_THAT(refusal_with(one, {sheared, "run.contacts=hard"}), HasSubstr("world.shear_rate needs soft contacts"));
  EXPECT_THAT(refusal_with(one, {sheared, walled}), HasSubstr("x and y periodic"));
  EXPECT_THAT(refusal_with(one, {"world.pressure=1", walled}), HasSubstr("periodic along every axis"));
  EXPECT_THAT(refusal_with(one, {"world.strain_rate=[0, 1]", walled}), HasSubstr("y has none"));
  EXPECT_EQ(refusal_with(one, {"world.strain_rate=[1, 0]", walled}), "accepted");
  EXPECT_THAT(refusal_with(one, {"world.pressure=[1, -1]"}), HasSubstr("0 or more"));
  EXPECT_THAT(refusal_with(one, {sheared, "world.max.y=1.05"}), HasSubstr("must be taller than 1.1"));
  EXPECT_THAT(refusal_with(one, {sheared, "a.fixed=true"}), HasSubstr("the fixed body a cannot go with"));
  EXPECT_THAT(refusal_with(one + "spring = [{from = [1, 1], to = 'a', stiffness = 1, length = 1}]", {sheared}),
              HasSubstr("a [[spring]] cannot go with"));
}

TEST(Box, SqueezingBodiesOfNoStatedStiffnessDrawsAWarning) {
  Scene scene = crystal_in_box(2, 4, {"world.strain_rate=[-0.01, -0.01]"});
  scene.contact.stiffness.reset();
  EXPECT_THAT(run(scene, 0.5).warnings(), testing::Contains(HasSubstr("the box squeezes the bodies")));
}

TEST(Box, OutputsHaveItAsItIs) {
  const Folder folder;
  const Scene scene = square_with("fill = [{count = 30, diameter = 1, temperature = 1}]",
                                  {"world.shear_rate=0.25", "world.strain_rate=[0, -0.1]", "contact.friction=0"});
  Simulation first = recorded(scene, {.final = folder.path("next.toml")}, 1);
  Simulation second(load_scene(folder.path("next.toml")));
  first.advance(0.1);
  second.advance(0.1);
  EXPECT_NEAR(second.layout().shear_offset, 25 * (1 - std::exp(-0.11)), 1e-6);
  for (std::size_t body = 0; body < 30; ++body)
    EXPECT_LT(norm(second.body(body).position - first.body(body).position), 1e-3);

  // LAMMPS gives a tilted box its own sides in a data file, and the bounds of its corners in a dump.
  const Scene still = square_with("body = [{diameter = 1, position = [5, 5]}]", {"world.shear_offset=-3"});
  recorded(still, {.final = folder.path("a.data")}, 1);
  EXPECT_THAT(read_file(folder.path("a.data")), AllOf(HasSubstr("0 10 xlo xhi"), HasSubstr("zhi\n-3 0 0 xy xz yz\n")));
  recorded(still, {.final = folder.path("a.dump")}, 1);
  EXPECT_THAT(read_file(folder.path("a.dump")), HasSubstr("BOX BOUNDS xy xz yz pp pp pp\n-3 10 -3\n0 10 0\n"));
}

}  // namespace
}  // namespace carom::test
