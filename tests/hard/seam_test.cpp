#include "support/support.hpp"

// Hard contacts with walls that lie flush, or are finely divided.

namespace carom::test {
namespace {

/// A floor through `origin`, whose own coordinates are x along it and y above it.
struct Slope {
  double angle;
  Vec origin;

  [[nodiscard]] Vec turned(const Vec& v) const {
    return {v.x * std::cos(angle) - v.y * std::sin(angle), v.x * std::sin(angle) + v.y * std::cos(angle)};
  }
  [[nodiscard]] Vec at(double x, double y = 0) const { return origin + turned({x, y}); }
  [[nodiscard]] Wall plane(double x = 0) const { return {.point = at(x), .normal = turned({0, 1})}; }
  [[nodiscard]] Wall line(double from, double to) const { return {.points = {at(from), at(to)}}; }

  /// Ways to lay it, each with a seam at x = 0.
  [[nodiscard]] std::vector<std::vector<Wall>> layouts() const {
    return {{plane(), plane(3)},
            {line(-30, 0), line(0, 30)},
            {line(30, 0), line(0, -30)},
            {line(-30, 30), line(0, 30)},
            {line(-30, 30), line(-30, 30)},
            {plane(), line(0, 0.7)},
            {line(-1, 0), plane()},
            {line(-30, 0), line(0, 0.3), line(0.3, 30)}};
  }
};

/// Every layout must move a ball as one plane does.
void expect_as_one_plane(const Vec& position, const Vec& velocity, double gravity, double friction) {
  for (const Slope slope : {Slope{0, {}}, Slope{0.3, {}}, Slope{-0.1, {70, -40}}}) {
    Scene scene = balls(2, {{slope.at(position.x, position.y), slope.turned(velocity)}});
    scene.contact.restitution = 0.3;
    scene.contact.friction = friction;
    scene.world.gravity = {0, -gravity};
    scene.walls = {slope.plane()};
    const Simulation plain = run(scene, 2);
    int number = 0;
    for (const std::vector<Wall>& walls : slope.layouts()) {
      SCOPED_TRACE(testing::Message() << "layout " << number++ << " at " << slope.angle << " from " << position.x);
      scene.walls = walls;
      const Simulation pieced = run(scene, 2);
      EXPECT_LT(norm(pieced.body(0).position - plain.body(0).position), 1e-11);
      EXPECT_LT(norm(pieced.body(0).velocity - plain.body(0).velocity), 1e-11);
      EXPECT_LT(norm(pieced.body(0).spin - plain.body(0).spin), 1e-11);
      EXPECT_EQ(pieced.summary().collisions, plain.summary().collisions);
      EXPECT_EQ(pieced.summary().guarded, 0);
    }
  }
}

TEST(HardSeam, ABounceOnItOrBesideItIsThatOfOneWall) {
  for (const double aside : {0.0, 1e-15, 1e-9, -3e-8, 1e-7, -1e-6, 1e-5, -1e-3, 0.1}) {
    for (const double friction : {0.0, 0.1, 1.0}) {
      expect_as_one_plane({aside - 1, 1.5}, {1, -1}, 0, friction);
      expect_as_one_plane({aside, 1.5}, {}, 2, friction);
    }
  }
}

TEST(HardSeam, ABallSlidesOrRollsAcrossItWithNoBump) {
  for (const double friction : {0.0, 0.02, 1.0}) {
    expect_as_one_plane({-2, 0.5}, {4}, 2, friction);
    expect_as_one_plane({2, 0.5}, {-4}, 2, friction);
  }
}

TEST(HardSeam, AWallOnTheSideOfTheBoxTakesItsPlace) {
  for (const int dimensions : {1, 2, 3}) {
    Scene scene = balls(dimensions, {{Vec{1.5}, {-1}}}, {"contact.restitution=0.3"});
    scene.world.min = Vec{0, dimensions > 1 ? -9.0 : 0, dimensions > 2 ? -9.0 : 0};
    scene.walls.push_back({.name = "lining", .normal = {1}});
    const Simulation simulation = run(scene, 2);
    EXPECT_NEAR(simulation.body(0).velocity.x, 0.3, 1e-15);
    EXPECT_NEAR(number(simulation, "walls.lining.impulse.x"), -1.3, 1e-15);
    EXPECT_EQ(simulation.summary().collisions, 1);
  }
}

TEST(HardSeam, ARoughPatchOnASmoothFloorBrakesABallThatSlidesOverIt) {
  const Simulation simulation = run(scene_of(R"(dimensions = 2
world = {min = [-9, 0], gravity = [0, -10]}
material.rough = {}
pair = [{between = ["default", "rough"], friction = 0.1}]
wall = [{points = [[0, 0], [2, 0]], material = "rough"}]
body = [{position = [-1, 0.5], velocity = [5, 0], diameter = 1}])"),
                                    2);
  EXPECT_NEAR(simulation.body(0).velocity.x, std::sqrt(25 - 2 * 0.1 * 10 * 2), 1e-11);
}

TEST(FinePolyline, CostsEventsByItsCollisionsAndNotByItsPoints) {
  // The ball draws a square in the circle, as it would in a tube. A slice of work is a count of events.
  constexpr int points = 40'000;
  Scene scene = balls(2, {{Vec{1, 1}, {-1, 1}}});
  Wall& ring = scene.walls.emplace_back();
  for (int i = 0; i <= points; ++i) {
    const double angle = 2 * pi * (i + 0.5) / points;
    ring.points.push_back(2.5 * Vec{std::cos(angle), std::sin(angle)});
  }
  Simulation simulation(scene);
  ASSERT_TRUE(finishes(simulation, 4, 1));
  EXPECT_EQ(simulation.summary().collisions, 2);
  EXPECT_LT(norm(simulation.body(0).position - Vec{-1, -1}), 1e-6);
}

}  // namespace
}  // namespace carom::test
