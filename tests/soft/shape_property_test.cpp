// Random concave outlines under soft contacts.
#include <fmt/core.h>

#include "math/random.hpp"
#include "support/polygons.hpp"
#include "support/soft_crowds.hpp"
#include "support/support.hpp"
#include "support/thread_ranks.hpp"

namespace carom::test {
namespace {

/// A star within a circle of radius 0.7, with some of its sides bent if it has arcs.
NamedShape random_star(KeyedRandom& random, const std::string& name, bool has_arcs) {
  NamedShape star;
  star.name = name;
  const int corners = static_cast<int>(random.uniform(4, 9));
  for (int k = 0; k < corners; ++k) {
    star.points.push_back(rotated({random.uniform(0.3, 0.65)}, 2 * pi * (k + random.uniform(0, 0.4)) / corners));
    if (has_arcs)
      star.radii.push_back(random.uniform(0, 1) < 0.5 ? 0
                                                      : (random.uniform(0, 1) < 0.5 ? 1 : -1) * random.uniform(1.5, 4));
  }
  return star;
}

/// Eight stars and a disc, in a ring inside walls of some kind, or none.
Scene star_gas(std::uint64_t seed) {
  KeyedRandom random{seed};
  const std::array<std::string, 5> rooms{
      "world = {min = [-3, -3], max = [3, 3]}",
      "world = {min = [-2.8, -2.8], max = [2.8, 2.8], boundary = \"periodic\"}",
      "wall = [{center = [0, 0], radius = 3}]",
      "wall = [{points = [[3, -3], [3, 3], [0, 2.8], [-3, 3], [-3, -3], [3, -3]], radii = [9, 0, 0, 0, 4]}]",
      "wall = [{points = [[3, 0], [2.6, 2.6], [0, 2.9], [-2.8, 2.8], [-3, 0], [0, -3.2], [2.4, -2.4], [3, 0]], smooth "
      "= true}]"};
  Scene scene = scene_of("dimensions = 2\nrun = {contacts = \"soft\"}\n" + rooms[seed % rooms.size()] +
                         "\nbody = [{diameter = 0.6, mass = 1, position = [0, 0], velocity = [1, 2]}]");
  for (int k = 0; k < 8; ++k) {
    scene.shapes.push_back(random_star(random, fmt::format("star{}", k), random.uniform(0, 1) < 0.5));
    Body body;
    body.shape_name = scene.shapes.back().name;
    body.mass = random.uniform(0.5, 2);
    body.position = rotated({1.95}, k * pi / 4);
    body.angle = random.uniform(-pi, pi);
    body.velocity = {random.uniform(-2, 2), random.uniform(-2, 2)};
    body.spin = {0, 0, random.uniform(-4, 4)};
    scene.bodies.push_back(body);
  }
  return scene;
}

TEST(SoftStars, AnElasticGasKeepsItsLedgerAndStaysApart) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    Simulation simulation(star_gas(seed));
    const double energy = simulation.summary().energy.total;
    for (int look = 1; look <= 3; ++look) {
      simulation.advance_to(0.8 * look);
      EXPECT_LT(deepest_drawn_overlap(simulation), 0.01);
    }
    const Summary summary = simulation.summary();
    EXPECT_GT(summary.collisions, 10U);
    EXPECT_LT(std::abs(summary.energy.total / energy - 1), 0.005);
    EXPECT_EQ(summary.energy.dissipated, 0);
    EXPECT_LT(summary.momentum.error, 1e-12);
    EXPECT_LT(summary.angular_momentum.value_or(Momentum{}).error, 1e-9);
  }
}

TEST(SoftStars, ARoughGasMovesAlikeWhenItIsReorderedOrScaled) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    Scene scene = star_gas(seed);
    scene.walls.clear();
    scene.contact.restitution = 0.6;
    scene.contact.friction = 0.4;
    scene.contact.stiffness = 1e5;
    const Simulation original = run(scene, 0.6);
    EXPECT_TRUE(balances(original, 0.005));

    // Times and masses stay as they are.
    constexpr double scale = 1e-3;
    scene.run.step = original.summary().step;
    std::reverse(scene.bodies.begin(), scene.bodies.end());
    for (std::optional<Vec>* side : {&scene.world.min, &scene.world.max}) {
      if (*side) **side = scale * **side;
    }
    for (Body& body : scene.bodies) {
      body.position = scale * body.position;
      body.velocity = scale * body.velocity;
      body.diameter *= scale;
    }
    for (NamedShape& shape : scene.shapes) {
      for (Vec& point : shape.points) point = scale * point;
      for (double& radius : shape.radii) radius *= scale;
    }
    const Simulation changed = run(scene, 0.6);
    for (std::size_t i = 0; i < 9; ++i) {
      EXPECT_LT(norm(changed.body(8 - i).position / scale - original.body(i).position), 1e-6);
      EXPECT_LT(std::abs(changed.body(8 - i).angle - original.body(i).angle), 1e-6);
    }
  }
}

/// Shapes and discs are poured through a turning paddle onto a shaken floor that goes away, and drained.
constexpr std::string_view shape_machine = R"(dimensions = 2
run = {contacts = "soft", step = 0.0005}
world = {min = [0, -5], max = [90, 40], gravity = [0, -30], drag = 0.05}
contact = {restitution = 0.5, friction = 0.4, rolling_friction = 0.1, stiffness = 1e5}
shape.ell = {points = [[0, 0], [1.2, 0], [1.2, 0.5], [0.5, 0.5], [0.5, 1], [0, 1]], radii = [2, 0, 0, 0, 0, 0]}
shape.box = {size = [1, 0.7]}
pair = [{between = ["glue", "default"], stick = true}]
material.glue = {}
wall = [{points = [[0, 0], [40, 0.5], [90, 0]], vibrate = {amplitude = [0, 0.05], frequency = 5}, until = 0.15},
        {points = [[30, 8], [40, 8]], rotate = {center = [35, 8], rate = 1}}]
body = [{name = "ship", shape = "box", mass = 2, position = [60, 6], thrust = [30, 0], torque = 1},
        {name = "post", shape = "ell", diameter = 3, position = [70, 4], fixed = true}]
spring = [{from = "ship", to = [55, 9], from_point = [0.5, 0], stiffness = 20, length = 3}]
fill = [{count = 400, shape = "ell", mass = 1, min = [0, 1], max = [90, 18], velocity = [2, -6], temperature = 4},
        {count = 200, diameter = 0.6, mass = 1, min = [0, 1], max = [90, 18], temperature = 4},
        {count = 20, shape = "box", material = "glue", mass = 1, min = [0, 1], max = [90, 18]},
        {count = 300, shape = "box", mass = 1, min = [0, 18], max = [90, 30], velocity = [0, -12], rate = 1000}]
sink = [{min = [0, -9], max = [90, -0.5]}])";

std::string turned_outcome_of(Simulation& simulation) {
  std::string outcome = outcome_of(simulation);
  for (std::size_t i = 0; i < simulation.body_count(); ++i) outcome += fmt::format(" {}", simulation.body(i).angle);
  return outcome;
}

TEST(SoftStars, AMachineGivesTheSameBitsOnAnyThreadsAndRanksAndThroughACheckpoint) {
  for (const char* boundary : {"world.boundary=[wall, open]", "world.boundary=[periodic, open]"}) {
    const Scene scene = scene_of(shape_machine, {boundary});
    Simulation plain(scene, {.threads = 1});
    plain.advance_to(0.4);
    const Summary summary = plain.summary();
    EXPECT_GT(summary.removed, 20);
    EXPECT_GT(summary.collisions, 300);
    EXPECT_TRUE(balances(plain, 0.005));
    EXPECT_LT(summary.momentum.error, 1e-12);
    EXPECT_LT(summary.angular_momentum.value_or(Momentum{}).error, 1e-10);
    const std::string expected = turned_outcome_of(plain);

    Simulation threaded(scene, {.threads = 3});
    for (const double time : {0.0713, 0.2}) {
      threaded.advance_to(time);
      EXPECT_TRUE(balances(threaded, 0.005));
    }
    const std::string bytes = threaded.to_bytes();
    threaded.advance_to(0.4);
    EXPECT_TRUE(turned_outcome_of(threaded) == expected);
    with_ranks(3, {}, [&](const Options& options) {
      for (const bool resumes : {false, true}) {
        Simulation divided = resumes ? Simulation::from_bytes(bytes, options) : Simulation(scene, options);
        divided.advance_to(0.3111);
        EXPECT_TRUE(balances(divided, 0.005));
        Simulation joined = Simulation::from_bytes(divided.to_bytes());
        for (Simulation* simulation : {&divided, &joined}) {
          simulation->advance_to(0.4);
          EXPECT_TRUE(turned_outcome_of(*simulation) == expected);
        }
      }
    });
  }
}

TEST(SoftAngularMomentum, IsBookedForEveryKindOfForceOnRoundBodies) {
  Simulation simulation(scene_of(R"(dimensions = 3
run = {contacts = "soft"}
world = {min = [0, 0, 0], max = [6, 6, 9], gravity = [1, 0, -30], drag = 0.3}
contact = {restitution = 0.5, friction = 0.4, rolling_friction = 0.1, stiffness = 2e4}
wall = [{point = [0, 0, 0.2], normal = [0, 0, 1], vibrate = {amplitude = [0.05, 0, 0.05], frequency = 5}}]
body = [{name = "a", diameter = 1, mass = 2, position = [2, 2, 3], force = [3, 1, 0], torque = [0, 0.1, 0.2]},
        {name = "b", diameter = 1, mass = 2, position = [4, 4, 3], velocity = [2, 0, 0]},
        {name = "post", diameter = 2, position = [3, 2, 1.4], fixed = true}]
spring = [{from = "a", to = [1, 1, 5], stiffness = 20, length = 1, damping = 1}, {from = "post", to = "b", stiffness = 5, length = 2}]
joint = [{kind = "rod", from = [4, 4, 5], to = "b"}]
fill = [{count = 60, diameter = 0.7, mass = 1, min = [0, 0, 4], max = [6, 6, 8], velocity = [1, 0, -5], rate = 100}]
sink = [{min = [0, 0, 0], max = [6, 2, 1]}])"));
  for (const double time : {0.3771, 1.0}) {
    simulation.advance_to(time);
    EXPECT_LT(simulation.summary().angular_momentum.value_or(Momentum{.error = 1}).error, 1e-10);
    simulation.set("world.drag", 0.1);
  }
  EXPECT_GT(simulation.summary().removed, 3);
}

}  // namespace
}  // namespace carom::test
