#include <fmt/core.h>

#include "math/rotation.hpp"
#include "soft/bonds/beam.hpp"
#include "support/draw.hpp"
#include "support/support.hpp"

// Bonds against the theory of beams.

namespace carom::test {
namespace {

constexpr std::string_view dimer = R"(dimensions = 3
run = {contacts = "soft"}
bond = [{gap = 0.3, youngs_modulus = 1e4}]
body = [{name = "a", diameter = 0.8, mass = 1, position = [0, 0, 0]},
        {name = "b", diameter = 0.8, mass = 1, position = [1, 0, 0]}])";

// Of that beam, whose length is 1, and of its spheres.
constexpr double radius = 0.4;
constexpr double area = pi * radius * radius;
constexpr double second_moment = area * radius * radius / 4;
constexpr double stretching = 1e4 * area;
constexpr double bending = 1e4 * second_moment;
constexpr double twisting = 1e4 / 2.6 * 2 * second_moment;
constexpr double inertia = 0.4 * radius * radius;

/// So many of those beams in a row, clamped at s0.
Scene cantilever(int bonds, const std::vector<std::string>& settings) {
  std::string text = "dimensions = 3\nrun = {contacts = \"soft\"}\nbond = [{gap = 0.3, youngs_modulus = 1e4}]\n";
  for (int k = 0; k <= bonds; ++k) {
    text += fmt::format("[[body]]\nname = \"s{0}\"\ndiameter = 0.8\nmass = 1\nposition = [{0}, 0, 0]\nfixed = {1}\n", k,
                        k == 0);
  }
  return scene_of(text, settings);
}

Vec draw_vector(double size) { return {draw(-size, size), draw(-size, size), draw(-size, size)}; }

RC_GTEST_PROP(Bond, PutsUpTheGradientOfItsEnergyHoweverFarItIsBent, ()) {
  const BondRule rule{.youngs_modulus = 100, .shear_modulus = 40};
  BondElement bond{0, 1, 0, 1.3, 0.4, {draw_vector(1), draw_vector(1)}, BondStrain::unstrained({1.2, 0.5, 0})};
  for (const Index body : {0, 1}) bond.turn_end(body, rotation_by(draw_vector(0.7)));
  bond.strain.span += draw_vector(0.4);
  const soft::Beam beam(bond, rule);
  const soft::BondWrench wrench = beam.wrench(bond);

  const Vec shift = draw_vector(1);
  const Vec turn_a = draw_vector(1);
  const Vec turn_b = draw_vector(1);
  const auto energy_after = [&](double share) {
    BondElement moved = bond;
    moved.turn_end(0, rotation_by(share * turn_a));
    moved.turn_end(1, rotation_by(share * turn_b));
    moved.strain.span += share * shift + (moved.arms.to - bond.arms.to) - (moved.arms.from - bond.arms.from);
    return beam.energy(moved.strain);
  };
  const double work = dot(wrench.force, shift) + dot(wrench.torque_on_a, turn_a) + dot(wrench.torque_on_b, turn_b);
  RC_ASSERT(std::abs((energy_after(-1e-5) - energy_after(1e-5)) / 2e-5 - work) < 1e-6);
  const Vec apart = bond.strain.span + bond.arms.from - bond.arms.to;
  RC_ASSERT(norm(cross(apart, wrench.force) + wrench.torque_on_a + wrench.torque_on_b) < 1e-12);
}

TEST(Bond, EachVibrationHasItsFrequencyAndTheDampingRatio) {
  struct Vibration {
    std::vector<std::string> start;
    std::string path;
    double frequency_squared;
  };
  const std::string against = fmt::format("{}", 2e-3 * inertia);  // which leaves no angular momentum
  const std::vector<Vibration> vibrations{
      {{"a.velocity.x=1e-3", "b.velocity.x=-1e-3"}, "a.velocity.x", 2 * stretching},
      {{"a.spin.x=1e-3", "b.spin.x=-1e-3"}, "a.spin.x", 2 * twisting / inertia},
      {{"a.spin.y=1e-3", "b.spin.y=-1e-3"}, "a.spin.y", 2 * bending / inertia},
      {{"a.spin.z=1e-3", "b.spin.z=1e-3", "a.velocity.y=" + against, "b.velocity.y=-" + against},
       "a.spin.z",
       3 * bending * (2 / inertia + 8)}};
  for (auto [settings, path, frequency_squared] : vibrations) {
    settings.insert(settings.end(), {"bond1.damping_ratio=0.2", "run.step=2e-5"});
    Simulation simulation(scene_of(dimer, settings));
    const double root = std::sqrt(1 - 0.2 * 0.2);
    for (const double angle : {1.5, 3.0, 7.0}) {
      simulation.advance_to(angle / std::sqrt(frequency_squared));
      const double share = std::exp(-0.2 * angle) * (std::cos(root * angle) - 0.2 / root * std::sin(root * angle));
      EXPECT_NEAR(number(simulation, path), 1e-3 * share, 2e-6) << path;
    }
    EXPECT_TRUE(balances(simulation, 1e-4)) << path;
  }
}

TEST(Bond, ACantileverStretchesBendsAndTwistsAsABeamDoes) {
  const Simulation simulation = run(cantilever(4, {"world.drag=4", "s4.force=[0.5, 0, -0.01]"}), 10);
  EXPECT_NEAR(simulation.body(4).position.x - 4, 0.5 * 4 / stretching, 1e-6);
  // A pull P stiffens it by the share 2 P L^2 / 5 E I.
  const double sag = 0.01 * 64 / (3 * bending) * (1 - 0.4 * 0.5 * 16 / bending);
  EXPECT_NEAR(simulation.body(4).position.z, -sag, 1e-3 * sag);
  EXPECT_TRUE(simulation.summary().balanced);

  // Two whole turns in each bond.
  const double torque = 4 * pi * twisting;
  const Simulation twisted =
      run(cantilever(1, {"bond1.damping_ratio=1", fmt::format("s1.torque=[{}, 0, 0]", torque)}), 0.4);
  EXPECT_NEAR(twisted.summary().energy.contact, torque * 4 * pi / 2, 1e-3 * torque);
}

TEST(Bond, AMomentRollsACantileverIntoAnArc) {
  const double moment = bending * (pi / 2) / 10;
  const Simulation simulation = run(
      cantilever(10, {"world.drag=1", "bond1.damping_ratio=0.3", fmt::format("s10.torque=[0, 0, {}]", moment)}), 20);
  EXPECT_LT(norm(simulation.body(10).position - 20 / pi * Vec{1, 1, 0}), 0.06);  // so bent, it is 0.5% stiffer
  EXPECT_TRUE(simulation.summary().balanced);
}

TEST(Bond, RigidMotionIsNotDamped) {
  // Two spheres turn steadily about any axis across their bond.
  Simulation simulation(scene_of(dimer, {"bond1.damping_ratio=1", "a.spin=[0, 3, 4]", "b.spin=[0, 3, 4]",
                                         "a.velocity=[7, -2, 1.5]", "b.velocity=[7, 2, -1.5]"}));
  simulation.advance_to(1);  // by when it has stretched
  const Energy early = simulation.summary().energy;
  simulation.advance_to(6);
  const Energy late = simulation.summary().energy;
  EXPECT_NEAR(late.dissipated, early.dissipated, 1e-12);
  EXPECT_NEAR(late.total, early.total, 1e-6);
  EXPECT_NEAR(norm(simulation.body(0).spin), 5, 0.03);
}

TEST(Bond, TheOrderOfItsBodiesDoesNotMatter) {
  Scene scene = scene_of(dimer, {"a.mass=3", "a.diameter=0.7", "b.position=[0.6, 0.7, 0.2]", "a.spin=[20, -9, 14]",
                                 "b.spin=[-8, 30, 2]", "b.velocity=[1, -2, 3]", "bond1.damping_ratio=0.02"});
  const Simulation forward = run(scene, 0.5);
  std::swap(scene.bodies[0], scene.bodies[1]);
  const Simulation backward = run(scene, 0.5);
  for (const std::size_t body : {0, 1}) {
    EXPECT_LT(norm(forward.body(body).position - backward.body(1 - body).position), 1e-11);
    EXPECT_LT(norm(forward.body(body).spin - backward.body(1 - body).spin), 1e-9);
  }
  EXPECT_TRUE(balances(forward, 5e-3));
}

TEST(Bond, BreaksAtItsStrength) {
  struct Trial {
    std::string load;
    std::string strength;
    double stress;
    Breakage breakage;
  };
  const std::vector<Trial> trials{
      {"s1.force=[0.1, 0, 0]", "tensile", 0.1 / area, Breakage::tension},
      {"s1.force=[0, 0.1, 0]", "tensile", 0.1 * radius / second_moment, Breakage::tension},
      {"s1.force=[-0.5, 0.1, 0]", "tensile", 0.1 * radius / second_moment - 0.5 / area, Breakage::tension},
      {"s1.force=[0, 0, 0.1]", "shear", 0.1 / area, Breakage::shear},
      {"s1.torque=[0.1, 0, 0]", "shear", 0.1 * radius / (2 * second_moment), Breakage::shear}};
  for (const auto& [load, strength, stress, breakage] : trials) {
    Simulation simulation = run(cantilever(1, {load, "world.drag=30", "bond1.damping_ratio=0.7"}), 2);
    simulation.set("bond1." + strength + "_strength", 1.005 * stress);
    simulation.advance(0.01);
    const Summary before = simulation.summary();
    ASSERT_EQ(before.bonds, 1U) << load;
    simulation.set("bond1." + strength + "_strength", 0.995 * stress);
    simulation.advance(0.01);
    const Summary after = simulation.summary();
    EXPECT_EQ(after.bonds, 0U) << load;
    EXPECT_EQ(after.broken_bonds, 1U) << load;
    EXPECT_NEAR(after.energy.breakage, before.energy.contact, 1e-4 * before.energy.contact) << load;
    EXPECT_TRUE(after.balanced) << load;
    const std::vector<Event> events = simulation.take_events();
    ASSERT_EQ(events.size(), 1U) << load;
    EXPECT_EQ(events[0].breakage, breakage) << load;
    EXPECT_EQ(events[0].loss, after.energy.breakage) << load;
  }
}

TEST(Bond, WhatItHeldAsItSnappedIsLostAndIsOneEvent) {
  const Scene scene =
      scene_of(dimer, {"bond1.damping_ratio=0", "bond1.tensile_strength=50", "b.velocity.x=1", "run.step=1e-4"});
  const double frequency = std::sqrt(2 * stretching);
  const double time = std::asin(50e-4 * frequency) / frequency;
  const double held = stretching * squared(50e-4) / 2;
  for (const bool is_edited : {false, true}) {
    Simulation simulation = run(scene, time + 1e-6);  // which is between two steps
    if (is_edited) simulation.set("contact.restitution", 0.5);
    simulation.advance_to(0.1);
    const std::vector<Event> events = simulation.take_events();
    ASSERT_EQ(events.size(), 1U);
    EXPECT_NEAR(events[0].time, time, 1e-4);
    EXPECT_EQ(events[0].normal, (Vec{1, 0, 0}));
    EXPECT_NEAR(events[0].loss, held, 0.04 * held);
    const double parting = simulation.body(1).velocity.x - simulation.body(0).velocity.x;
    EXPECT_NEAR(squared(parting) / 4, 0.25 - events[0].loss, 1e-5);
    EXPECT_TRUE(balances(simulation, 1e-4));
  }
}

TEST(Bond, ItsForceIsShownWithTheContacts) {
  const Simulation simulation = run(cantilever(1, {"s1.force=[2, 0.01, 0]", "bond1.damping_ratio=0.7"}), 2);
  Vec total;
  for (const BodyForce& force : simulation.forces()) total += force.force;
  EXPECT_LT(norm(total), 1e-6);
  EXPECT_NEAR(simulation.contact_loads()[1], 2, 1e-3);
}

TEST(Bond, HoldsAcrossPeriodicSidesAndAddsToThePressure) {
  const Scene scene = scene_of(dimer, {"world.min=[-0.2, -1, -1]", "world.max=[2.8, 1, 1]", "world.boundary=periodic",
                                       "b.position=[2, 0, 0]", "a.velocity=[-3, 0, 0]", "b.velocity=[-3, 0, 0]"});
  Simulation simulation = run(scene, 2.3);
  EXPECT_EQ(simulation.summary().bonds, 1U);
  EXPECT_LT(simulation.summary().energy.contact, 1e-18);

  // By the virial theorem, the bond's pull takes from the pressure all that the turning adds.
  simulation = run(scene_of(dimer, {"world.min=[-2, -2, -2]", "world.max=[2, 2, 2]", "world.boundary=periodic",
                                    "a.velocity.y=-1", "b.velocity.y=1", "a.spin.z=2", "b.spin.z=2"}),
                   5);
  EXPECT_NEAR(simulation.summary().pressure.value_or(1), 0, 0.01 * 2 / (3 * 64));
}

TEST(Bond, GoesDownASinkWithItsBody) {
  Scene scene = cantilever(3, {"s3.force=[0, 0, -3]"});
  scene.sinks.push_back({{2.5, -1, -1}, {4, 1, -0.15}});
  const Summary summary = run(scene, 1).summary();
  EXPECT_EQ(summary.removed, 1U);
  EXPECT_EQ(summary.bonds, 2U);
  EXPECT_EQ(summary.broken_bonds, 0U);
  EXPECT_LT(summary.energy.error, 2e-3);
}

constexpr std::string_view cross_of_rods = R"(dimensions = 3
run = {contacts = "soft"}
shape.rod = {spheres = [[-0.6, 0, 0, 0.4], [0, 0, 0, 0.4], [0.6, 0, 0, 0.4]]}
bond = [{gap = 0.3, youngs_modulus = 1e4}]
body = [{name = "a", shape = "rod", mass = 1, position = [0, 0, 0]},
        {name = "b", shape = "rod", mass = 2, position = [0.6, 0.6, 1], orientation = [1, 0, 0, 1]}])";

TEST(Bond, ClumpsThatItJoinsTumbleAsOne) {
  Simulation simulation(scene_of(cross_of_rods, {"a.spin=[3, 2, -1]", "b.velocity=[0.5, -1, 0]"}));
  simulation.advance_to(8);
  const BodyState a = simulation.body(0);
  const BodyState b = simulation.body(1);
  EXPECT_LT(norm(rotated_back(b.position - a.position, a.orientation) - Vec{0.6, 0.6, 1}), 0.01);
  const std::array<Vec, 2> ends = simulation.bonds().at(0).ends;
  EXPECT_LT(norm(ends[0] - a.position - rotated({0.6, 0, 0}, a.orientation)), 1e-9);
  EXPECT_LT(norm(ends[1] - b.position - rotated({-0.6, 0, 0}, b.orientation)), 1e-9);
  EXPECT_TRUE(balances(simulation, 5e-3));
}

TEST(Bond, AnEditThatTurnsABodyTwistsIt) {
  Simulation simulation = run(
      scene_of(cross_of_rods, {"a.position=[0, 0, 0]", "b.position=[2.2, 0, 0]", "b.orientation=[1, 0, 0, 0]"}), 0.01);
  simulation.set("b.orientation", Value::List{std::cos(0.15), std::sin(0.15), 0.0, 0.0});
  EXPECT_NEAR(simulation.summary().energy.contact, twisting * 0.3 * 0.3 / 2, 1e-9);
  simulation.advance(0.5);
  EXPECT_TRUE(simulation.summary().balanced);
}

TEST(Bond, EditsOfABondedClumpKeepTheBooksOrAreRefused) {
  Simulation simulation = run(scene_of(R"(dimensions = 3
run = {contacts = "soft"}
contact = {stiffness = 1e4}
shape.rod = {spheres = [[0, 0, 0, 0.3], [0.5, 0, 0, 0.3], [1, 0, 0, 0.3]]}
bond = [{gap = 0.2, youngs_modulus = 1e4}]
body = [{name = "a", shape = "rod", position = [0, 0, 0], fixed = true}, {name = "b", shape = "rod", position = [1.7, 0, 0]}])"),
                              0.01);
  EXPECT_THAT(refusal([&] { simulation.set("b.diameter", 0.2); }), HasSubstr("b has a bond"));
  EXPECT_THAT(refusal([&] { simulation.set("b.shape", "sphere"); }), HasSubstr("b has a bond"));
  EXPECT_THAT(refusal([&] { simulation.set("b.position.x", 1); }), HasSubstr("no length"));
  simulation.hold(1, {2, 0.3, 0.1});
  simulation.advance(0.1);
  EXPECT_TRUE(simulation.summary().balanced);
}

TEST(Bond, ABlockAtRestBalances) {
  EXPECT_TRUE(run(scene_of(R"(dimensions = 3
run = {contacts = "soft"}
world = {min = [0, 0, 0], max = [0.1, 0.1, 0.1]}
material = {default = {density = 2500}}
bond = [{gap = 0.1, youngs_modulus = 1e6}]
fill = [{count = 20, diameter = 0.01}])"),
                  0.01)
                  .summary()
                  .balanced);
}

TEST(Bond, TheChosenStepAndStiffnessServeABlockThatLandsOnACorner) {
  for (const char* damping : {"bond1.damping_ratio=0", "bond1.damping_ratio=1"}) {
    Scene scene = scene_of(R"(dimensions = 3
run = {contacts = "soft"}
contact = {restitution = 0.5, friction = 0.5}
wall = [{point = [-0.32, -0.32, -0.32], normal = [1, 1, 1]}]
bond = [{gap = 0.5, youngs_modulus = 1e5}]
body = [{diameter = 1, mass = 1, position = [0, 0, 0]}])",
                           {damping});
    scene.bodies.clear();
    for (int k = 0; k < 64; ++k) {
      const std::array<int, 3> at{k % 4, k / 4 % 4, k / 16};
      scene.bodies.push_back({fmt::format("g{}", k), {1.0 * at[0], 1.0 * at[1], 1.0 * at[2]}, {-1, -1, -1}, {}, 1, 1});
    }
    const Summary summary = run(scene, 0.15).summary();
    EXPECT_GT(summary.momentum.total.x, 0) << damping;
    EXPECT_LT(summary.max_overlap, 0.02) << damping;
    EXPECT_LT(summary.energy.error, 2e-3) << damping;
    EXPECT_THAT(summary.warnings, IsEmpty()) << damping;
  }
}

TEST(Bond, OneThatIsFarTooSoftOrTooQuickIsNamed) {
  EXPECT_THAT(failure_of(cantilever(1, {"contact.stiffness=1", "s1.force=[1e6, 0, 0]"}), 1),
              AllOf(HasSubstr("a bond is stretched"), HasSubstr("youngs_modulus")));
  const Simulation hasty(scene_of(dimer, {"contact.stiffness=1", "run.step=0.01"}));
  EXPECT_THAT(hasty.warnings(), testing::Contains(HasSubstr("bond")));
}

}  // namespace
}  // namespace carom::test
