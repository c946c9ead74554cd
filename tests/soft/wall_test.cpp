#include "support/draw.hpp"
#include "support/support.hpp"

// Soft contacts with meshes, and with walls that move or go.

namespace carom::test {
namespace {

constexpr std::string_view falling_ball = R"(dimensions = 3
run = {contacts = "soft", step = 1e-4}
world = {gravity = [0, 0, -10]}
contact = {stiffness = 1e4, restitution = 0.3}
body = [{name = "ball", diameter = 1, mass = 1, position = [0, 0, 1]}])";

Scene ball_on(std::vector<Triangle> triangles, const std::vector<std::string>& settings = {}) {
  Scene scene = scene_of(falling_ball, settings);
  scene.walls.push_back({.name = "mesh", .triangles = std::move(triangles)});
  return scene;
}

/// The surface z = height(x) over a square of side 4, in `cuts` x `cuts` cells of either winding.
std::vector<Triangle> sheet(int cuts, const std::function<double(double)>& height) {
  const auto point = [&](int i, int j) {
    return Vec{4.0 * i / cuts - 2, 4.0 * j / cuts - 2, height(4.0 * i / cuts - 2)};
  };
  std::vector<Triangle> triangles;
  for (int i = 0; i < cuts; ++i) {
    for (int j = 0; j < cuts; ++j) {
      triangles.push_back({point(i, j), point(i + 1, j), point(i + 1, j + 1)});
      triangles.push_back({point(i, j), point(i, j + 1), point(i + 1, j + 1)});
    }
  }
  return triangles;
}

/// A cone with its tip at the origin, whose side rises by `slope`.
std::vector<Triangle> cone(int sides, double slope) {
  const auto rim = [&](int k) {
    return Vec{3 * std::cos(2 * pi * k / sides), 3 * std::sin(2 * pi * k / sides), 3 * slope};
  };
  std::vector<Triangle> triangles(sides);
  for (int k = 0; k < sides; ++k) triangles[k] = {Vec{}, rim(k), rim((k + 1) % sides)};
  return triangles;
}

RC_GTEST_PROP(Mesh, AFlatOneIsAPlaneHoweverItIsCut, ()) {
  std::vector<Triangle> triangles = sheet(draw_whole(1, 40), [](double) { return 0; });
  // Triangles with no area, and one that is there twice.
  triangles.push_back({Vec{}, Vec{}, Vec{}});
  triangles.push_back({Vec{-1}, Vec{}, Vec{1}});
  triangles.push_back(triangles[0]);
  Scene on_mesh = ball_on(triangles, {"contact.friction=0.3", "contact.rolling_friction=0.05", "run.step=5e-4"});
  on_mesh.bodies[0].position = {draw(-0.3, 0.3), draw(-0.3, 0.3), draw(0.4, 0.52)};
  on_mesh.bodies[0].velocity = {draw(-3, 3), draw(-3, 3), draw(-1, 0)};
  Scene on_plane = on_mesh;
  on_plane.walls[0] = {.normal = {0, 0, 1}};

  const Simulation found = run(on_mesh, 0.15);
  const Simulation expected = run(on_plane, 0.15);
  RC_ASSERT(norm(found.body(0).velocity - expected.body(0).velocity) < 1e-7);
  RC_ASSERT(norm(found.body(0).spin - expected.body(0).spin) < 1e-7);
  RC_ASSERT(found.summary().collisions == expected.summary().collisions);
}

TEST(Mesh, AGrooveGivesTwoContacts) {
  for (const int cuts : {2, 60}) {
    // Each side of a 3-4-5 groove pushes with m g / (2 x 0.8).
    const Simulation simulation =
        run(ball_on(sheet(cuts, [](double x) { return 0.75 * std::abs(x); }), {"ball.position.z=0.63"}), 1);
    EXPECT_EQ(simulation.summary().touching, 2);
    EXPECT_NEAR(simulation.body(0).position.z, (0.5 - 6.25 / 1e4) / 0.8, 1e-9);
    EXPECT_NEAR(simulation.contact_loads().at(0), 12.5, 1e-5);
  }
}

TEST(Mesh, AConeIsNoStifferForBeingCutFinely) {
  std::vector<double> sinkings;
  for (const int sides : {100, 300, 900}) {
    const Simulation simulation = run(ball_on(cone(sides, 0.75), {"ball.position.z=0.64", "run.step=1e-4"}), 0.25);
    EXPECT_LT(number(simulation, "ball.speed"), 1e-3) << sides;
    EXPECT_TRUE(balances(simulation, 2e-3)) << sides;
    // The facets lie inside the true cone.
    sinkings.push_back(0.5 * std::hypot(1, 0.75 / std::cos(pi / sides)) - simulation.body(0).position.z);
  }
  EXPECT_NEAR(sinkings[1] / sinkings[0], 1, 0.05);
  EXPECT_NEAR(sinkings[2] / sinkings[0], 1, 0.05);
}

TEST(Mesh, ABowlKeepsEnergyAcrossItsSeams) {
  for (const char* law : {"contact.law=linear", "contact.law=hertz"}) {
    for (const int cuts : {10, 50}) {
      Scene scene = ball_on(sheet(cuts, [](double x) { return x * x / 4; }),
                            {"contact.restitution=1", "ball.position=[0.8, 0, 0.71]", law});
      scene.materials = {{.name = "default", .youngs_modulus = 1e5}};
      const Summary summary = run(scene, 2).summary();
      EXPECT_NEAR(summary.energy.total, summary.energy.initial, 2e-4) << law << cuts;
      EXPECT_GT(summary.wall_collisions, 0);
    }
  }
}

TEST(Mesh, TheForceDoesNotJumpAtASeam) {
  for (const double degrees : {2, 10, 15, 25}) {
    for (const double overlap : {0.005, 0.025, 0.045}) {
      // The body moves along the flat side of a fold, until it is as deep in the other.
      const double slope = std::tan(degrees * pi / 180);
      Scene scene = ball_on(sheet(2, [&](double x) { return std::max(slope * x, 0.0); }));
      const double middle = -(0.5 - overlap) * std::tan(degrees * pi / 360);
      double last = 1e4 * overlap;
      for (int k = 0; k <= 100; ++k) {
        scene.bodies[0].position = {middle * (3 - k / 50.0), 0.3, 0.5 - overlap};
        const double load = Simulation(scene).contact_loads().at(0);
        // No overlap changes by more than the slope times the stride.
        ASSERT_NEAR(load, last, 1.2 * 1e4 * slope * -middle / 50)
            << degrees << " degrees, overlap " << overlap << ", place " << k;
        last = load;
      }
    }
  }
}

TEST(Mesh, AnEdgeReflectsAboutTheLineToTheCentre) {
  const Simulation simulation = run(ball_on(sheet(4, [](double) { return 0; }),
                                            {"world.gravity.z=0", "contact.restitution=1", "contact.stiffness=1e9",
                                             "run.step=1e-6", "ball.position=[2.3, 0, 0.401]", "ball.velocity.z=-1"}),
                                    0.002);
  EXPECT_NEAR(norm(simulation.body(0).velocity - Vec{0.96, 0, 0.28}), 0, 1e-3);
}

TEST(Polyline, CarriesABodyAcrossAPeriodicSide) {
  const Simulation simulation = run(scene_of(R"(dimensions = 2
run = {contacts = "soft"}
world = {min = [0, -1], max = [3, 5], boundary = ["periodic", "open"], gravity = [0, -10]}
contact = {stiffness = 1e4}
wall = [{points = [[0, 0], [3, 0]]}]
body = [{diameter = 1, mass = 1, position = [1, 0.499], velocity = [7, 0]}])"),
                                    2);
  EXPECT_NEAR(simulation.body(0).position.y, 0.499, 1e-9);
  EXPECT_EQ(simulation.summary().collisions, 1);
}

TEST(MovingWall, ABeltDragsADiscToAThirdOfItsSpeed) {
  const Simulation simulation = run(scene_of(R"(dimensions = 2
run = {contacts = "soft"}
world = {gravity = [0, -10]}
contact = {stiffness = 1e6, restitution = 0.5, friction = 0.5}
wall = [{point = [0, 0], normal = [0, 1], velocity = [3, 0], start = 0.1}]
body = [{diameter = 1, mass = 1, position = [0, 0.49999]}])"),
                                    0.6);
  EXPECT_NEAR(simulation.body(0).velocity.x, 1, 1e-3);
  EXPECT_NEAR(simulation.body(0).spin.z, 4, 1e-3);
  EXPECT_NEAR(simulation.summary().energy.work, 3, 3e-3);
  EXPECT_TRUE(balances(simulation, 1e-4));
}

TEST(MovingWall, APaddleHitsABodyAtRestFromAfar) {
  // Nothing else moves, so only the paddle's own sweep can renew the lists.
  const Simulation simulation = run(scene_of(R"(dimensions = 2
run = {contacts = "soft"}
contact = {stiffness = 1e9}
wall = [{name = "paddle", points = [[0, 0], [6, 0]], rotate = {center = [0, 0], rate = 2}}]
body = [{diameter = 1, mass = 1, position = [-0.5, 4]}])"),
                                    0.8);
  EXPECT_NEAR(norm(simulation.body(0).velocity - Vec{-16, 0}), 0, 0.02);
  EXPECT_NEAR(number(simulation, "walls.paddle.angular_impulse"), -16 * 4, 0.05);
  EXPECT_NEAR(simulation.summary().energy.work, 128, 0.1);
}

constexpr std::string_view periodic_paddle = R"(dimensions = 2
run = {contacts = "soft"}
world = {min = [100, 100], max = [110, 110], boundary = "periodic"}
contact = {stiffness = 1e6}
wall = [{name = "paddle", points = [[101, 105], [109, 105]], rotate = {center = [105, 105], rate = 1}}]
body = [{name = "disc", diameter = 1, mass = 1, position = [100.2, 100.2]}])";

TEST(MovingWall, MustKeepARadiusFromAPeriodicSideIfItTurns) {
  EXPECT_THAT(refusal_of(periodic_paddle, {"disc.diameter=2.2"}), HasSubstr("a body's radius inside"));
}

TEST(MovingWall, StaysWhereItIsWhenItIsStopped) {
  Simulation simulation = run(scene_of(periodic_paddle), pi / 4);
  simulation.set("paddle.rotate.rate", 0.0);
  // It now lies along the diagonal. An image of it that had turned with it would end here.
  simulation.set("disc.position", Value(Vec{109.3, 109.3}, 2));
  EXPECT_EQ(simulation.summary().touching, 0);
  simulation.set("disc.position", Value(Vec{107, 107.5}, 2));
  EXPECT_EQ(simulation.summary().touching, 1);
}

TEST(MovingWall, IsSetInMotionOnePartAtATimeAndStillSaves) {
  Simulation simulation(ball_on(sheet(1, [](double) { return 0; })));
  simulation.set("mesh.rotate.axis", Value(Vec{0, 0, 1}, 3));
  simulation.set("mesh.vibrate.amplitude", Value(Vec{0, 0, 0.1}, 3));
  EXPECT_EQ(refusal_of(to_toml(simulation.scene())), "accepted");
  simulation.set("mesh.rotate.rate", 2.0);
  simulation.advance(0.01);
  EXPECT_NEAR(simulation.wall_pose(0).angle, 0.02, 1e-15);
  simulation.set("mesh.vibrate.frequency", 5000.0);
  EXPECT_THAT(simulation.warnings(), testing::Contains(HasSubstr("shaking")));
}

TEST(MovingWall, TheChosenStiffnessAllowsForBeingShakenAgainAndAgain) {
  const Simulation simulation = run(scene_of(R"(dimensions = 1
run = {contacts = "soft"}
world = {gravity = -10}
contact = {restitution = 0.9}
wall = [{point = 0, normal = 1, vibrate = {amplitude = 0.1, frequency = 5}}]
body = [{width = 1, position = 0.5}])"),
                                    10);
  EXPECT_LT(simulation.summary().max_overlap, 0.015);
}

TEST(MovingWall, ADrumFeelsTheTorqueOfWhatSlidesInIt) {
  // A disc that cannot roll sits at the angle of friction, where its weight has a lever arm of (R - r) sin(angle).
  const Simulation simulation = run(scene_of(R"(dimensions = 2
run = {contacts = "soft", warmup = 5}
world = {gravity = [0, -10], drag = 5}
contact = {stiffness = 1e5, restitution = 0.3, friction = 0.75, rolling_friction = 0.75}
wall = [{name = "drum", center = [0, 0], radius = 3, rotate = {center = [0, 0], rate = 1}}]
body = [{diameter = 1, mass = 1, position = [1.5, -2]}])"),
                                    6);
  EXPECT_NEAR(number(simulation, "walls.drum.torque"), -10 * simulation.body(0).position.x, 0.05);
  EXPECT_NEAR(simulation.body(0).position.x, 2.5 * 0.6, 0.02);
  EXPECT_NEAR(number(simulation, "walls.drum.force.y"), -10, 0.05);
  EXPECT_TRUE(balances(simulation, 1e-4));
}

TEST(MovingWall, AShakenMeshCarriesABodyWhileItsPullIsBelowGravity) {
  Scene scene = ball_on(sheet(2, [](double) { return 0; }),
                        {"contact.stiffness=1e8", "run.step=5e-6", "ball.position.z=0.4999999"});
  scene.walls[0].vibrate = {{0, 0, 0.01}, 4};
  scene.bodies[0].velocity.z = 0.08 * pi;
  const Simulation simulation = run(scene, 0.3);
  EXPECT_NEAR(simulation.body(0).position.z, 0.5 + 0.01 * std::sin(8 * pi * 0.3), 1e-6);
  EXPECT_EQ(simulation.summary().collisions, 1);
  EXPECT_TRUE(balances(simulation, 1e-5));
}

TEST(RemovedWall, MayBeRemovedByAnEditWhileFrictionHolds) {
  Simulation simulation =
      run(ball_on(sheet(2, [](double) { return 0; }),
                  {"world.gravity.x=4", "contact.friction=1", "contact.rolling_friction=1", "ball.position.z=0.499"}),
          1);
  const double stored = simulation.summary().energy.contact;
  simulation.set("mesh.until", 1.0);
  EXPECT_NEAR(simulation.summary().energy.work, -stored, 1e-12);
  EXPECT_TRUE(balances(simulation, 1e-3));
}

TEST(RemovedWall, CountsAsAFloorWhenTheStiffnessIsChosen) {
  const Simulation simulation = run(scene_of(R"(dimensions = 1
run = {contacts = "soft"}
world = {gravity = -10}
wall = [{point = 0, normal = 1, until = 100}]
body = [{width = 1, position = 20}])"),
                                    2.5);
  EXPECT_NEAR(simulation.summary().max_overlap, 0.01, 0.001);
}

TEST(Polyline, SaysWhenABodyHasSunkDeepEvenAfterAnEdit) {
  Simulation simulation = run(scene_of(R"(dimensions = 2
run = {contacts = "soft"}
contact = {stiffness = 400}
wall = [{points = [[-1, 0], [1, 0]]}]
body = [{diameter = 1, mass = 1, position = [0, 1], velocity = [0, -4.95]}])"),
                              1);
  simulation.set("world.drag", 0.1);
  EXPECT_THAT(simulation.warnings(), testing::ElementsAre(HasSubstr("50%")));
}

TEST(RemovedWall, TakesTheEnergyOfItsContactsWithIt) {
  Scene scene = ball_on(sheet(2, [](double) { return 0; }), {"ball.position.z=0.499"});
  scene.walls[0].until = 0.1;
  const Simulation simulation = run(scene, 0.3);
  EXPECT_NEAR(simulation.body(0).velocity.z, -2, 1e-3);
  EXPECT_NEAR(simulation.summary().energy.work, -1e4 * 1e-6 / 2, 1e-9);
  EXPECT_TRUE(balances(simulation, 1e-6));
}

}  // namespace
}  // namespace carom::test
