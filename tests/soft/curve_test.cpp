#include "support/draw.hpp"
#include "support/support.hpp"

// Soft contacts with arcs and splines.

namespace carom::test {
namespace {

constexpr std::string_view disc_on_a_curve = R"(dimensions = 2
run = {contacts = "soft", step = 1e-4}
world = {gravity = [0, -10]}
contact = {stiffness = 1e5, restitution = 0.3}
body = [{name = "disc", radius = 0.5, mass = 1, position = [0, 0]}])";

/// A whole circle about the origin, in arcs between the angles `cuts`.
Wall ring_of_arcs(double radius, const std::vector<double>& cuts) {
  Wall ring{.name = "ring"};
  for (const double angle : cuts) ring.points.push_back({radius * std::cos(angle), radius * std::sin(angle)});
  ring.points.push_back(ring.points.front());
  ring.radii.assign(cuts.size(), radius);
  return ring;
}

RC_GTEST_PROP(SoftCurve, ARingOfArcsIsACircleHoweverItIsCutAndMoved, ()) {
  const double radius = draw_log(0.55, 3);
  Scene arcs = scene_of(disc_on_a_curve, {"contact.friction=0.5", "contact.rolling_friction=0.02", "run.step=2e-4"});
  arcs.bodies[0].position = {0, 0.5 - radius};
  arcs.bodies[0].velocity = {draw(2, 6) * std::sqrt(radius - 0.5), 0};
  arcs.walls = {ring_of_arcs(radius, {draw(-1.5, -1), draw(0, 1), draw(2, 2.5), draw(3.5, 4.5)})};
  arcs.walls[0].rotate = {.center = Vec{}, .rate = draw(-3, 3)};
  arcs.walls[0].vibrate = {.amplitude = {0.002, 0}, .frequency = 4};
  Scene circle = arcs;
  circle.walls[0] = {.name = "ring",
                     .center = Vec{},
                     .radius = radius,
                     .rotate = arcs.walls[0].rotate,
                     .vibrate = arcs.walls[0].vibrate};

  const Simulation found = run(arcs, 0.2);
  const Simulation expected = run(circle, 0.2);
  RC_ASSERT(norm(found.body(0).velocity - expected.body(0).velocity) < 1e-6);
  RC_ASSERT(norm(found.body(0).spin - expected.body(0).spin) < 1e-6);
  RC_ASSERT(found.summary().collisions == expected.summary().collisions);
}

TEST(SoftCurve, TheOutsideOfARingIsOneSurface) {
  Scene scene = scene_of(disc_on_a_curve, {"disc.position=[0, 2.4999]", "disc.velocity=[0.5, 0]"});
  scene.walls = {ring_of_arcs(2, {0, 1.2, 1.5, 3.2, 5})};
  // It leaves where cos(angle) = (2 + v^2 / gR) / 3, at the speed sqrt(gR cos(angle)).
  const double cosine = (2 + 0.25 / 25) / 3;
  const Simulation simulation = run(scene, 1.6);
  EXPECT_NEAR(simulation.body(0).velocity.x, cosine * std::sqrt(25 * cosine), 1e-3);
  EXPECT_EQ(simulation.summary().collisions, 1U);
}

TEST(SoftCurve, ADiscRollsThroughASplineAndOnToAnotherWallWithoutLoss) {
  Scene scene = scene_of(disc_on_a_curve,
                         {"contact.friction=2", "disc.position=[-3, 0.4999]", "disc.velocity=[2, 0]", "disc.spin=-4"});
  scene.walls = {{.name = "flat", .points = {{-4, 0}, {-2, 0}}},
                 {.name = "ramp", .points = {{-2, 0}, {-1.4, 0.2}}, .radii = {1}}};
  const Simulation up_the_ramp = run(scene, 0.7);
  const auto energy_of = [](const BodyState& disc) { return 0.75 * squared(disc.velocity) + 10 * disc.position.y; };
  EXPECT_GT(up_the_ramp.body(0).position.y, 0.55);
  EXPECT_NEAR(energy_of(up_the_ramp.body(0)), 3 + 5, 0.01);
  EXPECT_EQ(up_the_ramp.summary().collisions, 1U);

  // Out of a hollow and over the hump beside it, through two knots.
  scene.walls = {
      {.name = "dip", .points = {{-8, 0}, {-6, 0}, {-4.5, 0.1}, {-3, 0}, {-1.5, 0.1}, {0, 0}, {2, 0}}, .smooth = true}};
  const Simulation through_the_dip = run(scene, 2);
  EXPECT_GT(through_the_dip.body(0).position.x, 0);
  EXPECT_NEAR(energy_of(through_the_dip.body(0)), 3 + 5, 0.01);
  EXPECT_LT(through_the_dip.summary().energy.dissipated, 1e-4);
  EXPECT_EQ(through_the_dip.summary().collisions, 1U);
}

TEST(SoftCurve, ABendTighterThanTheBodyGivesTwoContacts) {
  Scene scene = scene_of(disc_on_a_curve, {"disc.position=[0, 0.51]"});
  const double side = 0.1 * std::sqrt(2.0);
  scene.walls = {
      {.name = "groove", .points = {{-2 - side, 2}, {-side, 0}, {side, 0}, {2 + side, 2}}, .radii = {0, 0.2, 0}}};
  scene.bodies[0].position.y = 0.5 * std::sqrt(2.0) - side;
  const Simulation simulation = run(scene, 0.3);
  EXPECT_EQ(simulation.summary().touching, 2U);
  EXPECT_NEAR(simulation.body(0).position.y, scene.bodies[0].position.y - 10 / 1e5, 1e-9);
}

}  // namespace
}  // namespace carom::test
