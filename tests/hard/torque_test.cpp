#include "support/support.hpp"

// The torque on a wall under hard contacts.

namespace carom::test {
namespace {

TEST(HardTorque, AStillWallTakesTheAngularMomentumThatBodiesLose) {
  const Vec pivot{1, -2, 0.5};
  for (const int dimensions : {2, 3}) {
    const Vec axis = dimensions == 2 ? Vec{0, 0, 1} : Vec{0, 0.6, 0.8};
    Scene scene = balls(dimensions, {{Vec{0.3, 1}, {2, -1}}}, {"contact.friction=0.3", "contact.restitution=0.8"});
    scene.bodies[0].spin = {0, 0, 7};
    Wall& wall = scene.walls.emplace_back(Wall{.name = "drum", .center = Vec{}, .radius = 3});
    wall.rotate.center = dimensions == 2 ? Vec{pivot.x, pivot.y} : pivot;
    if (dimensions == 3) wall.axis = Vec{1, 0, 1};
    if (dimensions == 3) wall.rotate.axis = axis;
    Simulation simulation(scene);
    const auto held = [&] {
      const BodyState body = simulation.body(0);
      return dot(axis, cross(body.position - pivot, body.velocity) + (dimensions == 2 ? 0.125 : 0.1) * body.spin);
    };
    const double before = held();
    simulation.advance(9);
    EXPECT_GT(simulation.summary().collisions, 1);
    EXPECT_NEAR(number(simulation, "walls.drum.angular_impulse"), before - held(), 1e-12);
  }
}

TEST(HardTorque, ABallThatSlidesAndRollsLeansOnTheFloorWhereItIs) {
  for (const int dimensions : {2, 3}) {
    for (const Vec drift : {Vec{}, Vec{-1, 0.5}}) {
      Scene scene = balls(dimensions, {{Vec{2, 0.5}, drift + Vec{3}}}, {"contact.friction=0.2"});
      scene.world.gravity = {0, -10};
      Wall& floor = scene.walls.emplace_back(Wall{.name = "floor", .normal = {0, 1}, .velocity = drift});
      floor.rotate.center = Vec{0, -4};
      if (dimensions == 3) floor.rotate.axis = Vec{0, 0, 1};
      // Seen from the floor, it slows at 2 until it rolls. Friction acts 4 above the pivot, and the weight at x.
      const double rolling = 3 * (dimensions == 2 ? 2.0 / 3 : 5.0 / 7);
      const double slide = (3 - rolling) / 2;
      const double roll = 2 - slide;
      const double x_integral = 2 * slide + 1.5 * slide * slide - slide * slide * slide / 3 +
                                (2 + 3 * slide - slide * slide) * roll + rolling * roll * roll / 2;
      const double expected = -10 * x_integral - 4 * (3 - rolling);
      EXPECT_NEAR(number(run(scene, 2), "walls.floor.torque"), expected / 2, 1e-11);
    }
  }
}

TEST(HardTorque, AMovingWallCarriesItsPivotAlong) {
  Scene scene = balls(2, {{Vec{4.5, 3}, {}}});
  Wall& piston = scene.walls.emplace_back(Wall{.name = "piston", .normal = {1}, .velocity = {2, 1}});
  piston.rotate.center = Vec{0, -1};
  // At time 2 the pivot is at y = 1, and the ball gives the impulse -4 along x at y = 3.
  EXPECT_NEAR(number(run(scene, 3), "walls.piston.angular_impulse"), 8, 1e-13);
}

}  // namespace
}  // namespace carom::test
