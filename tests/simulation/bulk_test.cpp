#include <cmath>

#include "support/support.hpp"

namespace carom::test {
namespace {

const std::vector<std::string> wrapping_square{"world.min=[0, 0]", "world.max=[10, 10]", "world.boundary=periodic"};

TEST(Bulk, AHeadOnCollisionStressesTheBoxAlongItsLineAloneWhateverTheDrift) {
  const Vec line{0.6, 0.8};
  const Vec drift{3, -1};
  for (const char* contacts : {"hard", "soft"}) {
    Scene scene = balls(2, {{Vec{5, 5} - line, drift + line}, {Vec{5, 5} + line, drift - line}}, wrapping_square);
    scene.set("run.contacts", contacts);
    if (scene.run.contacts == Contacts::soft) scene.contact.stiffness = 1e7;
    scene.world.gravity = {0, -2};
    const Simulation simulation = run(scene, 2);
    // Both carry m v^2 = 1 all the time, and pass an impulse of 2 across a diameter once.
    const double along = (2 + 2.0 / 2) / 100;
    EXPECT_NEAR(number(simulation, "stress.xx"), along * 0.36, 3e-5) << contacts;
    EXPECT_NEAR(number(simulation, "stress.yy"), along * 0.64, 3e-5) << contacts;
    EXPECT_NEAR(number(simulation, "stress.xy"), along * 0.48, 3e-5) << contacts;
    EXPECT_NEAR(number(simulation, "temperature"), 0.5, 1e-3) << contacts;
  }
}

TEST(Bulk, DragSlowsBodiesThatNeverMeet) {
  for (const char* contacts : {"hard", "soft"}) {
    Scene scene = balls(2, {{Vec{2, 2}, Vec{1, 2}}, {Vec{7, 7}, Vec{-1, -2}}}, wrapping_square);
    scene.set("run.contacts", contacts);
    scene.world.drag = 1;
    const Simulation simulation = run(scene, 1);
    const double fading = (1 - std::exp(-2)) / 2;
    EXPECT_NEAR(number(simulation, "stress.xy"), 2 * 2 * fading / 100, 1e-4) << contacts;
    EXPECT_NEAR(number(simulation, "temperature"), 2.5 * fading, 5e-3) << contacts;
  }
}

TEST(Bulk, ASpringsPullIsATensionThatHardContactsDoNotResolve) {
  const std::string_view text = R"(dimensions = 2
world = {min = [0, 0], max = [10, 10], boundary = "periodic"}
body = [{name = "a", diameter = 1, position = [3, 5], fixed = true},
        {name = "b", diameter = 1, position = [6, 5], mass = 1e9}]
spring = [{from = "a", to = "b", stiffness = 2, length = 1}])";
  const Simulation soft = run(scene_of(text, {"run.contacts=soft", "run.step=0.01"}), 1);
  EXPECT_NEAR(number(soft, "stress.xx"), -4.0 * 3 / 100, 1e-6);
  EXPECT_NEAR(number(soft, "stress.yy"), 0, 1e-6);
  const Summary hard = run(scene_of(text), 1).summary();
  EXPECT_NEAR(hard.pressure.value_or(0), -4.0 * 3 / 200, 1e-6);
  EXPECT_FALSE(hard.stress);
}

TEST(Bulk, AGasAtRestIsIsotropicAndKeepsItsAveragesThroughACheckpoint) {
  for (const char* contacts : {"run.contacts=hard", "run.contacts=soft"}) {
    Simulation simulation(scene_of(R"(dimensions = 2
world = {min = [0, 0], max = [14, 14], boundary = "periodic"}
fill = [{count = 100, diameter = 1, mass = 1, temperature = 2}])",
                                   {contacts}));
    simulation.advance(3.0123);
    Simulation restored = Simulation::from_bytes(simulation.to_bytes());
    for (Simulation* each : {&simulation, &restored}) each->advance(9);
    const double pressure = number(simulation, "pressure");
    EXPECT_NEAR(number(simulation, "stress.xx") + number(simulation, "stress.yy"), 2 * pressure, 1e-12);
    EXPECT_NEAR(number(simulation, "stress.xx"), pressure, 0.05 * pressure);
    EXPECT_NEAR(number(simulation, "stress.xy"), 0, 0.05 * pressure);
    EXPECT_NEAR(number(simulation, "temperature"), 2, 0.04);
    for (const char* path : {"stress.xy", "temperature"}) EXPECT_EQ(number(restored, path), number(simulation, path));
  }
}

TEST(Bulk, AColumnHasItsMassPackingAndContacts) {
  const Scene scene = balls(2, {{Vec{2, 0.5}, Vec{}}, {Vec{2, 1.5}, Vec{}}, {Vec{2, 2.5}, Vec{}}},
                            {"world.min=[0, 0]", "world.max=[4, 5]", "world.gravity=[0, -1]"});
  for (const char* contacts : {"hard", "soft"}) {
    Scene resting = scene;
    resting.set("run.contacts", contacts);
    resting.contact.restitution = 0.1;
    const Summary summary = run(resting, 2).summary();
    EXPECT_EQ(summary.mass, 3);
    EXPECT_EQ(summary.box.size, (Vec{4, 5}));
    EXPECT_NEAR(summary.packing.value_or(0), 3 * pi / 4 / 20, 1e-15);
    EXPECT_NEAR(summary.coordination, (2 + 2 + 1) / 3.0, 1e-15) << contacts;
    EXPECT_FALSE(summary.stress || summary.temperature || summary.rayleigh_share);
  }
  Scene open = scene;
  open.set("world.max.y", infinity);
  EXPECT_EQ(to_string(Simulation(open).get("box.size.x")), "4");
  EXPECT_TRUE(Simulation(open).get("box.size.y").empty());
  EXPECT_TRUE(Simulation(open).get("packing").empty());
}

TEST(Bulk, TheStepIsAShareOfTheSmallestGrainsRayleighTime) {
  const Simulation simulation(scene_of(R"(dimensions = 3
run = {contacts = "soft", step = 1e-6}
material.default = {density = 2500, youngs_modulus = 2.5e7, poisson_ratio = 0.25}
body = [{diameter = 0.004, position = [0, 0, 0]}, {diameter = 0.002, position = [1, 0, 0]}])"));
  // At this Poisson's ratio a Rayleigh wave has 0.9194 of the speed of a shear wave.
  EXPECT_NEAR(number(simulation, "rayleigh_share"), 1e-6 * 0.9194 * std::sqrt(1e7 / 2500) / (pi * 0.001), 1e-4);
}

}  // namespace
}  // namespace carom::test
