#include <fmt/core.h>

#include "support/draw.hpp"
#include "support/polygons.hpp"
#include "support/support.hpp"

namespace carom::test {
namespace {

const std::string catalogue = R"(dimensions = 2
[shape]
box.size = [2, 1]
chip.size = [0.2, 0.1]
rod.size = [5, 0.25]
wedge.points = [[0, 0], [1, 0], [0.3, 0.9]]
cup.points = [[0, 0], [5, 0], [5, 5], [4, 5], [4, 1], [1, 1], [1, 5], [0, 5]]
lens = {points = [[-0.6, 0], [0.6, 0]], radii = [1, 1]}
moon = {points = [[-1, 0], [1, 0]], radii = [1, -1.3]}
)";

std::string shaped(const std::string& shape, const Vec& at, double angle = 0, const std::string& more = "") {
  return fmt::format("[[body]]\nshape = '{}'\nposition = [{}, {}]\nangle = {}\n{}\n", shape, at.x, at.y, angle, more);
}

/// A body touches the rest where it is, and is refused once it is a hair further `inward`.
void expect_touch(const std::string& rest, const std::string& shape, const Vec& at, double angle, const Vec& inward,
                  const std::string& fault) {
  const std::string size = shape == "disc" ? "diameter = 1" : "";
  EXPECT_EQ(refusal_of(catalogue + rest + shaped(shape, at, angle, size)), "accepted") << rest;
  EXPECT_THAT(refusal_of(catalogue + rest + shaped(shape, at + 1e-6 * inward, angle, size)), HasSubstr(fault)) << rest;
}

TEST(ShapeStart, BodiesMayTouchButNotOverlap) {
  for (const double turn : {0.0, 0.3, pi / 2, 4.0}) {
    const auto on_box = [&](const std::string& shape, const Vec& at, double angle, const Vec& inward) {
      expect_touch(shaped("box", {}, turn), shape, rotated(at, turn), turn + angle, rotated(inward, turn),
                   "body1 and body2 overlap");
    };
    on_box("box", {0, 1}, 0, {0, -1});
    on_box("box", {2, 0}, pi, {-1, 0});
    on_box("box", {0.7, 1}, 0, {0, -1});
    on_box("box", {2, 1}, 0, {-1, -1});
    on_box("box", {0.3, 0.5 + std::sin(1.0) + std::cos(1.0) / 2}, 1, {0, -1});
    on_box("lens", {0.3, 0.7}, 0, {0, -1});
    on_box("disc", {1.3, 0.9}, 0, {-1, -1});
  }
  expect_touch(shaped("lens", {}), "lens", {0, 0.4}, 0, {0, -1}, "overlap");
  // The cup's centre of mass is 53/26 above its base, in the air.
  expect_touch(shaped("cup", {0, 53.0 / 26}), "box", {0.5, 1.5}, 0, {1, 0}, "overlap");
  expect_touch("[world]\nmin = [0, 0]\nmax = [9, 9]\nboundary = 'periodic'\n" + shaped("box", {0.5, 4}), "box",
               {7.5, 4}, 0, {1, 0}, "overlap");
}

TEST(ShapeStart, OverlapsThatHoldNoCornerAreFoundToo) {
  for (const std::string& pair :
       {shaped("box", {}) + shaped("box", {}), shaped("box", {}) + shaped("box", {1, 0}),
        shaped("rod", {}) + shaped("rod", {1, 1}, pi / 2), shaped("box", {}) + shaped("chip", {0.5, 0.1}),
        shaped("chip", {0.5, 0.1}) + shaped("box", {}), shaped("moon", {}) + shaped("moon", {}),
        shaped("chip", {}) + shaped("disc", {0.1}, 0, "diameter = 3")}) {
    EXPECT_THAT(refusal_of(catalogue + pair), HasSubstr("body1 and body2 overlap")) << pair;
  }
  EXPECT_EQ(refusal_of(catalogue + shaped("cup", {}) + shaped("chip", {})), "accepted");
}

TEST(ShapeStart, BodiesMayTouchAnyWall) {
  const auto on_wall = [](const std::string& wall, const std::string& shape, const Vec& at, double angle = 0) {
    expect_touch("[[wall]]\n" + wall + '\n', shape, at, angle, {0, -1}, "into the wall wall1");
  };
  on_wall("point = [0, 0]\nnormal = [0, 1]", "box", {0, std::sin(1.0) + std::cos(1.0) / 2}, 1);
  on_wall("point = [0, 0]\nnormal = [0, 1]", "lens", {0, 0.2});
  on_wall("center = [0, 0]\nradius = 3", "box", {0, 0.5 - std::sqrt(8)});
  on_wall("center = [0, 0]\nradius = 3", "lens", {0, -2.8});
  on_wall("points = [[-5, 0], [0.1, 0], [0.4, 0]]", "box", {0, 0.5});
  on_wall("points = [[-1, -1], [0.2, 0], [1, -1]]", "box", {0, 0.5});
  on_wall("points = [[-3, 0], [3, 0]]\nradii = [3]", "box", {0, 0.5 - std::sqrt(8)});
  on_wall("points = [[-3, 0], [3, 0]]\nradii = [-3]", "box", rotated({0.2, 3.5}, 0.1), 0.1);
  on_wall("points = [[-3, 0], [3, 0]]\nradii = [-3]", "lens", rotated({0, 3.2}, 0.1), 0.1);
  on_wall("points = [[-3, 0], [0, 1], [3, 0]]\nsmooth = true", "box", {0.2, 1.5});
  const std::string turned = "[[wall]]\npoints = [[0, -3], [0, 3]]\nrotate.rate = 1\nstart = -1.5707963267948966\n";
  EXPECT_EQ(refusal_of(catalogue + turned + shaped("box", {0, 0.51})), "accepted");
  EXPECT_THAT(refusal_of(catalogue + turned + shaped("box", {2, 0.49})), HasSubstr("reaches 0.01 into the wall"));
}

TEST(ShapeStart, AWallMayNotPassThroughOrLieInsideABody) {
  const std::string rod_and_wall = catalogue + shaped("rod", {}) + "[[wall]]\npoints = ";
  for (const char* points : {"[[2, -1], [2, 1]]", "[[1, 0], [1.1, 0]]"})
    EXPECT_THAT(refusal_of(rod_and_wall + points), HasSubstr("into the wall"));
  EXPECT_EQ(refusal_of(catalogue + shaped("cup", {}) + "[[wall]]\npoints = [[0, 0], [0, 9]]"), "accepted");
  const std::string periodic = catalogue + "[world]\nmin = [0, 0]\nmax = [6, 6]\nboundary = 'periodic'\n";
  EXPECT_THAT(refusal_of(periodic + shaped("box", {0.1, 3}) + "[[wall]]\npoints = [[5.5, 0], [5.5, 6]]"),
              HasSubstr("into the wall"));
  EXPECT_THAT(refusal_of(periodic + shaped("rod", {1, 1}) + shaped("rod", {1, 3})), HasSubstr("circle that it sweeps"));
}

TEST(ShapeStart, FasteningsAreInTheBodysOwnAxes) {
  const Simulation simulation(scene_of(catalogue + shaped("box", {}, pi / 2) + R"([[spring]]
from = [5, 0]
to = "body1"
to_point = [1, 0.5]
stiffness = 1
length = 0
[[joint]]
kind = "rod"
from = "body1"
from_point = [-1, 0]
to = [0, -4]
)"));
  EXPECT_LT(norm(simulation.spring_ends(0)[1] - Vec{-0.5, 1}), 1e-15);
  EXPECT_NEAR(number(simulation, "joint1.length"), 3, 1e-15);
}

/// Bodies of unit diameter in a square.
std::string heap_of(const std::string& shape, int count, double fraction, const std::string& boundary = "wall") {
  return catalogue + fmt::format(
                         "[world]\nmin = [0, 0]\nmax = [{0}, {0}]\nboundary = '{1}'\n[[fill]]\nshape = '{2}'\n"
                         "count = {3}\ndiameter = 1\n",
                         std::sqrt(count * pi / 4 / fraction), boundary, shape, count);
}

TEST(ShapeFill, GoesFarPastWhereCirclesRoundTheShapesWouldJam) {
  for (const auto& [shape, fraction] : {std::pair("box", 0.7), {"wedge", 0.65}, {"rod", 0.35}, {"cup", 0.35}}) {
    for (const std::string boundary : {"wall", "periodic"})
      EXPECT_LT(deepest_drawn_overlap(Simulation(scene_of(heap_of(shape, 50, fraction, boundary)))), 1e-12) << shape;
  }
  EXPECT_LT(deepest_drawn_overlap(Simulation(scene_of(heap_of("moon", 20, 0.4)))), 2e-3);
  EXPECT_LT(deepest_drawn_overlap(Simulation(scene_of(heap_of("box", 50, 0.65), {"fill1.pattern=lattice"}))), 1e-12);
  EXPECT_THAT(refusal_of(heap_of("cup", 6, 0.8)), HasSubstr("count = 6 does not fit"));
}

TEST(ShapeFill, DealsEveryAngleAndNoSpin) {
  for (const std::string pattern : {"random", "lattice"}) {
    const Simulation simulation(
        scene_of(heap_of("box", 400, 0.2), {"fill1.temperature=1", "fill1.pattern=" + pattern}));
    Vec heading;
    for (std::size_t i = 0; i < 400; ++i) heading += rotated({1.0 / 400}, simulation.body(i).angle);
    EXPECT_LT(norm(heading), 3 / std::sqrt(400));
    EXPECT_EQ(simulation.summary().energy.rotational, 0);
    EXPECT_NEAR(simulation.summary().energy.kinetic, 400, 1e-10);
  }
}

TEST(ShapeFill, FindsTheRoomInsideAConcaveBodyAndAlongAChannel) {
  const std::string in_cup =
      catalogue + shaped("cup", {}) + "[[fill]]\ncount = 20\ndiameter = 0.5\nmin = [-2, -2]\nmax = [2, 2]\n";
  for (const std::string setting : {"fill1.shape=disc", "fill1.shape=wedge", "fill1.pattern=lattice"})
    EXPECT_LT(deepest_drawn_overlap(Simulation(scene_of(in_cup, {setting}))), 1e-12) << setting;
  const std::string channel =
      catalogue + "[world]\nmin = [0, 0]\nmax = [30, 0.4]\n[[fill]]\ncount = 3\nshape = 'rod'\n";
  EXPECT_LT(deepest_drawn_overlap(Simulation(scene_of(channel))), 1e-12);
  EXPECT_THAT(refusal_of(channel, {"run.contacts=soft", "fill1.rate=1"}),
              HasSubstr("too little for rod, which needs 5.01"));
}

RC_GTEST_PROP(ShapeFill, MixturesKeepToTheirRegions, ()) {
  const std::array shapes{"box", "wedge", "cup", "disc"};
  Scene scene = scene_of(heap_of("box", 16, 0.1, one_in(2) ? "wall" : "periodic"));
  scene.run.seed = draw_whole(0, 1000);
  scene.fills.push_back({.count = 8, .diameter = {0.3, 1}, .cylinder = {{4, 4}, {}, 2.5}});
  for (const std::string fill : {"fill1", "fill2"}) scene.set(fill + ".shape", shapes.at(draw_whole(0, 3)));
  if (one_in(2))
    scene.fills[0] = {.count = 16,
                      .diameter = {1, 1},
                      .min = Vec{0, 6.5},
                      .max = Vec{8, 11},
                      .pattern = Pattern::lattice,
                      .shape_name = "box"};
  const Simulation simulation(scene);
  RC_ASSERT(deepest_drawn_overlap(simulation) < 1e-12);
  for (std::size_t body = 16; body < 24; ++body) {
    for (const Vec& point : drawn(simulation, simulation.layout(), body))
      RC_ASSERT(norm(point - Vec{4, 4}) < 2.5 + 1e-12);
  }
}

TEST(ShapeImport, TakesShapesAndAnglesFromItsFile) {
  Scene scene = scene_of(catalogue);
  Packing packing{.position = {{0, 0}, {1, 0}, {5, 0}}, .angle = {pi / 2, -pi / 2, 0}};
  packing.shape = {0, 0, 1};
  packing.shape_names = {"wedge"};
  const auto start = [&] {
    scene.imports = {{.file = "heap", .packing = std::make_shared<Packing>(packing), .shape_name = "box"}};
    return Simulation(scene);
  };
  EXPECT_EQ(start().body(1).angle, -pi / 2);
  EXPECT_DOUBLE_EQ(start().body(1).mass, 2);
  EXPECT_DOUBLE_EQ(start().body(2).mass, 0.45);
  packing.angle.clear();
  EXPECT_THAT(refusal(start), HasSubstr("body1 and body2 overlap"));
}

}  // namespace
}  // namespace carom::test
