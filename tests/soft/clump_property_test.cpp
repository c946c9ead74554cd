// Crowds of clumps under soft contacts.
#include <fmt/core.h>

#include "math/random.hpp"
#include "support/soft_crowds.hpp"
#include "support/support.hpp"
#include "support/thread_ranks.hpp"

namespace carom::test {
namespace {

/// Random clumps of 2 to 20 spheres and some plain ones, between walls or periodic sides.
Scene clump_gas(std::uint64_t seed) {
  KeyedRandom random{seed};
  std::string text = fmt::format(R"(dimensions = 3
run = {{contacts = "soft", seed = {}}}
world = {{min = [0, 0, 0], max = [6, 6, 6], boundary = "{}"}}
)",
                                 seed, seed % 2 == 0 ? "wall" : "periodic");
  for (const int count : {2, 5, 20}) {
    text += fmt::format("[shape.of{}]\nspheres = [", count);
    for (int k = 0; k < count; ++k) {
      const Vec centre{random.uniform(-0.6, 0.6), random.uniform(-0.4, 0.4), random.uniform(-0.3, 0.3)};
      text += fmt::format("[{}, {}, {}, {}],", centre.x, centre.y, centre.z, random.uniform(0.2, 0.4));
    }
    text += fmt::format("]\n[[fill]]\ncount = 7\nshape = \"of{}\"\nmass = 1\ntemperature = 4\n", count);
  }
  return scene_of(text + "[[fill]]\ncount = 20\ndiameter = 0.7\nmass = 1\ntemperature = 4\n");
}

/// By looking at every two spheres.
std::uint64_t pairs_that_overlap(const Simulation& simulation, double period) {
  const Layout layout = simulation.layout();
  std::vector<std::vector<ClumpSphere>> bodies;
  for (std::size_t i = 0; i < simulation.body_count(); ++i) {
    const BodyState body = simulation.body(i);
    std::vector<ClumpSphere>& spheres = bodies.emplace_back(layout.looks[layout.look_of[i]].spheres);
    if (spheres.empty()) spheres.push_back({{}, 0.5});
    for (auto& [centre, radius] : spheres) {
      centre = body.position + body.diameter * rotated(centre, body.orientation);
      radius *= body.diameter;
    }
  }
  const auto touches = [&](const ClumpSphere& one, const std::vector<ClumpSphere>& others) {
    return std::any_of(others.begin(), others.end(), [&](const ClumpSphere& other) {
      Vec apart = other.centre - one.centre;
      for (int axis = 0; axis < 3; ++axis) apart[axis] = std::remainder(apart[axis], period);
      return norm(apart) < one.radius + other.radius;
    });
  };
  std::uint64_t count = 0;
  for (std::size_t a = 0; a < bodies.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const auto touches_b = [&](const ClumpSphere& one) { return touches(one, bodies[b]); };
      count += std::any_of(bodies[a].begin(), bodies[a].end(), touches_b) ? 1 : 0;
    }
  }
  return count;
}

TEST(SoftClumpCrowds, AnElasticGasKeepsItsEnergyAndMomenta) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    const Summary summary = run(clump_gas(seed), 0.4).summary();
    EXPECT_GT(summary.collisions, 20U);
    EXPECT_NEAR(summary.energy.total / summary.energy.initial, 1, 0.002);
    EXPECT_EQ(summary.energy.dissipated, 0);
    EXPECT_LT(summary.momentum.error, 1e-12);
    EXPECT_LT(summary.angular_momentum.value_or(Momentum{}).error, 1e-9);
  }
}

TEST(SoftClumpCrowds, TheListsMissNoContactOfThoseThatSpinFast) {
  Scene scene = clump_gas(1);
  scene.contact.stiffness = 2e4;
  scene.contact.friction = 0.5;
  Simulation simulation(scene);
  std::uint64_t seen = 0;
  for (int look = 1; look <= 60; ++look) {
    simulation.advance_to(0.0251 * look);
    ASSERT_EQ(simulation.summary().touching, pairs_that_overlap(simulation, 6)) << look;
    seen += simulation.summary().touching;
  }
  EXPECT_GT(seen, 30U);
  EXPECT_TRUE(balances(simulation, 0.01));
}

/// Clumps and spheres are poured onto a shaken floor that goes away, and drained.
constexpr std::string_view clump_machine = R"(dimensions = 3
run = {contacts = "soft", step = 0.0005}
world = {min = [0, 0, -5], max = [40, 30, 20], gravity = [0, 0, -30], drag = 0.05}
contact = {restitution = 0.5, friction = 0.4, rolling_friction = 0.1, stiffness = 4e4}
shape.ell = {spheres = [[0, 0, 0, 0.35], [0.5, 0, 0, 0.3], [0, 0.4, 0.1, 0.25]]}
shape.rod = {spheres = [[0, 0, 0, 0.3], [0.4, 0, 0, 0.3], [0.8, 0, 0, 0.3], [1.2, 0, 0, 0.3]]}
material.glue = {}
pair = [{between = ["glue", "default"], stick = true}]
wall = [{point = [0, 0, 0], normal = [0, 0, 1], vibrate = {amplitude = [0, 0, 0.05], frequency = 5}, until = 0.12}]
body = [{name = "ship", shape = "rod", mass = 90, position = [20, 15, 3], thrust = [30, 0, 0], torque = [0, 1, 1]},
        {name = "mate", shape = "ell", mass = 90, position = [22, 15, 3]},
        {name = "post", shape = "ell", diameter = 3, position = [30, 9, 2], fixed = true}]
spring = [{from = "ship", to = [15, 15, 5], from_point = [0.5, 0, 0], stiffness = 20, length = 3}]
joint = [{kind = "weld", from = "ship", to = "mate", until = 0.15}]
fill = [{count = 500, shape = "ell", mass = 1, min = [0, 0, 0], max = [40, 30, 4], velocity = [2, 0, -9], temperature = 9},
        {count = 150, diameter = 0.6, mass = 1, min = [0, 0, 0], max = [40, 30, 4], temperature = 9},
        {count = 20, shape = "rod", material = "glue", mass = 4, min = [0, 0, 0], max = [40, 30, 4]},
        {count = 100, shape = "rod", mass = 1, min = [0, 0, 2], max = [40, 30, 6], velocity = [0, 0, -20], rate = 600}]
sink = [{min = [0, 0, -9], max = [40, 30, -0.2]}])";

void expect_the_same_bits_any_way(const Scene& scene) {
  const Options recording{.threads = 1, .record_events = true};
  Simulation plain(scene, recording);
  plain.advance_to(0.22);
  const Summary summary = plain.summary();
  EXPECT_GT(summary.removed, 10);
  EXPECT_GT(summary.collisions, 300);
  EXPECT_TRUE(balances(plain, 0.005));
  EXPECT_LT(summary.momentum.error, 1e-12);
  EXPECT_LT(summary.angular_momentum.value_or(Momentum{}).error, 1e-10);
  const std::string expected = outcome_of(plain);

  Simulation threaded(scene, {.threads = 3, .record_events = true});
  for (const double time : {0.0713, 0.11}) {
    threaded.advance_to(time);
    EXPECT_TRUE(balances(threaded, 0.005));
  }
  const std::string bytes = threaded.to_bytes();
  threaded.advance_to(0.22);
  EXPECT_TRUE(outcome_of(threaded) == expected);
  with_ranks(3, recording, [&](const Options& options) {
    for (const bool resumes : {false, true}) {
      Simulation divided = resumes ? Simulation::from_bytes(bytes, options) : Simulation(scene, options);
      divided.advance_to(0.1811);
      EXPECT_TRUE(balances(divided, 0.005));
      Simulation joined = Simulation::from_bytes(divided.to_bytes(), recording);
      for (Simulation* simulation : {&divided, &joined}) {
        simulation->advance_to(0.22);
        EXPECT_TRUE(outcome_of(*simulation) == expected) << resumes;
      }
    }
  });
}

TEST(SoftClumpCrowds, AMachineGivesTheSameBitsOnAnyThreadsAndRanksAndThroughACheckpoint) {
  expect_the_same_bits_any_way(scene_of(clump_machine));
}

TEST(SoftClumpCrowds, SoDoesOneWithPeriodicSidesAndASpeckThatNeedsFinerSums) {
  Scene scene = scene_of(clump_machine, {"world.boundary=[periodic, periodic, open]"});
  scene.fills.push_back({.count = 1, .diameter = {0.01, 0.01}, .min = Vec{0, 0, 18}, .mass = 1});
  expect_the_same_bits_any_way(scene);
}

}  // namespace
}  // namespace carom::test
