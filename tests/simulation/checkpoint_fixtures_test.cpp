#include "support/program.hpp"

// The files in tests/fixtures were written by earlier releases, and must open in every later one. They are never made
// again: if one of these tests fails, it is the program that has to change.

namespace carom::test {
namespace {

std::string format_1(const std::string& name) { return CAROM_SOURCE_DIR "/tests/fixtures/format-1/" + name; }

/// Every format has checkpoints of the scenes of format 1.
class EveryFormat : public testing::TestWithParam<int> {
 protected:
  static std::string fixture(const std::string& name) {
    return CAROM_SOURCE_DIR "/tests/fixtures/format-" + std::to_string(GetParam()) + '/' + name;
  }
};
INSTANTIATE_TEST_SUITE_P(Formats, EveryFormat, testing::Values(1, 2), testing::PrintToStringParamName());

void expect_closed_forms(Simulation simulation) {
  simulation.advance_to(1.5);
  // The wheel slows at friction x g until it rolls, and goes through the periodic side.
  EXPECT_NEAR(number(simulation, "wheel.position.x"), 38 + 2.5 + 1 - 40, 1e-9);
  EXPECT_NEAR(number(simulation, "wheel.spin"), -2 / 0.5, 1e-9);
  // The centre of mass moves at 1, and each speed relative to it is halved and turned round.
  EXPECT_NEAR(number(simulation, "light.velocity.x"), 1 - 0.5 * 3, 1e-12);
  EXPECT_NEAR(number(simulation, "heavy.position.x"), 14 + 0.75 * (1 + 0.5 * 1), 1e-12);
  EXPECT_NEAR(number(simulation, "heavy.position.y"), 30 - 5 * 1.5 * 1.5, 1e-12);
  EXPECT_NEAR(number(simulation, "bob.position.y"), 20 - 20.0 / 18 * (1 - std::cos(3 * 1.5)), 1e-12);
  EXPECT_NEAR(number(simulation, "energy.dissipated"), pi / 4 * 9 / 6 + (1 - 0.25) * 0.75 * 16 / 2, 1e-9);
  EXPECT_EQ(simulation.summary().collisions, 1);
  EXPECT_TRUE(balances(simulation, 1e-12));
}

void expect_held_ball_and_drained_grains(Simulation simulation) {
  simulation.advance_to(0.6);
  const Vec resting = simulation.body(simulation.body_index("ball")).position;
  EXPECT_LT(norm(resting - Vec{0.14, 0, 0.48}), 1e-3);
  // Without the memory of its contact the ball would slip by 1e-4 before friction caught it again.
  simulation.advance_to(1.5);
  EXPECT_LT(norm(simulation.body(0).position - resting), 1e-7);
  EXPECT_NEAR(number(simulation, "walls.ramp.impulse.z"), -2 * 10 * 1.5, 1e-6);
  EXPECT_EQ(simulation.summary().removed, 10);
  EXPECT_EQ(number(simulation, "removed_mass"), 2.5);
  EXPECT_EQ(simulation.summary().collisions, 1);
  EXPECT_TRUE(balances(simulation, 1e-6));
}

TEST(Format1, ScenesStillRun) {
  expect_closed_forms(Simulation(load_scene(format_1("hard.toml"))));
  expect_held_ball_and_drained_grains(Simulation(load_scene(format_1("soft.toml"))));
}

TEST_P(EveryFormat, CheckpointsStillGoOn) {
  const Simulation hard = read_checkpoint(fixture("hard.ckpt")).simulation;
  const Simulation soft = read_checkpoint(fixture("soft.ckpt")).simulation;
  EXPECT_EQ(hard.time(), 0.5);
  EXPECT_EQ(soft.time(), 0.6);
  EXPECT_EQ(to_toml(hard.scene()), to_toml(load_scene(format_1("hard.toml"))));
  EXPECT_EQ(to_toml(soft.scene()), to_toml(load_scene(format_1("soft.toml"))));
  expect_closed_forms(hard);
  expect_held_ball_and_drained_grains(soft);
}

TEST(Format2, CheckpointsWithJointsAndWeldsStillGoOn) {
  for (const auto& [name, tolerance] : {std::pair{"joints-hard.ckpt", 1e-12}, {"joints-soft.ckpt", 3e-3}}) {
    Simulation simulation =
        read_checkpoint(CAROM_SOURCE_DIR "/tests/fixtures/format-2/" + std::string(name)).simulation;
    EXPECT_EQ(simulation.time(), 0.6);
    simulation.advance_to(2.1);
    // The dart stuck at 0.1, with the angular momentum 2/3 x 0.6 x 3, and the pair's moment of inertia is 2/3 + 3/8.
    const auto way = [](double angle) { return Vec{std::cos(angle), std::sin(angle)}; };
    const Vec apart = simulation.body(1).position - simulation.body(0).position;
    EXPECT_LT(norm(apart - way(std::atan2(0.6, 0.8) + 1.152 * 2)), tolerance) << name;
    EXPECT_LT(norm(simulation.body(2).position - Vec{10} - 2 * way(2.1)), tolerance) << name;
    EXPECT_LT(norm(simulation.body(3).position - Vec{20} - 2 * way(2.1)), tolerance) << name;
    EXPECT_EQ(simulation.summary().collisions, 1);
  }
}

TEST(Format2, CheckpointsWithShapesAndLoadsStillGoOn) {
  for (const auto& [name, tolerance] : {std::pair{"shapes-hard.ckpt", 1e-11}, {"shapes-soft.ckpt", 1e-4}}) {
    Simulation simulation =
        read_checkpoint(CAROM_SOURCE_DIR "/tests/fixtures/format-2/" + std::string(name)).simulation;
    EXPECT_EQ(simulation.time(), 0.5);
    const Vec held = simulation.body(0).position;
    const double dealt = simulation.body(4).angle;
    simulation.advance_to(1);
    EXPECT_LT(norm(simulation.body(0).position - held), tolerance / 100) << name;
    EXPECT_LT(norm(simulation.body(1).position - Vec{10 + std::cos(0.5), 15 + std::sin(0.5)}), tolerance) << name;
    // The crate's moment of inertia is 5/6.
    EXPECT_NEAR(simulation.body(2).angle, 20 + 6.0 / 2, tolerance) << name;
    EXPECT_NE(dealt, 0);
    EXPECT_EQ(simulation.body(4).angle, dealt);
    EXPECT_NEAR(simulation.body(4).inertia, pi / 4 - 8 / (9 * pi), 1e-14);
    EXPECT_NEAR(number(simulation, "angular_momentum.initial"), 20 * 5.0 / 6, 1e-13);
    EXPECT_TRUE(balances(simulation, tolerance));
  }
}

TEST(Format2, ACheckpointInTheMiddleOfAHitOnAHingedPlankStillGoesOn) {
  Simulation simulation = read_checkpoint(CAROM_SOURCE_DIR "/tests/fixtures/format-2/hinge-soft.ckpt").simulation;
  EXPECT_EQ(simulation.summary().touching, 1);
  simulation.advance_to(0.05);
  EXPECT_NEAR(simulation.body(0).spin.z, 0.8, 0.01);
  EXPECT_TRUE(balances(simulation, 2e-3));
}

TEST(Format2, ACheckpointKeepsItsNeckBridgeBondAndTumblingClump) {
  Simulation simulation = read_checkpoint(CAROM_SOURCE_DIR "/tests/fixtures/format-2/grains.ckpt").simulation;
  const Simulation start(load_scene(CAROM_SOURCE_DIR "/tests/fixtures/format-2/grains.toml"));
  EXPECT_LT(number(simulation, "wet.position.z"), -0.505);
  simulation.advance_to(3);
  for (const char* height : {"sticky.position.z", "wet.position.z"})
    EXPECT_NEAR(number(simulation, height), -0.5, 0.005);
  EXPECT_NEAR(number(simulation, "cemented.position.z"), -4 - 2 / (1e3 * pi / 4), 1e-6);
  EXPECT_LT(norm(simulation.body(4).angular_momentum - start.body(4).angular_momentum), 1e-10);
  EXPECT_NEAR(number(simulation, "clump.kinetic_energy") - start.body(4).kinetic_energy(), pi / 2 * 9 / 2, 1e-4);
  EXPECT_TRUE(balances(simulation, 2e-3));
}

TEST(Format2, ACheckpointKeepsItsStagesFeedsMachinesAndProbes) {
  Simulation simulation = read_checkpoint(CAROM_SOURCE_DIR "/tests/fixtures/format-2/job.ckpt").simulation;
  EXPECT_EQ(simulation.summary().stage, "carry");
  simulation.advance_to(end_of_stages);
  EXPECT_NEAR(simulation.time(), 6, 1e-12);
  EXPECT_EQ(number(simulation, "stages.rest.time"), 0.5);
  for (const char* path : {"fills.fill1.mass", "probes.gate.entered", "probes.gate.left", "sinks.bin.mass"})
    EXPECT_EQ(number(simulation, path), 3) << path;
  EXPECT_NEAR(number(simulation, "walls.lid.force.y"), 50, 0.05);
  EXPECT_GT(number(simulation, "walls.belt.wear"), 0);
  EXPECT_TRUE(balances(simulation, 2e-3));
}

TEST(Format2, ACheckpointKeepsItsStrainedAndShearedBox) {
  Simulation simulation = read_checkpoint(CAROM_SOURCE_DIR "/tests/fixtures/format-2/box.ckpt").simulation;
  simulation.advance_to(end_of_stages);
  EXPECT_NEAR(number(simulation, "box.size.y"), 10 * std::exp(-0.1), 1e-9);
  EXPECT_NEAR(number(simulation, "box.shear_strain"), 0.6, 1e-9);
  EXPECT_NEAR(number(simulation, "stress.xx"), 2 / (100 * std::exp(-0.1)), 1e-6);
  EXPECT_TRUE(balances(simulation, 1e-3));
}

TEST(Format1, ACheckpointKeepsTheDefaultsThatItRanWith) {
  Simulation simulation = read_checkpoint(format_1("defaults.ckpt")).simulation;
  const double stiffness = number(simulation, "stiffness");
  simulation.advance_to(2);
  // The linear law, though there is a modulus; and a drum that turns about the origin, though that is not its centre.
  EXPECT_NEAR(simulation.summary().energy.contact / (10 * 10 / stiffness / 2), 1, 0.01);
  EXPECT_NEAR(simulation.wall_pose(0).angle, 0.002, 1e-12);
  EXPECT_EQ(simulation.wall_pose(0).pivot, Vec{});

  // An edit goes on with them too.
  simulation.set("world.drag", 1);
  EXPECT_EQ(number(simulation, "stiffness"), stiffness);
  EXPECT_EQ(simulation.wall_pose(0).pivot, Vec{});
}

TEST_P(EveryFormat, ACheckpointStillContinuesItsSeries) {
  Folder folder;
  for (const char* name : {"hard.ckpt", "hard.csv"}) folder.write(name, read_file(fixture(name)));
  const Outcome outcome = shell(folder, "carom resume hard.ckpt --until 1.5");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto rows = read_csv(folder.path("hard.csv"));
  ASSERT_EQ(rows.size(), 8);
  for (std::size_t row = 1; row < rows.size(); ++row) {
    const double time = 0.25 * static_cast<double>(row - 1);
    EXPECT_EQ(std::stod(rows[row].front()), time);
    EXPECT_NEAR(std::stod(rows[row].back()), std::max(3 - time, 2.0), 1e-9);
  }
}

}  // namespace
}  // namespace carom::test
