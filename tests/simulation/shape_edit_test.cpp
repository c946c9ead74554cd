#include "carom/console.hpp"
#include "support/draw.hpp"
#include "support/polygons.hpp"
#include "support/support.hpp"

namespace carom::test {
namespace {

constexpr const char* two_boxes = R"(dimensions = 2
[world]
min = [0, 0]
max = [10, 10]
[shape.box]
size = [2, 1]
[[body]]
name = "a"
shape = "box"
position = [2, 5]
[[body]]
name = "b"
shape = "box"
position = [6, 5]
)";

constexpr const char* pinned_plank = R"(dimensions = 2
[shape.plank]
size = [2, 0.2]
[[body]]
name = "plank"
shape = "plank"
position = [1, 0]
[[joint]]
kind = "pin"
from = [0, 0]
to = "plank"
[[spring]]
from = [0, 5]
to = "plank"
to_point = [1, 0]
stiffness = 1
length = 0
)";

Vec place_of(const Simulation& simulation, std::size_t body, const Vec& point) {
  return simulation.body(body).position + rotated(point, simulation.body(body).angle);
}

TEST(ShapeHold, APointThatIsPulledLeadsTheBodyAlongATractrix) {
  Simulation simulation(scene_of(two_boxes));
  simulation.hold(0, {3, 8}, {1, 0});
  EXPECT_LT(norm(place_of(simulation, 0, {1, 0}) - Vec{3, 8}), 1e-14);
  // The angle between the arm r and the way s obeys d(angle)/ds = -sin(angle) r / (r^2 + inertia / mass).
  EXPECT_NEAR(simulation.body(0).angle, pi / 2 - 2 * std::atan(std::exp(-3 / (1 + 5.0 / 12))), 0.03);
}

TEST(ShapeHold, PushesOthersAsideAndStopsAtAWall) {
  Simulation simulation(scene_of(two_boxes));
  simulation.hold(0, {20, 5});
  EXPECT_NEAR(simulation.body(1).position.x, 9, 0.01);
  EXPECT_NEAR(simulation.body(0).position.x, 7, 0.01);
  EXPECT_EQ(simulation.body(0).angle, 0);
  EXPECT_LT(deepest_drawn_overlap(simulation), 1e-12);
}

RC_GTEST_PROP(ShapeHold, NeverLeavesAnOverlapOrCrossesAThinWall, ()) {
  Scene scene = scene_of(R"(dimensions = 2
[world]
min = [0, 0]
max = [9, 5]
[shape.ell]
points = [[0, 0], [0, 2], [0.5, 2], [0.5, 0.5], [3, 0.5], [3, 0]]
[shape.spike]
points = [[0, 0], [2, 0.2], [0, 0.4]]
[[wall]]
points = [[5, 0], [5, 2], [5, 5]]
[[fill]]
count = 3
shape = "spike"
max = [5, 5]
[[fill]]
count = 3
shape = "ell"
diameter = 0.8
max = [5, 5]
[[fill]]
count = 3
diameter = 0.5
max = [5, 5]
)");
  scene.run.seed = draw_whole(0, 10'000);
  Simulation simulation(scene);
  simulation.hold(draw_whole(0, 8), {draw(-1, 8), draw(-1, 6)}, {draw(-0.3, 0.3), draw(-0.1, 0.1)});
  simulation.release();
  RC_ASSERT(deepest_drawn_overlap(simulation) < 1e-12);
  for (std::size_t body = 0; body < 9; ++body) {
    for (const Vec& point : drawn(simulation, simulation.layout(), body)) RC_ASSERT(point.x < 5 + 1e-12);
  }
}

TEST(ShapeHold, SwingsAPinnedBodyRoundItsPin) {
  Simulation simulation(scene_of(pinned_plank));
  simulation.hold(0, {0, 2}, {1, 0});
  EXPECT_NEAR(simulation.body(0).angle, pi / 2, 0.05);
  EXPECT_LT(norm(place_of(simulation, 0, {-1, 0})), 1e-12);
  EXPECT_LT(norm(place_of(simulation, 0, {1, 0}) - simulation.spring_ends(0)[1]), 1e-12);
}

TEST(ShapeEdit, AnAngleTurnsTheBodyAboutItsPinAndTakesItsSpringAlong) {
  Simulation simulation(scene_of(pinned_plank));
  simulation.set("plank.angle", 2.5);
  for (const Simulation& turned : {simulation, Simulation(simulation.scene())}) {
    EXPECT_EQ(turned.body(0).angle, 2.5);
    EXPECT_LT(norm(turned.body(0).position - rotated({1, 0}, 2.5)), 1e-12);
    EXPECT_LT(norm(turned.spring_ends(0)[1] - rotated({2, 0}, 2.5)), 1e-12);
  }
  EXPECT_NEAR(simulation.summary().energy.work, -10 * std::sin(2.5), 1e-12);
}

TEST(ShapeEdit, AnAngleTurnsWhatIsWeldedToTheBody) {
  const std::string weld = std::string(two_boxes) + "[[joint]]\nkind = 'weld'\nfrom = 'a'\nto = 'b'\n";
  Simulation simulation(scene_of(weld));
  simulation.set("a.angle", 0.5);
  EXPECT_NEAR(simulation.body(1).angle, 0.5, 1e-12);
  EXPECT_LT(norm(simulation.body(1).position - place_of(simulation, 0, {4, 0})), 1e-12);
  Simulation anchored(scene_of(weld, {"b.fixed=true"}));
  EXPECT_THAT(refusal([&] { anchored.set("a.angle", 0.5); }), HasSubstr("joint1 could not be met"));
}

TEST(ShapeEdit, ASizeIsLiveAndMakesRoomForItself) {
  Simulation simulation(scene_of(two_boxes, {"a.position.y=0.5"}));
  simulation.advance(1);
  simulation.set("shape.box.size.y", 2);
  EXPECT_NEAR(simulation.body(0).position.y, 1, 1e-14);
  EXPECT_DOUBLE_EQ(simulation.body(0).mass, 4);
  EXPECT_LT(deepest_drawn_overlap(simulation), 1e-12);
  EXPECT_LT(deepest_drawn_overlap(Simulation(simulation.scene())), 1e-12);
  simulation.set("b.shape", "disc");
  EXPECT_DOUBLE_EQ(simulation.body(1).mass, 4);
  EXPECT_THAT(refusal([&] { simulation.set("a.angle", 0.5); }), HasSubstr("into the wall ymin"));
  EXPECT_FALSE(
      Simulation(scene_of(std::string(two_boxes) + "[[fill]]\ncount = 1\nshape = 'box'")).is_live("shape.box.size"));
}

TEST(ShapeEdit, ACrateIsDraggedOffItsStackByAnyPoint) {
  for (const Vec& point : {Vec{0.5, 0.3}, Vec{-0.9, -0.4}, Vec{}}) {
    Simulation simulation(scene_of(R"(dimensions = 2
        world.min = [-50, 0]
        shape.crate.size = [2, 1]
        body = [{shape = "crate", position = [0, 1.5]}, {shape = "crate", position = [0, 0.5]}])"));
    const Vec target = Vec{6, 1.4} + point;
    simulation.hold(0, target, point);
    EXPECT_LT(norm(simulation.body(0).position + rotated(point, simulation.body(0).angle) - target), 1e-3);
  }
}

TEST(ShapeEdit, LoadsActFromWhenTheyAreSetAndNotWhileHeld) {
  for (const auto& [contacts, tolerance] : {std::pair("hard", 1e-13), {"soft", 1e-9}}) {
    Simulation simulation(scene_of(two_boxes, {std::string("run.contacts=") + contacts}));
    simulation.advance(1);
    simulation.set("a.angle", pi / 2);
    simulation.set("a.thrust", Value({4, 0}, 2));
    simulation.set("b.torque", 5);
    simulation.hold(1, {6, 5});
    simulation.advance(0.5);
    simulation.release();
    simulation.advance(0.5);
    EXPECT_NEAR(simulation.body(0).position.y, 5 + 1, tolerance);
    EXPECT_NEAR(simulation.body(1).angle, 6 * 0.25 / 2, tolerance);
    EXPECT_NEAR(number(simulation, "angular_momentum.external"), 2 * 4 + 5 * 0.5, tolerance);
  }
}

TEST(ShapeEdit, ASoftPileIsPushedApartForHardContacts) {
  Simulation simulation(scene_of(R"(dimensions = 2
run.contacts = "soft"
world = {min = [0, 0], max = [5, 9], gravity = [0, -10]}
contact = {restitution = 0.2, friction = 0.4, stiffness = 2e4}
shape.box.size = [1, 0.5]
shape.ell.points = [[0, 0], [1.5, 0], [1.5, 0.5], [0.5, 0.5], [0.5, 1], [0, 1]]
fill = [{count = 10, shape = "box"}, {count = 6, shape = "ell"}]
)"));
  simulation.advance(3);
  ASSERT_GT(deepest_drawn_overlap(simulation), 1e-3);
  const Simulation soft = simulation;
  simulation.set("run.contacts", "hard");
  EXPECT_LT(deepest_drawn_overlap(simulation), 1e-12);
  for (std::size_t i = 0; i < 16; ++i) EXPECT_LT(norm(simulation.body(i).position - soft.body(i).position), 0.1);
}

TEST(ShapeEdit, TheConsoleHoldsByAPointAndWritesItDown) {
  Console console(scene_of(two_boxes), two_boxes, {}, {});
  console.submit("run 1; hold a [3, 8] by [1, 0]; script");
  while (!console.work()) {
  }
  EXPECT_EQ(console.take_replies().back().text, "goto 1; hold a [3, 8] by [1, 0]");
  const double angle = console.timeline().now().body(0).angle;
  EXPECT_GT(angle, 1);
  console.keep();
  EXPECT_EQ(parse_scene(console.scene_text()).bodies[0].angle, angle);
}

TEST(AngularLedger, IsAboutTheScenesOriginHoweverFarThatIs) {
  for (const double far : {0.0, 1e9}) {
    Scene scene = balls(2, {{{{far, far + 2}, {3, 0}}}});
    scene.bodies[0].spin.z = 8;
    Simulation simulation(scene);
    simulation.advance(1);
    simulation.set("body1.velocity", Value({0, 1}, 2));
    simulation.advance(1);
    EXPECT_EQ(number(simulation, "angular_momentum.initial"), 1 - 3 * (far + 2));
    EXPECT_EQ(number(simulation, "angular_momentum.total"), 1 + (far + 3));
    EXPECT_EQ(number(simulation, "angular_momentum.external"), 4 * far + 9);
    EXPECT_LT(number(simulation, "angular_momentum.error"), 1e-15);
  }
}

TEST(AngularLedger, IsAVectorInSpaceAndNullWhereItMeansNothing) {
  EXPECT_EQ(to_string(Simulation(balls(3, {{{{0, 0, 2}, {3, 0, 0}}}})).get("angular_momentum.total")), "[0, 6, 0]");
  EXPECT_TRUE(Simulation(balls(1, {{}})).get("angular_momentum.error").empty());
  const Simulation wrapped(scene_of(two_boxes, {R"(world.boundary=["periodic", "wall"])"}));
  EXPECT_TRUE(wrapped.get("angular_momentum.total").empty());
  EXPECT_EQ(number(run(scene_of(two_boxes), 1), "angular_momentum.error"), 0);
}

TEST(ShapeHold, CratesThatGrowStayStackedInTheirOrder) {
  for (const double height : {1.5, 6.0}) {
    for (const std::vector<int>& levels : {std::vector{1, 0}, {0, 1, 2, 3, 4, 5}, {3, 5, 0, 4, 1, 2}}) {
      Scene scene = scene_of(
          "dimensions = 2\nworld.min = [-50, 0]\nshape.crate.size = [2, 1]\nbody = [{shape = 'crate', position = [0, "
          "9]}]");
      scene.bodies.resize(levels.size(), scene.bodies[0]);
      for (std::size_t k = 0; k < levels.size(); ++k) {
        scene.bodies[k].name = "crate" + std::to_string(k);
        scene.bodies[k].position.y = levels[k] + 0.5;
      }
      Simulation simulation(scene);
      simulation.set("shape.crate.size.y", height);
      for (std::size_t k = 0; k < levels.size(); ++k) {
        EXPECT_LT(norm(simulation.body(k).position - Vec{0, height * (levels[k] + 0.5)}), 1e-9) << height << ' ' << k;
        EXPECT_EQ(simulation.body(k).angle, 0);
      }
    }
  }
}

}  // namespace
}  // namespace carom::test
