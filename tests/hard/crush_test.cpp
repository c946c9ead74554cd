#include "support/support.hpp"

// A piston that leaves no room stops the run, and one that leaves some does not.

namespace carom::test {
namespace {

/// Bodies of diameter 1 in a box that a piston closes at time 12.
Scene press(int dimensions, int count, double restitution) {
  Scene scene;
  scene.dimensions = dimensions;
  scene.contact.restitution = restitution;
  scene.world.min = Vec{-1};
  scene.world.max = {12, dimensions > 1 ? 2.3 : 0, dimensions > 2 ? 1.2 : 0};
  scene.walls.push_back({.name = "ram", .normal = {1}, .velocity = {1}});
  const Vec velocity{1, dimensions > 1 ? 0.3 : 0, dimensions > 2 ? 0.2 : 0};
  scene.fills.push_back({.count = count, .diameter = {1, 1}, .velocity = velocity});
  return scene;
}

auto names_the_crush() {
  return AllOf(HasSubstr("the wall ram"), HasSubstr("crush"), HasSubstr("body"), HasSubstr("soft"));
}

double time_in(const std::string& message) { return std::stod(message.substr(std::string("at time ").size())); }

TEST(Crush, OneBallIsCrushedWhenTheGapIsItsDiameter) {
  for (const int dimensions : {1, 2, 3}) {
    for (const double restitution : {0.0, 0.9, 1.0}) {
      const std::string message = failure_of(press(dimensions, 1, restitution), 20);
      ASSERT_THAT(message, names_the_crush());
      EXPECT_NEAR(time_in(message), 11, restitution < 1 ? 1e-8 : 1e-3);
    }
  }
}

TEST(Crush, ARowOnATrackIsCrushedWhenItFillsTheGap) {
  for (const double restitution : {0.0, 0.9, 1.0}) {
    const std::string message = failure_of(press(1, 5, restitution), 20);
    ASSERT_THAT(message, names_the_crush());
    EXPECT_NEAR(time_in(message), 7, 0.01);
  }
}

TEST(Crush, ACrowdIsCrushedOnceItJams) {
  for (const auto& [dimensions, restitution, friction] :
       {std::tuple{2, 1.0, 0.0}, {2, 0.5, 0.0}, {2, 0.0, 0.5}, {3, 0.9, 0.5}}) {
    Scene scene = press(dimensions, 4, restitution);
    scene.contact.friction = friction;
    EXPECT_THAT(failure_of(scene, 20), names_the_crush()) << dimensions << ' ' << restitution;
  }
}

TEST(Crush, IsNotReportedIfTheRunEndsOrTheWallGoesFirst) {
  // By then the ball has had more impacts than a verdict takes.
  Scene scene = press(1, 1, 1);
  EXPECT_EQ(failure_of(scene, 11 - 1e-6), "finished");
  scene.walls[0].until = 11 - 1e-6;
  EXPECT_EQ(failure_of(scene, 20), "finished");
}

TEST(Crush, IsNotReportedOfManyImpactsThatComeToAnEnd) {
  // A heavy block drives a light one into a piston that creeps in, as in Galperin's count of pi.
  Scene scene = balls(1, {{Vec{2}, {}}, {Vec{4}, {-1}}});
  scene.bodies[1].mass = 1e11;
  scene.walls.push_back({.normal = {1}, .velocity = {0.5}});
  EXPECT_EQ(failure_of(scene, 20), "finished");
}

TEST(Crush, ABallThatCanSlipAwayIsSqueezedOut) {
  Scene scene = balls(2, {{Vec{2, 0}, {}}}, {"contact.restitution=0"});
  scene.walls = {{.normal = {1, 0}, .velocity = {1}}, {.point = {4, 0}, .normal = {-1, 0.1}}};
  EXPECT_NEAR(run(scene, 10).body(0).velocity.y, 10, 1e-3);
}

}  // namespace
}  // namespace carom::test
