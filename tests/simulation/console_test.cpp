#include <fmt/core.h>

#include "support/draw.hpp"
#include "support/program.hpp"
#include "support/terminal.hpp"

namespace carom::test {
namespace {

using testing::Not;

const double first_hit = std::acos(0.05) / std::sqrt(12);

TEST(Console, PrintsSetsAndChains) {
  Terminal type;
  EXPECT_EQ(type("block2.mass = 1/4; block2.mass; block1.position; run.contacts; RUN 2; time"), "0.25\n0.5\nhard\n2\n");
  EXPECT_THAT(type("help"), HasSubstr("load NAME"));
  EXPECT_THAT(type("values"), AllOf(HasSubstr("spring1.length = 2.5\n"), HasSubstr("energy.kinetic = ")));
  for (const std::string& name : type.console.names()) EXPECT_FALSE(type(name).starts_with('!')) << name;
}

TEST(Console, ARefusalGivesItsReasonChangesNothingAndEndsTheLine) {
  Terminal type;
  type("run 0.2");
  const std::vector<double> before = motion_of(type.now());
  const std::vector<std::pair<std::string, std::string>> faults{{"block1.mass = 0", "above 0"},
                                                                {"block1.mass = 1/0", "above 0"},
                                                                {"block1.position = 3.1", "overlap"},
                                                                {"block1.width = 4", "xmin"},
                                                                {"world.max = 2", "xmax"},
                                                                {"time = 3", "result"},
                                                                {"blok1.mass", "block1"},
                                                                {"rest", "Did you mean reset?"},
                                                                {"run -1", "not a time"},
                                                                {"run", "run T"},
                                                                {"load nothing", "no built-in"},
                                                                {"remove ghost", "no body"},
                                                                {"hold block1 [1, 2]", "one number"}};
  for (const auto& [line, reason] : faults)
    EXPECT_THAT(type(line + "; run 1"), AllOf(testing::StartsWith("! "), HasSubstr(reason)));
  EXPECT_EQ(motion_of(type.now()), before);
}

TEST(Console, SaysWhoseKeyWasMeant) {
  Terminal type;
  EXPECT_THAT(type("damping = 0.2"), AllOf(HasSubstr("world.drag, spring1.damping"), Not(HasSubstr("file"))));
  EXPECT_THAT(type("mass = 2"), HasSubstr("block1.mass or block2.mass"));
  EXPECT_THAT(type("diameter"), HasSubstr("block1.diameter or block2.diameter"));
  EXPECT_THAT(type("block1.damping = 1"), HasSubstr("world.drag"));
  EXPECT_THAT(type("stiffness = 9"), HasSubstr("contact.stiffness, spring1.stiffness"));
  EXPECT_THAT(type("gravty = 9"), AllOf(HasSubstr("world.gravity"), Not(HasSubstr("file"))));
  EXPECT_THAT(type("zebra = 9"), AllOf(HasSubstr("names"), Not(HasSubstr("file"))));
  EXPECT_THAT(type("spring1.damping = -1"), HasSubstr("0 or more"));
}

TEST(Console, TakesADecimalCommaUnlessItCouldMarkThousands) {
  Terminal type;
  EXPECT_EQ(type("block1.mass = 0,5; block1.mass; block1.velocity = −1,25; block1.velocity; run 0,125; time"),
            "0.5\n-1.25\n0.125\n");
  EXPECT_THAT(type("block1.mass = 1,500"), HasSubstr("could be 1.5 or 1500"));
  EXPECT_THAT(type("block1.mass = 1/1,000"), HasSubstr("must be a number"));
  EXPECT_EQ(type("load gas; world.gravity = [0,5]; world.gravity"), "[0, 5]\n");
}

TEST(Console, PauseStopsALongRun) {
  Terminal type;
  type.console.submit("run 1e9; block1.mass = 7");
  for (int slice = 0; slice < 3; ++slice) ASSERT_FALSE(type.console.work());
  EXPECT_EQ(type("pause; block1.mass"), "0.5\n");
}

TEST(Console, NextListsTheSoftCollisionThatItStopsIn) {
  Terminal type;
  EXPECT_EQ(type("run.contacts = soft; next; collisions; touching"), "1\n1\n");
  EXPECT_EQ(type.console.timeline().collisions().size(), 1);
}

TEST(Console, NextAndBackStopJustAfterEachCollision) {
  Terminal type;
  EXPECT_NEAR(type.value("contact.restitution = 0.5; next; time"), first_hit, 1e-14);
  EXPECT_NEAR(type.value("block2.velocity"), 0.375 * std::sqrt(12 * 3.99), 1e-13);
  EXPECT_EQ(type("next; next; collisions; back; collisions; back; back; time"), "3\n2\n0\n");
  EXPECT_THAT(type("load single-spring; next"), HasSubstr("no collision"));
}

TEST(Console, AnEditIsBookedAsWorkAndOutlastsAReset) {
  Terminal type;
  // Doubling the mass in flight doubles the kinetic energy.
  EXPECT_NEAR(type.value("run 0.2; block1.mass = 1; energy.work"), 12 * std::pow(std::sin(std::sqrt(12) * 0.2), 2),
              1e-13);
  EXPECT_EQ(type("block1.velocity = 3; reset; block1.mass; block1.velocity; energy.work"), "1\n0\n0\n");
  EXPECT_EQ(type("block1.position = 1.5; run 1; reset; energy.initial"), "3\n");
}

TEST(Console, DraggingPushesNeighboursAndStopsAtTheWall) {
  Terminal type;
  EXPECT_NEAR(type.value("hold block1 [100]; run 1; block1.position"), 6.1, 1e-9);
  EXPECT_NEAR(type.value("block2.position"), 6.7, 1e-9);
  EXPECT_NEAR(type.value("release; run 0.1; block1.position"), 2.5 + 3.6 * std::cos(std::sqrt(12) * 0.1), 1e-9);
}

TEST(Console, AnEditInsideASoftContactLeavesItWhole) {
  Terminal type;
  const double stiffness = type.value("run.contacts = soft; next; contact.stiffness");
  EXPECT_EQ(type.value("view.speed = 2; spring2.length = 1; contact.stiffness"), stiffness);
  EXPECT_NEAR(type.value("run 0.5; energy.work"), 0, 1e-9);
  ASSERT_EQ(type.console.timeline().collisions().size(), 1);
  EXPECT_NEAR(type.console.timeline().collisions()[0].impulse, 0.75 * std::sqrt(12 * 3.99), 0.02);
  EXPECT_EQ(type("run.contacts = hard; run 1; balanced"), "true\n");
}

TEST(Console, AnEditInsideAReplayedDragLetsGo) {
  Terminal type;
  EXPECT_GT(
      type.value("hold block2 [3]; run 0.2; release; run 1; goto 0.1; block1.mass = 0.4; run 0.5; block2.velocity"), 1);
}

TEST(Console, NoAcceptedEditKeepsTheSceneFromStartingAgain) {
  Terminal type;
  EXPECT_THAT(type("view.graph = [nope]"), HasSubstr("nope"));
  EXPECT_EQ(type("block1.name = cart; run.contacts = soft; contact.stiffness = 1e3; block2.position = 0.9; "
                 " run 0.01; run.contacts = hard; reset"),
            "");
  EXPECT_EQ(type(R"(spring1.to; title = "a\"; b"; title)"), "cart\na\"; b\n");
}

TEST(Console, AChangeToAFillStartsAgain) {
  Terminal type(load_scene("gas"));
  EXPECT_THAT(type("run 1; fill1.count = 10"), HasSubstr("started again"));
  EXPECT_EQ(type("remove body3; add; bodies; time"), "10\n0\n");
}

TEST(Console, ABlowUpLeavesARunThatCanGoOn) {
  Terminal type;
  EXPECT_THAT(type("run.contacts = soft; run.step = 0.05; run 100"), HasSubstr("blew up"));
  EXPECT_EQ(type("run.step = auto; goto 1; balanced"), "true\n");
}

TEST(Console, AnEditInThePastEndsTheOldFutureAndBringsItsSettingsForward) {
  Terminal type;
  type("run 2; block2.mass = 9; block1.velocity = 1; world.drag = 5; run 3; goto 1; world.drag = 0.1; run 4");
  Terminal direct;
  direct("run 1; world.drag = 0.1; block2.mass = 9; world.drag = 0.1; run 4");
  EXPECT_EQ(motion_of(type.now()), motion_of(direct.now()));
  EXPECT_EQ(type.console.timeline().collisions().size(), direct.now().summary().collisions);
}

RC_GTEST_PROP(ConsoleProperty, AnyEditsKeepTheBooksAndReplayToTheSameBits, ()) {
  const bool crowd = one_in(2);
  const Scene scene =
      crowd ? load_scene("gas", {"fill1.count=30", "world.max=[12,12]"}) : load_scene("colliding-blocks");
  const std::string body = crowd ? "body3" : "block2";
  Terminal type(scene);
  bool was_soft = false;
  for (int turn = 0; turn < 8; ++turn) {
    const std::string amount = std::to_string(draw(0.3, 1));
    const std::string place = '[' + std::to_string(draw(-2, 14)) + (crowd ? ",5]" : "]");
    const std::vector<std::string> edits{fmt::format("{}.mass = {}", body, amount),
                                         fmt::format("release; {}.velocity.x = {}", body, amount),
                                         fmt::format("hold {} {}", body, place),
                                         "release",
                                         "world.drag = " + amount,
                                         "world.gravity.x = " + amount,
                                         "contact.restitution = " + amount,
                                         "run.contacts = soft",
                                         "run.contacts = hard"};
    const std::string& edit = edits[draw_whole(0, 8)];
    was_soft = was_soft || edit.ends_with("soft");
    const std::string printed = type("run " + std::to_string(draw(0, 0.1)) + "; " + edit);
    RC_LOG() << edit << '\n' << printed;
    RC_ASSERT(printed.empty());
  }
  type("run 0.1");
  RC_ASSERT(static_cast<bool>(balances(type.now(), was_soft ? 5e-3 : 1e-11)));

  const std::vector<double> motion = motion_of(type.now());
  Terminal replay(scene);
  RC_ASSERT(replay(type("script")).empty());
  RC_ASSERT(motion_of(replay.now()) == motion);
  type("goto 0; goto " + type("time"));
  RC_ASSERT(motion_of(type.now()) == motion);
}

TEST(Console, ReadsStandardInput) {
  const Outcome outcome = shell(Folder(), R"(printf 'run 3\r\ntime\nnonsense\nbig.mass\n' | carom console pi)");
  EXPECT_EQ(outcome.out, "3\n1000000\n");
  EXPECT_THAT(outcome.err, HasSubstr("nonsense"));
  EXPECT_EQ(outcome.status, 2);
}

TEST(Console, SetsTheNumberOfBodiesOrChangesNothing) {
  Terminal type(scene_of("dimensions = 1\nworld = {min = 0, max = 9}\nbody = [{width = 1, position = 1}]"));
  EXPECT_EQ(type("bodies = 3; bodies; bodies = 2; bodies"), "3\n2\n");
  EXPECT_THAT(type("bodies = 10"), HasSubstr("no clear place"));
  EXPECT_THAT(type("bodies = 1.5"), HasSubstr("whole number"));
  EXPECT_EQ(type("reset; bodies"), "2\n");
}

TEST(SceneText, EveryBuiltInSceneSurvivesBeingWritten) {
  for (const BuiltInScene& built_in : built_in_scenes()) {
    const Scene scene = parse_scene(built_in.text);
    const Scene again = parse_scene(to_toml(scene));
    const double time = std::min(scene.view.speed, 1.0);
    EXPECT_EQ(motion_of(run(again, time)), motion_of(run(scene, time))) << built_in.name;
    EXPECT_EQ(again.view.graph, scene.view.graph);
  }
}

TEST(Explain, WorksACollisionThroughAndFindsItsForce) {
  Terminal type(scene_of(R"(dimensions = 1
run = {contacts = "soft"}
contact = {stiffness = 1e4}
body = [{width = 1, mass = 1, position = 0, velocity = 2}, {width = 1, mass = 3, position = 2, velocity = -1}])"));
  type("run 1");
  const Event& event = type.console.timeline().collisions().at(0);
  const Working working = work_through(event, 1);
  EXPECT_DOUBLE_EQ(working.v_cm, -0.25);
  EXPECT_NEAR(working.after[0], -2.5, 5e-3);
  EXPECT_TRUE(working.is_isolated);
  double peak = 0;
  for (const auto& [time, force] : force_profile(type.console.timeline(), event)) peak = std::max(peak, force);
  EXPECT_NEAR(peak / (3 * std::sqrt(0.75 * 1e4)), 1, 5e-3);
}

TEST(Explain, AccountsForASpringThatActsDuringASoftContact) {
  Terminal type;
  type("run.contacts = soft; contact.stiffness = 200; run 1");
  const Event& event = type.console.timeline().collisions().at(0);
  const Working working = work_through(event, 1);
  EXPECT_FALSE(working.is_isolated);
  EXPECT_EQ(working.push[0], -event.impulse);
  EXPECT_NEAR(working.other[1], 0, 1e-9);
  // All the momentum that the pair gained or lost came through the spring on block1.
  EXPECT_NEAR(working.other[0], working.momentum_after - working.momentum_before, 1e-9);
}

TEST(Explain, FindsTheProbesOfACollisionThatWasPredicted) {
  Terminal type(built_in_text("colliding-blocks"));
  type("run 1; run.locate = bisect; run.step = 0.01");
  const std::vector<Event::Probe> probes =
      search_for(type.console.timeline(), type.console.timeline().collisions().at(0));
  ASSERT_GT(probes.size(), 30);
  EXPECT_NEAR(probes[1].time, 0.44, 1e-12);
  EXPECT_NEAR(probes.back().time, first_hit, 1e-12);
}

}  // namespace
}  // namespace carom::test
