#include <fmt/core.h>

#include "hard/impact/routh.hpp"
#include "math/random.hpp"
#include "support/hard_shapes.hpp"
#include "support/polygons.hpp"

// Shapes under hard contacts, against closed forms.

namespace carom::test {
namespace {

TEST(HardShapes, ACornerTakesTheImpulseOfItsEffectiveMass) {
  const Vec arm = rotated({-1, -0.5}, 0.4);
  Scene scene = shaped("world.min = [-9, 0]\ncontact.restitution = 0.5");
  scene.bodies.push_back(
      {.position = {0, 1 - arm.y}, .velocity = {0, -2}, .mass = 3, .shape_name = "box", .angle = 0.4});
  Simulation simulation = run(scene, 0.501);
  const double inertia = 3 * 5.0 / 12;
  const double impulse = 1.5 * 2 / (1.0 / 3 + arm.x * arm.x / inertia);
  EXPECT_NEAR(simulation.body(0).velocity.y, -2 + impulse / 3, 1e-13);
  EXPECT_NEAR(simulation.body(0).spin.z, arm.x * impulse / inertia, 1e-13);
  const std::vector<Event> events = simulation.take_events();
  ASSERT_EQ(events.size(), 1);
  EXPECT_NEAR(events[0].time, 0.5, 1e-14);
  EXPECT_NEAR(events[0].impulse, impulse, 1e-13);
  EXPECT_LT(norm(events[0].side_a.arm - arm) + norm(events[0].point - Vec{arm.x}), 1e-13);
  EXPECT_NEAR(events[0].side_a.spin_after, arm.x * impulse / inertia, 1e-13);
  EXPECT_TRUE(is_exact(simulation));
}

/// Coulomb's law in many small parts of the impulse. Where the point grips, its slip chatters about zero.
hard::Components impulse_by_parts(hard::Components velocity, const hard::Mobility& w, double e, double friction) {
  constexpr double part = 2e-5;
  hard::Components impulse;
  double taken = 0;
  for (double given = 0; velocity.normal < 0 || given < e * e * taken;) {
    const double rub = -std::copysign(friction * part, velocity.tangent);
    (velocity.normal < 0 ? taken : given) += std::abs(velocity.normal) * part;
    velocity.normal += w.normal * part + w.coupling * rub;
    velocity.tangent += w.coupling * part + w.tangent * rub;
    impulse = {impulse.normal + part, impulse.tangent + rub};
  }
  return impulse;
}

TEST(HardShapes, RouthsImpulseIsThatOfManySmallPartsAndGainsNoEnergy) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const Vec arm{random.uniform(-2, 2), random.uniform(-2, 2)};
    const hard::Mobility w{1 + arm.x * arm.x, arm.x * arm.y, 1 + arm.y * arm.y};
    const hard::Components before{-1, trial % 5 == 0 ? 0 : random.uniform(-2, 2)};
    const double e = trial % 2 == 0 ? 1 : random.uniform(0, 1);
    const double friction = random.uniform(0, 3);
    const auto [normal, tangent] = hard::routh_impulse(before, w, e, friction);
    const hard::Components expected = impulse_by_parts(before, w, e, friction);
    EXPECT_NEAR(normal, expected.normal, 2e-3);
    EXPECT_NEAR(tangent, expected.tangent, 2e-3);
    EXPECT_LT(normal * (before.normal + w.normal * normal / 2 + w.coupling * tangent) +
                  tangent * (before.tangent + w.tangent * tangent / 2),
              1e-14);
  }
}

TEST(HardShapes, FlatOnFlatAndTipOnTipAreOneCollisionThatTurnsNothing) {
  for (const double angle : {0.0, pi / 4}) {
    Scene scene = shaped("contact = {restitution = 0.5, friction = 0.4}");
    scene.bodies = {crate_at({0, 0}), crate_at({0, 3})};
    scene.bodies[0].angle = scene.bodies[1].angle = angle;
    scene.bodies[1].velocity = {0, -2};
    const Simulation simulation = run(scene, 2);
    EXPECT_EQ(simulation.summary().collisions, 1);
    EXPECT_LT(norm(simulation.body(0).velocity - Vec{0, -1.5}) + norm(simulation.body(0).spin), 1e-12);
    EXPECT_LT(norm(simulation.body(1).velocity - Vec{0, -0.5}) + norm(simulation.body(1).spin), 1e-12);
  }
}

TEST(HardShapes, AFlatLandingWithFrictionSlowsTheSlideAndTurnsNothing) {
  for (const double e : {0.0, 0.5, 1.0}) {
    for (const double friction : {0.05, 0.3, 2.0}) {
      Scene scene = shaped(R"(world.min = [-9, 0]
          body = [{shape = "box", position = [0, 0.6], velocity = [1.5, -2]}])");
      scene.contact.restitution = e;
      scene.contact.friction = friction;
      const Simulation simulation = run(scene, 0.06);
      const Vec expected{std::max(1.5 - friction * (1 + e) * 2, 0.0), 2 * e};
      EXPECT_LT(norm(simulation.body(0).velocity - expected) + norm(simulation.body(0).spin), 1e-12) << e << friction;
      EXPECT_TRUE(is_exact(simulation));
    }
  }
}

TEST(HardShapes, AThinBladeThatSpinsFastHitsASpeck) {
  const Scene scene = shaped(R"(shape.blade.size = [2, 1e-5]
      body = [{shape = "blade", mass = 1, position = [0, 0], spin = 1e5},
              {radius = 1e-8, mass = 1e-9, position = [0, 0.9]}])");
  for (const Locate locate : {Locate::predict, Locate::bisect}) {
    Scene located = scene;
    located.run.locate = locate;
    const std::vector<Event> events = run(located, 2e-5).take_events();
    ASSERT_FALSE(events.empty());
    EXPECT_NEAR(events[0].time * 1e5, std::acos((5e-6 + 1e-8) / 0.9), 1e-12);
  }
}

TEST(HardShapes, ThreeElasticBoxesKeepTheirEnergy) {
  const Simulation simulation = run(shaped(R"(world = {min = [-4, -4], max = [4, 4]}
      body = [{shape = "box", position = [-2, 0], velocity = [1, 2], spin = 1},
              {shape = "box", position = [2, 1], velocity = [-2, 1], angle = 1},
              {shape = "crate", position = [0, -2], velocity = [1, -1], spin = -3}])"),
                                    1000);
  const Summary summary = simulation.summary();
  EXPECT_GT(summary.collisions, 1000);
  EXPECT_NEAR(summary.energy.total / summary.energy.initial, 1, 1e-11);
  EXPECT_TRUE(is_exact(simulation));
}

TEST(HardShapes, AnElasticBoxThatFallsFlatFromItsCornerKeepsItsEnergy) {
  for (int k = 1; k <= 40; ++k) {
    const double angle = k / 40.0;
    Scene scene = shaped("world = {min = [-9, 0], gravity = [0, -10]}");
    scene.bodies.push_back({.position = {0, rotated({1, 0.5}, angle).y}, .shape_name = "box", .angle = angle});
    const Energy energy = run(scene, 2).summary().energy;
    EXPECT_NEAR(energy.total / energy.initial, 1, 1e-8) << angle;
  }
}

TEST(HardShapes, ABoxSlidesOverFlushJointsWithoutSnagging) {
  for (const char* floor :
       {"wall = [{points = [[-3, 0], [1.5, 0], [2, 0], [3.7, 0], [20, 0]]}]",
        "wall = [{points = [[-3, 0], [2, 0]]}, {points = [[2.5, 0], [2, 0]]}, {points = [[2.5, 0], [20, 0]]}]",
        "wall = [{points = [[-3, 0], [2, 0], [2, -1], [2.3, -1], [2.3, 0], [20, 0]]}]",
        "wall = [{points = [[-3, 0], [20, 0]]}, {points = [[2, 0], [2, -1]]}, {points = [[4, -1], [3, 0]]}]",
        R"(shape.slab.size = [3, 1]
              body = [{shape = "slab", position = [0, -0.5], fixed = true},
                      {shape = "slab", position = [3, -0.5], fixed = true},
                      {shape = "slab", position = [6, -0.5], fixed = true}])"}) {
    SCOPED_TRACE(floor);
    Scene scene = shaped(floor, {"world.gravity=[0,-10]", "contact.friction=0.2"});
    scene.bodies.push_back({.name = "box", .position = {0, 0.5}, .velocity = {5, 0}, .shape_name = "box"});
    const Simulation simulation = run(scene, 3);
    EXPECT_NEAR(number(simulation, "box.position.x"), 5 * 5 / (2 * 0.2 * 10), 1e-9);
    EXPECT_NEAR(number(simulation, "box.angle"), 0, 1e-11);
    EXPECT_EQ(simulation.summary().collisions, 0);
    EXPECT_TRUE(is_exact(simulation));
  }
}

TEST(HardShapes, ABoxTipsOffATableAsItsCentrePassesTheEdge) {
  const Scene scene = shaped(R"(world.gravity = [0, -10]
      wall = [{points = [[-9, 0], [0, 0]]}]
      body = [{shape = "box", position = [-2, 0.5], velocity = [1, 0]}])");
  EXPECT_NEAR(run(scene, 2 - 1e-6).body(0).angle, 0, 1e-13);
  // At first the weight's moment about the edge is m g v t.
  const double inertia_per_mass = 5.0 / 12;
  EXPECT_NEAR(run(scene, 2.001).body(0).spin.z / (-10 * 1e-6 / 2 / inertia_per_mass), 1, 1e-4);
  EXPECT_TRUE(is_exact(run(scene, 4)));
}

TEST(HardShapes, ARoughCrateTopplesAboutItsCorner) {
  Scene scene = shaped("world = {min = [-9, 0], gravity = [0, -10]}\ncontact.friction = 5");
  scene.bodies = {crate_at(rotated({0.5, 0.5}, 0.7))};
  scene.bodies[0].angle = 0.7;
  const Simulation simulation = run(scene, 0.5);
  const BodyState crate = simulation.body(0);
  EXPECT_LT(crate.angle, 0.6);
  EXPECT_LT(norm(crate.position - rotated({0.5, 0.5}, crate.angle)), 1e-12);
  EXPECT_NEAR(2.0 / 3 * crate.spin.z * crate.spin.z / 2, 10 * (scene.bodies[0].position.y - crate.position.y), 1e-12);
  EXPECT_TRUE(is_exact(simulation));
}

TEST(HardShapes, TheTopRowOfAGridOfCratesIsPushedAlongTheOneBelow) {
  Scene scene = shaped("world = {min = [-9, 0], gravity = [0, -10]}");
  for (const Vec& place : {Vec{0, 0.5}, {1, 0.5}, {2, 0.5}, {3, 0.5}, {0, 1.5}, {1, 1.5}})
    scene.bodies.push_back(crate_at(place));
  scene.bodies[4].force = {2, 0};
  const Simulation simulation = run(scene, 1.8);
  EXPECT_LT(norm(simulation.body(5).position - Vec{1 + 1.8 * 1.8 / 2, 1.5}), 1e-10);
  EXPECT_LT(norm(simulation.body(3).position - Vec{3, 0.5}), 1e-10);
  EXPECT_TRUE(is_exact(simulation));
}

TEST(HardShapes, APyramidNeitherSinksNorCreepsUnderAHeavyTop) {
  Scene scene = shaped("world = {min = [-9, 0], gravity = [0, -10]}\ncontact = {restitution = 0.2, friction = 0.5}");
  for (int row = 0; row < 14; ++row) {
    for (int k = 0; k < 14 - row; ++k) scene.bodies.push_back(crate_at({1.2 * (k + row / 2.0), row + 0.5}));
  }
  scene.bodies.back().mass = 1000;
  const Simulation simulation = run(scene, 100);
  for (std::size_t i = 0; i < scene.bodies.size(); ++i)
    EXPECT_LT(norm(simulation.body(i).position - scene.bodies[i].position), 1e-9);
  EXPECT_NEAR(number(simulation, "walls.ymin.force.y") / -11040, 1, 1e-6);
  EXPECT_EQ(simulation.summary().touching, 14 + 2 * 91);
}

TEST(HardShapes, AnOutlineThatIsRoundMovesAsADiscDoes) {
  const std::string points = "points = [[-3, 2], [-1, 0.2], [1, 0], [3, 0.5], [6, 4]]";
  for (const std::string& wall :
       {points, points + ", smooth = true", points + ", radii = [4, 6, -9, 0]",
        std::string("center = [0, 3], radius = 4, rotate = {rate = 0.5}"),
        std::string("point = [0, 0], normal = [1, 5], vibrate = {amplitude = [0.1, 0.02], frequency = 2}")}) {
    SCOPED_TRACE(wall);
    Scene scene = shaped(fmt::format("wall = [{{{}}}]\nbody = [{{diameter = 1, position = [-1.5, 2]}}]", wall),
                         {"world.gravity=[0,-10]", "contact.restitution=0.3", "contact.friction=0.3"});
    const BodyState disc = run(scene, 2).body(0);
    scene.bodies[0].shape_name = "round";
    const Simulation simulation = run(scene, 2);
    EXPECT_LT(norm(simulation.body(0).position - disc.position) + norm(simulation.body(0).spin - disc.spin),
              scene.walls[0].smooth ? 1e-4 : 1e-7);
    EXPECT_TRUE(is_exact(simulation, scene.walls[0].smooth ? 1e-8 : 1e-10));
  }
}

TEST(HardShapes, ADiscRestsInACradleThatItFills) {
  const Simulation simulation = run(shaped(R"(world = {min = [-9, 0], gravity = [0, -10]}
      contact.restitution = 0
      shape.cradle = {points = [[-1, 0], [1, 0], [1, 1], [0.5, 1], [-0.5, 1], [-1, 1]], radii = [0, 0, 0, -0.5, 0, 0]}
      body = [{diameter = 1, position = [0, 2]}, {shape = "cradle", position = [0, 0.6], fixed = true}])"),
                                    2);
  // The cradle is a rectangle less half a disc.
  const double centre = (2 * 0.5 - pi / 8 * (1 - 2 / (3 * pi))) / (2 - pi / 8);
  EXPECT_NEAR(simulation.body(0).position.y, 0.6 - centre + 1, 1e-9);
}

TEST(HardShapes, ATipComesToRestWhereAFloorEndsAtASide) {
  Scene scene = shaped(R"(world = {max = [0, 9], gravity = [6, -10]}
      contact.restitution = 0.3
      shape.wedge.points = [[0, 0], [-1, 2], [-2, 1]]
      wall = [{points = [[-9, 0], [0, 0]]}]
      body = [{shape = "wedge", position = [-1.01, 1]}])");
  const Simulation ended = run(scene, 0.3);
  scene.walls[0].points[1].x = 5;
  EXPECT_LT(norm(ended.body(0).position - run(scene, 0.3).body(0).position), 1e-9);
}

TEST(HardShapes, TheyMeetAcrossAPeriodicSideAsAnywhere) {
  Scene scene = shaped(R"(contact.friction = 0.3
      body = [{shape = "box", position = [-2, 0], velocity = [1, 0], spin = 1},
              {shape = "crate", position = [2, 0.3], velocity = [-1, 0], angle = 0.2}])");
  const Simulation open = run(scene, 2);
  scene.world = {Vec{0, -10}, Vec{20, 10}, {Boundary::periodic, Boundary::periodic}};
  const Simulation periodic = run(scene, 2);
  EXPECT_GT(open.summary().collisions, 0);
  for (const std::size_t i : {0, 1})
    EXPECT_LT(norm(open.body(i).velocity - periodic.body(i).velocity) + norm(open.body(i).spin - periodic.body(i).spin),
              1e-12);
}

TEST(HardShapes, ARoughHitOnAPinnedBoxKeepsTheAngularMomentumAboutThePin) {
  const Simulation simulation = run(shaped(R"(contact.friction = 0.6
      body = [{name = "door", shape = "box", position = [0.8, 0]}, {radius = 0.1, mass = 1, position = [0, 2], velocity = [1, -1]}]
      joint = [{kind = "pin", from = [0, 0], to = "door"}])"),
                                    1.5);
  const Summary summary = simulation.summary();
  EXPECT_EQ(summary.collisions, 1);
  EXPECT_NEAR(summary.angular_momentum.value_or(Momentum()).total.z, -2, 1e-12);
  EXPECT_LT(summary.energy.total, 0.99 * summary.energy.initial);
  EXPECT_TRUE(is_exact(simulation));
}

TEST(HardLoads, AThrustOnASpinningBodyDrivesItRoundACircle) {
  for (const char* body : {"shape = 'box'", "diameter = 1"}) {
    const Simulation simulation =
        run(shaped(fmt::format("body = [{{{}, mass = 2, position = [1, 1], spin = 3, thrust = [6, 0]}}]", body)), 2);
    EXPECT_LT(norm(simulation.body(0).velocity - Vec{std::sin(6), 1 - std::cos(6)}), 1e-13);
    EXPECT_NEAR(simulation.body(0).angle, 6, 1e-13);
    EXPECT_TRUE(is_exact(simulation));
  }
}

TEST(HardLoads, AForcePushesTwoBodiesAlongInEveryDimension) {
  for (const int dimensions : {1, 2, 3}) {
    Scene scene = balls(dimensions, {{Vec{0}, {}}, {Vec{1}, {}}});
    scene.bodies[0].force = {4};
    const Simulation simulation = run(scene, 3);
    EXPECT_NEAR(simulation.body(1).position.x, 1 + 9, 1e-12);
    EXPECT_NEAR(simulation.summary().energy.work, 4 * 9, 1e-11);
    EXPECT_TRUE(is_exact(simulation));
  }
}

TEST(HardLoads, ATorqueRollsASphere) {
  Scene scene =
      balls(3, {{Vec{0, 0, 0.5}, {}}}, {"world.gravity=[0,0,-10]", "world.min=[-9,-9,0]", "contact.friction=1"});
  scene.bodies[0].torque = {0, 0.7, 0};
  const Simulation simulation = run(scene, 2);
  EXPECT_NEAR(simulation.body(0).velocity.x, 2 * 0.7 / (1.4 * 0.5), 1e-12);
  EXPECT_TRUE(is_exact(simulation));
}

}  // namespace
}  // namespace carom::test
