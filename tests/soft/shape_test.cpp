// Shapes and loads under soft contacts, against closed forms.
#include <fmt/core.h>

#include "math/elementary.hpp"
#include "support/polygons.hpp"
#include "support/support.hpp"

namespace carom::test {
namespace {

constexpr std::string_view soft_plane = R"(dimensions = 2
run = {contacts = "soft"}
shape.box = {size = [2, 1]}
shape.wheel = {points = [[1, 0], [-1, 0]], radii = [1, 1]}
)";

Scene soft_shapes(const std::string& rest, const std::vector<std::string>& settings = {}) {
  return scene_of(std::string(soft_plane) + rest, settings);
}

/// The moment of inertia of that box, for a mass of 1.
constexpr double box_inertia = 5.0 / 12;

TEST(SoftShapes, ACornerAndAFaceBounceWithTheRestitutionAskedFor) {
  for (const double e : {0.1, 0.5, 0.9, 1.0}) {
    for (const double angle : {0.0, 0.2, 0.9}) {
      for (const char* floor : {"world = {min = [-9, 0]}", "wall = [{points = [[-9, 0], [9, 0]]}]"}) {
        SCOPED_TRACE(fmt::format("{} at {} on {}", e, angle, floor));
        const Vec corner = rotated({angle > 0 ? -1.0 : 0.0, -0.5}, angle);
        const Simulation simulation = run(soft_shapes(fmt::format(R"({}
contact = {{restitution = {}, stiffness = 1e8}}
body = [{{shape = "box", mass = 1, position = [0, {}], angle = {}, velocity = [0, -1]}}])",
                                                                  floor, e, 0.001 - corner.y, angle)),
                                          0.003);
        const double impulse = (1 + e) / (1 + squared(corner.x) / box_inertia);
        EXPECT_NEAR(simulation.body(0).velocity.y, impulse - 1, 0.005);
        EXPECT_NEAR(simulation.body(0).spin.z, impulse * corner.x / box_inertia, 0.01);
        EXPECT_EQ(simulation.summary().collisions, 1);
      }
    }
  }
}

TEST(SoftShapes, AnEventHasThePointTheArmsAndTheSpins) {
  Simulation simulation = run(soft_shapes(R"(contact = {restitution = 0.5, friction = 0.05, stiffness = 1e8}
body = [{radius = 0.2, mass = 1, position = [0.6, 0.701], velocity = [1, -1]}, {shape = "box", mass = 1, position = [0, 0]}])"),
                              0.003);
  const std::vector<Event> events = simulation.take_events();
  ASSERT_EQ(events.size(), 1);
  const Event& event = events[0];
  // It slides throughout, and friction at the arm (0.6, 0.5) turns the box too.
  const double impulse = 1.5 / (2 + 0.6 * (0.6 + 0.05 * 0.5) / box_inertia);
  EXPECT_NEAR(event.impulse, impulse, 0.005);
  EXPECT_NEAR(event.friction_impulse, 0.05 * impulse, 0.001);
  EXPECT_LT(norm(event.normal - Vec{0, -1}), 1e-3);
  EXPECT_LT(norm(event.point - Vec{0.6, 0.5}), 0.002);
  EXPECT_LT(norm(event.side_a.arm - Vec{0, -0.2}), 0.002);
  EXPECT_LT(norm(event.side_b.arm - Vec{0.6, 0.5}), 0.002);
  EXPECT_NEAR(event.side_b.inertia, box_inertia, 1e-12);
  EXPECT_EQ(event.side_b.spin_before, 0);
  EXPECT_NEAR(event.side_b.spin_after, -impulse * 0.625 / box_inertia, 0.01);
  EXPECT_NEAR(event.loss, simulation.summary().energy.dissipated, 1e-12);
}

TEST(SoftShapes, EqualBoxesStackWithTheirCornersLevel) {
  const Simulation simulation = run(soft_shapes(R"(world = {min = [-9, 0], gravity = [0, -10]}
contact = {restitution = 0.1, stiffness = 1e5}
body = [{shape = "box", mass = 1, position = [0, 0.5]}, {shape = "box", mass = 1, position = [0, 1.5]},
        {shape = "box", mass = 1, position = [0, 2.5]}])"),
                                    0.5);
  // Each face is two springs.
  EXPECT_NEAR(simulation.body(2).position.y, 2.5 - (30 + 20 + 10) / 2e5, 1e-8);
  EXPECT_NEAR(simulation.body(2).position.x, 0, 1e-9);
  EXPECT_NEAR(simulation.body(2).angle, 0, 1e-9);
  EXPECT_THAT(simulation.contact_loads(), testing::Pointwise(testing::DoubleNear(1e-3), {50.0, 30.0, 10.0}));
  EXPECT_EQ(simulation.summary().touching, 3);
}

TEST(SoftShapes, FrictionHoldsABoxOnASlopeThroughAnEditOrLetsItSlide) {
  const std::string slope = R"(world = {min = [-9, 0], gravity = [4, -10]}
contact = {restitution = 0.2, friction = 0.45, stiffness = 1e6}
body = [{name = "box", shape = "box", mass = 1, position = [0, 0.5]}])";
  Simulation held = run(soft_shapes(slope), 0.3);
  const Vec rest = held.body(0).position;
  EXPECT_LT(std::abs(rest.x), 1e-4);
  held.set("contact.friction", 0.5);
  held.advance(0.3);
  EXPECT_LT(norm(held.body(0).position - rest), 1e-9);
  EXPECT_NEAR(run(soft_shapes(slope, {"contact.friction=0.1"}), 1).body(0).velocity.x, 4 - 0.1 * 10, 0.005);
}

TEST(SoftShapes, ABoxSlidesOverTheJointsOfWalls) {
  for (const char* walls :
       {"{points = [[-2, 0], [1.2, 0], [1.7, 1e-9], [2.1, 0], [9, 0]]}",
        "{points = [[-2, 0], [1.2, 0]]}, {points = [[1.7, 0], [1.2, 0]]}, {points = [[1.7, 0], [9, 0]]}",
        "{points = [[-2, 0], [1.2, 0]]}, {points = [[1.2, 0], [9, 0]]}, {points = [[1.2, 0], [1.2, -2]]}",
        "{points = [[0, -0.3], [1.2, 0], [3, -1]]}, {points = [[-2, 0], [9, 0]]}",
        "{points = [[-2, 0], [9, 0], [9, -1], [1.2, -1], [1.2, 0]]}",
        "{points = [[-2, 0], [9, 0]]}, {points = [[1.2, 0], [2, 0]]}",
        "{points = [[-2, 0], [2, 0]]}, {points = [[1.2, 0], [9, 0]]}"}) {
    SCOPED_TRACE(walls);
    const Simulation simulation = run(soft_shapes(fmt::format(R"(world = {{gravity = [0, -10]}}
contact = {{restitution = 0.2, stiffness = 1e4}}
wall = [{}]
body = [{{shape = "box", mass = 1, position = [0, 0.4995], velocity = [0.5, 0]}}])",
                                                              walls)),
                                      7);
    EXPECT_NEAR(simulation.body(0).velocity.x, 0.5, 1e-6);
    EXPECT_NEAR(simulation.body(0).position.y, 0.4995, 1e-7);
  }
}

TEST(SoftShapes, AFloorIsSolidUnderARampThatCurvesUpFromIt) {
  const std::string park = R"(world = {gravity = [0, -10]}
contact = {restitution = 0.2, stiffness = 1e6}
wall = [{points = [[-9, 0], [19, 0]]}, {points = [[0, 0], [8, 8]], radii = [8]}]
body = [{shape = "wheel", mass = 1, position = [-0.5, 1], velocity = [4, 0]}, {shape = "box", mass = 1, position = [9, 0.5]}])";
  const Simulation simulation = run(soft_shapes(park), 1);
  const BodyState wheel = simulation.body(0);
  EXPECT_NEAR(norm(wheel.position - Vec{0, 8}), 7, 1e-4);
  EXPECT_NEAR(squared(wheel.velocity) / 2 + 10 * (wheel.position.y - 1), 8, 1e-3);
  EXPECT_NEAR(simulation.body(1).position.y, 0.5 - 10 / 2e6, 1e-8);
}

TEST(SoftShapes, WhatTouchesToRoundingKeepsItsBooks) {
  const Simulation simulation = run(soft_shapes(R"(world = {min = [0, 0], max = [6, 6]}
shape.wedge = {points = [[0, 0], [1, 0], [0, 1]]}
body = [{shape = "wedge", position = [3.6666666666666665, 5.666666666666667], angle = 3.141592653589793},
        {shape = "box", position = [0.499999999999993, 2], angle = 1.5707963267948966},
        {shape = "box", position = [1.49999999999997, 2.7], angle = 1.5707963267948966}])"),
                                    0.2);
  EXPECT_TRUE(simulation.summary().balanced);
  EXPECT_LT(number(simulation, "angular_momentum.error"), 1e-3);
}

TEST(SoftShapes, AWheelOfArcsRollsLikeADisc) {
  const std::string wheel = R"(world = {min = [-9, 0], gravity = [3, -10]}
contact = {restitution = 0.2, friction = 1, stiffness = 1e6}
body = [{shape = "wheel", mass = 1, position = [0, 1]}])";
  const Simulation simulation = run(soft_shapes(wheel), 2);
  EXPECT_NEAR(simulation.body(0).velocity.x, 3 / 1.5 * 2, 1e-3);
  EXPECT_NEAR(simulation.body(0).angle, -4, 2e-3);
  EXPECT_NEAR(run(soft_shapes(wheel, {"contact.rolling_friction=0.15"}), 2).body(0).velocity.x, 2, 0.01);
}

TEST(SoftShapes, APlankRocksOnAHillOfArcsOrOfASpline) {
  std::string spline;
  for (int k = -8; k <= 8; ++k) spline += fmt::format("[{}, {}],", 3 * std::sin(0.1 * k), 3 * std::cos(0.1 * k) - 3);
  for (const std::string& hill :
       {std::string("points = [[3, -3], [-3, -3]], radii = [3]"), "smooth = true, points = [" + spline + "]"}) {
    // Its frequency is sqrt(g (R - h) / (I / m + h^2)), where h is half its height.
    const double frequency = std::sqrt(10 * 2.5 / (box_inertia + 0.25));
    const Simulation simulation = run(soft_shapes(fmt::format(R"(world = {{gravity = [0, -10]}}
contact = {{restitution = 0.2, friction = 1, stiffness = 1e7}}
wall = [{{{}}}]
body = [{{shape = "box", mass = 1, position = [0, 0.499999], spin = 0.1, velocity = [-0.05, 0]}}])",
                                                              hill)),
                                      pi / frequency);
    EXPECT_NEAR(simulation.body(0).spin.z, -0.1, 1e-3);
    EXPECT_NEAR(simulation.body(0).angle, 0, 2e-4);
  }
}

TEST(SoftShapes, ABeltOnTheFloorCarriesABox) {
  const Simulation simulation = run(soft_shapes(R"(world = {min = [-9, 0], gravity = [0, -10]}
contact = {restitution = 0.2, friction = 0.2, stiffness = 1e5}
wall = [{points = [[-9, 0], [9, 0]], velocity = [1, 0]}]
body = [{shape = "box", mass = 1, position = [0, 0.49995]}])"),
                                    1);
  EXPECT_NEAR(simulation.body(0).position.x, 0.75, 0.005);
  EXPECT_NEAR(simulation.summary().energy.work, 1, 0.005);
  EXPECT_TRUE(balances(simulation, 1e-3));
}

TEST(SoftShapes, ASpinningBladeHitsASpeckAndAnotherBlade) {
  for (const char* other : {"radius = 0.002", "shape = \"blade\", diameter = 0.04, angle = 1"}) {
    const Simulation simulation = run(soft_shapes(fmt::format(R"(shape.blade = {{size = [2, 0.004]}}
body = [{{shape = "blade", mass = 1, position = [0, 0], spin = 50}}, {{{}, mass = 0.3, position = [0.7, 0.4]}}])",
                                                              other)),
                                      0.012);
    EXPECT_GE(simulation.summary().collisions, 1);
    EXPECT_LT(simulation.body(0).spin.z, 45);
    EXPECT_LT(simulation.summary().max_overlap, 0.0004);
    EXPECT_TRUE(balances(simulation, 0.01));
  }
}

TEST(SoftShapes, WhatSticksTurnsAsOneBody) {
  const Simulation simulation = run(soft_shapes(R"(contact = {stick = true, stiffness = 1e7}
body = [{shape = "box", mass = 1, position = [0, 0]}, {shape = "box", mass = 1, position = [1.5, 1.01], velocity = [0, -1]}])"),
                                    0.1);
  // About their common centre, from which each is (0.75, 0.5).
  const double spin = -0.75 / (2 * (box_inertia + 0.8125));
  EXPECT_NEAR(simulation.body(0).spin.z, spin, 1e-3);
  EXPECT_NEAR(simulation.body(1).spin.z, spin, 1e-3);
  EXPECT_EQ(simulation.summary().collisions, 1);
  EXPECT_THAT(simulation.warnings(), IsEmpty());
}

TEST(SoftShapes, WhatHasNoAnswerIsNamed) {
  const std::string pair = R"(body = [{name = "a", shape = "box", mass = 1, position = [0, 0], velocity = [0, 9]},
{name = "b", shape = "box", mass = 1, position = [0.3, 1.1]}])";
  EXPECT_THAT(refusal([&] { run(soft_shapes(pair, {"material.default.youngs_modulus=1e7"}), 0); }),
              AllOf(HasSubstr("Hertz"), HasSubstr("contact.law")));
  EXPECT_THAT(refusal([&] { run(soft_shapes(pair, {"contact.stiffness=10", "b.position=[0.3, 0.1]"}), 0); }),
              HasSubstr("Move it clear"));
  EXPECT_THAT(refusal([&] { run(soft_shapes(pair, {"shape.box.size=[9, 0.1]", "b.angle=1"}), 0); }),
              HasSubstr("Move it clear"));
  EXPECT_THAT(failure_of(soft_shapes(pair, {"contact.stiffness=10"}), 1),
              HasSubstr("a and b are driven through each other"));
  EXPECT_THAT(run(soft_shapes(pair, {"contact.stiffness=2000"}), 0.1).warnings(),
              testing::Contains(HasSubstr("an overlap reached")));
}

TEST(SoftLoads, AThrustTurnsWithItsBody) {
  const Simulation simulation =
      run(soft_shapes(R"(body = [{radius = 1, mass = 2, position = [0, 1], spin = 2, thrust = [4, 0]}])"), 3);
  EXPECT_NEAR(simulation.body(0).angle, 6, 1e-12);
  EXPECT_LT(norm(simulation.body(0).velocity - Vec{std::sin(6.0), 1 - std::cos(6.0)}), 1e-3);
  EXPECT_TRUE(balances(simulation, 1e-12));
}

TEST(SoftLoads, TheStepKeepsUpWithATorque) {
  const Simulation simulation =
      run(soft_shapes(R"(body = [{radius = 1, mass = 2, position = [0, 0], thrust = [2, 0], torque = 2}])"), 40);
  // Fresnel's integrals of cos t^2 and sin t^2, from their limit and the first term of their tail.
  const double limit = std::sqrt(pi / 8);
  EXPECT_LT(norm(simulation.body(0).velocity - Vec{limit + std::sin(1600.0) / 80, limit - std::cos(1600.0) / 80}),
            2e-3);
}

TEST(SoftLoads, AForceAndATorqueActInSpaceAndPressWithinTheUsualOverlap) {
  const Simulation simulation = run(scene_of(R"(dimensions = 3
run = {contacts = "soft"}
world = {max = [9, 9, 9]}
body = [{diameter = 1, mass = 10, position = [0, 0, 0], force = [40, 0, 0], torque = [0, 1, 2]}])"),
                                    3);
  EXPECT_LT(norm(simulation.body(0).spin - Vec{0, 3, 6}), 1e-9);
  EXPECT_EQ(simulation.summary().collisions, 1);
  EXPECT_LT(simulation.summary().max_overlap, 0.01);
  EXPECT_TRUE(balances(simulation, 2e-3));
}

}  // namespace
}  // namespace carom::test
