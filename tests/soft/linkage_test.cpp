// Impacts on jointed bodies under soft contacts, against those of rigid linkages.
#include <fmt/core.h>

#include "support/support.hpp"

namespace carom::test {
namespace {

Scene linked(const std::string& text, double restitution, std::vector<std::string> settings = {}, int dimensions = 2) {
  settings.push_back(fmt::format("contact.restitution={}", restitution));
  return scene_of(fmt::format("dimensions = {}\nrun = {{contacts = 'soft'}}\n{}", dimensions, text), settings);
}

constexpr const char* hinged_plank = R"(world = {min = [-9, -0.15]}
shape.plank = {size = [4, 0.2]}
body = [{name = "a", shape = "plank", position = [2, 0], velocity = [0, -2], spin = -1}]
joint = [{kind = "pin", from = [0, 0], to = "a"}])";

constexpr const char* bob_by_a_wall = R"(world = {min = [1.08, -9]}
body = [{name = "a", radius = 0.5, position = [1.6, -1.2], velocity = [-1.2, -1.6]}]
joint = [{kind = "rod", from = [0, 0], to = "a"}])";

TEST(SoftLinkage, WhatSwingsIntoAWallComesBackAtTheRestitution) {
  for (const double e : {0.2, 0.5, 0.8, 1.0}) {
    SCOPED_TRACE(e);
    const Simulation plank = run(linked(hinged_plank, e), 0.05);
    EXPECT_NEAR(plank.body(0).spin.z, e, 0.01);
    EXPECT_TRUE(balances(plank, 2e-3));
    const Simulation bob = run(linked(bob_by_a_wall, e), 0.1);
    EXPECT_NEAR(norm(bob.body(0).velocity) / 2, e, 0.015);
    EXPECT_TRUE(balances(bob, 2e-3));
  }
}

TEST(SoftLinkage, ElasticHitsMakeNoEnergy) {
  const Simulation simulation = run(linked(bob_by_a_wall, 1, {"world.max=[9, -0.6]"}), 1);
  EXPECT_GT(simulation.summary().collisions, 8);
  EXPECT_GE(simulation.summary().energy.dissipated, 0);
  EXPECT_NEAR(norm(simulation.body(0).velocity), 2, 0.03);
}

TEST(SoftLinkage, AWeldedRowBouncesAsOneBodyEndOnOrFlat) {
  for (const int dimensions : {2, 3}) {
    for (const Vec& velocity : {Vec{-1, 0}, Vec{0, -1}}) {
      Scene scene = linked(dimensions == 2 ? "world.min = [-0.51, -0.51]" : "world.min = [-0.51, -0.51, -9]", 0.7, {},
                           dimensions);
      for (int k = 0; k < 5; ++k) {
        scene.bodies.push_back({fmt::format("b{}", k), {1.0 * k, 0}, velocity, {}, 1, 1});
        if (k > 0)
          scene.joints.push_back(
              {.kind = JointKind::weld, .from = scene.bodies[k - 1].name, .to = scene.bodies[k].name});
      }
      const Simulation simulation = run(scene, 0.1);
      for (const std::size_t k : {0, 4}) EXPECT_LT(norm(simulation.body(k).velocity + 0.7 * velocity), 0.01);
    }
  }
}

TEST(SoftLinkage, ABallMeetsTheMassOfAPinnedWheelOrABead) {
  const std::string ball_and_disc = R"(body = [{name = "a", radius = 0.5, mass = 1, position = [0, 0]},
        {radius = 0.5, mass = 1, position = [0.6006, 0.8008], velocity = [-0.6, -0.8]}]
contact = {stiffness = 1e7}
)";
  const Simulation wheel =
      run(linked(ball_and_disc + R"(joint = [{kind = "pin", from = [0, 0], to = "a"}])", 0.6), 0.01);
  EXPECT_NEAR(norm(wheel.body(1).velocity), 0.6, 0.01);
  const Simulation bead = run(linked(ball_and_disc + R"(wall = [{name = "wire", points = [[-5, 0], [0.05, 0]]}]
joint = [{kind = "bead", from = "wire", to = "a"}])",
                                     0.6),
                              0.01);
  EXPECT_NEAR(bead.body(0).velocity.x, -0.6 * 1.6 / (1 + 0.6 * 0.6), 0.01);
}

TEST(SoftLinkage, ALoadThatLastsStillStretchesAJointLikeASpring) {
  const Scene scene = linked(R"(world = {gravity = [0, -10]}
contact = {stiffness = 1e5}
body = [{name = "a", radius = 0.5, mass = 1, position = [0, 0]}, {radius = 0.5, mass = 5, position = [0, 1]}]
joint = [{kind = "pin", from = [0, 0], to = "a"}])",
                             0.3);
  EXPECT_NEAR(run(scene, 3).body(0).position.y, -60 / 1e5, 1e-8);
}

TEST(SoftLinkage, ACheckpointInTheMiddleOfAHitGoesOnToTheSameBits) {
  Simulation first(linked(hinged_plank, 0.5));
  while (first.summary().touching == 0) first.advance(1e-4);
  first.advance(2e-4);
  ASSERT_EQ(first.summary().touching, 1);
  Simulation second = Simulation::from_bytes(first.to_bytes());
  first.advance(0.05);
  second.advance(0.05);
  EXPECT_EQ(motion_of(second), motion_of(first));
}

}  // namespace
}  // namespace carom::test
