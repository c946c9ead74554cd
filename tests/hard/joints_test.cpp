#include "support/support.hpp"

// Joints, welds and heavy loads under hard contacts, against closed forms.

namespace carom::test {
namespace {

TEST(HardJoints, AHeavyBobOnALightLinkSwingsAsOnOneRod) {
  for (const double mass : {1e4, 1e6}) {
    const Vec way{0.6, -0.8};
    Scene scene = balls(2, {{2 * way, {}}, {4 * way, {}}}, {"world.gravity=[0,-10]"});
    scene.bodies[1].mass = mass;
    Scene one = scene;
    scene.joints = {{.from = Vec{}, .to = "body1"}, {.from = "body1", .to = "body2"}};
    one.joints = {{.from = Vec{}, .to = "body2"}};
    one.bodies[0].position.y = -99;
    const Simulation simulation = run(scene, 1);
    EXPECT_LT(norm(simulation.body(1).position - run(one, 1).body(1).position), 10 / mass);
    EXPECT_EQ(simulation.summary().guarded, 0);
    EXPECT_TRUE(balances(simulation, 1e-11));
  }
}

TEST(HardJoints, ALightDiscCarriesAHeavyOne) {
  for (const double mass : {1e4, 1e6, 1e9}) {
    Scene scene =
        balls(2, {{Vec{0, 0.5}, {}}, {Vec{0, 1.5}, {}}},
              {"world.min=[-9,0]", "world.gravity=[0,-10]", "contact.restitution=0.5", "contact.friction=0.5"});
    scene.bodies[1].mass = mass;
    const Simulation simulation = run(scene, 100);
    EXPECT_LT(norm(simulation.body(1).position - Vec{0, 1.5}), 1e-12) << mass;
    EXPECT_NEAR(number(simulation, "walls.ymin.force.y") / (mass + 1), -10, 1e-9);
    EXPECT_EQ(simulation.summary().collisions + simulation.summary().guarded, 0);
  }
}

Scene chain_of_rods(int count) {
  Scene scene = balls(2, {}, {"world.gravity=[0,-10]"});
  for (int i = 1; i <= count; ++i) {
    scene.bodies.push_back(
        {.name = "b" + std::to_string(i), .position = {1.2 * i, -1.6 * i}, .diameter = 1, .mass = 1});
    scene.joints.push_back({.from = Vec{}, .to = scene.bodies.back().name});
    if (i > 1) scene.joints.back().from = scene.bodies[i - 2].name;
  }
  return scene;
}

TEST(HardJoints, AChainOfAHundredRodsIsExactAndALongerOneIsClose) {
  const Summary exact = run(chain_of_rods(100), 1).summary();
  EXPECT_EQ(exact.guarded, 0);
  EXPECT_NEAR(exact.energy.total, exact.energy.initial, 1e-11 * exact.energy.kinetic);
  const Summary stepped = run(chain_of_rods(300), 1).summary();
  EXPECT_NEAR(stepped.energy.total, stepped.energy.initial, 0.02 * stepped.energy.kinetic);
  EXPECT_LT(stepped.energy.work, 1e-3 * stepped.energy.kinetic);
}

TEST(HardJoints, AParallelogramGoesThroughItsDeadCentresLikeAPendulum) {
  Scene scene = balls(2, {{Vec{0, -2}, {10}}, {Vec{6, -2}, {10}}}, {"world.gravity=[0,-10]"});
  scene.joints = {{.from = Vec{}, .to = "body1"}, {.from = Vec{6}, .to = "body2"}};
  const Vec pendulum = run(scene, 4).body(0).position;
  scene.joints.push_back({.from = "body1", .to = "body2"});
  const Simulation simulation = run(scene, 4);
  EXPECT_LT(norm(simulation.body(0).position - pendulum), 0.01);
  EXPECT_TRUE(balances(simulation, 1e-9));
}

TEST(HardJoints, ASpringOffTheCentreOfAFixedBodyPullsFromThatPoint) {
  Scene scene = balls(2, {{Vec{}, {}}, {Vec{3, 5}, {}}});
  scene.bodies[0].fixed = true;
  scene.springs.push_back({.from = "body1", .to = "body2", .stiffness = 4, .length = 2, .from_point = {0, 5}});
  EXPECT_LT(norm(run(scene, 1).body(1).position - Vec{2 + std::cos(2.0), 5}), 1e-14);
}

TEST(HardStick, AWeldOutlastsTheEndOfStickingAndAWallThatGoes) {
  // The two meet with the angular momentum 2/3 x 0.6 x 3, and then have the moment of inertia 2/3 + 3/8.
  Simulation simulation = run(scene_of(R"(dimensions = 2
contact = {stick = true}
wall = [{points = [[8, 0], [9, 0]], until = 0.3}, {points = [[18, 0], [19, 0]], until = 0.9}]
body = [{diameter = 1, mass = 1, position = [-1.1, -0.6], velocity = [3, 0]}, {diameter = 1, mass = 2, position = [0, 0]},
        {diameter = 1, position = [8.5, 0.55], velocity = [0, -1]}, {diameter = 1, position = [18.5, 0.65], velocity = [0, -1]}])"),
                              0.2);
  simulation.set("contact.stick", false);
  simulation.advance_to(0.6);
  simulation = Simulation::from_bytes(simulation.to_bytes());
  simulation.advance_to(2.1);
  const double angle = std::atan2(0.6, 0.8) + 1.152 * 2;
  const Vec apart = simulation.body(1).position - simulation.body(0).position;
  EXPECT_LT(norm(apart - Vec{std::cos(angle), std::sin(angle)}), 1e-12);
  EXPECT_TRUE(balances(simulation, 1e-12));
}

TEST(HardStick, AHitWithNoBounceCountsOnceForEachContactInAnyCrowd) {
  for (const int bystanders : {0, 70}) {
    Scene scene = balls(2, {{Vec{-2}, {2}}}, {"contact.restitution=0"});
    for (int i = 0; i < 9; ++i) scene.bodies.push_back({.position = {1.0 * i}, .diameter = 1, .mass = 1});
    for (int i = 0; i < bystanders; ++i) scene.bodies.push_back({.position = {2.0 * i, 9}, .diameter = 1, .mass = 1});
    const Simulation simulation = run(scene, 1);
    EXPECT_THAT(simulation.summary().collisions, AllOf(testing::Ge(1), testing::Le(9)));
    for (const std::size_t body : {0, 9}) EXPECT_NEAR(simulation.body(body).velocity.x, 0.2, 1e-6);
  }
}

}  // namespace
}  // namespace carom::test
