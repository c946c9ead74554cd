#include <hwy/targets.h>

#include <set>

#include "scene/check.hpp"
#include "setup/build.hpp"
#include "soft/bodies/kernels.hpp"
#include "soft/neighbours/verlet_lists.hpp"
#include "soft/parallel/decomposition.hpp"
#include "soft/settings.hpp"
#include "support/draw.hpp"
#include "support/plain_soft.hpp"
#include "support/soft_crowds.hpp"
#include "support/support.hpp"

namespace carom::test {
namespace {

using soft::Particles;

RC_GTEST_PROP(VerletLists, HoldEveryPairWithinRangeOnceAsBodiesWander, ()) {
  const auto setup = build_world(draw_squashed_crowd(), 0);
  const World& world = setup.world;
  const Frame& frame = setup.frame;
  const soft::ThreadTeam team(1, world.size());
  Particles particles(world, frame);
  soft::ContactStore store({});
  soft::Decomposition decomposition(world, team, {});
  const double range = one_in(2) ? 0 : draw(0, 0.2) * particles.smallest_radius;
  soft::VerletLists lists(world, team, range);
  const soft::VerletLists::Subject subject{world, team, decomposition.partition, particles, store.blocks(), world.box};
  const double stride = draw_log(1e-3, 0.3);

  for (int step = 0; step < 30; ++step) {
    if (!lists.hold_at(0, stride, 1)) {
      if (!lists.begin_inner(subject)) {
        lists.sort(subject);
        store.cover(particles.size());
        decomposition.partition.line_up(store.blocks(), particles, lists.class_ends(), 0);
        lists.rebuild(subject, decomposition.ghosts);
        lists.begin_inner(subject);
      }
      lists.sift(subject);
      decomposition.partition.divide(team, store.blocks());
    }
    std::set<std::pair<Index, Index>> listed;
    for (const auto& block : store.blocks()) {
      for (const soft::Pair& pair : block.inner) RC_ASSERT(listed.emplace(pair.i, pair.j).second);
    }
    for (Index j = 0; j < world.size(); ++j) {
      for (Index i = 0; i < j; ++i) {
        const soft::Place& a = particles.place[i];
        const soft::Place& b = particles.place[j];
        const bool both_fixed = world.fixed(particles.body[i]) && world.fixed(particles.body[j]);
        if (!both_fixed && norm(apart_of(world, a.position, b.position)) < a.radius + b.radius + range)
          RC_ASSERT(listed.contains({i, j}));
      }
    }
    for (Index i = 0; i < world.size(); ++i) {
      Vec& position = particles.place[i].position;
      position += stride / 2 * particles.motion[i].velocity;
      position -= world.box.excess(position);
    }
    lists.note_travel(stride);
  }
}

RC_GTEST_PROP(Kernels, EveryInstructionSetAgreesWithThePlainLoopAndTheOthers, ()) {
  const Scene scene = one_in(3) ? draw_squashed_crowd() : draw_grains();
  const auto setup = build_world(scene, 0);
  const World& world = setup.world;
  const Frame& start = setup.frame;
  const soft::Settings settings = soft::choose_settings(scene, world, {.frame = start});
  constexpr int steps = 12;
  RC_PRE(failure_of(scene, steps * settings.step) == "finished");  // bodies this squashed may pass through each other
  const Frame expected = plain_steps(world, start, settings, steps);

  std::set<std::string> names;
  std::set<std::string> outcomes;
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (const std::int64_t target : targets) {
    hwy::SetSupportedTargetsForTest(target);
    Simulation simulation = run(scene, steps * settings.step);
    outcomes.insert(outcome_of(simulation));
    names.insert(simulation.summary().simd);
    hwy::SetSupportedTargetsForTest(0);
    for (Index i = 0; i < world.size(); ++i) {
      RC_ASSERT(norm(simulation.body(i).velocity - expected.velocity[i]) < 1e-7);
      RC_ASSERT(norm(simulation.body(i).spin - expected.spin[i]) * squared(world.radius(i)) < 1e-7);
    }
  }
  RC_ASSERT(outcomes.size() == 1U);
  RC_ASSERT(names.size() == targets.size());
}

TEST(Kernels, FrictionSurvivesSortingAndPeriodicSides) {
  // A pressed layer races along a periodic axis, so the lists are rebuilt every few steps while its contacts last.
  const Scene scene = scene_of(R"(dimensions = 3
run = {contacts = "soft", step = 0.002}
world = {min = [0, 0, 0], max = [7, 7, 10], boundary = ["periodic", "periodic", "wall"], gravity = [0, 0, -60]}
contact = {stiffness = 2000, restitution = 0.5, friction = 0.5, rolling_friction = 0.1}
fill = [{count = 300, diameter = [0.6, 1], mass = 1, max = [7, 7, 3.6], velocity = [20, -13, 0]}]
pair = [{between = ["default", "wall"], friction = 0.01}])");
  const auto setup = build_world(scene, 0);
  const World& world = setup.world;
  const Frame& start = setup.frame;
  const Frame expected = plain_steps(world, start, soft::choose_settings(scene, world, {.frame = start}), 150);
  const Simulation simulation = run(scene, 0.3);
  EXPECT_GT(simulation.summary().touching, 300);
  for (Index i = 0; i < world.size(); ++i) {
    EXPECT_LT(norm(simulation.body(i).velocity - expected.velocity[i]), 1e-5);
    EXPECT_LT(norm(simulation.body(i).spin - expected.spin[i]), 1e-5);
  }
}

TEST(Threads, AMachineGivesTheSameBitsHoweverItIsRunOrWatched) {
  std::set<std::string> outcomes;
  for (const int threads : {1, 2, 5}) {
    Simulation simulation(scene_of(machine), {.threads = threads, .record_events = true});
    for (int look = 1; look < threads * threads; ++look) {
      simulation.advance_to(0.01537 * look);
      EXPECT_TRUE(balances(simulation, 0.01));
      simulation = Simulation(simulation);
    }
    simulation.advance_to(0.4);
    const Summary summary = simulation.summary();
    EXPECT_EQ(summary.threads, threads);
    EXPECT_GT(summary.removed, 100);
    EXPECT_EQ(summary.bodies + summary.removed, 3000 + 1600);
    EXPECT_LT(summary.momentum.error, 1e-12);
    outcomes.insert(outcome_of(simulation));
  }
  EXPECT_EQ(outcomes.size(), 1);
}

/// A look on a whole step puts each block's contacts back at once, and one between steps copies them all.
TEST(Threads, LooksOnWholeStepsLeaveNoTrace) {
  const Scene scene = scene_of(R"(dimensions = 3
run = {contacts = "soft", step = 0.001953125}
world = {min = [0, 0, 0], max = [16, 16, 20], gravity = [0, 0, -60]}
contact = {stiffness = 2e4, restitution = 0.5, friction = 0.5, rolling_friction = 0.1}
wall = [{point = [0, 0, 0.25], normal = [0, 0, 1], until = 0.3125}]
fill = [{count = 2100, diameter = [0.8, 1], mass = 1, min = [0, 0, 0.25], max = [16, 16, 8]}])");
  Simulation unwatched = run(scene, 0.5);
  EXPECT_GT(unwatched.summary().touching, 1000);
  Simulation watched(scene, {.threads = 2, .record_events = true});
  for (int look = 1; look <= 32; ++look) {
    watched.advance_to(look / 64.0);
    EXPECT_TRUE(balances(watched, 0.02));
  }
  EXPECT_EQ(outcome_of(watched), outcome_of(unwatched));
}

/// When nothing watches, most blocks move as soon as their forces are known, and the rest wait for other threads.
TEST(Threads, BlocksThatMoveEarlyGiveTheSameBits) {
  const Scene gas = scene_of(R"(dimensions = 3
run = {contacts = "soft"}
world = {min = [0, 0, 0], max = [14, 14, 60], boundary = "periodic"}
contact = {stiffness = 2000}
fill = [{count = 30, diameter = 3, mass = 5}, {count = 6000, diameter = [0.7, 1.1], mass = 1, temperature = 4}])");
  for (const Scene& scene : {gas, scene_of(machine)}) {
    Simulation watched(scene, {.threads = 1, .record_events = true});
    watched.advance_to(0.25);
    EXPECT_GT(watched.take_events().size(), 500);
    for (const int threads : {1, 2, 5}) {
      Simulation simulation(scene, {.threads = threads});
      simulation.advance_to(0.25);
      EXPECT_EQ(motion_of(simulation), motion_of(watched));
      EXPECT_EQ(simulation.summary().energy.dissipated, watched.summary().energy.dissipated);
    }
  }
}

TEST(Threads, OneTwoAndFiveGiveTheSameBits) {
  for (const char* boundary : {"world.boundary=periodic", "world.boundary=[periodic, wall]"}) {
    const Scene scene = scene_of(R"(dimensions = 2
run = {contacts = "soft"}
world = {min = [0, 0], max = [130, 130], gravity = [0, -1], drag = 0.1}
contact = {restitution = 0.7, stiffness = 2000}
body = [{diameter = 20, position = [50, 50], fixed = true}, {diameter = 9, position = [80, 80], velocity = [-3, 1]}]
spring = [{from = "body1", to = "body2", stiffness = 50, length = 30, damping = 1}]
fill = [{count = 6000, diameter = [0.7, 2], mass = 1, temperature = 4}])",
                                 {boundary});
    std::set<std::string> outcomes;
    for (const int threads : {1, 2, 5}) {
      Simulation simulation(scene, {.threads = threads, .record_events = true});
      simulation.advance(0.2);
      EXPECT_EQ(simulation.summary().threads, threads);
      EXPECT_GT(simulation.summary().collisions, 1000);
      outcomes.insert(outcome_of(simulation));
    }
    EXPECT_EQ(outcomes.size(), 1);
  }
}

}  // namespace
}  // namespace carom::test
