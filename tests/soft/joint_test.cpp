#include "math/elementary.hpp"
#include "scene/check.hpp"
#include "support/draw.hpp"
#include "support/support.hpp"

// Joints and springs with arms, under soft contacts.

namespace carom::test {
namespace {

Scene jointed(int dimensions, const std::string& text, const std::vector<std::string>& settings = {}) {
  return scene_of("dimensions = " + std::to_string(dimensions) + "\nrun = {contacts = \"soft\"}\n" + text, settings);
}

/// Of discs in 2D, and of spheres in 3D.
Vec angular_momentum_of(const Simulation& simulation) {
  const double share = simulation.scene().dimensions == 2 ? 0.125 : 0.1;
  Vec total;
  for (std::size_t i = 0; i < simulation.body_count(); ++i) {
    const BodyState body = simulation.body(i);
    total += body.mass * (cross(body.position, body.velocity) + share * squared(body.diameter) * body.spin);
  }
  return total;
}

/// The period of a pendulum whose small swings have this frequency, by Gauss's mean.
double period_of_swing(double frequency, double angle) {
  double a = 1;
  double b = std::cos(angle / 2);
  for (int k = 0; k < 8; ++k) std::tie(a, b) = std::pair((a + b) / 2, std::sqrt(a * b));
  return 2 * pi / (frequency * a);
}

constexpr const char* level_pendulum = R"(world = {gravity = [0, -10]}
body = [{name = "bob", radius = 0.3, mass = 2, position = [1, 0]}]
joint = [{name = "tie", kind = "rod", from = [0, 0], to = "bob"}])";

TEST(SoftJoint, PendulumsKeepTheirPeriodAndPullWithTheChosenStiffness) {
  for (const auto& [kind, inertia] : {std::pair{"rod", 1.0}, {"rope", 1.0}, {"pin", 1 + 0.09 / 2}}) {
    SCOPED_TRACE(kind);
    const double period = period_of_swing(std::sqrt(10 / inertia), pi / 2);
    Simulation simulation = run(jointed(2, level_pendulum, {std::string("tie.kind=") + kind}), period / 4);
    EXPECT_NEAR(simulation.body(0).position.x, 0, 1e-3);
    EXPECT_NEAR(number(simulation, "joints.tie.force.y"), 20 + 40 / inertia, 0.05);
    simulation.advance_to(period / 2);
    EXPECT_LT(norm(simulation.body(0).position - Vec{-1, 0}), 1e-4);
    EXPECT_TRUE(balances(simulation, 1e-6));
    EXPECT_THAT(simulation.warnings(), IsEmpty());
  }
}

TEST(SoftJoint, UnderHertzsLawItIsAsStiffAsAContactAtOnePercent) {
  const Scene scene =
      jointed(2, level_pendulum + std::string("\nmaterial = {default = {youngs_modulus = 1e7, poisson_ratio = 0}}"),
              {"bob.position=[0, -1]"});
  EXPECT_NEAR(run(scene, 0.2).body(0).position.y, -1 - 20 / (4.0 / 3 * 5e6 * 0.03), 1e-9);
}

TEST(SoftJoint, ARopeComesTautWithoutABounce) {
  const Simulation simulation = run(jointed(1, R"(body = [{name = "a", width = 1, mass = 1, position = 0},
    {name = "b", width = 1, mass = 3, position = 2, velocity = 4}]
joint = [{kind = "rope", from = "a", to = "b", length = 3}])"),
                                    1);
  EXPECT_NEAR(simulation.body(0).velocity.x, 3, 1e-6);
  EXPECT_NEAR(simulation.body(1).velocity.x, 3, 1e-6);
  EXPECT_NEAR(simulation.summary().energy.dissipated, 6, 0.02);
}

TEST(SoftJoint, WhatACutJointHeldLeavesAsWork) {
  const Simulation simulation =
      run(jointed(2, level_pendulum, {"bob.position=[0, -1]", "contact.stiffness=1e4", "tie.until=0.5"}), 0.7);
  EXPECT_NEAR(simulation.summary().energy.work, -20 * 20 / (2 * 1e4), 1e-9);
  EXPECT_NEAR(simulation.body(0).velocity.y, -2, 0.01);
  EXPECT_EQ(number(simulation, "joints.tie.force.y"), 0);
  EXPECT_TRUE(balances(simulation, 1e-5));
}

TEST(SoftJoint, WeldedBodiesCollideOnlyOnceTheyAreCut) {
  const Scene scene = jointed(1, R"(world = {gravity = -10, min = 0}
contact = {stiffness = 1e4, restitution = 0.1}
body = [{name = "a", width = 1, mass = 1, position = 0.5}, {name = "b", width = 1, mass = 2, position = 1.5}]
joint = [{kind = "weld", from = "a", to = "b", until = 1}])");
  Simulation simulation = run(scene, 0.9);
  for (const unsigned contacts : {1U, 2U}) {
    EXPECT_NEAR(simulation.body(1).position.x - simulation.body(0).position.x, 1 - 20 / 1e4, 1e-7);
    EXPECT_EQ(simulation.summary().touching, contacts);
    EXPECT_TRUE(balances(simulation, 2e-3));
    simulation.advance_to(simulation.time() + 0.5);
  }
}

RC_GTEST_PROP(SoftJoint, AFreePairKeepsItsAngularMomentumAndItsBooks, ()) {
  const int dimensions = draw_whole(2, 3);
  const auto any_vector = [&](double size) {
    return Vec{draw(-size, size), draw(-size, size), dimensions == 3 ? draw(-size, size) : 0};
  };
  const auto any_spin = [&] { return dimensions == 3 ? any_vector(3) : Vec{0, 0, draw(-3, 3)}; };
  Scene scene = jointed(dimensions, "contact = {stiffness = 1e5}");
  scene.bodies = {{"a", {}, any_vector(1), any_spin(), 1, draw_log(0.3, 3)},
                  {"b", Vec{2} + any_vector(0.5), any_vector(1), any_spin(), 1, 1}};
  const auto kind = *rc::gen::element(JointKind::rod, JointKind::rope, JointKind::pin, JointKind::weld);
  scene.joints = {{.name = "tie", .kind = kind, .from = "a", .to = "b"}};
  if (has_length(kind))
    std::tie(scene.joints[0].from_point, scene.joints[0].to_point) = std::pair(any_vector(0.3), any_vector(0.3));
  scene.springs = {{.from = "a",
                    .to = "b",
                    .stiffness = 20,
                    .length = 2,
                    .damping = 0.5,
                    .pulls = one_in(2),
                    .from_point = any_vector(0.3),
                    .to_point = any_vector(0.3)}};

  Simulation simulation(scene);
  const Vec before = angular_momentum_of(simulation);
  simulation.advance_to(0.2);
  RC_ASSERT(norm(angular_momentum_of(simulation) - before) < 1e-10);
  RC_ASSERT(balances(simulation, 1e-3));
}

TEST(SoftJoint, AWeldedPairTumblesAsOneBodyWithoutLoss) {
  // A symmetric top: its axis goes round the angular momentum at L / I, where I is across that axis.
  const Scene scene = jointed(3, R"(contact = {stiffness = 1e6}
body = [{name = "a", diameter = 1, mass = 1, position = [-1, 0, 0], velocity = [0, -1, 0], spin = [5, 0, 1]},
        {name = "b", diameter = 1, mass = 1, position = [1, 0, 0], velocity = [0, 1, 0], spin = [5, 0, 1]}]
joint = [{kind = "weld", from = "a", to = "b"}])");
  const Vec momentum{0.2 * 5, 0, 2.2};
  const Simulation simulation = run(scene, pi * 2.2 / norm(momentum));
  EXPECT_LT(norm(simulation.body(1).position - (2 * momentum.x * momentum / squared(momentum) - Vec{1})), 1e-4);
  EXPECT_LT(simulation.summary().energy.dissipated, 1e-5);
}

TEST(SoftJoint, ASpringOnAnArmSwingsAWheel) {
  const Scene scene = jointed(2, R"(contact = {stiffness = 1e6}
body = [{name = "wheel", radius = 1, mass = 2, position = [0, 0], spin = 0.01}]
joint = [{kind = "pin", from = [0, 0], to = "wheel"}]
spring = [{from = [5, 0.5], to = "wheel", to_point = [0, 0.5], stiffness = 16, length = 5}])");
  EXPECT_NEAR(run(scene, 1).body(0).spin.z, 0.01 * std::cos(2.0), 1e-6);
}

TEST(SoftJoint, ALightChainHoldsAHeavyLoadThatWhirls) {
  Scene scene = jointed(2, "world = {gravity = [0, -10]}");
  for (int k = 1; k <= 8; ++k) {
    const std::string name = "link" + std::to_string(k);
    scene.bodies.push_back({name, {0, -0.25 * k}, {1.25 * k, 0}, {}, 0.2, k == 8 ? 20 : 1});
    scene.joints.push_back({.kind = JointKind::rod, .from = Vec{}, .to = name});
    if (k > 1) scene.joints.back().from = scene.bodies[k - 2].name;
  }
  const Simulation simulation = run(scene, 0.3);
  EXPECT_NEAR(norm(simulation.body(7).position - simulation.body(6).position), 0.25, 1e-5);
  EXPECT_LT(simulation.summary().energy.dissipated, 1e-5 * simulation.summary().energy.kinetic);
  EXPECT_TRUE(balances(simulation, 1e-6));
}

TEST(SoftJoint, OneThatStretchesFarDrawsAWarning) {
  EXPECT_THAT(run(jointed(2, level_pendulum, {"contact.stiffness=200"}), 1).warnings(),
              testing::ElementsAre(AllOf(HasSubstr("a joint stretched"), HasSubstr("contact.stiffness"))));
}

constexpr const char* bead_on_a_wire = R"(contact = {stiffness = 1e6}
body = [{name = "bead", radius = 0.1, mass = 1, position = [1, 0]}]
joint = [{kind = "bead", from = "wire", to = "bead"}]
[[wall]]
name = "wire"
)";

TEST(SoftBead, GoesStraightOnWhereItsWireCrossesItself) {
  // A figure of eight, of two straight stretches of length 2 and two loops of radius 1.
  const Scene scene =
      jointed(2,
              bead_on_a_wire +
                  std::string(R"(points = [[0, 0], [2, 0], [3, 1], [2, 2], [1, 1], [1, -1], [0, -2], [-1, -1], [0, 0]]
radii = [0, 1, 1, 1, 0, -1, -1, -1])"),
              {"bead.velocity=[5, 0]"});
  const Simulation simulation = run(scene, (4 + 3 * pi + 0.5) / 5);
  EXPECT_LT(norm(simulation.body(0).position - Vec{1.5, 0}), 2e-3);
  EXPECT_NEAR(simulation.body(0).velocity.x, 5, 1e-3);
  EXPECT_EQ(simulation.summary().collisions, 0U);
}

TEST(SoftBead, IsFlungAlongATurningWireAndStopsAtItsEnd) {
  const Scene scene =
      jointed(2, bead_on_a_wire + std::string("points = [[0, 0], [3, 0]]\nrotate = {center = [0, 0], rate = 2}"),
              {"bead.velocity=[0, 2]"});
  Simulation simulation = run(scene, 0.6);
  EXPECT_NEAR(norm(simulation.body(0).position), std::cosh(1.2), 1e-4);
  EXPECT_NEAR(simulation.summary().energy.work, 4 * squared(std::sinh(1.2)), 2e-3);
  simulation.advance_to(1.2);
  EXPECT_NEAR(norm(simulation.body(0).position), 3 + 12 / 1e6, 1e-7);
  EXPECT_NEAR(number(simulation, "walls.wire.angular_impulse"), -2 * (9 - 1), 1e-3);
  EXPECT_TRUE(balances(simulation, 1e-3));
}

TEST(SoftBead, KeepsAtACornerTheSpeedThatLiesAlongTheNextPiece) {
  for (const auto& [last, speed] : {std::pair{"[5, 4]", 3.0}, {"[-1, 4]", 0.0}}) {
    const std::string wire = "points = [[0, 0], [2, 0], " + std::string(last) + "]";
    const Simulation simulation = run(jointed(2, bead_on_a_wire + wire, {"bead.velocity=[5, 0]"}), 0.3);
    EXPECT_NEAR(norm(simulation.body(0).velocity), speed, 0.01);
    EXPECT_TRUE(balances(simulation, 2e-3));
  }
}

TEST(SoftBead, WindsDownACylinder) {
  const Scene scene = jointed(3, R"(world = {gravity = [0, 0, -10]}
wall = [{name = "tube", center = [0, 0, 0], axis = [0, 0, 1], radius = 1}]
body = [{name = "bead", radius = 0.1, mass = 1, position = [1, 0, 0], velocity = [0, 3, 0]}]
joint = [{kind = "bead", from = "tube", to = "bead"}])");
  EXPECT_LT(norm(run(scene, 1).body(0).position - Vec{std::cos(3.0), std::sin(3.0), -5}), 1e-3);
}

}  // namespace
}  // namespace carom::test
