#include "support/draw.hpp"
#include "support/support.hpp"

// Walls that touch are one surface.

namespace carom::test {
namespace {

constexpr std::string_view above_a_floor = R"(dimensions = 2
run = {contacts = "soft", step = 2e-4}
world = {gravity = [0, -10]}
contact = {stiffness = 1e4, restitution = 0.3, friction = 0.5}
material = {default = {youngs_modulus = 1e5}}
body = [{name = "ball", diameter = 1, mass = 1, position = [0, 0.5]}])";

Scene floor_of(std::vector<Wall> walls, const std::vector<std::string>& settings = {}) {
  Scene scene = scene_of(above_a_floor, settings);
  scene.walls = std::move(walls);
  return scene;
}

const Wall level{.name = "level", .normal = {0, 1}};
const Wall left_half{.name = "left", .points = {{-9, 0}, {0, 0}}};
const Wall right_half{.name = "right", .points = {{0, 0}, {9, 0}}};

RC_GTEST_PROP(Seams, AFloorOfSeveralWallsIsAPlane, ()) {
  const std::vector<std::vector<Wall>> floors{{left_half, right_half},
                                              {level, right_half},
                                              {level, {.point = {3, 0}, .normal = {0, 2}}},
                                              {right_half, level, left_half}};
  Scene whole =
      floor_of({level}, {one_in(2) ? "contact.law=hertz" : "contact.law=linear", "contact.rolling_friction=0.05"});
  whole.bodies[0].position = {one_in(4) ? 0 : draw(-0.2, 0.2), draw(0.48, 0.51)};
  whole.bodies[0].velocity = {one_in(4) ? 0 : draw(-3, 3), draw(-2, 0)};
  Scene in_parts = whole;
  in_parts.walls = floors[draw_whole(0, 3)];

  const Simulation expected = run(whole, 0.2);
  const Simulation found = run(in_parts, 0.2);
  RC_ASSERT(norm(found.body(0).velocity - expected.body(0).velocity) < 1e-7);
  RC_ASSERT(norm(found.body(0).spin - expected.body(0).spin) < 1e-7);
  RC_ASSERT(found.summary().collisions == expected.summary().collisions);
}

TEST(Seams, EachSideOfAShallowFoldCarriesItsShare) {
  const Summary summary = run(floor_of({{.name = "a", .normal = {0.05, 1}}, {.name = "b", .normal = {-0.05, 1}}},
                                       {"ball.position.y=0.501", "run.warmup=0.5"}),
                              1)
                              .summary();
  EXPECT_NEAR(summary.walls[0].force.y, -5, 1e-3);
  EXPECT_NEAR(summary.walls[1].force.y, -5, 1e-3);
  // Like one spring, and not like two.
  EXPECT_NEAR(summary.energy.contact / (10 * 10 / 1e4 / 2), 1, 0.1);
}

TEST(Seams, ABeltThatLiesInTheFloorIsWhatBodiesTouch) {
  Wall belt = level;
  belt.velocity = {3, 0};
  // A disc ends at a third of the belt's speed.
  EXPECT_NEAR(run(floor_of({belt}, {"world.min=[-inf,0]"}), 1).body(0).velocity.x, 1, 0.01);
}

TEST(Seams, AFloorTakesOverFromOneThatGoes) {
  Wall cover = right_half;
  cover.until = 0.1;
  const Simulation simulation = run(floor_of({level, cover}, {"ball.position=[1, 0.499]"}), 0.3);
  EXPECT_NEAR(simulation.body(0).position.y, 0.499, 1e-9);
  EXPECT_NEAR(simulation.summary().walls[0].impulse.y, -2, 5e-3);
  EXPECT_TRUE(balances(simulation, 1e-6));
}

}  // namespace
}  // namespace carom::test
