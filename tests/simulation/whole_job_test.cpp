#include "support/soft_crowds.hpp"
#include "support/support.hpp"
#include "support/thread_ranks.hpp"

// Stages, feeds, machines, a moving box and probes together, however the run is shared out or interrupted.

namespace carom::test {
namespace {

class WholeJob : public testing::TestWithParam<const char*> {
 protected:
  static Scene scene() { return load_scene(CAROM_SOURCE_DIR "/tests/cluster/" + std::string(GetParam()) + ".toml"); }
};

INSTANTIATE_TEST_SUITE_P(Scenes, WholeJob, testing::Values("plant", "cell"));

TEST_P(WholeJob, GivesTheSameBitsThroughCheckpointsOnOtherRanks) {
  Simulation unbroken(scene(), {.threads = 2});
  std::string bytes =
      on_ranks(2, {.threads = 1}, [](const Options& divided) { return Simulation(scene(), divided).to_bytes(); });
  unbroken.advance_to(end_of_stages);
  EXPECT_TRUE(balances(unbroken, 0.01));
  EXPECT_THAT(unbroken.summary().warnings, testing::IsEmpty());

  double share = 0;
  for (const int ranks : {3, 1, 2, 3, 2, 1, 3}) {
    share += 0.1403;
    bytes = on_ranks(ranks, {.threads = 1}, [&](const Options& divided) {
      Simulation simulation = Simulation::from_bytes(bytes, divided);
      simulation.advance_to(share * unbroken.time());
      (void)simulation.network();
      return simulation.to_bytes();
    });
  }
  Simulation restored = Simulation::from_bytes(bytes, {.threads = 1});
  restored.advance_to(end_of_stages);
  EXPECT_TRUE(outcome_of(restored) == outcome_of(unbroken));
}

TEST_P(WholeJob, ItsProbesAccountForAllTheirMassAndChangeNoMotion) {
  Simulation probed(scene(), {.threads = 1});
  const std::vector<ProbeReading> first = probed.summary().probes;
  probed.advance_to(end_of_stages);
  for (std::size_t k = 0; k < first.size(); ++k) {
    const ProbeReading last = probed.summary().probes[k];
    EXPECT_GT(last.left, 0) << last.name;
    EXPECT_NEAR(last.entered - last.left, last.mass - first[k].mass, 1e-9) << last.name;
  }

  Scene bare = scene();
  bare.probes.clear();
  Simulation plain(bare, {.threads = 1});
  plain.advance_to(end_of_stages);
  EXPECT_TRUE(motion_of(plain) == motion_of(probed));
}

TEST(StagedPour, CountsItsTimesFromTheStartOfItsStage) {
  Simulation simulation(load_scene(CAROM_SOURCE_DIR "/tests/cluster/plant.toml"), {.threads = 1});
  while (simulation.stage() == 0) simulation.advance_to(simulation.time() + 0.01);
  simulation.advance_to(simulation.stage_ends()[0] + 0.25);
  const double heaviest = pi / 4 * 0.8 * 0.8;
  EXPECT_NEAR(number(simulation, "fills.fill3.mass"), 40 * 0.2, heaviest);
  simulation.advance_to(end_of_stages);
  EXPECT_NEAR(number(simulation, "fills.fill3.mass"), 40 * 0.4, heaviest);
}

}  // namespace
}  // namespace carom::test
