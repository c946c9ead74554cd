#include "support/support.hpp"

namespace carom::test {
namespace {

std::string with_joints(const std::string& joints) {
  return R"(dimensions = 2
    body = [{name = "a", position = [3, 4], diameter = 1}, {name = "b", position = [3, 6], diameter = 1}]
    wall = [{name = "wire", points = [[0, 0], [10, 0]]}]
    joint = [)" +
         joints + "]";
}

TEST(JointKeys, WhatCannotBeMeantIsRefusedWithItsPlaceAndRemedy) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {R"({from = "a", to = "b"})", "needs the key kind"},
      {R"({kind = "rod", from = "a", to = "c"})", "names no [[body]]"},
      {R"({kind = "rod", from = "wire", to = "a"})", "Give a fixed point instead"},
      {R"({kind = "rod", from = "a", to = "a"})", "would move nothing"},
      {R"({kind = "rod", from = [3, 4], to = "a"})", "has no length"},
      {R"({kind = "rod", from = [0, 0], to = "a", length = 4})", "its length is 4, but its ends are 5 apart"},
      {R"({kind = "rope", from = [0, 0], to = "a", length = 4})", "cannot be met at the start"},
      {R"({kind = "rod", from = [0, 0], to = "a", at = [0, 0]})", "at is for a pin or a weld"},
      {R"({kind = "rod", from = [0, 0], to = "a", from_point = [1, 0]})", "from is a fixed point"},
      {R"({kind = "pin", from = "a", to = "b", length = 2})", "a pin has no length"},
      {R"({kind = "pin", from = "a", to = "b", to_point = [0, -1]})", "its ends are at [3, 4] and [3, 5]"},
      {R"({kind = "pin", from = [0, 0], to = "b", at = [1, 1]})", "Remove at"},
      {R"({kind = "bead", from = "a", to = "b"})", "must name the wall"},
      {R"({kind = "bead", from = "wire", to = "a"})", "position = [3, 0]"},
      {R"({kind = "rod", from = "a", to = "b"}, {kind = "rope", from = "b", to = "a", length = 1})",
       "joint1 and joint2 contradict each other"},
      {R"({kind = "rod", from = [0, 4], to = "a", length = 2.9999}, {kind = "rod", from = [6, 4], to = "a"})",
       "contradicts the other joints"},
  };
  for (const auto& [joints, words] : faults)
    EXPECT_THAT(refusal_of(with_joints(joints)), AllOf(HasSubstr(":4: "), HasSubstr(words))) << joints;

  EXPECT_THAT(refusal_of(R"(dimensions = 1
    body = [{name = "a", position = 0, width = 1}]
    joint = [{kind = "pin", from = 2, to = "a"}])"),
              HasSubstr("On a track use"));
}

TEST(JointKeys, CurvesThatCannotBeDrawnAreRefused) {
  const auto refusal_of_wall = [](const std::string& keys) {
    return refusal_of("dimensions = 2\n[[wall]]\npoints = [[0, 0], [4, 0], [4, 3]]\n" + keys);
  };
  EXPECT_THAT(refusal_of_wall("radii = [2, -1]"), AllOf(HasSubstr(":4: "), HasSubstr("edge 2"), HasSubstr("1.5")));
  EXPECT_THAT(refusal_of_wall("radii = [2]"), HasSubstr("2 for 3 points"));
  EXPECT_THAT(refusal_of_wall("radii = [2, 0]\nsmooth = true"), HasSubstr("Keep one"));
  EXPECT_EQ(refusal_of_wall("radii = [2, -1.5]"), "accepted");
}

TEST(JointKeys, AJointThatIsTypedToFewDigitsIsMetExactly) {
  const Simulation simulation(scene_of(with_joints(R"({kind = "rod", from = [0, 1], to = "a", length = 4.2426})")));
  EXPECT_NEAR(norm(simulation.body(0).position - Vec{0, 1}), 4.2426, 1e-14);
}

TEST(JointKeys, APinIsAtItsPointOrMidwayAndItsEndsKeepTheirOrder) {
  const Simulation simulation(scene_of(with_joints(R"({kind = "pin", from = "a", to = "b"},
    {kind = "weld", from = "a", to = "b", at = [4, 4]}, {kind = "pin", from = "b", to = [0, 6]})")));
  const std::vector<JointPose> joints = simulation.joints();
  EXPECT_EQ(joints[0].ends[1], (Vec{3, 5}));
  EXPECT_EQ(joints[1].arms[1], (Vec{1, -2}));
  EXPECT_EQ(joints[2].arms[0], (Vec{-3, 0}));
  EXPECT_EQ(joints[2].bodies[0], 1);
}

TEST(JointKeys, BodiesMayOverlapOnlyIfTheyPassThroughEachOtherForGood) {
  const auto overlapping = [](const std::string& keys) {
    return refusal_of(with_joints(R"({from = "a", to = "b", )" + keys + "}"), {"b.position.y=4.5"});
  };
  EXPECT_EQ(overlapping(R"(kind = "pin", until = 1)"), "accepted");
  EXPECT_EQ(overlapping(R"(kind = "weld")"), "accepted");
  EXPECT_THAT(overlapping(R"(kind = "weld", until = 1)"), HasSubstr("overlap"));
  EXPECT_THAT(overlapping(R"(kind = "rod")"), HasSubstr("overlap"));
}

TEST(JointKeys, AJointFollowsARenaming) {
  Scene scene = scene_of(with_joints(R"({kind = "rod", from = "a", to = "b"})"));
  scene.view.graph = {"time", "joints.joint1.tension"};
  scene.set("a.name", "bob");
  scene.set("joint1.name", "s");
  const Scene again = parse_scene(to_toml(scene));
  EXPECT_EQ(again.joints[0].from, Spring::End("bob"));
  EXPECT_EQ(again.view.graph[1], "joints.s.tension");
}

}  // namespace
}  // namespace carom::test
