#include <complex>

#include "support/draw.hpp"
#include "support/support.hpp"

// Friction and rolling resistance of soft contacts, against rigid-body mechanics.

namespace carom::test {
namespace {

/// At its resting overlap m g / k.
constexpr std::string_view on_a_floor = R"(dimensions = 3
run = {contacts = "soft", step = 1e-4}
world = {gravity = [0, 0, -10]}
contact = {stiffness = 1e6, restitution = 0.5, friction = 0.25}
wall = [{name = "floor", point = [0, 0, 0], normal = [0, 0, 1]}]
body = [{name = "ball", diameter = 1, mass = 1, position = [0, 0, 0.49999]}])";

constexpr std::string_view pyramid = R"(dimensions = 2
run = {contacts = "soft"}
world = {gravity = [0, -10]}
contact = {stiffness = 1e6, restitution = 0.2, friction = 0.3}
wall = [{point = [0, 0], normal = [0, 1]}]
body = [{diameter = 1, mass = 1, position = [-0.5005, 0.5]}, {diameter = 1, mass = 1, position = [0.5005, 0.5]},
        {name = "top", diameter = 1, mass = 1, position = [0, 1.36574]}])";

TEST(SoftFriction, ASphereSlidesThenRollsAtFiveSevenths) {
  const Scene scene = scene_of(on_a_floor, {"ball.velocity=[2.1, 2.8, 0]"});
  EXPECT_NEAR(number(run(scene, 0.2), "ball.speed"), 3.5 - 2.5 * 0.2, 1e-3);
  const Simulation rolling = run(scene, 1);
  EXPECT_NEAR(norm(rolling.body(0).velocity - Vec{1.5, 2}), 0, 1e-3);
  EXPECT_NEAR(norm(rolling.body(0).spin - Vec{-4, 3}), 0, 1e-3);
  EXPECT_NEAR(rolling.summary().energy.dissipated, 2.0 / 7 * 3.5 * 3.5 / 2, 1e-3);
  EXPECT_TRUE(balances(rolling, 1e-6));
}

TEST(SoftFriction, AnElasticImpactThatSticksReversesTheSlip) {
  const Simulation simulation = run(scene_of(on_a_floor, {"world.gravity.z=0", "contact.restitution=1", "run.step=1e-5",
                                                          "ball.position.z=0.51", "ball.velocity=[0.35, 0, -1]"}),
                                    0.02);
  EXPECT_NEAR(simulation.body(0).velocity.x, 0.35 * 3 / 7, 1e-3);
  EXPECT_NEAR(simulation.summary().energy.dissipated, 0, 1e-6);
}

TEST(SoftFriction, APyramidStandsOnlyAboveTheTangentOf15Degrees) {
  EXPECT_NEAR(number(run(scene_of(pyramid), 2), "top.position.y"), 1.3657, 1e-3);
  EXPECT_LT(number(run(scene_of(pyramid, {"contact.friction=0.24"}), 2), "top.position.y"), 1);
}

TEST(SoftFriction, AnEditKeepsWhatFrictionHolds) {
  Simulation simulation = run(scene_of(pyramid), 0.5);
  const double height = number(simulation, "top.position.y");
  // If each edit let the springs go, the pyramid would creep by their stretch, some 1e-5, every time.
  for (int edit = 0; edit < 50; ++edit) {
    simulation.set("world.drag", 1e-6 * edit);
    simulation.advance(0.005);
  }
  EXPECT_NEAR(number(simulation, "top.position.y"), height, 1e-8);
  simulation.set("contact.friction", 0.1);
  simulation.advance(0.5);
  EXPECT_LT(number(simulation, "top.position.y"), 1.3);
  EXPECT_TRUE(balances(simulation, 1e-4));
}

TEST(SoftFriction, RollingResistanceBrakesInFullAndThenHolds) {
  const Scene scene = scene_of(on_a_floor, {"contact.rolling_friction=0.14", "ball.velocity.x=1", "ball.spin.y=2"});
  EXPECT_NEAR(number(run(scene, 0.5), "ball.velocity.x"), 1 - 0.5 * 1.4 * 5 / 7, 1e-3);
  const Simulation stopped = run(scene, 1.5);
  EXPECT_NEAR(stopped.body(0).position.x, 0.5, 1e-3);
  EXPECT_TRUE(balances(stopped, 1e-5));

  const auto speed_under = [](const char* pull) {
    return number(run(scene_of(on_a_floor, {"contact.rolling_friction=0.14", pull}), 1), "ball.speed");
  };
  EXPECT_NEAR(speed_under("world.gravity.x=1"), 0, 1e-6);
  EXPECT_NEAR(speed_under("world.gravity.x=2.1"), (2.1 - 1.4) * 5 / 7, 3e-3);
}

TEST(SoftFriction, TheSpringTurnsWithItsContact) {
  // Two spheres, held together by a spring, rub to and fro while they turn about the line between them.
  const Simulation simulation = run(scene_of(R"(dimensions = 3
run = {contacts = "soft", step = 2e-5}
contact = {stiffness = 1e6, tangential_stiffness = 1e3, friction = 5}
body = [{name = "a", diameter = 1, mass = 1, position = [0, 0, 0], spin = [0.01, 0, 60]},
        {name = "b", diameter = 1, mass = 1, position = [0, 0, 0.9999], spin = [0.01, 0, 60]}]
spring = [{from = "a", to = "b", stiffness = 100.01, length = 0}])"),
                                    0.05);

  // Small motions across that line, as complex numbers. Multiplying by i is a quarter turn.
  using Across = std::complex<double>;
  constexpr Across i(0, 1);
  constexpr double dt = 1e-7;
  Across spin = 0.01;
  Across apart;
  Across parting;
  Across friction;
  for (int step = 0; step < 500'000; ++step) {
    const Across slip = parting + i * spin - 60.0 * i * apart;
    friction += dt * (1e3 * slip + 60.0 * i * friction);
    parting -= dt * 2 * friction;
    spin += dt * 5 * i * friction;
    apart += dt * parting;
  }
  EXPECT_NEAR(simulation.body(0).spin.x, spin.real(), 3e-5);
  EXPECT_NEAR(simulation.body(0).spin.y, spin.imag(), 3e-5);
}

RC_GTEST_PROP(SoftFriction, NoImpactGainsEnergyOrAngularMomentum, ()) {
  Scene scene;
  scene.dimensions = 3;
  scene.run.contacts = Contacts::soft;
  scene.contact = {.restitution = one_in(2) ? 1 : draw(0.1, 1), .friction = draw(0, 2)};
  scene.contact.law = one_in(2) ? Law::hertz : Law::linear;
  scene.contact.rolling_friction = one_in(2) ? 0 : draw(0, 0.5);
  scene.materials = {{.name = "default", .youngs_modulus = 1e6}};
  const auto any = [] { return Vec{draw(-3, 3), draw(-3, 3), draw(-3, 3)}; };
  const double diameter = draw_log(0.3, 3);
  const double reach = (1 + diameter) / 2;
  const double aim = reach * (one_in(2) ? draw(0, 0.99) : 1 - draw_log(1e-3, 0.1));
  const Vec start{std::sqrt(reach * reach - aim * aim) + 0.001, aim};
  scene.bodies = {{.velocity = {1}, .spin = any(), .diameter = 1},
                  {.position = start, .spin = any(), .diameter = diameter}};

  const auto angular_momentum = [](const Simulation& simulation) {
    Vec total;
    for (std::size_t i = 0; i < 2; ++i) {
      const BodyState body = simulation.body(i);
      total += body.mass * (cross(body.position, body.velocity) + body.diameter * body.diameter / 10 * body.spin);
    }
    return total;
  };
  const Simulation simulation = run(scene, 0.3);
  const Summary summary = simulation.summary();
  RC_ASSERT(summary.collisions >= 1U);
  RC_ASSERT(summary.energy.total < summary.energy.initial * (1 + 1e-3));
  RC_ASSERT(summary.energy.dissipated > -1e-12);
  RC_ASSERT(summary.energy.error < 5e-3);
  RC_ASSERT(norm(angular_momentum(simulation) - angular_momentum(Simulation(scene))) < 1e-9);
}

TEST(SoftFriction, TheLedgerIsOfSecondOrder) {
  for (const char* law : {"contact.law=linear", "contact.law=hertz"}) {
    // It starts pressed and sliding, and ends so, since a contact's start and end are not smooth.
    const auto error_at = [&](const char* step) {
      const Scene scene = scene_of(std::string(on_a_floor) + "\nmaterial = {default = {youngs_modulus = 2e7}}",
                                   {law, step, "ball.position.z=0.4999", "ball.velocity.x=1e-3",
                                    "contact.restitution=0.7", "contact.friction=5", "world.gravity.z=-60"});
      return run(scene, 0.004).summary().energy.error;
    };
    EXPECT_NEAR(error_at("run.step=4e-5") / error_at("run.step=2e-5"), 4, 0.5) << law;
  }
}

TEST(SoftStep, FollowsALightBodyThatTouchesManyOthers) {
  Scene scene = scene_of(R"(dimensions = 2
run = {contacts = "soft"}
contact = {stiffness = 1e4, restitution = 0.1}
body = [{diameter = 29, mass = 0.1, position = [0, 0], velocity = [0.01, 0]}])");
  for (int k = 0; k < 90; ++k) {
    const Vec place = 14.99 * Vec{std::cos(2 * pi * k / 90), std::sin(2 * pi * k / 90)};
    scene.bodies.push_back({.position = place, .diameter = 1, .fixed = true});
  }
  EXPECT_LT(norm(run(scene, 0.2).body(0).velocity), 1e-6);
}

TEST(SoftPairs, EachPairOfMaterialsFollowsItsOwnRule) {
  const Simulation simulation = run(scene_of(R"(dimensions = 2
run = {contacts = "soft"}
contact = {stiffness = 1e5, restitution = 0.9}
material = {rubber = {}}
pair = [{between = ["wall", "rubber"], restitution = 0.5, friction = 0.1, stiffness = 4e7}]
wall = [{point = [0, 0], normal = [0, 1]}]
body = [{diameter = 1, mass = 1, position = [0, 0.6], velocity = [5, -1]},
        {diameter = 1, mass = 1, position = [3, 0.6], velocity = [5, -1], material = "rubber"}])"),
                                    0.2);
  EXPECT_NEAR(norm(simulation.body(0).velocity - Vec{5, 0.9}), 0, 2e-3);
  EXPECT_NEAR(norm(simulation.body(1).velocity - Vec{5 - 0.1 * 1.5, 0.5}), 0, 2e-3);
  EXPECT_NEAR(simulation.summary().contact_time.value_or(0), pi * std::sqrt(1 / 4e7), 1e-12);
}

}  // namespace
}  // namespace carom::test
