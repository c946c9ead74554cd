#include <cmath>

#include "support/support.hpp"
#include "support/thread_ranks.hpp"

namespace carom::test {
namespace {

const std::vector<std::string> by_soft_contacts{"run.contacts=soft", "contact.stiffness=1e4"};
const std::array<std::vector<std::string>, 2> by_either_contacts{std::vector<std::string>{}, by_soft_contacts};

std::array<double, 3> traffic_of(const Simulation& simulation, std::size_t index = 0) {
  const ProbeReading probe = simulation.summary().probes.at(index);
  return {probe.entered, probe.left, probe.mass};
}

TEST(Probe, ReadsTheBodiesThatAreInIt) {
  const Simulation simulation(scene_of(R"(
    dimensions = 2
    material = {sand = {}, salt = {}}
    body = [{diameter = 1, mass = 1, position = [1, 1], velocity = [4, 0], material = "sand"},
            {diameter = 1, mass = 3, position = [3, 1], material = "salt"},
            {diameter = 1, mass = 9, position = [4, 3], velocity = [0, 7], material = "salt"}]
    probe = [{name = "all", min = [0, 0], max = [4, 5]}, {name = "salt", material = "salt"}])"));
  EXPECT_EQ(number(simulation, "probes.all.count"), 2);
  EXPECT_EQ(number(simulation, "probes.all.velocity.x"), 1);
  EXPECT_DOUBLE_EQ(number(simulation, "probes.all.packing"), pi / 2 / 20);
  EXPECT_DOUBLE_EQ(number(simulation, "probes.all.temperature"), (9 + 3) / 4.0);
  EXPECT_DOUBLE_EQ(number(simulation, "probes.all.stress.xx"), (9 + 3) / 20.0);
  EXPECT_EQ(number(simulation, "probes.salt.mass"), 12);
  for (const char* path : {"probes.salt.packing", "probes.salt.stress.xy", "probes.salt.mixing", "probes.all.slope"})
    EXPECT_TRUE(simulation.get(path).empty()) << path;
  EXPECT_THAT(refusal([&] { (void)simulation.get("probes.all.stress"); }), HasSubstr("probes.all.stress.xy"));
}

TEST(Probe, KnowsTheVolumeOfACutCylinder) {
  const auto volume_of = [](const std::string& keys) {
    const Simulation simulation(scene_of(
        "dimensions = 3\nbody = [{diameter = 1, position = [0, 0, 0.6]}]\nprobe = [{name = \"p\", " + keys + "}]"));
    return pi / 6 / number(simulation, "probes.p.packing");
  };
  // A segment of half a radius is cut off.
  EXPECT_NEAR(volume_of("min = [-9, -1, 0], max = [9, 9, 3], cylinder = {axis = [0, 0, 2], radius = 2}"),
              3 * (4 * pi - (4 * pi / 3 - std::sqrt(3.0))), 1e-12);
  EXPECT_NEAR(volume_of("min = [-inf, -inf, 0], max = [inf, inf, 3], cylinder = {axis = [1, 0, 1], radius = 2}"),
              4 * pi * 3 * std::sqrt(2.0), 1e-6);
}

TEST(Probe, FollowsABoxThatIsStrainedOrSheared) {
  const std::string box = "dimensions = 2\nworld = {min = [0, 0], max = [10, 10], boundary = \"periodic\", ";
  // The flow alone carries the body from x = 8 to 5 + 3 exp(-t / 10), through the gate. The box's area shrinks
  // likewise.
  const Simulation squeezed = run(scene_of(box + R"(strain_rate = [-0.1, 0]}
      body = [{diameter = 1, mass = 2, position = [8, 5]}, {diameter = 1, mass = 2, position = [4, 2]}]
      probe = [{min = [7, 0], max = [7.00001, 10]}, {name = "all"}])",
                                           by_soft_contacts),
                                  5);
  EXPECT_EQ(traffic_of(squeezed), (std::array<double, 3>{2, 2, 0}));
  EXPECT_NEAR(number(squeezed, "probes.all.packing"), pi / 2 / (100 * std::exp(-0.5)), 1e-9);
  EXPECT_NEAR(number(squeezed, "probes.all.temperature"), 0, 1e-6);

  // At time 5 it leaves by the top at x = 6.25, and comes in below half a side along, which is in the probe.
  const Scene sheared = scene_of(box + R"(shear_rate = 0.1}
      body = [{diameter = 1, mass = 2, position = [6.25, 5], velocity = [0, 1]}]
      probe = [{min = [0.5, 0], max = [2, 10]}])",
                                 by_soft_contacts);
  EXPECT_EQ(traffic_of(run(sheared, 4.99)), (std::array<double, 3>{0, 0, 0}));
  EXPECT_EQ(traffic_of(run(sheared, 5.01)), (std::array<double, 3>{2, 0, 2}));
}

TEST(Probe, SeesEveryLapThroughAThinGateAndNoneThroughAPeriodicSide) {
  for (const auto& settings : by_either_contacts) {
    const Scene scene = scene_of(R"(
      dimensions = 2
      world = {min = [0, 0], max = [10, 10], boundary = "periodic"}
      body = [{diameter = 1, mass = 2, position = [1, 5], velocity = [10, 0]}]
      probe = [{min = [4, 0], max = [4.00001, 10]}, {min = [0, 4], max = [10, 6]}, {min = [0, 0], max = [2, 10]},
               {cylinder = {center = [7, 5.99999], radius = 1}}])",
                                 settings);
    const Simulation simulation = run(scene, 7.05);
    EXPECT_EQ(traffic_of(simulation, 0), (std::array<double, 3>{14, 14, 0}));
    EXPECT_EQ(traffic_of(simulation, 1), (std::array<double, 3>{0, 0, 2}));
    EXPECT_EQ(traffic_of(simulation, 2), (std::array<double, 3>{14, 14, 2}));
    EXPECT_EQ(traffic_of(simulation, 3), (std::array<double, 3>{14, 14, 0}));
  }
}

TEST(Probe, SeesTheTopOfAThrowAndEachSwingOfASpring) {
  for (const auto& settings : by_either_contacts) {
    const Scene thrown = scene_of(R"(
      dimensions = 2
      world = {gravity = [0, -10]}
      body = [{diameter = 1, mass = 1, position = [0, 0], velocity = [1, 10]}]
      probe = [{min = [-9, 4.99], max = [9, 9]}, {min = [-9, 5.01], max = [9, 9]}])",
                                  settings);
    EXPECT_EQ(traffic_of(run(thrown, 2), 0), (std::array<double, 3>{1, 1, 0}));
    EXPECT_EQ(traffic_of(run(thrown, 2), 1), (std::array<double, 3>{0, 0, 0}));
    const Scene sprung = scene_of(R"(
      dimensions = 1
      body = [{name = "bob", diameter = 1, mass = 1, position = [5], velocity = [1]}]
      spring = [{from = [0], to = "bob", stiffness = 1, length = 5}]
      probe = [{min = [5.99], max = [9]}])",
                                  settings);
    EXPECT_EQ(traffic_of(run(sprung, 10 * pi)), (std::array<double, 3>{5, 5, 0}));
  }
}

constexpr std::string_view gas_with_probes = R"(
  dimensions = 2
  world = {min = [0, 0], max = [14, 14], boundary = ["periodic", "wall"], gravity = [0, -0.3]}
  fill = [{count = 60, diameter = [0.8, 1], temperature = 2}]
  probe = [{min = [0, 2], max = [5, 7]}, {min = [0, 3], max = [14, 14], cylinder = {center = [8, 5], radius = 4}}])";

TEST(Probe, AgreesWithLookingOftenAndChangesNoMotion) {
  for (const auto& settings : by_either_contacts) {
    Scene scene = scene_of(gas_with_probes, settings);
    const Simulation probed = run(scene, 3);
    scene.probes.clear();
    Simulation plain(scene);
    const auto is_in = [&](std::size_t probe, std::size_t body) {
      const Vec at = plain.body(body).position;
      return probe == 0 ? at.x < 5 && at.y >= 2 && at.y < 7 : at.y >= 3 && norm(at - Vec{8, 5}) < 4;
    };
    std::array<std::array<double, 2>, 2> crossed{};
    std::array<std::array<bool, 60>, 2> was_in{};
    for (int look = 0; look <= 1500; ++look) {
      plain.advance_to(3 * look / 1500.0);
      for (std::size_t k = 0; k < 120; ++k) {
        const bool is = is_in(k / 60, k % 60);
        if (std::exchange(was_in[k / 60][k % 60], is) != is && look > 0)
          crossed[k / 60][is ? 0 : 1] += plain.body(k % 60).mass;
      }
    }
    EXPECT_EQ(motion_of(plain), motion_of(probed));
    for (std::size_t probe = 0; probe < 2; ++probe) {
      EXPECT_GT(crossed[probe][0], 3);
      EXPECT_NEAR(traffic_of(probed, probe)[0], crossed[probe][0], 1e-12);
      EXPECT_NEAR(traffic_of(probed, probe)[1], crossed[probe][1], 1e-12);
    }
  }
}

TEST(Probe, KeepsItsBooksThroughLooksCheckpointsAndEdits) {
  for (const auto& settings : by_either_contacts) {
    const Scene scene = scene_of(gas_with_probes, settings);
    Simulation simulation(scene);
    const double first = traffic_of(simulation)[2];
    for (int look = 1; look <= 20; ++look) {
      simulation.advance_to(look / 10.0);
      (void)simulation.summary();
      if (look == 7) simulation = Simulation::from_bytes(simulation.to_bytes());
    }
    EXPECT_EQ(traffic_of(simulation), traffic_of(run(scene, 2)));
    for (int body = 1; body <= 12; ++body) simulation.set("body" + std::to_string(body) + ".mass", 3);
    simulation.hold(0, {2, 4});
    simulation.advance(0.3);
    const auto [entered, left, mass] = traffic_of(simulation);
    EXPECT_NEAR(entered - left, mass - first, 1e-12);
    simulation.set("probe1.name", "gate");
    EXPECT_EQ(number(simulation, "probes.gate.mass"), mass);
  }
}

TEST(Probe, CountsWhatIsPouredAndDrainedAlikeOnAnyRanks) {
  const Scene scene = scene_of(R"(
    dimensions = 3
    run = {contacts = "soft"}
    world = {min = [0, 0, -9], max = [4, 4, 9], boundary = ["periodic", "periodic", "wall"], gravity = [0, 0, -20]}
    contact = {friction = 0.3, stiffness = 1e4, restitution = 0.5}
    fill = [{count = 40, diameter = [0.3, 0.5], mass = 0.1, rate = 80, temperature = 0.2, min = [0, 0, 4], max = [4, 4, 6]}]
    sink = [{min = [-inf, -inf, -inf], max = [inf, inf, -1]}]
    probe = [{name = "all"}, {name = "gate", min = [0, 0, 1], max = [4, 4, 1.001]}, {min = [1, 0, 0], max = [3, 2, 5]}])");
  std::vector<std::string> outcomes;
  for (const int ranks : {1, 3}) {
    with_ranks(ranks, {.threads = 1}, [&](const Options& options) {
      Simulation simulation(scene, options);
      std::string& outcome = outcomes.emplace_back();
      for (const double time : {0.3, 0.8, 3.0}) {
        simulation.advance_to(time);
        for (const SummaryEntry& entry : entries_of(simulation.summary()))
          outcome += entry.keys[0] == "probes" ? to_string(entry.value) : "";
      }
      for (const char* path : {"probes.all.entered", "probes.all.left", "probes.gate.entered", "probes.gate.left"})
        EXPECT_NEAR(number(simulation, path), 4, 1e-12) << path;
    });
  }
  EXPECT_EQ(outcomes[0], outcomes[1]);
}

TEST(Probe, IsRefusedIfItMakesNoSense) {
  const auto refusal_for = [](const std::string& keys) {
    return refusal_of("dimensions = 2\nworld = {min = [0, 0], max = [5, 5]}\nprobe = [{" + keys + "}]");
  };
  EXPECT_THAT(refusal_for("min = [1, 3], max = [2, 3]"), HasSubstr("above min along y"));
  EXPECT_THAT(refusal_for("min = [6, 0], max = [7, 3]"), HasSubstr("could never hold a body"));
  EXPECT_THAT(refusal_for("cylinder = {center = [1, 1]}"), HasSubstr("needs a radius"));
  EXPECT_THAT(refusal_for("material = \"sand\""), HasSubstr("no [material.sand]"));
}

}  // namespace
}  // namespace carom::test
