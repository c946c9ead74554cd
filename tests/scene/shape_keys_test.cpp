#include <fmt/core.h>

#include "carom/rewrite.hpp"
#include "support/support.hpp"

namespace carom::test {
namespace {

/// The shape's keys start on line 3.
std::string one_body_of(const std::string& keys) {
  return "dimensions = 2\n[shape.it]\n" + keys + "\n[[body]]\nname = 'a'\nshape = 'it'\nposition = [0, 0]\n";
}

Scene ball_with(int dimensions, const std::string& setting) {
  return scene_of(to_toml(balls(dimensions, {{}})), {setting});
}

std::string regular_polygon(int corners, int points) {
  std::string text = "points = [";
  for (int k = 0; k < points; ++k)
    text += fmt::format("[{}, {}],", std::cos(2 * pi * k / corners), std::sin(2 * pi * k / corners));
  return text + "]";
}

TEST(ShapeKeys, GiveMassAndInertia) {
  const std::string box = one_body_of("size = [3, 1]");
  const Simulation dense(scene_of(box, {"material.default.density=2"}));
  EXPECT_DOUBLE_EQ(dense.body(0).mass, 6);
  EXPECT_DOUBLE_EQ(number(dense, "a.inertia"), 6 * (9 + 1) / 12.0);
  // The disc of this diameter has the area pi.
  const Simulation scaled(scene_of(box, {"a.diameter=2", "a.angle=7"}));
  EXPECT_DOUBLE_EQ(scaled.body(0).mass, pi);
  EXPECT_DOUBLE_EQ(scaled.body(0).inertia, pi * (10 * pi / 3) / 12);
  EXPECT_EQ(number(scaled, "a.angle"), 7);
  EXPECT_DOUBLE_EQ(2 * scaled.layout().looks[0].outline[2].x, 1.5 * std::sqrt(pi / 3));
  EXPECT_DOUBLE_EQ(Simulation(scene_of(box, {"shape.it.size.y=2"})).body(0).mass, 6);
}

TEST(ShapeKeys, TakeAnOutlineAsPeopleWriteIt) {
  for (const auto& [keys, area] : std::vector<std::pair<std::string, double>>{
           {"points = [[0, 0], [0, 1], [1, 1], [1, 1], [2, 1], [2, 0], [0, 0]]", 2},
           {"points = [[-1, 0], [1, 0], [-1, 0]]\nradii = [1, 1]", pi},
           {"points = [[0, 0], [2, 0], [2, 2], [0, 2]]\nradii = [0, 1, 0, 1]", 4 + pi},
           // The arbelos has three cusps.
           {"points = [[2, 0], [-2, 0], [0, 0]]\nradii = [2, -1, -1]", pi},
           {regular_polygon(200, 201), 100 * std::sin(pi / 100)}}) {
    EXPECT_NEAR(Simulation(scene_of(one_body_of(keys))).body(0).mass, area, 1e-13) << keys;
  }
}

TEST(ShapeKeys, RefuseABadOutlineAtItsLine) {
  for (const auto& [keys, fault] : std::vector<std::pair<std::string, std::string>>{
           {"points = [[0, 0], [2, 2], [2, 0], [0, 2]]", "crosses or touches itself at [1, 1]"},
           {"points = [[0, 0], [4, 0], [4, 2], [2, 0], [0, 2]]", "touches itself at [2, 0]"},
           {"points = [[0, 0], [2, 0], [2, 1], [3, 1], [2, 1], [2, 2], [0, 2]]", "touches itself"},
           {"points = [[0, 0], [4, 0], [4, 1], [0, 1]]\nradii = [-2, 0, 0, 0]", "crosses or touches"},
           {"points = [[0, 0], [2, 0], [2, 2], [0, 2]]\nradii = [-1, 0, -1, 0]", "touches itself at [1, 1]"},
           {"points = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 0], [1, 1]]", "touches itself"},
           {"points = [[0, 0], [0.1, 0.3], [0.3, 0.9]]", "no area"},
           {"points = [[1, 1], [1, 1], [1, 1], [1, 1]]", "no area"},
           {"points = [[0, 0], [2, 0]]\nradii = [1, -1]", "no area"},
           {"points = [[0, 0], [1, 0]]", "too few points"},
           {regular_polygon(201, 201), "201 points, and the limit is 200"},
           {"radii = [0, 0]\npoints = [[0, 0], [1, 0], [0, 1]]", "one number for each edge, which is 3"},
           {"radii = [0, 0, 0.4]\npoints = [[0, 0], [1, 0], [0, 1]]", "too small for edge 3"},
           {"size = [1, 0]", "no area"},
           {"size = [-1, -1]", "no area"},
           {"size = 1", "[width, height]"},
           {"points = [[0, 0], [1, 0], [0, 1]]\nsize = [1, 1]", "Keep one"}}) {
    EXPECT_THAT(refusal_of(one_body_of(keys)), AllOf(HasSubstr(":3: "), HasSubstr(fault))) << keys;
  }
  EXPECT_THAT(refusal_of(one_body_of("")), AllOf(HasSubstr(":2: "), HasSubstr("needs size")));
}

TEST(ShapeKeys, AreRefusedWhereTheyHaveNoMeaning) {
  const std::string box = one_body_of("size = [1, 1]");
  EXPECT_THAT(refusal_of("dimensions = 1\n[shape.it]\nsize = [1, 1]"), HasSubstr("cannot be on a track"));
  EXPECT_THAT(refusal_of("dimensions = 3\n[shape.it]\nsize = [1, 1, 1]"), HasSubstr("cannot be in three dimensions"));
  EXPECT_THAT(refusal_of("dimensions = 2\n[shape.Disc]\nsize = [1, 1]"), HasSubstr("the name Disc is taken"));
  EXPECT_THAT(refusal_of(box, {"a.shape=its"}), HasSubstr("there is no [shape.its]. Did you mean it?"));
  EXPECT_THAT(refusal_of(box, {"a.shape=disc"}), HasSubstr("needs the key diameter"));
  EXPECT_THAT(refusal_of(box, {"contact.slack=0.1"}), HasSubstr("slack is for round bodies"));
  const auto refusal_in = [](int dimensions, const std::string& setting) {
    return refusal([&] { const Simulation simulation(ball_with(dimensions, setting)); });
  };
  EXPECT_THAT(refusal_in(3, "body1.thrust=[1, 0, 0]"), HasSubstr("Use force"));
  EXPECT_THAT(refusal_in(3, "body1.angle=1"), HasSubstr("only bodies in 2D"));
  EXPECT_THAT(refusal_in(1, "body1.torque=1"), HasSubstr("nothing turns on a track"));
}

TEST(ShapeKeys, LoadsOnAFixedBodyAreNamedAsIdle) {
  const Simulation simulation(scene_of(one_body_of("size = [1, 1]"), {"a.fixed=true", "a.torque=2"}));
  EXPECT_THAT(simulation.warnings(), testing::ElementsAre(HasSubstr("a.torque has no effect on a fixed body")));
}

TEST(ShapeKeys, AnAngleIsOnlyGivenWhereItIsFollowed) {
  EXPECT_TRUE(Simulation(balls(2, {{}})).get("body1.angle").empty());
  EXPECT_EQ(number(Simulation(ball_with(2, "body1.angle=0")), "body1.angle"), 0);
}

TEST(ShapeKeys, AreWrittenBackAndRewrittenInPlace) {
  const std::string text = one_body_of("size = [3, 1]  # a plank") + "[[fill]]\ncount = 0\nshape = 'it'\n";
  const Scene changed = scene_of(text, {"shape.it.size.x=4", "a.thrust=[1, 0]", "a.angle=0.5", "a.radius=2"});
  const std::string rewritten = rewrite_scene(text, changed);
  EXPECT_THAT(rewritten, HasSubstr("size = [4, 1]  # a plank"));
  for (const std::string& written : {rewritten, to_toml(changed)}) {
    const Scene read = parse_scene(written);
    EXPECT_EQ(read.shapes.at(0).size, (Vec{4, 1}));
    EXPECT_EQ(read.bodies[0].thrust, (Vec{1, 0}));
    EXPECT_EQ(read.bodies[0].angle, 0.5);
    EXPECT_EQ(read.bodies[0].diameter, 4);
    EXPECT_EQ(read.fills[0].shape_name, "it");
    EXPECT_EQ(read.fills[0].diameter[1], 0);
  }
  Scene unsized = changed;
  unsized.set("a.diameter", {});
  EXPECT_EQ(parse_scene(rewrite_scene(rewritten, unsized)).bodies[0].diameter, 0);
}

}  // namespace
}  // namespace carom::test
