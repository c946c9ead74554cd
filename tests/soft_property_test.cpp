#include <hwy/targets.h>

#include <set>

#include "draw.hpp"
#include "plain_soft.hpp"
#include "scene/check.hpp"
#include "soft/kernels.hpp"
#include "soft/neighbour_lists.hpp"
#include "soft/settings.hpp"
#include "support.hpp"

namespace carom::test {
namespace {

using soft::Particles;

/// Overlapping bodies of very mixed sizes and masses, some fixed and some far away, with any kind of side.
Scene draw_squashed_crowd() {
  Scene scene;
  scene.dimensions = draw_whole(1, 3);
  scene.run.contacts = Contacts::soft;
  scene.contact = {.restitution = one_in(2) ? 1 : draw(0.1, 1), .stiffness = 100};
  const double side = draw(4.1, 12);
  Vec corner;
  for (int axis = 0; axis < scene.dimensions; ++axis) {
    corner[axis] = side;
    scene.world.boundary[axis] = static_cast<Boundary>(draw_whole(0, 2));
    scene.world.gravity[axis] = draw(-1, 1);
  }
  scene.world.min = Vec{};
  scene.world.max = corner;
  const double smallest = draw_log(0.01, 2);
  for (int count = draw_whole(1, 80); count > 0; --count) {
    Body body{.diameter = draw_log(smallest, 2), .mass = draw_log(0.01, 100), .fixed = one_in(10)};
    for (int axis = 0; axis < scene.dimensions; ++axis) {
      const bool stray = scene.world.boundary[axis] == Boundary::open && one_in(20);
      body.position[axis] = stray ? draw(-1e9, 1e9) : draw(0, side);
      body.velocity[axis] = body.fixed ? 0 : draw(-1, 1);
    }
    scene.bodies.push_back(body);
  }
  check_scene(scene);
  return scene;
}

/// The same with two materials, spin, and either law, with or without friction and rolling resistance.
Scene draw_grains() {
  Scene scene = draw_squashed_crowd();
  scene.contact.friction = one_in(4) ? 0 : draw(0, 1);
  scene.contact.rolling_friction = one_in(2) ? 0 : draw(0, 0.3);
  scene.materials = {{.name = "default", .youngs_modulus = 200}, {.name = "other", .youngs_modulus = 900}};
  if (one_in(2)) scene.contact.law = Law::hertz;
  if (one_in(2))
    scene.pairs.push_back({.between = {"other", one_in(2) ? "wall" : "default"}, .restitution = 0.6, .friction = 0.1});
  for (Body& body : scene.bodies) {
    if (one_in(2)) body.material = "other";
    if (body.fixed || scene.dimensions == 1) continue;
    body.spin = scene.dimensions == 2 ? Vec{0, 0, draw(-3, 3)} : Vec{draw(-3, 3), draw(-3, 3), draw(-3, 3)};
  }
  check_scene(scene);
  return scene;
}

/// Everything that a run gives, for comparing bit by bit.
std::string outcome_of(Simulation& simulation) {
  Summary summary = simulation.summary();
  summary.seconds = summary.threads = 0;
  summary.simd.clear();
  std::vector<double> numbers = motion_of(simulation);
  for (std::size_t i = 0; i < simulation.body_count(); ++i) numbers.push_back(squared(simulation.body(i).spin));
  for (const Event& event : simulation.take_events())
    numbers.insert(numbers.end(), {event.time, event.impulse, event.loss});
  for (const double load : simulation.contact_loads()) numbers.push_back(load);
  return to_json(summary) + to_string(Value::List(numbers.begin(), numbers.end()));
}

RC_GTEST_PROP(NeighbourLists, HoldEveryTouchingPairOnceAsBodiesWander, ()) {
  const auto [world, frame, time] = build_world(draw_squashed_crowd(), 0);
  const soft::Team team(1, world.size());
  Particles particles(world, frame);
  soft::NeighbourLists lists(world, team, {});
  const double stride = draw_log(1e-3, 0.3);

  for (int step = 0; step < 30; ++step) {
    lists.prepare(world, team, particles, 0, stride, 1);
    std::set<std::pair<Index, Index>> listed;
    for (const auto& block : lists.blocks()) {
      for (const soft::Pair& pair : block.inner) RC_ASSERT(listed.emplace(pair.i, pair.j).second);
    }
    for (Index j = 0; j < world.size(); ++j) {
      for (Index i = 0; i < j; ++i) {
        const soft::Place& a = particles.place[i];
        const soft::Place& b = particles.place[j];
        const bool both_fixed = world.fixed(particles.body[i]) && world.fixed(particles.body[j]);
        if (!both_fixed && norm(apart_of(world, a.position, b.position)) < a.radius + b.radius)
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
  const auto [world, start, time] = build_world(scene, 0);
  const soft::Settings settings = soft::choose_settings(scene, world, {.frame = start});
  constexpr int steps = 12;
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
  const auto [world, start, time] = build_world(scene, 0);
  const Frame expected = plain_steps(world, start, soft::choose_settings(scene, world, {.frame = start}), 150);
  const Simulation simulation = run(scene, 0.3);
  EXPECT_GT(simulation.summary().touching, 300);
  for (Index i = 0; i < world.size(); ++i) {
    EXPECT_LT(norm(simulation.body(i).velocity - expected.velocity[i]), 1e-5);
    EXPECT_LT(norm(simulation.body(i).spin - expected.spin[i]), 1e-5);
  }
}

/// Grains that are poured through a turning paddle onto a shaken floor that goes away, and drained.
constexpr std::string_view machine = R"(dimensions = 2
run = {contacts = "soft", step = 0.001}
world = {min = [0, -5], max = [150, 60], boundary = ["periodic", "open"], gravity = [0, -30], drag = 0.05}
contact = {restitution = 0.5, friction = 0.4, rolling_friction = 0.1, stiffness = 2e4}
wall = [{points = [[0, 0], [70, 0.5], [150, 0]], vibrate = {amplitude = [0, 0.1], frequency = 5}, until = 0.1},
        {points = [[60, 10], [80, 10]], rotate = {center = [70, 10], rate = 1}}]
fill = [{count = 3000, diameter = [0.7, 1.1], mass = 1, min = [0, 0], max = [150, 27], velocity = [9, -3]},
        {count = 2200, diameter = 0.8, mass = 1, min = [0, 27], max = [150, 50], velocity = [0, -9], rate = 4000}]
sink = [{min = [0, -9], max = [150, -0.5]}])";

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
