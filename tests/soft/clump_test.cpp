// Clumps under soft contacts, against closed forms.
#include <fmt/core.h>

#include "math/rotation.hpp"
#include "support/support.hpp"

namespace carom::test {
namespace {

/// So many spheres of radius 0.5 in a line of length 4.
std::string rod_of(int count) {
  std::string spheres;
  for (int k = 0; k < count; ++k) spheres += fmt::format("[{}, 0, 0, 0.5],", 4.0 * k / (count - 1) - 2);
  return "dimensions = 3\nrun = {contacts = \"soft\"}\nshape.rod = {spheres = [" + spheres + "]}\n";
}

constexpr const char* with_a_floor = "world = {min = [-50, -50, 0]}\n";

const std::array<std::vector<std::string>, 2> both_laws{
    {{"contact.stiffness=1e8"}, {"contact.law=hertz", "material.default.youngs_modulus=1e10"}}};

Scene with_restitution(const std::string& text, std::vector<std::string> settings, double restitution) {
  settings.push_back(fmt::format("contact.restitution={}", restitution));
  return scene_of(text, settings);
}

TEST(SoftClumps, LandFlatWithTheirRestitutionHoweverFinelyTheyAreBuilt) {
  for (const auto& law : both_laws) {
    for (const int count : {2, 5, 33}) {
      for (const double e : {0.2, 0.7}) {
        SCOPED_TRACE(fmt::format("{}, {} spheres, e = {}", law[0], count, e));
        const Simulation landed = run(with_restitution(rod_of(count) + with_a_floor + R"(
body = [{shape = "rod", mass = 1, position = [0, 0, 0.5001], velocity = [0, 0, -1]}])",
                                                       law, e),
                                      0.004);
        EXPECT_NEAR(landed.body(0).velocity.z, e, 0.02 * e);
        EXPECT_EQ(landed.summary().collisions, 1U);
        EXPECT_TRUE(balances(landed, 0.01));

        const Simulation met = run(with_restitution(rod_of(count) + R"(
body = [{shape = "rod", mass = 1, position = [0, 0, 1.0001], velocity = [0, 0, -1]},
        {shape = "rod", mass = 3, position = [0, 0, 0]}])",
                                                    law, e),
                                   0.004);
        EXPECT_NEAR(met.body(0).velocity.z - met.body(1).velocity.z, e, 0.02 * e);
        EXPECT_EQ(met.summary().collisions, 1U);
        EXPECT_TRUE(balances(met, 0.01));
      }
    }
  }
}

TEST(SoftClumps, AHitOffCentreGivesTheImpulseOfRigidBodies) {
  // The rod's two spheres are apart, so its inertia is plain.
  constexpr double inertia = 2 * (4 + 0.4 * 0.25);
  for (const auto& law : both_laws) {
    for (const double e : {0.3, 1.0}) {
      const Simulation simulation = run(with_restitution(rod_of(2) + R"(
body = [{shape = "rod", mass = 2, position = [0, 0, 0], orientation = [0.8, 0.6, 0, 0]},
        {diameter = 1, mass = 5, position = [2, 1.0001, 0], velocity = [0, -1, 0]}])",
                                                         law, e),
                                        0.005);
      const double impulse = (1 + e) / (1.0 / 5 + 1.0 / 2 + 4 / inertia);
      EXPECT_NEAR(simulation.body(1).velocity.y, impulse / 5 - 1, 0.002);
      EXPECT_NEAR(simulation.body(0).spin.z, -2 * impulse / inertia, 0.002);
    }
  }
}

TEST(SoftClumps, OneThatLiesOnTheFloorReboundsFromAWallAsAsked) {
  const Simulation simulation = run(scene_of(rod_of(9) + R"(
world = {min = [-2.6, -9, 0], gravity = [0, 0, -1]}
contact = {stiffness = 1e6, restitution = 0.5}
body = [{shape = "rod", mass = 1, position = [0, 0, 0.5], velocity = [-1, 0, 0]}])"),
                                    0.2);
  EXPECT_NEAR(simulation.body(0).velocity.x, 0.5, 0.005);
  EXPECT_EQ(simulation.summary().touching, 1U);
}

TEST(SoftClumps, AFineOneComesToRestInAVice) {
  const std::string rod = rod_of(100) + R"(contact = {stiffness = 1e4, restitution = 0.1}
body = [{shape = "rod", mass = 1, position = [0, 0, 0], velocity = [0, 0, -0.1]})";
  std::string jaws = "shape.jaws = {spheres = [";
  for (int k = 0; k < 100; ++k) jaws += fmt::format("[{0}, 0, -0.999, 0.5], [{0}, 0, 0.999, 0.5],", 4.0 * k / 99 - 2);
  for (const std::string& vice :
       {std::string(
            "]\nwall = [{point = [0, 0, -0.499], normal = [0, 0, 1]}, {point = [0, 0, 0.499], normal = [0, 0, -1]}]"),
        ", {shape = \"jaws\", fixed = true, position = [0, 0, 0]}]\n" + jaws + "]}"}) {
    const Simulation simulation = run(scene_of(rod + vice), 0.02);
    EXPECT_NEAR(simulation.body(0).velocity.z, 0, 1e-3);
    EXPECT_LE(simulation.summary().collisions, 2U);
    EXPECT_GT(simulation.summary().energy.dissipated, 0);
  }
}

TEST(SoftClumps, TheChosenStepFollowsABallThatMeetsManyOfTheirSpheres) {
  for (const auto& law : both_laws) {
    const Simulation simulation = run(with_restitution(rod_of(1000) + R"(
body = [{diameter = 1, mass = 1, position = [0, 0, 1.0001], velocity = [0, 0, -1]},
        {shape = "rod", fixed = true, position = [0, 0, 0]}])",
                                                       law, 0.5),
                                      0.002);
    EXPECT_NEAR(simulation.body(0).velocity.z, 0.5, 0.03);
    EXPECT_TRUE(balances(simulation, 0.01));
  }
}

TEST(SoftClumps, ThoseThatSlideIntoASinkLeaveTheFloorAndEachOther) {
  const Simulation simulation = run(scene_of(rod_of(3) + R"(
world = {min = [-9, -9, 0], gravity = [0, 0, -1]}
contact = {stiffness = 1e4, restitution = 0.5, friction = 0.01}
sink = [{min = [0.5, -9, 0], max = [9, 9, 1]}]
body = [{shape = "rod", mass = 1, position = [0, 0, 0.5], velocity = [1, 0, 0]},
        {shape = "rod", mass = 1, position = [0, 0, 1.5], velocity = [1, 0, 0]}])"),
                                    2);
  EXPECT_EQ(simulation.summary().removed, 2U);
  EXPECT_EQ(simulation.summary().touching, 0U);
  EXPECT_TRUE(balances(simulation, 0.01));
}

TEST(SoftClumps, OneOfASingleSphereMovesAsThatSphereDoes) {
  const std::string text = R"(dimensions = 3
run = {contacts = "soft", step = 1e-4}
world = {min = [0, 0, 0], max = [3, 3, 3], gravity = [1, 0, -9]}
contact = {stiffness = 1e5, restitution = 0.6, friction = 0.4, rolling_friction = 0.05}
shape.one = {spheres = [[1, 2, 3, 0.5]]}
body = [{name = "a", diameter = 1, mass = 1, position = [1, 1.2, 1], velocity = [2, 0, 0], spin = [3, 0, 8]},
        {name = "b", diameter = 1.2, mass = 2, position = [2.3, 1.5, 0.8]}])";
  const Simulation plain = run(scene_of(text), 0.8);
  const Simulation clumped = run(scene_of(text, {"a.shape=one"}), 0.8);
  EXPECT_GT(plain.summary().collisions, 3U);
  EXPECT_EQ(clumped.summary().collisions, plain.summary().collisions);
  for (const std::size_t body : {0, 1}) {
    EXPECT_LT(norm(clumped.body(body).position - plain.body(body).position), 1e-6);
    EXPECT_LT(norm(clumped.body(body).spin - plain.body(body).spin), 1e-5);
  }
}

/// Euler's equations and q' = q w / 2 in the principal axes, by the midpoint rule in tiny steps.
Quaternion tumbled(const Vec& inertia, Vec spin, double time) {
  const auto change_of = [&](const Vec& w) {
    const Vec torque = cross({inertia.x * w.x, inertia.y * w.y, inertia.z * w.z}, w);
    return Vec{torque.x / inertia.x, torque.y / inertia.y, torque.z / inertia.z};
  };
  constexpr int steps = 100'000;
  const double step = time / steps;
  Quaternion turn;
  for (int k = 0; k < steps; ++k) {
    const Vec midway = spin + step / 2 * change_of(spin);
    spin += step * change_of(midway);
    turn = turn * rotation_by(step * midway);
  }
  return turn;
}

TEST(SoftClumps, TumbleAsEulersEquationsSayAtAnyScale) {
  // Four balls of radius 0.4, at 2 along x and at 1 along y.
  const Quaternion expected = tumbled(Vec{0.5, 2, 2.5} + 0.064 * Vec{1, 1, 1}, {0.3, 3, 0.1}, 4);
  for (const auto& [size, rate] : {std::pair{1.0, 1.0}, {1e-6, 1e6}, {1e4, 1e-9}}) {
    const Scene scene = scene_of(fmt::format(R"(dimensions = 3
run = {{contacts = "soft", step = {}}}
shape.cross = {{spheres = [[2, 0, 0, 0.4], [-2, 0, 0, 0.4], [0, 1, 0, 0.4], [0, -1, 0, 0.4]]}}
body = [{{shape = "cross", diameter = {}, position = [0, 0, 0], spin = [{}, {}, {}]}}])",
                                             1e-3 / rate, size, 0.3 * rate, 3 * rate, 0.1 * rate));
    const Simulation simulation = run(scene, 4 / rate);
    EXPECT_LT(norm(turn_of(simulation.body(0).orientation * inverse(expected))), 1e-4) << size;
    EXPECT_TRUE(balances(simulation, 1e-5));
  }
}

TEST(SoftClumps, APinStaysAtItsPointOfOneThatSwingsAndSpins) {
  const Simulation simulation = run(scene_of(R"(dimensions = 3
run = {contacts = "soft"}
world = {gravity = [0, 0, -10]}
contact = {stiffness = 1e6}
shape.cross = {spheres = [[2, 0, 0, 0.4], [-2, 0, 0, 0.4], [0, 1, 0, 0.4], [0, -1, 0, 0.4]]}
body = [{name = "a", shape = "cross", mass = 1, position = [0, 0, 0], spin = [6, 3, 0]}]
joint = [{kind = "pin", from = [1, 0.5, 0], to = "a"}])"),
                                    3);
  const BodyState body = simulation.body(0);
  EXPECT_GT(norm(body.position), 0.3);
  EXPECT_LT(norm(body.position + rotated({1, 0.5, 0}, body.orientation) - Vec{1, 0.5, 0}), 2e-4);
  EXPECT_TRUE(balances(simulation, 0.002));
}

TEST(SoftClumps, AThrustTurnsWithItsBody) {
  const Simulation simulation = run(scene_of(rod_of(2) + R"(
body = [{shape = "rod", mass = 1, position = [0, 0, 0], spin = [0, 0, 1], thrust = [1, 0, 0]}])"),
                                    pi);
  EXPECT_LT(norm(simulation.body(0).velocity - Vec{0, 2, 0}), 0.005);
}

TEST(SoftClumps, StickOnceWhereTheyMeet) {
  const Simulation simulation = run(scene_of(rod_of(5) + with_a_floor + R"(
contact = {stick = true, stiffness = 1e6}
body = [{shape = "rod", mass = 1, position = [0, 0, 2.1], velocity = [0, 0, -2]},
        {shape = "rod", mass = 1, position = [0, 0, 1]}])"),
                                    1);
  EXPECT_EQ(simulation.summary().collisions, 2U);
  EXPECT_EQ(simulation.summary().touching, 2U);
  EXPECT_NEAR(simulation.body(0).position.z, 1.5, 0.02);
  EXPECT_TRUE(balances(simulation, 0.02));
}

TEST(SoftClumps, SlideOverAMeshAndAcrossPeriodicSidesAsOnAPlane) {
  const Simulation simulation = run(scene_of(R"(dimensions = 3
run = {contacts = "soft", step = 2e-4}
world = {min = [0, 0, -1], max = [5, 5, 9], boundary = ["periodic", "periodic", "open"], gravity = [0, 0, -10]}
contact = {stiffness = 1e5, restitution = 0.3, friction = 0.1}
shape.raft = {spheres = [[0.6, 0, 0, 0.4], [-0.4, 0.5, 0, 0.4], [-0.4, -0.5, 0, 0.4]]}
body = [{shape = "raft", mass = 1, position = [3.5, 4, 0.4], velocity = [4, 3, 0]}]
wall = [{triangles = [[[0, 0, 0], [5, 0, 0], [5, 5, 0]], [[0, 0, 0], [5, 5, 0], [0, 5, 0]]]}])"),
                                    1);
  EXPECT_LT(norm(simulation.body(0).velocity - 0.8 * Vec{4, 3, 0}), 0.005);
  EXPECT_EQ(simulation.summary().collisions, 1U);
}

TEST(SoftClumps, FrictionHoldsAStackThroughAnEdit) {
  Simulation simulation = run(scene_of(R"(dimensions = 3
run = {contacts = "soft"}
world = {min = [-9, -9, 0], gravity = [2, 0, -10]}
contact = {stiffness = 1e4, restitution = 0.1, friction = 0.8}
shape.raft = {spheres = [[1, 1, 0, 0.5], [1, -1, 0, 0.5], [-1, 1, 0, 0.5], [-1, -1, 0, 0.5]]}
body = [{shape = "raft", mass = 1, position = [0, 0, 0.5]}, {shape = "raft", mass = 1, position = [0, 0, 1.5]}])"),
                              2);
  const Vec before = simulation.body(1).position;
  simulation.set("contact.friction", 0.9);
  simulation.advance(0.02);
  EXPECT_LT(norm(simulation.body(1).position - before), 1e-6);
}

TEST(SoftClumps, OverlapsAreJudgedByTheirSpheres) {
  const auto crossed_at = [](double height) {
    return rod_of(5) + fmt::format(R"(body = [{{shape = "rod", position = [0, 0, 0], velocity = [0, 0, 0.1]}},
{{shape = "rod", position = [0, 0, {}], orientation = [1, 0, 0, 1]}}])",
                                   height);
  };
  EXPECT_EQ(refusal_of(crossed_at(1.01)), "accepted");
  EXPECT_THAT(refusal_of(crossed_at(0.8)), AllOf(HasSubstr("start with overlaps"), HasSubstr("by 0.2")));
}

TEST(SoftClumps, ASphereThatIsDrivenThroughAWallStopsTheRun) {
  const Scene scene = scene_of(rod_of(2) + with_a_floor + R"(contact = {stiffness = 10}
body = [{shape = "rod", mass = 9, position = [0, 0, 2.6], orientation = [1, 0, 1, 0], velocity = [0, 0, -2]}])");
  EXPECT_THAT(failure_of(scene, 1), HasSubstr("is driven through the wall"));
}

}  // namespace
}  // namespace carom::test
