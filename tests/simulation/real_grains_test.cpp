#include "support/draw.hpp"
#include "support/soft_crowds.hpp"
#include "support/support.hpp"
#include "support/thread_ranks.hpp"

// Clumps, necks, bridges and bonds in one scene, however the run is shared out or interrupted.

namespace carom::test {
namespace {

Scene grains() { return load_scene(CAROM_SOURCE_DIR "/tests/cluster/grains.toml"); }

constexpr Options recording{.threads = 1, .record_events = true};

/// It looks at the run so many times on the way, between steps.
std::string outcome_on(int ranks, const Options& options, const Scene& scene, double end, int looks) {
  return on_ranks(ranks, options, [&](const Options& divided) {
    Simulation simulation(scene, divided);
    for (int look = 1; look <= looks; ++look) {
      simulation.advance_to(end * look / (looks + 1.07));
      (void)simulation.summary();
    }
    simulation.advance_to(end);
    return outcome_of(simulation);
  });
}

TEST(RealGrains, GiveTheSameBitsOnAnyRanksWatchedOrNot) {
  Simulation alone(grains(), recording);
  alone.advance_to(0.2);
  const Summary summary = alone.summary();
  EXPECT_TRUE(balances(alone, 0.005));
  EXPECT_GT(summary.bonds, 100U);
  EXPECT_GT(summary.broken_bonds, 20U);
  EXPECT_GT(summary.removed, 0U);
  for (const double lost : {summary.energy.necks, summary.energy.bridges, summary.energy.breakage}) EXPECT_GT(lost, 0);

  const std::string outcome = outcome_of(alone);
  for (const int ranks : {1, 2, 3}) EXPECT_TRUE(outcome_on(ranks, recording, grains(), 0.2, 12) == outcome) << ranks;
}

TEST(RealGrains, GiveTheSameBitsOnTwoThreads) {
  Scene scene = grains();
  scene.set("world.max.y", 28);
  for (Fill& fill : scene.fills) fill.count *= 4;
  for (const char* fill : {"fill1", "fill2", "fill3", "fill4", "fill5"}) scene.set(fill + std::string(".max.y"), 28);
  const auto outcome_with = [&](int threads) {
    Simulation simulation(scene, {.threads = threads});
    simulation.advance_to(0.1);
    EXPECT_EQ(simulation.summary().threads, threads);
    EXPECT_GT(simulation.summary().broken_bonds, 0U);
    return outcome_of(simulation);
  };
  EXPECT_TRUE(outcome_with(2) == outcome_with(1));
}

TEST(RealGrains, GoThroughCheckpointsAndAnEditOnOtherRanks) {
  const auto edit = [](Simulation& simulation) { simulation.set("bond1.shear_strength", 200); };
  Simulation unbroken(grains(), recording);
  std::string bytes = unbroken.to_bytes();
  double time = 0;
  for (const int ranks : {3, 1, 2, 3}) {
    time += 0.0503;
    if (ranks == 2) edit(unbroken);
    unbroken.advance_to(time);
    bytes = on_ranks(ranks, recording, [&](const Options& divided) {
      Simulation simulation = Simulation::from_bytes(bytes, divided);
      if (ranks == 2) edit(simulation);
      simulation.advance_to(time);
      return simulation.to_bytes();
    });
  }
  Simulation restored = Simulation::from_bytes(bytes, recording);
  EXPECT_TRUE(balances(restored, 0.005));
  EXPECT_TRUE(outcome_of(restored) == outcome_of(unbroken));
}

TEST(RealGrains, AnEditThatChangesNothingKeepsEveryNeckBridgeAndBond) {
  Simulation simulation(grains(), recording);
  simulation.advance_to(0.1503);
  const Summary before = simulation.summary();
  simulation.set("world.gravity.z", -20.000001);
  const Summary after = simulation.summary();
  EXPECT_EQ(after.bonds, before.bonds);
  EXPECT_EQ(after.touching, before.touching);
  EXPECT_NEAR(after.energy.contact, before.energy.contact, 1e-6 * std::abs(before.energy.contact));
}

RC_GTEST_PROP(RealGrains, BondedCrowdsOfAllSizesGiveTheSameBitsOnAnyRanks, ()) {
  Scene scene = draw_grains();
  scene.bonds.push_back({.gap = draw(0, 2), .youngs_modulus = draw_log(1, 300), .tensile_strength = draw_log(0.1, 30)});
  RC_PRE(refusal([&] { const Simulation trial(scene); }) == "accepted");
  const double end = 30.3 * Simulation(scene).summary().step.value_or(0);
  RC_ASSERT(outcome_on(draw_whole(2, 4), recording, scene, end, 3) == outcome_on(1, recording, scene, end, 0));
}

}  // namespace
}  // namespace carom::test
