#include "support/program.hpp"

namespace carom::test {
namespace {

/// The largest amount by which the bodies' own places miss a joint that is no bead.
double miss_of(const Simulation& simulation) {
  double miss = 0;
  for (const JointPose& joint : simulation.joints()) {
    if (!joint.holds || joint.kind == JointKind::bead) continue;
    std::array<Vec, 2> ends = joint.ends;
    for (std::size_t side = 0; side < 2; ++side) {
      if (joint.bodies[side]) ends[side] = simulation.body(*joint.bodies[side]).position + joint.arms[side];
    }
    const double excess = norm(ends[1] - ends[0]) - joint.length;
    miss = std::max(miss, joint.kind == JointKind::rope ? excess : std::abs(excess));
  }
  return miss;
}

Scene built_in(std::string_view name, const std::vector<std::string>& settings = {}) {
  return scene_of(built_in_text(name), settings);
}

/// All that turns or is remembered: arms, a bead's place on a wire, a cut, and bodies that stick to each other and to a
/// wall that moves.
constexpr const char* workshop = R"(dimensions = 2
  world = {gravity = [0, -10]}
  contact = {restitution = 0.5, stiffness = 1e6}
  material = {clay = {density = 10}}
  pair = [{between = ["clay", "clay"], stick = true}, {between = ["clay", "wall"], stick = true}]
  wall = [{name = "wire", smooth = true, points = [[9, 2], [10, 0], [12, -1], [14, 2]]},
          {name = "lift", points = [[19, -1], [23, -1]], velocity = [0.2, 0.1]}]
  body = [{name = "arm", position = [1, 0], diameter = 0.5, mass = 1},
          {name = "bob", position = [2.5, 0], diameter = 0.5, mass = 1},
          {name = "bead", position = [10, 0], diameter = 0.2, mass = 1},
          {name = "lump", position = [20, 0], diameter = 0.5, material = "clay"},
          {name = "blob", position = [20.2, 0.8], diameter = 0.5, material = "clay"},
          {name = "weight", position = [30, 0], diameter = 0.5, mass = 1}]
  spring = [{from = [1, 2], to = "arm", to_point = [0.2, 0.1], stiffness = 2, length = 1}]
  joint = [{kind = "pin", from = [0, 0], to = "arm"},
           {name = "link", kind = "rod", from = "arm", to = "bob", from_point = [0.2, 0]},
           {kind = "bead", from = "wire", to = "bead"},
           {name = "thread", kind = "rope", from = "weight", to = [30, 1], until = 0.3}])";

double distance_between(const Simulation& a, const Simulation& b) {
  double distance = 0;
  for (std::size_t body = 0; body < a.body_count(); ++body)
    distance = std::max(distance, norm(a.body(body).position - b.body(body).position));
  return distance;
}

TEST(JointEdits, ADraggedBobKeepsToItsRodsAndThatIsTheNewStart) {
  Simulation simulation(built_in("double-pendulum"));
  simulation.hold(1, {0.3, -1.2});
  EXPECT_LT(norm(simulation.body(1).position - Vec{0.3, -1.2}), 1e-4);
  EXPECT_LT(miss_of(simulation), 1e-12);
  simulation.hold(1, {0, -5});
  EXPECT_LT(norm(simulation.body(1).position - Vec{0, -2}), 0.15);
  EXPECT_LT(miss_of(simulation), 1e-12);
  simulation.release();
  EXPECT_LT(distance_between(simulation, Simulation(simulation.scene())), 1e-6);
}

TEST(JointEdits, ADraggedBallPushesItsNeighboursAlongTheirStrings) {
  Simulation simulation(built_in("cradle-on-strings"));
  simulation.hold(0, {-0.1, -0.95});
  EXPECT_NEAR(simulation.body(0).position.x, -0.1, 0.01);
  EXPECT_GT(simulation.body(4).position.x, 0.65);
  EXPECT_LT(miss_of(simulation), 1e-12);
  EXPECT_GT(narrowest_gap(simulation), -1e-14);
}

TEST(JointEdits, ADraggedWeldTurnsWholeAboutItsPin) {
  Simulation simulation(scene_of(R"(dimensions = 2
    body = [{name = "a", position = [1, 0], diameter = 1}, {name = "b", position = [1, 1], diameter = 1}]
    joint = [{kind = "pin", from = [0, 0], to = "a"}, {kind = "weld", from = "a", to = "b"}])"));
  simulation.hold(0, {0, 1});
  const Vec a = simulation.body(0).position;
  EXPECT_LT(norm(a - Vec{0, 1}), 0.01);
  EXPECT_LT(norm(simulation.body(1).position - (a + Vec{-a.y, a.x})), 1e-12);
}

TEST(JointEdits, ASoftClumpWithRingsInItIsDraggedWhole) {
  Simulation simulation = run(scene_of(R"(dimensions = 2
    run = {contacts = "soft"}
    contact = {stick = true, stiffness = 1e4}
    body = [{position = [0, 0], diameter = 1}, {position = [1.01, 0], diameter = 1, velocity = [-1, 0]},
            {position = [0.5, 0.88], diameter = 1, velocity = [-0.5, -1]}])"),
                              0.03);
  ASSERT_EQ(simulation.joints().size(), 3);
  const double side = norm(simulation.body(2).position - simulation.body(1).position);
  simulation.hold(0, {-3, 1});
  EXPECT_LT(norm(simulation.body(0).position - Vec{-3, 1}), 1e-3);
  EXPECT_NEAR(norm(simulation.body(2).position - simulation.body(1).position), side, 1e-12);
}

TEST(JointEdits, ADraggedBeadStopsAtTheEndOfItsWire) {
  Simulation simulation(scene_of(workshop));
  simulation.hold(2, {15, 4});
  EXPECT_LT(norm(simulation.body(2).position - Vec{14, 2}), 1e-12);
}

TEST(JointEdits, ANewLengthOrPlaceMovesTheBobAndIsBookedAsWork) {
  Simulation simulation = run(built_in("pendulum"), 0.3);
  const Vec was = simulation.body(0).position;
  simulation.set("rod.length", 2);
  EXPECT_LT(norm(simulation.body(0).position - 2 * was), 1e-12);
  simulation.set("bob.position", Value({-3, 4}, 2));
  EXPECT_LT(norm(simulation.body(0).position - Vec{-1.2, 1.6}), 1e-12);
  simulation.advance(0.5);
  EXPECT_TRUE(balances(simulation, 1e-10));
  EXPECT_LT(norm(Simulation(simulation.scene()).body(0).position - Vec{1.6, -1.2}), 1e-12);
  EXPECT_FALSE(simulation.is_live("rod.to_point"));
}

TEST(JointEdits, ALengthThatCannotBeReachedIsRefusedAndChangesNothing) {
  Simulation simulation(scene_of(R"(dimensions = 2
    body = [{name = "a", position = [0, -4], diameter = 1}]
    joint = [{kind = "rod", from = [-3, 0], to = "a"}, {kind = "rod", from = [3, 0], to = "a"}])"));
  EXPECT_THAT(refusal([&] { simulation.set("joint1.length", 12); }), HasSubstr("could not be met"));
  EXPECT_EQ(number(simulation, "joint1.length"), 5);
  simulation.set("joint1.length", std::sqrt(61.0));
  EXPECT_LT(norm(simulation.body(0).position - Vec{3, -5}), 1e-12);
}

TEST(JointEdits, ARaisedControlPointCarriesTheBallThatLiesOnIt) {
  Simulation simulation = run(scene_of(R"(dimensions = 2
    world = {gravity = [0, -10]}
    wall = [{smooth = true, points = [[-4, 3], [0, 0], [4, 3]]}]
    body = [{position = [0, 0.1], radius = 0.1}])"),
                              0.1);
  simulation.set("wall1.points", Value::List{Value({-4, 3}, 2), Value({0, 1}, 2), Value({4, 3}, 2)});
  EXPECT_LT(norm(simulation.body(0).position - Vec{0, 1.1}), 1e-12);
  EXPECT_NEAR(number(simulation, "energy.work"), number(simulation, "body1.mass") * 10, 1e-12);
  EXPECT_NEAR(Simulation(simulation.scene()).body(0).position.y, 1.1, 1e-12);
  EXPECT_THAT(refusal([&] { simulation.set("wall1.radii", Value::List{1.0}); }), HasSubstr("Keep one"));
}

TEST(JointEdits, ABeadFollowsItsWire) {
  Simulation simulation = run(scene_of(R"(dimensions = 2
    wall = [{name = "wire", points = [[-1, 0], [1, 0]]}]
    body = [{name = "bead", position = [0.1, 0], radius = 0.1}]
    joint = [{kind = "bead", from = "wire", to = "bead"}])"),
                              0.1);
  simulation.set("wire.radii", Value::List{1.25});
  const Vec centre{0, 0.75};
  EXPECT_LT(norm(simulation.body(0).position - (centre + 1.25 * (Vec{0.1, 0} - centre) / std::hypot(0.1, 0.75))),
            1e-12);
}

TEST(JointResults, AHangingBobIsCarriedByItsRodAndARestingBallByItsTrack) {
  const Simulation hanging = run(built_in("pendulum", {"bob.position=[0,-1]", "bob.mass=2"}), 0.1);
  EXPECT_NEAR(number(hanging, "joints.rod.tension"), 2 * 9.81, 1e-10);
  EXPECT_NEAR(number(hanging, "joints.rod.force.y"), 2 * 9.81, 1e-10);
  const Simulation resting = run(built_in("ball-in-a-bowl", {"ball.position=[0,-1]"}), 0.1);
  EXPECT_NEAR(number(resting, "ball.normal_force"), 9.81, 1e-10);

  Simulation cut = run(scene_of(workshop), 0.2);
  EXPECT_NEAR(number(cut, "joints.thread.force.y"), 10, 1e-10);
  cut.advance(0.2);
  EXPECT_EQ(number(cut, "joints.thread.tension"), 0);
}

class JointsUnder : public testing::TestWithParam<std::string> {
 protected:
  static Simulation workshop_at(double time) { return run(scene_of(workshop, {"run.contacts=" + GetParam()}), time); }
  static double tolerance() { return GetParam() == "hard" ? 1e-9 : 0.01; }
};
INSTANTIATE_TEST_SUITE_P(Contacts, JointsUnder, testing::Values("hard", "soft"),
                         [](const auto& given) { return given.param; });

TEST_P(JointsUnder, ACheckpointAfterAnEditGoesOnWithTheSameBits) {
  Simulation simulation = workshop_at(0.6);
  ASSERT_EQ(simulation.joints().size(), 6);
  simulation.set("link.length", 1);
  simulation.advance(0.1);
  Simulation resumed = Simulation::from_bytes(simulation.to_bytes());
  simulation.advance(0.3);
  resumed.advance(0.3);
  EXPECT_EQ(motion_of(resumed), motion_of(simulation));
  EXPECT_TRUE(balances(simulation, tolerance()));
}

TEST_P(JointsUnder, AnEditThatChangesNothingLeavesTheMotion) {
  Simulation simulation = workshop_at(0.6);
  Simulation edited = simulation;
  edited.set("world.min", Value({-100, -100}, 2));  // which renumbers the walls
  simulation.advance(0.3);
  edited.advance(0.3);
  EXPECT_LT(distance_between(edited, simulation), tolerance());
}

TEST_P(JointsUnder, AFinalSceneGoesOnAsTheRunDoes) {
  Folder folder;
  folder.write("shop.toml", workshop);
  const Outcome outcome = shell(folder, "carom run shop.toml --until 0.6 --final end.toml --contacts " + GetParam());
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Scene sequel = load_scene(folder.path("end.toml"));
  EXPECT_EQ(sequel.joints.size(), 5);
  EXPECT_LT(distance_between(run(sequel, 0.3), workshop_at(0.9)), tolerance());
}

TEST_P(JointsUnder, ABodyComesUnstuckFromAWallThatIsMovedFromUnderIt) {
  Simulation simulation = workshop_at(0.6);
  simulation.set("lift.points", Value::List{Value({18, -1}, 2), Value({23, -1}, 2)});
  EXPECT_EQ(simulation.joints().size(), 6);
  simulation.set("lift.points", Value::List{Value({18, -2}, 2), Value({23, -2}, 2)});
  EXPECT_EQ(simulation.joints().size(), 5);
}

TEST(JointEdits, SwitchingToHardContactsTakesTheStretchOutOfJoints) {
  Simulation simulation = run(scene_of(workshop, {"run.contacts=soft"}), 0.6);
  EXPECT_GT(miss_of(simulation), 1e-8);
  simulation.set("run.contacts", "hard");
  EXPECT_LT(miss_of(simulation), 1e-12);
  simulation.advance(0.2);
  EXPECT_LT(miss_of(simulation), 1e-10);
}

TEST(BuiltInScenes, ThoseWithCurvesAndJointsDoAsTheySay) {
  const double g = 9.81;
  // A quarter of the period, by the arithmetic-geometric mean of 1 and the cosine of half the swing.
  const auto quarter = [&](double length, double swing_cosine) {
    double a = 1;
    double b = std::sqrt((1 + swing_cosine) / 2);
    for (int turn = 0; turn < 6; ++turn) b = std::sqrt(b * std::exchange(a, (a + b) / 2));
    return pi / 2 * std::sqrt(length / g) / a;
  };
  EXPECT_NEAR(number(run(built_in("pendulum"), quarter(1, 0.6)), "joints.rod.tension"), g * (3 - 2 * 0.6), 1e-9);
  EXPECT_NEAR(number(run(built_in("ball-in-a-bowl"), 2 * quarter(1.4, 0.6)), "ball.position.x"), 0.8, 1e-9);
  EXPECT_NEAR(number(run(built_in("cradle-on-strings"), 2 * quarter(1, 0.8)), "ball5.position.x"), 1, 1e-9);

  const auto highest_in_loop = [](const std::string& start) {
    Simulation simulation = run(built_in("loop-the-loop", {"ball.position.y=" + start}), 1);
    double highest = 0;
    for (int sample = 0; sample < 1000; ++sample, simulation.advance(1e-3))
      highest = std::max(highest, simulation.body(0).position.y);
    return highest;
  };
  EXPECT_NEAR(highest_in_loop("2.61"), 2.1, 1e-5);
  EXPECT_LT(highest_in_loop("2.3"), 2.09);
}

}  // namespace
}  // namespace carom::test
