#include <cmath>

#include "support/support.hpp"
#include "support/thread_ranks.hpp"

namespace carom::test {
namespace {

constexpr std::string_view dropped_ball = R"(
dimensions = 2
world = {min = [-5, 0], gravity = [0, -10]}
body = [{name = "ball", diameter = 1, mass = 1, position = [0, 10]}]
stage = [{name = "fall", duration = 10, until = "ball.position.y < 5"},
         {name = "coast", duration = 0.25, set = {world.gravity = [0, 0]}}]
)";

constexpr std::string_view staged_bed = R"(
dimensions = 2
run = {contacts = "soft"}
world = {min = [0, 0], max = [8, 14], gravity = [0, -10]}
contact = {stiffness = 1e4, restitution = 0.3, friction = 0.3}
fill = [{count = 6, diameter = 0.8, min = [0, 8], max = [8, 11], stage = "top_up"},
        {count = 20, diameter = 1, mass = 1, max = [8, 5]}]
wall = [{name = "lid", point = [0, 12], normal = [0, -1], velocity = [0, -1], stage = "top_up"}]
bond = [{youngs_modulus = 1e4, gap = 0.01, stage = "cure"}]
stage = [{name = "settle", duration = 5, until = "walls.ymin.force.y < -150", hold = 0.2},
         {name = "top_up", duration = 0.5, set = {contact.friction = 0.5}},
         {name = "cure", duration = 0.2, warmup = 0.1}]
)";

Simulation through_stages(const Scene& scene) {
  Simulation simulation(scene, {.threads = 1});
  simulation.advance_to(end_of_stages);
  return simulation;
}

std::vector<double> course_of(const Simulation& simulation) {
  std::vector<double> figures = motion_of(simulation);
  for (const double end : simulation.stage_ends()) figures.push_back(end);
  return figures;
}

TEST(Stages, AHardStageEndsAtTheInstantOfItsCondition) {
  const Simulation simulation = through_stages(scene_of(dropped_ball));
  EXPECT_NEAR(number(simulation, "stages.fall.time"), 1, 1e-15);
  EXPECT_NEAR(number(simulation, "stages.fall.energy.kinetic"), 50, 1e-12);
  EXPECT_NEAR(simulation.time(), 1.25, 1e-15);
  EXPECT_NEAR(number(simulation, "ball.position.y"), 2.5, 1e-13);
  EXPECT_THAT(simulation.warnings(), IsEmpty());
  EXPECT_TRUE(balances(simulation, 1e-12));
}

TEST(Stages, ASoftStageEndsWithinAFewStepsOfIt) {
  const Simulation simulation = through_stages(scene_of(dropped_ball, {"run.contacts=soft", "run.step=1e-4"}));
  EXPECT_NEAR(number(simulation, "stages.fall.time"), 1, 2e-4);
}

TEST(Stages, AGrazeOfTheLimitIsNotMissed) {
  // It rises by 5, and is within 1e-10 of the top for 9 microseconds.
  const Simulation simulation =
      through_stages(scene_of(dropped_ball, {"ball.velocity=[0, 10]", "fall.until=ball.position.y > 14.9999999999"}));
  EXPECT_NEAR(number(simulation, "stages.fall.time"), 1 - std::sqrt(2e-11), 1e-9);
}

TEST(Stages, NorIsAMomentBeforeABodyWrapsRound) {
  const Simulation simulation = through_stages(scene_of(R"(
dimensions = 1
world = {min = 0, max = 10, boundary = "periodic"}
body = [{name = "block", width = 1, position = 1, velocity = 1}]
stage = [{duration = 100, until = "block.position > 9.999"}])"));
  EXPECT_NEAR(simulation.time(), 8.999, 1e-12);
}

TEST(Stages, AConditionMustHoldWithoutABreak) {
  const std::vector<std::string> settings{"fall.until=ball.position.y < 1", "fall.hold=0.5", "fall.duration=8"};
  const Simulation bouncing = through_stages(scene_of(dropped_ball, settings));
  EXPECT_EQ(to_string(bouncing.get("stages.fall.met")), "false");
  EXPECT_EQ(bouncing.time(), 8.25);
  EXPECT_THAT(bouncing.warnings(), testing::Contains(HasSubstr("the stage fall ran out of time")));

  Scene dead = scene_of(dropped_ball, settings);
  dead.contact.restitution = 0;
  EXPECT_NEAR(number(through_stages(dead), "stages.fall.time"), std::sqrt(1.8) + 0.5, 1e-14);
}

TEST(Stages, ACrowdsConditionIsMetAtTheCollisionThatMeetsIt) {
  Scene gas = scene_of(R"(
dimensions = 2
world = {min = [0, 0], max = [30, 30], boundary = "periodic"}
contact = {restitution = 0.8}
fill = [{count = 150, diameter = 1, temperature = 1}]
stage = [{duration = 50, until = "energy.kinetic < 75"}])");
  const double end = through_stages(gas).time();
  gas.stages.clear();
  EXPECT_GE(run(gas, std::nextafter(end, 0)).summary().energy.kinetic, 75);
  EXPECT_LT(run(gas, end).summary().energy.kinetic, 75);
}

TEST(Stages, AllOfAStagesSettingsAreOneEdit) {
  // Alone, the first would be refused under hard contacts, and each of the ball's would undo the others.
  const Simulation simulation = through_stages(scene_of(
      dropped_ball, {"coast.set.contact.cohesion=1", "coast.set.contact.stiffness=1e5", "coast.set.run.contacts=soft",
                     "coast.set.ball.position=[0, 7]", "coast.set.ball.velocity=[4, 0]", "coast.set.ball.mass=3"}));
  EXPECT_NEAR(norm(simulation.body(0).position - Vec{1, 7}), 0, 1e-11);
  EXPECT_NEAR(simulation.summary().energy.kinetic, 24, 1e-11);
  EXPECT_TRUE(balances(simulation, 1e-10));
}

TEST(Stages, AveragesStartAfreshInEach) {
  const Simulation simulation = through_stages(scene_of(R"(
dimensions = 2
world = {min = [-5, 0], gravity = [0, -10]}
body = [{diameter = 1, mass = 2, position = [0, 0.5]}]
stage = [{duration = 1}, {duration = 1, warmup = 0.5, set = {world.gravity.y = -3}}])"));
  EXPECT_NEAR(number(simulation, "stages.stage1.walls.ymin.force.y"), -20, 1e-12);
  EXPECT_NEAR(number(simulation, "walls.ymin.force.y"), -6, 1e-12);
}

TEST(Stages, AWallAppearsWhereItIsWrittenAndKeepsItsOwnTime) {
  const Simulation simulation = through_stages(scene_of(R"(
dimensions = 1
body = [{name = "block", width = 1, position = -3, velocity = 2}]
wall = [{point = 0, normal = 1, velocity = 4, start = 1, stage = "chase"}]
stage = [{duration = 3}, {name = "chase", duration = 4}])"));
  // From time 4 the wall gains 2 on a gap of 4.5, and then sends the block off at 6.
  EXPECT_NEAR(number(simulation, "block.position.x"), 9.5 + 6 * 0.75, 1e-12);
  EXPECT_TRUE(balances(simulation, 1e-12));
}

TEST(Stages, AFillFindsRoomAmongTheBodiesAndWallsAsTheyAreThen) {
  Simulation simulation(scene_of(R"(
dimensions = 2
world = {min = [0, 0], max = [12, 12]}
wall = [{point = [0, 0], normal = [1, 0], velocity = [2, 0]}]
fill = [{count = 10, diameter = 1, temperature = 1}, {count = 20, diameter = 1, temperature = 1, stage = "more"}]
stage = [{duration = 2}, {name = "more", duration = 0.5}])"));
  EXPECT_EQ(simulation.body_count(), 10);
  simulation.advance_to(2);
  ASSERT_EQ(simulation.body_count(), 30);
  EXPECT_GE(narrowest_gap(simulation), 0);
  for (std::size_t body = 0; body < 30; ++body) EXPECT_GE(simulation.body(body).position.x, 4.5 - 1e-12);
  simulation.advance_to(end_of_stages);
  EXPECT_TRUE(balances(simulation, 1e-11));
}

TEST(Stages, AWorldMayStartEmpty) {
  for (const char* contacts : {"run.contacts=hard", "run.contacts=soft"}) {
    const Simulation simulation = through_stages(scene_of(R"(
dimensions = 2
world = {min = [0, 0], max = [12, 12], gravity = [0, -10]}
shape.brick = {size = [1, 0.5]}
fill = [{count = 4, shape = "brick", stage = "drop"}]
stage = [{duration = 1}, {name = "drop", duration = 1}])",
                                                          {contacts}));
    EXPECT_EQ(simulation.summary().bodies, 4);
    EXPECT_TRUE(simulation.summary().balanced);
  }
}

TEST(Stages, BondsAreMadeUnstrainedWhenTheirStageStarts) {
  Simulation simulation(scene_of(R"(
dimensions = 2
run = {contacts = "soft"}
contact = {stiffness = 1e4}
body = [{diameter = 1, position = [0, 0], velocity = [1, 0]}, {diameter = 1, position = [5, 0]}]
bond = [{youngs_modulus = 1e4, gap = 1, stage = "tie"}]
stage = [{duration = 3.5}, {name = "tie", duration = 1}])"));
  simulation.advance_to(3.4);
  EXPECT_EQ(simulation.summary().bonds, 0);
  simulation.advance_to(3.5);
  EXPECT_EQ(simulation.summary().bonds, 1);
  EXPECT_NEAR(simulation.summary().energy.contact, 0, 1e-12);
  simulation.advance_to(end_of_stages);
  EXPECT_NEAR(simulation.body(1).position.x - simulation.body(0).position.x, 1.5, 0.01);
}

TEST(Stages, LookingAndCheckpointsChangeNothing) {
  const Scene bouncing =
      scene_of(dropped_ball, {"contact.restitution=0.5", "fall.until=ball.speed < 1", "fall.hold=0.3"});
  for (const Scene& scene : {scene_of(staged_bed), bouncing}) {
    Simulation watched(scene, {.threads = 1});
    while (watched.stage() < scene.stages.size()) {
      watched.advance_toward(std::min(watched.time() + 0.0371, watched.time_of(end_of_stages)));
      (void)watched.summary();
      watched = Simulation::from_bytes(watched.to_bytes(), {.threads = 1});
    }
    const Simulation plain = through_stages(scene);
    EXPECT_EQ(course_of(watched), course_of(plain));
    EXPECT_TRUE(plain.summary().stages[0].met);
    EXPECT_TRUE(plain.summary().balanced);
    EXPECT_EQ(to_toml(watched.unstaged_scene()), to_toml(scene));
  }
}

TEST(Stages, RanksGiveTheSameBits) {
  const Scene scene = scene_of(staged_bed);
  std::vector<double> divided;
  with_ranks(2, {.threads = 1}, [&](const Options& options) {
    Simulation simulation(scene, options);
    simulation.advance_to(end_of_stages);
    divided = course_of(simulation);
  });
  EXPECT_EQ(divided, course_of(through_stages(scene)));
}

TEST(Stages, AFaultInAnyOfThemIsRefusedAtTheStart) {
  const auto refused = [](const std::string& setting) { return refusal_of(dropped_ball, {setting}); };
  EXPECT_THAT(refused("coast.set.world.gravty=1"), AllOf(HasSubstr("in the stage coast"), HasSubstr("gravity")));
  EXPECT_THAT(refused("coast.set.contact.restitution=2"), HasSubstr("from 0 to 1"));
  EXPECT_THAT(refused("coast.set.contact.cohesion=2"), HasSubstr("soft"));
  EXPECT_THAT(refused("coast.set.energy.kinetic=2"), HasSubstr("is a result"));
  EXPECT_THAT(refused("coast.set.run.seed=2"), HasSubstr("how the scene starts"));
  EXPECT_THAT(refused("coast.set.run.warmup=2"), HasSubstr("its own warmup"));
  EXPECT_THAT(refused("coast.until=bal.speed > 1"), HasSubstr("in until"));
  EXPECT_THAT(refused("coast.until=ball.position > 1"), HasSubstr("Choose a component"));
  EXPECT_THAT(refused("coast.until=pressure > 1"), HasSubstr("not a number in this scene"));
  EXPECT_THAT(refused("coast.until=ball.speed"), HasSubstr("a path, a sign and a number"));
  EXPECT_THAT(refused("coast.hold=0.1"), HasSubstr("needs the key until"));
  EXPECT_THAT(refused("coast.warmup=1"), HasSubstr("longer than the stage"));
  EXPECT_THAT(refusal_of(staged_bed, {"fill1.count=500"}), HasSubstr("does not fit"));
  EXPECT_THAT(refusal_of(staged_bed, {"lid.stage=top"}), HasSubstr("no [[stage]] called top"));
}

TEST(Stages, OneThatCannotStartFailsTheRun) {
  const Scene scene =
      scene_of(std::string(dropped_ball) + R"(wall = [{point = [0, 8], normal = [0, 1], stage = "coast"}])");
  EXPECT_THAT(failure_of(scene, 2), AllOf(HasSubstr("the stage coast cannot start"), HasSubstr("wrong side")));
}

TEST(Stages, OneThatIsHeldUpCanBeMendedAfterACheckpoint) {
  const Scene scene = scene_of(std::string(dropped_ball) +
                               R"(wall = [{name = "shelf", point = [0, 8], normal = [0, 1], stage = "coast"}])");
  Simulation held(scene);
  EXPECT_THROW(held.advance_to(end_of_stages), StageError);
  Simulation mended = Simulation::from_bytes(held.to_bytes());
  EXPECT_THROW(mended.advance_to(end_of_stages), StageError);
  mended.set("shelf.point.y", -50);
  mended.advance_to(end_of_stages);
  const Simulation plain = run(scene_of(dropped_ball), end_of_stages);
  EXPECT_NEAR(mended.time(), plain.time(), 1e-12);
  EXPECT_LT(norm(mended.body(0).position - plain.body(0).position), 1e-12);
}

TEST(Stages, AChosenStiffnessBearsTheLoadsOfTheLastStage) {
  const std::string column = R"(dimensions = 2
    run = {contacts = "soft"}
    world = {min = [-0.5, 0], max = [0.5, inf], gravity = [0, -10]}
    contact = {restitution = 0.1}
    body = [{diameter = 1, mass = 1, position = [0, 0.5]}]
    stage = [{duration = 0.05}, {name = "load", duration = 0.45}]
    )";
  for (const char* load :
       {R"(wall = [{point = [0, 1], normal = [0, -1], force = [0, -1e5], mass = 1, stage = "load"}])",
        R"(fill = [{count = 1, diameter = 1, mass = 1e3, min = [-0.5, 1.5], max = [0.5, 2.6], stage = "load"}])"}) {
    const Summary summary = run(scene_of(column + load), end_of_stages).summary();
    EXPECT_GT(summary.max_overlap, 1e-4) << load;
    EXPECT_LT(summary.max_overlap, 0.02) << load;
  }
}

TEST(Stages, AConditionMayBeOfAFeedThatItsStageStarts) {
  const Simulation simulation = run(scene_of(R"(dimensions = 2
    run = {contacts = "soft"}
    world = {min = [0, 0], max = [20, 20], gravity = [0, -10]}
    fill = [{diameter = 1, mass = 1, total_mass = 4, mass_rate = 10, stage = "pour"}]
    stage = [{duration = 1}, {name = "pour", duration = 2, until = "fills.fill1.waiting < 1"}])"),
                                    end_of_stages);
  EXPECT_NEAR(simulation.time(), 1 + 3.5 / 10, 0.03);
}

TEST(Stages, ABoxThatWouldShrinkTooFarIsToldByItsStage) {
  const std::string box = R"(dimensions = 2
    run = {contacts = "soft"}
    world = {min = [0, 0], max = [10, 10], boundary = "periodic"}
    fill = [{count = 2, diameter = 1}]
    stage = [{duration = 1}, {duration = 20}, {name = "squeeze", duration = 1, set = {world.strain_rate = [-0.2, 0]}}])";
  EXPECT_EQ(refusal_of(box), "accepted");
  EXPECT_THAT(refusal_of(box, {"squeeze.duration=9"}), HasSubstr("in the stage squeeze"));
}

TEST(Stages, AKeyThatALaterStageNeedsIsNotIdle) {
  const std::vector<std::string> settings{"contact.tangential_restitution=0.5", "coast.set.contact.friction=1"};
  EXPECT_THAT(Simulation(scene_of(dropped_ball, settings)).warnings(), IsEmpty());
  EXPECT_THAT(Simulation(scene_of(dropped_ball, {settings[0]})).warnings(), testing::SizeIs(1));
  EXPECT_THAT(Simulation(scene_of(dropped_ball, {"run.duration=1"})).warnings(), testing::SizeIs(1));
}

TEST(Stages, ThoseToComeCanBeChangedDuringTheRun) {
  Simulation simulation(scene_of(dropped_ball));
  simulation.advance_to(0.5);
  EXPECT_TRUE(simulation.get("stages.fall.time").empty());
  EXPECT_THAT(refusal([&] { (void)simulation.get("stages.fall.tim"); }), HasSubstr("time"));
  EXPECT_FALSE(simulation.is_live("fall.until"));
  EXPECT_THAT(refusal([&] { simulation.set("coast.set.world.drag", -1); }), HasSubstr("0 or more"));
  simulation.set("coast.duration", 0.125);
  simulation.set("ball.velocity.y", 0);
  simulation.advance_to(end_of_stages);
  EXPECT_NEAR(simulation.time(), 0.5 + std::sqrt(0.75) + 0.125, 1e-14);
}

TEST(Stages, TheyAreWrittenAsTheyAreRead) {
  const std::string text = to_toml(scene_of(dropped_ball, {"coast.set.world.gravity.x=1"}));
  EXPECT_THAT(text, HasSubstr(R"(set = {world.gravity = [0, 0], "world.gravity.x" = 1})"));
  EXPECT_EQ(to_toml(parse_scene(text)), text);
}

TEST(Stages, TheConsoleGoesBackThroughThemAndStartsAgainAsWritten) {
  Console console(scene_of(dropped_ball), std::string(dropped_ball), {}, {});
  const auto obey = [&](std::string_view line) {
    console.submit(line);
    while (!console.work()) {
    }
    return console.timeline().now();
  };
  EXPECT_EQ(obey("goto 1.2; goto 0.5").stage(), 0);
  EXPECT_EQ(obey("goto 1.2; contact.restitution = 0.5").stage(), 1);
  const Simulation again = obey("reset");
  EXPECT_EQ(number(again, "world.gravity.y"), -10);
  EXPECT_EQ(number(again, "contact.restitution"), 0.5);
  EXPECT_THAT(console.scene_text(), HasSubstr("gravity = [0, -10]"));
}

}  // namespace
}  // namespace carom::test
