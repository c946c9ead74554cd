#include "support/support.hpp"

// Lasting contact in two and three dimensions, against closed forms.

namespace carom::test {
namespace {

/// A ball of radius 1/2 and mass 1 at a height above the floor y = 0, under a gravity of 10.
Scene on_floor(int dimensions, double height, const Vec& velocity, const std::vector<std::string>& settings = {}) {
  Scene scene = balls(dimensions, {{Vec{0, 0.5 + height}, velocity}}, settings);
  scene.world.gravity = {0, -10};
  scene.walls.push_back({.name = "floor", .normal = {0, 1}});
  return scene;
}

/// m r^2 / I
double spin_share(int dimensions) { return dimensions == 2 ? 2 : 2.5; }

/// The speed at which the lowest point slides over the floor.
double slip_of(const BodyState& ball) { return norm(ball.velocity + cross(ball.spin, {0, -0.5})); }

testing::AssertionResult rests_exactly(const Simulation& simulation) {
  if (!simulation.warnings().empty()) return testing::AssertionFailure() << simulation.warnings()[0];
  return balances(simulation, 1e-12);
}

class Rest : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Dimensions, Rest, testing::Values(2, 3), testing::PrintToStringParamName());

TEST_P(Rest, BouncesEndWhenTheirSeriesDoes) {
  // The first fall takes 1, and the bounces 2 e + 2 e^2 + ... = 2.
  const Scene scene = on_floor(GetParam(), 5, {1}, {"contact.restitution=0.5"});
  EXPECT_EQ(run(scene, 2.999).summary().touching, 0);
  EXPECT_EQ(run(scene, 3).summary().touching, 1);
  const Simulation simulation = run(scene, 1e6);
  EXPECT_LT(simulation.summary().collisions, 25);
  EXPECT_NEAR(simulation.body(0).position.y, 0.5, 1e-14);
  EXPECT_EQ(simulation.body(0).velocity, Vec{1});
  EXPECT_NEAR(simulation.summary().energy.dissipated, 50, 1e-12);
  EXPECT_NEAR(number(simulation, "walls.floor.force.y"), -10, 1e-12);
  EXPECT_TRUE(rests_exactly(simulation));
}

TEST_P(Rest, ASlideTurnsIntoARollOnTime) {
  // Friction slows the centre at 2, and the slip at 2 (1 + m r^2 / I).
  const Scene scene = on_floor(GetParam(), 0, {7}, {"contact.friction=0.2"});
  const double braking = 2 * (1 + spin_share(GetParam()));
  const double end = 7 / braking;
  EXPECT_NEAR(slip_of(run(scene, end - 1e-9).body(0)), 1e-9 * braking, 1e-13);
  EXPECT_NEAR(slip_of(run(scene, end + 1e-9).body(0)), 0, 1e-13);
  const Simulation simulation = run(scene, end + 3);
  EXPECT_NEAR(simulation.body(0).position.x, 7 * end - end * end + 3 * (7 - 2 * end), 1e-12);
  EXPECT_EQ(simulation.summary().collisions, 0);
  EXPECT_TRUE(rests_exactly(simulation));
}

TEST_P(Rest, ABallRollsDownASlopeIfFrictionCanHoldIt) {
  // On a 3-4-5 slope, rolling needs a friction of tan / (1 + m r^2 / I).
  const double share = spin_share(GetParam());
  const double least = 0.75 / (1 + share);
  for (const double friction : {0.0, 0.99 * least, 1.01 * least, 5.0}) {
    Scene scene = on_floor(GetParam(), 0, {});
    scene.walls[0].normal = {3, 4};
    scene.bodies[0].position = {0.3, 0.4};
    scene.contact.friction = friction;
    const double acceleration = friction > least ? 6 * share / (1 + share) : 6 - 8 * friction;
    const Simulation simulation = run(scene, 2);
    EXPECT_LT(norm(simulation.body(0).velocity - 2 * acceleration * Vec{0.8, -0.6}), 1e-12) << friction;
    EXPECT_TRUE(rests_exactly(simulation));
  }
}

TEST_P(Rest, ARollBreaksIntoASlideWhenThePullIsTooMuch) {
  // A spring to a point at its own height pulls a rolling ball with -4 x, so x = (v / w) sin(w t) until the friction
  // that this needs, 4 x / (1 + m r^2 / I), reaches 0.1 x 10.
  const double share = spin_share(GetParam());
  Scene scene = on_floor(GetParam(), 0, {3}, {"contact.friction=0.1"});
  scene.bodies[0].spin.z = -6;
  scene.springs.push_back({.from = Vec{0, 0.5}, .to = "body1", .stiffness = 4});
  const double w = std::sqrt(4 * share / (1 + share));
  const double start = std::asin((1 + share) / 4 * w / 3) / w;
  EXPECT_NEAR(slip_of(run(scene, start - 1e-4).body(0)), 0, 1e-13);
  // From then on the slip grows as 4 v t^2 / 2.
  const Simulation simulation = run(scene, start + 1e-4);
  EXPECT_NEAR(slip_of(simulation.body(0)), 2e-8 * 3 * std::cos(w * start), 1e-11);
  EXPECT_TRUE(rests_exactly(simulation));
}

TEST_P(Rest, ABallLiftsOffWhenTheFloorWouldHaveToPull) {
  // A spring leads up to a second ball, which is thrown so that its tension, 40 sin(2 t) - 10, passes the weight.
  Scene scene = on_floor(GetParam(), 0, {});
  scene.bodies.push_back({.position = {0, 20.5}, .velocity = {0, 20}, .diameter = 1, .mass = 1});
  scene.springs.push_back({.from = "body1", .to = "body2", .stiffness = 4, .length = 22.5});
  const double off = pi / 12;
  EXPECT_NEAR(run(scene, off - 1e-9).body(0).velocity.y, 0, 1e-20);
  // The net force then grows at 80 cos(2 t).
  const Simulation simulation = run(scene, off + 1e-5);
  EXPECT_NEAR(simulation.body(0).velocity.y, 80 * std::cos(2 * off) * 1e-10 / 2, 1e-13);
  EXPECT_TRUE(rests_exactly(simulation));
}

TEST_P(Rest, ABeltBringsABallUpToItsRollingSpeed) {
  Scene scene = on_floor(GetParam(), 0, {}, {"contact.friction=0.3"});
  scene.walls[0].velocity = {7};
  const Simulation simulation = run(scene, 5);
  const double speed = 7 / (1 + spin_share(GetParam()));
  EXPECT_NEAR(simulation.body(0).velocity.x, speed, 1e-13);
  EXPECT_NEAR(simulation.summary().energy.work, 7 * speed, 1e-12);
  EXPECT_TRUE(rests_exactly(simulation));
}

TEST_P(Rest, AGrooveWithoutFrictionSharesTheWeightAndLetsABallSlideAlong) {
  const Vec along{0, 0, GetParam() == 3 ? 1.0 : 0.0};
  Scene scene = balls(GetParam(), {{Vec{0.3, 3}, along}}, {"contact.restitution=0.4", "run.warmup=19"});
  scene.world.gravity = {0, -10};
  scene.walls = {{.name = "left", .normal = {3, 4}}, {.name = "right", .normal = {-4, 3}}};
  const Simulation simulation = run(scene, 20);
  EXPECT_LT(norm(simulation.body(0).position - (Vec{-0.1, 0.7} + 20 * along)), 1e-12);
  EXPECT_LT(norm(simulation.summary().walls[0].force + 8 * Vec{0.6, 0.8}), 1e-12);
  EXPECT_LT(norm(simulation.summary().walls[1].force + 6 * Vec{-0.8, 0.6}), 1e-12);
  EXPECT_TRUE(rests_exactly(simulation));
}

TEST_P(Rest, ABallComesToRestInAGrooveWithFriction) {
  Scene scene = balls(GetParam(), {{Vec{0, 1}, {}}}, {"contact.restitution=0.2", "contact.friction=0.5"});
  scene.world.gravity = {0, -10};
  scene.walls = {{.normal = {3, 4}}, {.normal = {-3, 4}}};
  const Simulation simulation = run(scene, 2);
  EXPECT_LT(norm(simulation.body(0).position - Vec{0, 0.625}), 1e-14);
  EXPECT_EQ(simulation.body(0).velocity, Vec{});
  EXPECT_TRUE(rests_exactly(simulation));
}

TEST_P(Rest, RollingFrictionStopsARollOnTime) {
  // The torque 0.1 x 0.5 x 10 acts on the inertia about the point of contact, I + m r^2.
  Scene scene = on_floor(GetParam(), 0, {2}, {"contact.friction=1", "contact.rolling_friction=0.1"});
  scene.bodies[0].spin.z = -4;
  const double braking = 1 / (1 + 1 / spin_share(GetParam()));
  EXPECT_NEAR(run(scene, 1).body(0).velocity.x, 2 - braking, 1e-13);
  const Simulation simulation = run(scene, 1e3);
  EXPECT_NEAR(simulation.body(0).position.x, 2 / braking, 1e-12);
  EXPECT_TRUE(rests_exactly(simulation));
}

TEST_P(Rest, ABallLeavesARoundTopWhereItsWeightNoLongerBendsItsPath) {
  // With v^2 = v0^2 + 2 g R (1 - cos), N = 0 at cos = (2 + v0^2 / g R) / 3. From then on its sideways speed is kept.
  Scene scene = balls(GetParam(), {{Vec{0, 1}, {0.5}}, {Vec{}, {}}}, {"world.gravity.y=-10"});
  scene.bodies[1].fixed = true;
  const double cosine = (2 + 0.025) / 3;
  const Simulation simulation = run(scene, 2);
  EXPECT_NEAR(simulation.body(0).velocity.x, std::sqrt(10 * cosine) * cosine, 1e-12);
  EXPECT_EQ(simulation.summary().collisions, 0);
  EXPECT_TRUE(rests_exactly(simulation));
}

TEST_P(Rest, AHeavyBallThatDrivesALightOneIntoAWallStops) {
  Scene scene = balls(GetParam(), {{Vec{1}, {}}, {Vec{3}, {-1}}}, {"contact.restitution=0.5"});
  scene.walls.push_back({.normal = {1}});
  scene.bodies[1].mass = 1000;
  const Simulation simulation = run(scene, 5);
  EXPECT_LT(norm(simulation.body(1).position - Vec{1.5}), 1e-6);
  EXPECT_LT(simulation.summary().energy.kinetic, 1e-12);
}

TEST_P(Rest, ABallLeavesAShakenFloorWhenThatFallsFasterThanGravity) {
  // The floor is at a sin(t), with a = 20, so that its acceleration passes -10 at t = pi / 6.
  Scene scene = on_floor(GetParam(), 0, {0, 20});
  scene.walls[0].vibrate = {{0, 20}, 1 / (2 * pi)};
  const Simulation simulation = run(scene, pi / 6 + 1);
  EXPECT_NEAR(simulation.body(0).velocity.y, 20 * std::cos(pi / 6) - 10, 1e-11);
  EXPECT_TRUE(rests_exactly(simulation));
}

TEST(Rest2D, ThreeRoughDiscsStandIfFrictionIsEnough) {
  // The top disc needs a friction of tan(15 degrees) on those below.
  for (const double friction : {0.99, 1.01}) {
    Scene scene = on_floor(2, 0, {});
    scene.contact.friction = friction * (2 - std::sqrt(3));
    scene.bodies.push_back({.position = {1, 0.5}, .diameter = 1, .mass = 1});
    scene.bodies.push_back({.position = {0.5, 0.5 + std::sqrt(0.75)}, .diameter = 1, .mass = 1});
    const double sunk = scene.bodies[2].position.y - run(scene, 20).body(2).position.y;
    EXPECT_EQ(sunk > 1e-13, friction < 1) << sunk;
  }
}

TEST(Rest2D, ADiscFliesIntoABendWithNoImpact) {
  Scene scene = balls(2, {{Vec{-4.5, 7}, {}}}, {"world.gravity=[0,-10]"});
  scene.walls.push_back({.points = {{-5, 9}, {-5, 5}, {0, 0}, {9, 0}}, .radii = {0, 5, 0}});
  const Simulation simulation = run(scene, 1.8);
  EXPECT_LT(norm(simulation.body(0).velocity - Vec{std::sqrt(2 * 10 * 6.5)}), 1e-11);
  EXPECT_EQ(simulation.summary().collisions, 0);
}

TEST(Rest2D, ASmoothCoasterKeepsItsEnergy) {
  Scene scene = balls(2, {{Vec{-2.5, 3}, {}}}, {"world.gravity=[0,-10]"});
  scene.walls.push_back({.points = {{-6, 9}, {-4, 3}, {-2, 0}, {0, 1}, {2, 0}, {4, 3}, {6, 9}}, .smooth = true});
  for (const double restitution : {0.0, 1.0}) {
    scene.contact.restitution = restitution;
    const Simulation simulation = run(scene, 100);
    EXPECT_EQ(simulation.summary().guarded, 0);
    EXPECT_TRUE(rests_exactly(simulation));
  }
}

TEST(Rest3D, ASphereSettlesInTheCornerOfABox) {
  const Simulation simulation = run(balls(3, {{Vec{1, 2, 3}, {1, 0, -1}}},
                                          {"world.min=[0,0,0]", "world.gravity=[-1,-2,-3]", "contact.restitution=0.5"}),
                                    100);
  EXPECT_LT(norm(simulation.body(0).position - Vec{0.5, 0.5, 0.5}), 1e-14);
  EXPECT_EQ(simulation.body(0).velocity, Vec{});
  EXPECT_EQ(simulation.summary().touching, 3);
  EXPECT_TRUE(rests_exactly(simulation));
}

TEST(Rest3D, AMasseShotCurvesOnAParabolaAndThenRollsStraight) {
  // The slip (3, 0, 4) keeps its direction, and dies at 3.5 x 2.
  Scene scene = on_floor(3, 0, {3}, {"contact.friction=0.2"});
  scene.bodies[0].spin.x = -8;
  const Vec braking = -2 * Vec{0.6, 0, 0.8};
  const double end = 5.0 / 7;
  const Vec expected = Vec{6, 0.5} + (end * end / 2 + end * (2 - end)) * braking;
  EXPECT_LT(norm(run(scene, 2).body(0).position - expected), 1e-13);
}

TEST(Rest3D, ASlideAcrossASlopeSwervesAsSmallStepsSay) {
  Scene scene = on_floor(3, 0, {0, 0, 4}, {"contact.friction=0.3"});
  scene.world.gravity.x = 4;
  const auto slip_rate = [](const Vec& u) { return Vec{4} - 3.5 * 3 / norm(u) * u; };
  Vec slip{0, 0, 4};
  constexpr int steps = 20'000;
  for (int step = 0; step < steps; ++step) slip += 0.3 / steps * slip_rate(slip + 0.15 / steps * slip_rate(slip));

  // Friction has no moment about the contact point, so 3.5 v - slip grows by 2.5 times the pull alone.
  const auto velocity = [](const Vec& u, double time) { return (2.5 * Vec{4 * time, 0, 4} + u) / 3.5; };
  EXPECT_LT(norm(run(scene, 0.3).body(0).velocity - velocity(slip, 0.3)), 1e-9);
  const Simulation rolling = run(scene, 3);
  EXPECT_LT(norm(rolling.body(0).velocity - velocity({}, 3)), 1e-12);
  EXPECT_TRUE(rests_exactly(rolling));
}

TEST(Rest2D, ADiscRollsOnThroughAPeriodicSide) {
  Scene scene = on_floor(2, 0, {3}, {"contact.friction=0.5", "world.min=[-2,-9]", "world.max=[2,9]"});
  scene.world.boundary[0] = Boundary::periodic;
  scene.bodies[0].spin.z = -6;
  for (const Wall& floor : {scene.walls[0], Wall{.points = {{-2, 0}, {2, 0}}}}) {
    scene.walls = {floor};
    const Simulation simulation = run(scene, 11);
    EXPECT_LT(norm(simulation.body(0).position - Vec{1, 0.5}), 1e-12);
    EXPECT_TRUE(rests_exactly(simulation));
  }
}

TEST(Rest, AnElasticDiscThatSlidesIntoAWedgeKeepsItsEnergy) {
  for (int k = 1; k <= 26; ++k) {
    const double slope = k / 100.0;
    const Vec normal{std::sin(slope), std::cos(slope)};
    const Vec downhill{normal.y, -normal.x};
    Scene scene = balls(2, {{normal / 2, 3 * downhill}}, {"world.gravity=[0,-10]"});
    scene.walls.push_back({.normal = normal});
    scene.walls.push_back({.point = 4 * downhill, .normal = {-std::sin(slope + 2.2), std::cos(slope + 2.2)}});
    const Summary summary = run(scene, 2).summary();
    EXPECT_GT(summary.collisions, 1);
    EXPECT_NEAR(summary.energy.total / summary.energy.initial, 1, 1e-7) << slope;
  }
}

// A spline has no curvature at its ends, so from there the series has only every fourth term.
TEST(HardBead, KeepsItsEnergyWhenLetGoAtTheEndOfASpline) {
  const Scene scene = scene_of(R"(dimensions = 2
      world.gravity = [0, -9.81]
      wall = [{name = "wire", points = [[0.5, 1.6], [1.5, 0.5], [2.5, 1.8]], smooth = true}]
      body = [{name = "bead", diameter = 0.2, position = [0.5, 1.6]}]
      joint = [{kind = "bead", from = "wire", to = "bead"}])");
  const BodyState bead = run(scene, 0.5).body(0);
  EXPECT_NEAR(squared(bead.velocity) / 2, 9.81 * (1.6 - bead.position.y), 1e-12);
}

}  // namespace
}  // namespace carom::test
