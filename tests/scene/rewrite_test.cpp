#include "scene/check.hpp"
#include "support/draw.hpp"
#include "support/support.hpp"

namespace carom::test {
namespace {

std::string with(std::string_view text, const std::vector<std::string>& settings) {
  return rewrite_scene(text, scene_of(text, settings));
}

std::string without_body(std::string_view text, int index) {
  Scene scene = parse_scene(text);
  scene.bodies.erase(scene.bodies.begin() + index);
  return rewrite_scene(text, scene);
}

std::string with_body(std::string_view text) {
  Scene scene = parse_scene(text);
  scene.bodies.push_back({.name = "new", .position = {9}, .diameter = 2});
  return rewrite_scene(text, scene);
}

/// A colour's # has no space after it.
std::vector<std::string> comments_in(std::string_view text) {
  std::vector<std::string> comments;
  for (std::size_t at = text.find("# "); at != std::string_view::npos; at = text.find("# ", at + 1))
    comments.emplace_back(text.substr(at, text.find('\n', at) - at));
  return comments;
}

TEST(Rewrite, ChangesAValueAndNothingElse) {
  EXPECT_EQ(
      with("title = \"é\" # ü\ndimensions=1\n[World]\nDrag = 0.25   # why\nmin = 1e0", {"world.drag=1", "title=ñ"}),
      "title = \"ñ\" # ü\ndimensions=1\n[World]\nDrag = 1      # why\nmin = 1e0");
  EXPECT_EQ(with("dimensions = 1\nbody = [{name = \"é\", radius = 1, position = [0]}]", {"é.width=5", "é.position=2"}),
            "dimensions = 1\nbody = [{name = \"é\", radius = 2.5, position = 2}]");
}

TEST(Rewrite, AddsAKeyInTheStyleOfItsTable) {
  const std::vector<std::string> drag{"world.drag=2"};
  EXPECT_EQ(with("dimensions = 1\n[world]\nmin = 0 # a\n\n# b\n[run]\n", drag),
            "dimensions = 1\n[world]\nmin = 0 # a\ndrag = 2\n\n# b\n[run]\n");
  EXPECT_EQ(with("dimensions = 1\nworld = {min = 0} # a", drag), "dimensions = 1\nworld = {min = 0, drag = 2} # a");
  EXPECT_EQ(with("dimensions = 1\nworld = {}", {"world.drag=2", "world.min=0"}),
            "dimensions = 1\nworld = {min = 0, drag = 2}");
  EXPECT_EQ(with("world.min = 0 # a\ndimensions = 1", drag), "world.min = 0 # a\nworld.drag = 2\ndimensions = 1");
  EXPECT_EQ(with("dimensions = 1 # a\n[view]\n", {"world.drag=2", "view.speed=3"}),
            "dimensions = 1 # a\n[view]\nspeed = 3\n\n[world]\ndrag = 2\n");
  EXPECT_EQ(with("dimensions = 1\n[material.a]\ncolor = \"red\"\n[run]", {"material.wall.density=2"}),
            "dimensions = 1\n[material.a]\ncolor = \"red\"\n\n[material.wall]\ndensity = 2\n[run]");
}

TEST(Rewrite, ReachesThePartsOfAKey) {
  const std::string wall = "dimensions = 2\n[[wall]]\ncenter = [0, 0]\nradius = 1\n";
  EXPECT_EQ(with(wall + "rotate = {rate = 1} # a", {"wall1.rotate.rate=2"}), wall + "rotate = {rate = 2} # a");
  EXPECT_EQ(with(wall + "[wall.rotate]\nrate = 1 # a", {"wall1.rotate.center=[1, 0]", "wall1.until=3"}),
            wall + "until = 3\n[wall.rotate]\nrate = 1 # a\ncenter = [1, 0]");
  EXPECT_EQ(with(wall, {"wall1.vibrate.amplitude=[1, 0]"}),
            wall + "vibrate.amplitude = [1, 0]\nvibrate.frequency = 0\n");
}

TEST(Rewrite, LeavesAKeyOutAgain) {
  const std::vector<std::string> automatic{"run.step=auto"};
  EXPECT_EQ(with("dimensions = 1\n[run]\n  step = 1\nseed = 2", automatic), "dimensions = 1\n[run]\nseed = 2");
  EXPECT_EQ(with("dimensions = 1\n[run]\nstep = 1 # a\n", automatic), "dimensions = 1\n[run]\n# a\n");
  EXPECT_EQ(with("dimensions = 1\nrun.step = 1\n# a", automatic), "dimensions = 1\n# a");
  EXPECT_EQ(with("dimensions = 1\nrun = {seed = 2, step = 1}", automatic), "dimensions = 1\nrun = {seed = 2}");
  EXPECT_EQ(
      with("dimensions = 1\nrun = {step = 1, duration = 2} # a", {"run.step=auto", "run.duration=auto", "run.seed=3"}),
      "dimensions = 1\nrun = {seed = 3} # a");
}

TEST(Rewrite, AddsAndRemovesBodiesAndKeepsTheNamesOfTheRest) {
  const std::string headed = "dimensions = 1\n\n[[body]]\nposition = 0\n\n# b\n[[body]]\nposition = 3\n\n[run]\n";
  EXPECT_EQ(without_body(headed, 0), "dimensions = 1\n\n# b\n[[body]]\nposition = 3\nname = \"body2\"\n\n[run]\n");
  EXPECT_THAT(with_body(headed), HasSubstr("3\n\n[[body]]\nname = \"new\"\nposition = 9\ndiameter = 2\n\n[run]"));
  const std::string inlined = "dimensions = 1\nbody = [\n  {position = 0}, # a\n  {position = 3},\n]";
  EXPECT_EQ(without_body(inlined, 1), "dimensions = 1\nbody = [\n  {position = 0}, # a\n]");
  EXPECT_THAT(with_body(inlined), HasSubstr("{position = 3}, {name = \"new\", position = 9, diameter = 2},\n]"));
}

TEST(Merge, MakesTheChangesOfOneTextInAnother) {
  const std::string base = "dimensions = 1\nbody = [{name = \"a\", mass = 1}, {name = \"b\", mass = 1}]";
  const std::string typed = "dimensions = 1 # mine\nbody = [{name = \"c\"}, {name = \"b\", mass = 1, position = 4}]";
  EXPECT_EQ(
      merge_scenes(typed, base, with(base, {"a.mass=2", "b.mass=3", "world.drag=1"})),
      "dimensions = 1 # mine\nbody = [{name = \"c\"}, {name = \"b\", mass = 3, position = 4}]\n\n[world]\ndrag = 1");
  EXPECT_EQ(merge_scenes(typed, base, without_body(base, 1)), "dimensions = 1 # mine\nbody = [{name = \"c\"}]");
  EXPECT_THAT(merge_scenes(typed, base, with_body(base)), HasSubstr("position = 4}, {name = \"new\""));
  EXPECT_THROW((void)merge_scenes("dimensions = ", base, base), InputError);
}

TEST(Merge, TypedNamesAndPointsOutlastChangesMadeMeanwhile) {
  const std::string base = R"(dimensions = 2
body = [{name = "bob", position = [0, 5], mass = 1}, {name = "ball", position = [2, 5]}]
wall = [{points = [[0, 0], [1, 1], [2, 0]]}])";
  const std::string typed = R"(dimensions = 2
body = [{name = "weight", position = [0, 5], mass = 1}, {name = "ball", position = [3, 7]}]
wall = [{points = [[-1, 4], [0, 0], [1, 1], [2, 0]]}])";
  const std::string changed = with(base, {"bob.mass=3", "ball.position=[2,6]", "wall1.points=[[0,0],[1,2],[2,0]]"});
  EXPECT_THAT(merge_scenes(typed, base, changed),
              AllOf(HasSubstr(R"("weight", position = [0, 5], mass = 3})"), HasSubstr("position = [3, 7]"),
                    HasSubstr("[[-1, 4], [0, 0], [1, 2], [2, 0]]")));
}

TEST(Merge, AChangeFindsItsBodyThoughOneWithNoNameWasTypedAboveIt) {
  const std::string base = "dimensions = 1\nbody = [{position = 0, mass = 1}, {position = 2, mass = 1}]";
  const std::string typed =
      "dimensions = 1\nbody = [{position = -2}, {position = 0, mass = 1}, {position = 2, mass = 1}]";
  EXPECT_THAT(merge_scenes(typed, base, with(base, {"body2.mass=3"})),
              HasSubstr("{position = 0, mass = 1}, {position = 2, mass = 3}"));
}

RC_GTEST_PROP(RewriteProperty, AnySettingsOfABuiltInSceneAreWrittenAndEveryCommentStays, ()) {
  const std::string_view text = built_in_scenes()[draw_whole(0, static_cast<int>(built_in_scenes().size()) - 1)].text;
  Scene scene = parse_scene(text);
  const std::vector<std::string> paths = Console(scene, "", {}, {}).names();
  scene = Simulation(scene).scene();
  for (int turn = 0; turn < 12; ++turn) {
    const std::string& path = paths[draw_whole(0, static_cast<int>(paths.size()) - 1)];
    const std::vector<Value> values{draw(0, 1), "auto", Value({draw(0, 1), 1, 2}, scene.dimensions), true};
    (void)refusal([&] { scene.set(path, values[draw_whole(0, 3)]); });
  }
  const std::string rewritten = rewrite_scene(text, scene);
  RC_LOG() << rewritten;
  RC_ASSERT(comments_in(rewritten) == comments_in(text));
  Scene read_back = parse_scene(rewritten);
  for (Scene* either : {&scene, &read_back}) use_only_material(*either);
  RC_ASSERT(to_toml(read_back) == to_toml(scene));
}

}  // namespace
}  // namespace carom::test
