#include <fmt/core.h>

#include "math/random.hpp"
#include "support/hard_shapes.hpp"

// Hard shapes where things line up exactly: walls that lie flush, and gaps that they just fit.

namespace carom::test {
namespace {

/// A floor with a wall of the material `mat` on it, and a box of 2 by 1.
Scene floor_with(const std::string& wall, const std::string& pair, const Vec& position, const Vec& velocity) {
  Scene scene = shaped(fmt::format(R"(world = {{min = [-50, 0], gravity = [0, -10]}}
      material.mat.density = 1
      wall = [{{{}, material = "mat"}}]
      pair = [{{between = ["mat", "default"], {}}}])",
                                   wall, pair));
  scene.bodies.push_back({.name = "box", .position = position, .velocity = velocity, .shape_name = "box"});
  return scene;
}

TEST(FlushWalls, ABeltOnTheFloorCarriesABox) {
  const Simulation simulation =
      run(floor_with("point = [0, 0], normal = [0, 1], velocity = [2, 0]", "friction = 0.25", {0, 0.5}, {}), 2);
  EXPECT_NEAR(number(simulation, "box.position.x"), 2 * 2 - 2 * 2 / (2 * 2.5), 1e-12);
  EXPECT_TRUE(is_exact(simulation));
}

TEST(FlushWalls, ABoxSlidesOnIceThatLiesOnARoughFloor) {
  Scene scene = floor_with("points = [[0, 0], [10, 0]]", "friction = 0", {2, 0.5}, {3, 0});
  scene.contact.friction = 0.5;
  EXPECT_NEAR(number(run(scene, 2), "box.position.x"), 8, 1e-12);
}

TEST(FlushWalls, ABoxBouncesAsTheLaterWallSays) {
  const Scene scene = floor_with("points = [[0, 0], [10, 0]]", "restitution = 0.1", {2, 0.5}, {0, -4});
  EXPECT_NEAR(number(run(scene, 0.01), "box.velocity.y"), 0.4 - 0.1, 1e-12);
}

// Friction f acts 1/2 below the centre and moves f/4 of the load forward. So with the front corner alone on the mat
// f = mu (W/2 + f/4), and with the rear one alone f = mu (W/2 - f/4).
TEST(FlushWalls, EachCornerRubsOnWhatIsUnderIt) {
  constexpr double mu = 0.3;
  const double front = mu * 5 / (1 - mu / 4);
  const double rear = mu * 5 / (1 + mu / 4);
  for (const double length : {0.7, 2.0, 3.5}) {
    for (const auto& [way, creep] : {std::pair(1.0, 0.0), {-1, 0}, {1, 1e-13}}) {
      const std::string mat = fmt::format("points = [[{0}, 0], [-{0}, 0]], velocity = [{1}, 0]", length / 2, creep);
      const Simulation simulation = run(floor_with(mat, "friction = 0.3", {-4 * way, 0.5}, {6 * way, 0}), 3);
      const double work = (front + rear) * std::min(length, 2.0) + mu * 10 * std::max(length - 2, 0.0);
      EXPECT_NEAR(way * number(simulation, "box.velocity.x"), std::sqrt(36 - 2 * work), 1e-9) << length;
      EXPECT_EQ(simulation.summary().collisions, 0);
      EXPECT_TRUE(is_exact(simulation));
    }
  }
}

TEST(ExactFits, ACrateReboundsPastTheEndOfAWallThatItHasJustCleared) {
  const Simulation simulation = run(shaped(R"(world = {min = [0, 0], max = [6, 6]}
      body = [{shape = "crate", position = [1.5, 4.5], velocity = [0, 1]}]
      wall = [{points = [[1, 4], [1, 5]]}])"),
                                    2);
  EXPECT_LT(norm(simulation.body(0).velocity - Vec{0, -1}), 1e-12);
}

TEST(ExactFits, ADiscBouncesOutOfAHollowThatItFills) {
  const Simulation simulation = run(shaped(R"(contact.restitution = 0.5
      shape.cradle = {points = [[-1, 0], [1, 0], [1, 1], [0.5, 1], [-0.5, 1], [-1, 1]], radii = [0, 0, 0, -0.5, 0, 0]}
      body = [{diameter = 1, position = [0, 2], velocity = [0, -2]}, {shape = "cradle", position = [0, 0], fixed = true}])"),
                                    2);
  EXPECT_LT(norm(simulation.body(0).velocity - Vec{0, 1}), 1e-6);
}

testing::AssertionResult gains_nothing(const Scene& scene, double time) {
  Simulation simulation(scene);
  for (int look = 1; look <= 20; ++look) {
    simulation.advance(time / 20);
    const Summary summary = simulation.summary();
    if (summary.energy.total > 1.001 * summary.energy.initial || summary.max_overlap > 1e-4) {
      return testing::AssertionFailure() << "energy " << summary.energy.total << " from " << summary.energy.initial
                                         << ", overlap " << summary.max_overlap;
    }
  }
  return testing::AssertionSuccess();
}

TEST(ExactFits, ABarThatIsPinchedBetweenTwoWallsGainsNoEnergy) {
  EXPECT_TRUE(gains_nothing(shaped(R"(contact.restitution = 0
      shape.bar.size = [1, 2]
      body = [{shape = "bar", position = [2.5, 5], velocity = [1, -1]}]
      wall = [{points = [[4, 3], [5, 4]]}, {points = [[2, 3], [3, 3]]}])"),
                            2));
}

TEST(ExactFits, ARowThatSpansItsBoxGainsNoEnergy) {
  Random random(5);
  for (int trial = 0; trial < 12; ++trial) {
    Scene scene = shaped(R"(world = {min = [0, 0], max = [5, 4]}
        body = [{shape = "crate", position = [0.5, 1.5]}, {shape = "crate", position = [1.5, 1.5]},
                {shape = "box", position = [3, 1.5]}, {shape = "crate", position = [4.5, 1.5]},
                {shape = "box", position = [1, 2.5]}, {shape = "crate", position = [3.5, 0.5]}])");
    const auto whole_number = [&] { return std::floor(random.uniform(-1, 2)); };
    for (Body& body : scene.bodies) body.velocity = {whole_number(), whole_number()};
    EXPECT_TRUE(gains_nothing(scene, 0.5)) << trial;
  }
}

}  // namespace
}  // namespace carom::test
