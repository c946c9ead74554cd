#include <algorithm>

#include "support/draw.hpp"
#include "support/support.hpp"

// Friction, spin and materials in hard impacts.

namespace carom::test {
namespace {

/// A ball of radius 1/2 that hits the floor y = 0 with a normal speed of 2.
BodyState after_bounce(int dimensions, const Vec& along, const Vec& spin, const std::vector<std::string>& settings) {
  Scene scene = balls(dimensions, {{Vec{0, 1}, along + Vec{0, -2}}}, settings);
  scene.bodies[0].spin = spin;
  scene.walls.push_back({.normal = {0, 1}});
  const Simulation simulation = run(scene, 1);
  EXPECT_TRUE(balances(simulation, 1e-14));
  return simulation.body(0);
}

Vec draw_vector(int dimensions, double size) {
  return {draw(-size, size), draw(-size, size), dimensions == 3 ? draw(-size, size) : 0};
}

Vec angular_momentum(const BodyState& body, int dimensions) {
  const double inertia = (dimensions == 2 ? 0.5 : 0.4) * body.mass * body.diameter * body.diameter / 4;
  return body.mass * cross(body.position, body.velocity) + inertia * body.spin;
}

/// A body in the middle, and `count` that touch it and close on it. Any of them may spin.
Scene draw_meeting(int dimensions, int count) {
  Scene scene;
  scene.dimensions = dimensions;
  scene.contact.restitution = one_in(3) ? 1 : draw(0, 1);
  scene.contact.friction = draw_log(0.01, 10);
  scene.contact.tangential_restitution = one_in(3) ? 1 : draw(0, 1);
  for (int i = 0; i <= count; ++i) {
    Body body{.name = "ball" + std::to_string(i), .diameter = i == 0 ? 2 : draw(0.3, 1), .mass = draw_log(0.1, 10)};
    body.spin = dimensions == 3 ? draw_vector(3, 9) : Vec{0, 0, draw(-9, 9)};
    if (i > 0) {
      const double angle = i + draw(0, 0.2);
      const Vec way{std::cos(angle), std::sin(angle)};
      body.position = (1 + body.diameter / 2) * way;
      body.velocity = draw_vector(dimensions, 1) - 2 * way;
    }
    scene.bodies.push_back(body);
  }
  return scene;
}

TEST(Friction, ASlidingBounceTakesCoulombsLimit) {
  // J = (1 + e) 2 = 3, so friction gives 0.3, and turns the ball by 0.3 r / I.
  for (const auto& [dimensions, inertia] : {std::pair{2, 0.125}, {3, 0.1}}) {
    const BodyState ball = after_bounce(dimensions, {5}, {}, {"contact.restitution=0.5", "contact.friction=0.1"});
    EXPECT_LT(norm(ball.velocity - Vec{4.7, 1}), 1e-14);
    EXPECT_LT(norm(ball.spin - Vec{0, 0, -0.15 / inertia}), 1e-14);
  }
}

TEST(Friction, AGrippingBounceLeavesADiscOrASphereRolling) {
  EXPECT_NEAR(after_bounce(2, {1}, {}, {"contact.friction=1"}).velocity.x, 2.0 / 3, 1e-15);
  const BodyState sphere = after_bounce(3, {0.6, 0, 0.8}, {0, 4, 0}, {"contact.friction=1"});
  EXPECT_LT(norm(sphere.velocity - Vec{3.0 / 7, 2, 4.0 / 7}), 1e-14);
  EXPECT_LT(norm(sphere.spin - Vec{8.0 / 7, 4, -6.0 / 7}), 1e-14) << "spin about the normal is left alone";
}

TEST(Friction, ASuperballFollowsGarwinsEquations) {
  // With perfect grip, v' = (3 v + 4 c) / 7 and c' = (10 v - 3 c) / 7, for the speed c at which its spin would roll.
  const BodyState ball = after_bounce(3, {1}, {0, 0, 4}, {"contact.friction=9", "contact.tangential_restitution=1"});
  EXPECT_NEAR(ball.velocity.x, (3 - 4 * 2) / 7.0, 1e-14);
  EXPECT_NEAR(-0.5 * ball.spin.z, (10 + 3 * 2) / 7.0, 1e-14);
}

TEST(Friction, WithoutItSpinIsKeptAndDoesNothing) {
  const BodyState ball = after_bounce(2, {1}, {0, 0, 7}, {"contact.tangential_restitution=1"});
  EXPECT_EQ(ball.velocity, (Vec{1, 2}));
  EXPECT_EQ(ball.spin.z, 7);
}

RC_GTEST_PROP(Friction, AnImpactReversesTheSlipOrTakesTheLimit, ()) {
  const Scene scene = draw_meeting(draw_whole(2, 3), 1);
  const ContactSettings& rule = scene.contact;
  const Simulation before = run(scene, 0);
  const Simulation after = run(scene, 1e-9);
  const Vec n = before.body(1).position / norm(before.body(1).position);
  const auto surface_velocity = [&](const Simulation& at) {
    return at.body(1).velocity + cross(at.body(1).spin, -at.body(1).diameter / 2 * n) -
           (at.body(0).velocity + cross(at.body(0).spin, n));
  };
  const auto tangential = [&](const Vec& v) { return v - dot(v, n) * n; };
  const Vec u = surface_velocity(before);
  const Vec impulse = before.body(1).mass * (after.body(1).velocity - before.body(1).velocity);
  RC_ASSERT(std::abs(dot(surface_velocity(after) + rule.restitution * u, n)) < 1e-12);

  const Vec friction = tangential(impulse);
  const double limit = rule.friction * dot(impulse, n);
  const Vec beyond = tangential(surface_velocity(after) + rule.tangential_restitution * u);
  RC_ASSERT(norm(friction + norm(friction) / norm(tangential(u)) * tangential(u)) < 1e-11);
  RC_ASSERT(norm(friction) < limit + 1e-12);
  RC_ASSERT(dot(beyond, u) > -1e-11);
  RC_ASSERT(norm(beyond) < 1e-12 || norm(friction) > limit - 1e-12);
}

RC_GTEST_PROP(Friction, ImpactsKeepAngularMomentumAndGainNoEnergy, ()) {
  const Scene scene = draw_meeting(draw_whole(2, 3), draw_whole(1, 5));
  const Simulation before = run(scene, 0);
  const Simulation after = run(scene, 0.1);
  Vec change;
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    change += angular_momentum(after.body(i), scene.dimensions) - angular_momentum(before.body(i), scene.dimensions);
  }
  RC_ASSERT(after.summary().collisions > 0U);
  RC_ASSERT(norm(change) < 1e-11);
  RC_ASSERT(after.summary().energy.kinetic < before.summary().energy.kinetic * (1 + 1e-13));
  RC_ASSERT(static_cast<bool>(balances(after, 1e-12)));
}

RC_GTEST_PROP(Friction, SimultaneousHitsDoNotDependOnTheOrderOfTheBodies, ()) {
  Scene scene = draw_meeting(draw_whole(2, 3), draw_whole(2, 5));
  if (one_in(3)) scene.contact.friction = 0;
  const Simulation first = run(scene, 1e-9);
  const int last = static_cast<int>(scene.bodies.size()) - 1;
  for (int i = 0; i < last; ++i) std::swap(scene.bodies[i], scene.bodies[draw_whole(i + 1, last)]);
  const Simulation second = run(scene, 1e-9);
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const BodyState same = first.body(first.body_index(scene.bodies[i].name));
    RC_ASSERT(norm(second.body(i).velocity - same.velocity) < 1e-10);
    RC_ASSERT(norm(second.body(i).spin - same.spin) < 1e-10);
  }
}

TEST(Friction, ASymmetricBreakStaysSymmetric) {
  const Simulation simulation =
      run(balls(2, {{Vec{-2, 0}, {1, 0}}, {Vec{0, 0.5}, {}}, {Vec{0, -0.5}, {}}}, {"contact.friction=0.2"}), 3);
  EXPECT_NEAR(simulation.body(0).velocity.y, 0, 1e-14);
  EXPECT_NEAR(simulation.body(0).spin.z, 0, 1e-14);
  EXPECT_GT(std::abs(simulation.body(1).spin.z), 0.1);
  EXPECT_NEAR(simulation.body(1).spin.z, -simulation.body(2).spin.z, 1e-14);
}

const std::string three_materials = R"(
contact = {restitution = 0.9, friction = 0.1}
material = {steel = {}, rubber = {}, felt = {}}
pair = [{between = ["steel", "rubber"], restitution = 0.5},
        {between = ["felt", "steel"], restitution = 0.25, friction = 0}]
)";

TEST(Pairs, EachTwoMaterialsHaveTheirOwnRestitutionEitherWayRound) {
  struct Case {
    const char* a;
    const char* b;
    double restitution;
  };
  for (const int dimensions : {1, 2, 3}) {
    for (const Case& pair : {Case{"steel", "rubber", 0.5},
                             {"rubber", "steel", 0.5},
                             {"steel", "felt", 0.25},
                             {"steel", "steel", 0.9},
                             {"rubber", "felt", 0.9},
                             {"default", "steel", 0.9}}) {
      Scene scene = scene_of("dimensions = " + std::to_string(dimensions) + three_materials);
      scene.bodies.push_back({.velocity = {1}, .diameter = 1, .material = pair.a});
      scene.bodies.push_back({.position = {2}, .diameter = 1, .material = pair.b});
      EXPECT_NEAR(run(scene, 2).body(1).velocity.x, (1 + pair.restitution) / 2, 1e-15) << pair.a << ' ' << pair.b;
    }
  }
}

TEST(Pairs, AWallHasAMaterialAndKeysLeftOutComeFromContact) {
  for (const auto& [material, velocity] :
       {std::pair{"rubber", Vec{4.7, 1}}, {"felt", {5, 0.5}}, {"wall", {4.62, 1.8}}}) {
    Scene scene = scene_of("dimensions = 2" + three_materials);
    scene.bodies.push_back({.position = {0, 1}, .velocity = {5, -2}, .diameter = 1, .material = "steel"});
    scene.walls.push_back({.normal = {0, 1}, .material = material});
    EXPECT_LT(norm(run(scene, 1).body(0).velocity - velocity), 1e-14) << material;
  }
}

TEST(Pairs, SimultaneousHitsEachKeepTheirOwnRestitution) {
  for (const int dimensions : {1, 2}) {
    Scene scene = scene_of("dimensions = " + std::to_string(dimensions) + three_materials);
    scene.bodies.push_back({.position = {-2}, .velocity = {1}, .diameter = 1, .mass = 2, .material = "rubber"});
    scene.bodies.push_back({.diameter = 1, .mass = 1, .material = "steel"});
    scene.bodies.push_back({.position = {3}, .velocity = {-2}, .diameter = 1, .mass = 3, .material = "felt"});
    const Simulation simulation = run(scene, 2);
    EXPECT_NEAR(simulation.body(1).velocity.x - simulation.body(0).velocity.x, 0.5 * 1, 1e-14);
    EXPECT_NEAR(simulation.body(2).velocity.x - simulation.body(1).velocity.x, 0.25 * 2, 1e-14);
    EXPECT_TRUE(balances(simulation, 1e-14));
  }
}

}  // namespace
}  // namespace carom::test
