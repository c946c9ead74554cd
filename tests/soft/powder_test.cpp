#include "support/soft_crowds.hpp"
#include "support/support.hpp"
#include "support/thread_ranks.hpp"

// Necks and bridges in a crowd, where lists are rebuilt and bodies change slots and ranks.

namespace carom::test {
namespace {

constexpr std::string_view mixed_powder = R"(dimensions = 3
run = {contacts = "soft", step = 5e-4}
world = {min = [0, 0, -3], max = [40, 6, 30], boundary = ["periodic", "periodic", "open"], gravity = [0, 0, -20]}
contact = {restitution = 0.6, friction = 0.4, rolling_friction = 0.05, twisting_friction = 0.1, surface_energy = 30}
material = {default = {youngs_modulus = 1e5}, damp = {youngs_modulus = 1e5}, clay = {youngs_modulus = 2e5}}
pair = [{between = ["damp", "damp"], surface_energy = 0, bridge = {volume = 1e-3, surface_tension = 20}},
        {between = ["damp", "wall"], bridge = {volume = 2e-3, surface_tension = 20}},
        {between = ["clay", "default"], surface_energy = 0, cohesion = 3000}]
shape = {dimer = {spheres = [[-0.2, 0, 0, 0.4], [0.2, 0, 0, 0.4]]}}
wall = [{name = "floor", point = [0, 0, 0], normal = [0, 0, 1], until = 0.2}]
fill = [{count = 150, shape = "dimer", diameter = 0.9, mass = 1, min = [0, 0, 0], max = [40, 6, 6], temperature = 4, material = "damp"},
        {count = 400, diameter = [0.8, 1], mass = 1, min = [0, 0, 0], max = [40, 6, 6], temperature = 4, velocity = [9, 0, 0]},
        {count = 300, diameter = 0.8, mass = 1, min = [0, 0, 0], max = [40, 6, 6], temperature = 4, material = "damp"},
        {count = 150, diameter = 0.6, mass = 1, min = [0, 0, 0], max = [40, 6, 6], temperature = 4, material = "clay"}]
sink = [{min = [-1, -1, -9], max = [41, 7, 0.25]}])";

TEST(Powder, GivesTheSameBitsOnAnyThreadsAndRanksWatchedOrResumed) {
  const Scene scene = scene_of(mixed_powder);
  Simulation plain(scene, {.threads = 1, .record_events = true});
  plain.advance_to(0.3);
  const Summary summary = plain.summary();
  EXPECT_GT(summary.touching, 200U);
  EXPECT_GT(summary.removed, 0U);
  EXPECT_GT(summary.energy.necks, 0);
  EXPECT_GT(summary.energy.bridges, 0);
  EXPECT_TRUE(balances(plain, 0.005));
  const std::string expected = outcome_of(plain);

  std::string saved;
  with_ranks(3, {.threads = 1, .record_events = true}, [&](const Options& options) {
    Simulation watched(scene, options);
    for (int look = 1; look <= 7; ++look) {
      watched.advance_to(0.0251 * look);
      (void)watched.summary();
    }
    saved = watched.to_bytes();
    watched.advance_to(0.3);
    EXPECT_TRUE(outcome_of(watched) == expected);
  });
  for (const int ranks : {1, 2}) {
    with_ranks(ranks, {.threads = 3 - ranks, .record_events = true}, [&](const Options& options) {
      Simulation resumed = Simulation::from_bytes(saved, options);
      resumed.advance_to(0.3);
      EXPECT_TRUE(outcome_of(resumed) == expected) << ranks;
    });
  }
}

TEST(Powder, AChainHangsByItsStretchedNecksWhileListsAreRebuilt) {
  // Each neck carries 95% of the most that it can, and so spans a gap. The chain crosses the box many times.
  const Scene scene = scene_of(R"(dimensions = 3
run = {contacts = "soft", step = 1e-3}
world = {min = [0, 0, -9], max = [9, 9, 9], boundary = ["periodic", "periodic", "open"]}
contact = {restitution = 0.05, surface_energy = 10}
material = {default = {youngs_modulus = 1e5}}
body = [{name = "a", diameter = 1, mass = 1, position = [1, 1, 0], velocity = [40, 0, 0], force = [0, 0, 22.4]},
        {diameter = 1, mass = 1, position = [1, 1, -0.998], velocity = [40, 0, 0]},
        {diameter = 1, mass = 1, position = [1, 1, -1.996], velocity = [40, 0, 0], force = [0, 0, -22.4]},
        {diameter = 1, mass = 1, position = [1, 5, 0], velocity = [-90, 0, 0]}])");
  with_ranks(2, {.threads = 1}, [&](const Options& options) {
    Simulation simulation(scene, options);
    simulation.advance_to(0.6);
    EXPECT_GT(simulation.body(0).position.z - simulation.body(1).position.z, 1);
    EXPECT_EQ(simulation.summary().touching, 2U);
    EXPECT_EQ(simulation.summary().energy.necks, 0);
  });
}

}  // namespace
}  // namespace carom::test
