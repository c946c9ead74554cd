#include "support/terminal.hpp"

// Burns, which belong to a run and never to its scene.

namespace carom::test {
namespace {

constexpr std::string_view two_rockets = R"(dimensions = 2
shape.hull = {size = [1, 2]}
body = [{name = "one", shape = "hull", mass = 2, position = [0, 0]},
        {name = "two", shape = "hull", mass = 2, position = [9, 0], thrust = [2, 0]}])";

TEST(Thrusters, AddToABodysOwnLoadsAndLeaveTheTextAlone) {
  Terminal type(two_rockets);
  EXPECT_EQ(type("fire two [0, 6, 0]; run 1; fire one [0, 0, 5]; run 1; coast; run 1"), "");
  EXPECT_NEAR(type.value("two.velocity.x"), 3, 1e-12);
  EXPECT_NEAR(type.value("two.velocity.y"), 3, 1e-12);
  EXPECT_NEAR(type.value("one.spin"), 6, 1e-12);  // I = 2 (1 + 4) / 12
  EXPECT_NEAR(type.value("energy.work"), 18 + 15, 1e-10);
  EXPECT_EQ(type.console.scene_text(), two_rockets);

  Terminal again(two_rockets);
  again(type("script"));
  EXPECT_EQ(motion_of(again.now()), motion_of(type.now()));
}

TEST(Thrusters, ASettingInMidBurnKeepsTheBurnOutOfTheScene) {
  Terminal type(two_rockets);
  type("run 1; fire one [0, 6, 0]; run 1; one.mass = 6; run 1");
  EXPECT_NEAR(type.value("one.velocity.y"), 3 + 1, 1e-12);
  EXPECT_EQ(type("reset; one.thrust; one.mass"), "[0, 0]\n6\n");
  EXPECT_EQ(type("run 1; fire one [0, 6, 0]; one.thrust.x = 1; coast; one.thrust"), "[1, 0]\n");
}

TEST(Thrusters, NoWayBackLeavesOneOn) {
  Terminal type(two_rockets);
  type("run 1; fire one [0, 6, 0]; run 2; coast; goto 2; contact.restitution = 0.5; run 5");
  EXPECT_NEAR(type.value("one.velocity.y"), 3, 1e-12);

  type("reset; run 1; fire one [0, 6, 0]; run 2; goto 0.5; coast; goto 9");
  EXPECT_NEAR(type.value("one.velocity.y"), 6, 1e-12);

  type("reset; run 1; fire one [0, 6, 0]; run 3");
  const std::deque<Edit>& edits = type.console.timeline().edits();
  Terminal reloaded(two_rockets);
  reloaded.console.restore(type.console.first(), type.console.next(), {edits.begin(), edits.end()}, 4, 4);
  EXPECT_NEAR(reloaded.value("run 5; one.velocity.y"), 9, 1e-12);
}

TEST(Thrusters, ARefusedBurnChangesNothing) {
  Terminal type(two_rockets);
  type("run 1; fire one [0, 6, 0]");
  EXPECT_THAT(type("fire two [1, 2]"), HasSubstr("a thrust and a torque"));
  EXPECT_THAT(type("fire two"), HasSubstr("a thrust and a torque"));
  EXPECT_THAT(type("fire two [1, 2, 1e300]"), HasSubstr("torque"));
  EXPECT_EQ(type("one.thrust; two.thrust"), "[0, 6]\n[2, 0]\n");
  EXPECT_THAT(Terminal()("fire block1 [1, 0, 0]"), HasSubstr("2D"));
}

}  // namespace
}  // namespace carom::test
