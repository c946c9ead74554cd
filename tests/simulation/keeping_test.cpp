#include <fmt/core.h>

#include "support/draw.hpp"
#include "support/terminal.hpp"

// What the console keeps of the user's work.

namespace carom::test {
namespace {

const std::string_view blocks = built_in_text("colliding-blocks");

/// All that `Console::restore` takes.
struct Record {
  explicit Record(const Console& console)
      : first(console.first()),
        next(console.next()),
        edits(console.timeline().edits().begin(), console.timeline().edits().end()),
        time(console.timeline().time()),
        latest(console.timeline().latest()),
        motion(motion_of(console.timeline().now())),
        collisions(console.timeline().collisions().size()) {}

  [[nodiscard]] bool comes_back_in(Terminal& type) const {
    type.console.restore(first, next, edits, time, latest);
    const std::string printed = type("");
    const Record now(type.console);
    return printed.empty() && now.motion == motion && now.time == time && now.latest >= latest &&
           now.collisions >= collisions && now.edits == edits && now.next.text == next.text;
  }

  Console::Start first;
  Console::Start next;
  std::vector<Edit> edits;
  double time;
  double latest;
  std::vector<double> motion;
  std::size_t collisions;
};

TEST(Keeping, ASettingOutlastsGoingBack) {
  Terminal type(blocks);
  EXPECT_EQ(type("run 1; block2.mass = 4; back; block2.mass; reset; block2.mass"), "1.5\n4\n");
  EXPECT_EQ(type("run 1; world.drag = 2; goto 0.1; add; world.drag"), "2\n");
}

TEST(Keeping, ASetUpInMidRunBecomesTheStart) {
  Terminal type(blocks);
  type("run 0.2; block2.position = 5; block2.velocity = -1; run 1; block1.mass = 2; goto 0.1; world.drag = 1; reset");
  EXPECT_NEAR(type.value("block1.position"), 2.5 - 2 * std::cos(std::sqrt(12) * 0.2), 1e-13);
  EXPECT_EQ(type("block2.position; block2.velocity; block1.mass; world.drag"), "5\n-1\n2\n1\n");

  Terminal replay;
  EXPECT_EQ(replay(type("run 1; script")), "");
  EXPECT_EQ(motion_of(replay.now()), motion_of(type.now()));
}

TEST(Keeping, ASetUpLeavesRodsAndRopesTheirLengths) {
  for (const char* steps :
       {"hold ball1 [-0.8, -0.4]; release", "run 0.2; hold ball1 [-0.8, -0.4]; release; world.drag = 1"}) {
    Terminal type(built_in_text("cradle-on-strings"));
    EXPECT_EQ(type(std::string(steps) + "; reset; ball1.speed"), "0\n") << steps;
    EXPECT_NEAR(type.value("string1.length"), 1, 1e-15) << steps;
    EXPECT_NEAR(type.value("ball1.position.y"), -0.4, 1e-12) << steps;
  }
  Terminal type(built_in_text("pendulum"));
  EXPECT_EQ(type("resume; run 0.2; bob.position.x = 0.2; pause; reset"), "");
  EXPECT_NEAR(norm(type.now().body(0).position), 1, 1e-14);
}

TEST(Keeping, ANewLengthKeepsAPendulumsAngles) {
  Terminal type(built_in_text("double-pendulum"));
  type("rod1.length = 1.5");
  EXPECT_LT(norm(type.now().body(1).position - Vec{2.1, 0.8}), 1e-15);
}

TEST(Keeping, ABallStaysOnATrackThatIsBentOrThatItIsDraggedAgainst) {
  for (const char* steps : {"hold ball [-3.9, 5]; release",
                            "run 0.5; track.points = [[-4, 6], [-3.3, 3], [-2.2, 1], [-1, 1.9], [0, 2.3], [1, 1.9], "
                            "[2.2, 1], [3.3, 3], [4, 6]]"}) {
    Terminal type(built_in_text("roller-coaster"));
    EXPECT_EQ(type(std::string(steps) + "; run 0.05; collisions"), "0\n") << steps;
    EXPECT_GT(type.value("ball.normal_force"), 0);
  }
}

TEST(Keeping, WhileItPlaysAValueIsKeptAloneAndADragOnlyOnRequest) {
  Terminal type(blocks);
  EXPECT_EQ(type("resume; run 0.2; block2.velocity = 1; reset; block2.velocity; block1.position"), "1\n0.5\n");
  EXPECT_EQ(type("run 0.2; hold block2 [5]; release; reset; block2.position"), "3\n");
  EXPECT_NEAR(type.value("run 0.2; hold block2 [5]; release; keep; reset; block2.position"), 5, 1e-12);
}

TEST(Keeping, ASetUpThatCouldNotStartIsRefusedAndTheOldStartStays) {
  Terminal type(blocks);
  EXPECT_THAT(type("run.contacts = soft; next; keep"), HasSubstr("keeps its old start"));
  EXPECT_EQ(type("reset; block1.position"), "0.5\n");
}

TEST(Keeping, AnEditAtTimeZeroIsTheStartAndNoWork) {
  Terminal type(blocks);
  // The spring is squeezed by 1, and block2 has mass 1.5.
  EXPECT_EQ(type("hold block1 [1.5]; release; block2.velocity = 2; energy.initial; energy.work; momentum.initial"),
            "6\n0\n3\n");
}

TEST(Keeping, ABodyThatIsMovedWhileTimeStandsKeepsItsMotion) {
  Terminal type(built_in_text("billiards"));
  const std::string motion = type("cue.spin = 3; run 0.01; cue.velocity; cue.spin");
  const std::string place = type("cue.position");
  EXPECT_EQ(type(fmt::format("hold cue {0}; hold cue {0}; release; cue.velocity; cue.spin",
                             place.substr(0, place.size() - 1))),
            motion);
}

RC_GTEST_PROP(KeepingProperty, EveryStateComesBackAndTheTextIsWhatResetStarts, ()) {
  Terminal type(blocks);
  std::vector<Record> records;
  for (int turn = 0; turn < 8; ++turn) {
    const double amount = draw(0.3, 1);
    const std::vector<std::string> commands{fmt::format("block2.mass = {}", amount),
                                            fmt::format("block1.velocity = {}", amount),
                                            fmt::format("hold block2 [{}]; release", 7 * amount),
                                            fmt::format("contact.restitution = {}", amount),
                                            fmt::format("goto {}", amount),
                                            "run.contacts = soft",
                                            "run.contacts = hard",
                                            "add",
                                            "reset"};
    const std::string line = fmt::format("run {}; {}", one_in(3) ? 0 : draw(0, 0.5), commands[draw_whole(0, 8)]);
    const std::string printed = type(line);
    RC_LOG() << line << "\n" << printed;
    records.emplace_back(type.console);
  }
  for (int turn = 0; turn < 4; ++turn) RC_ASSERT(records[draw_whole(0, 7)].comes_back_in(type));

  const std::string text = type.console.scene_text();
  RC_ASSERT(text.find("# This one does nothing until it is given a stiffness.") != std::string::npos);
  RC_ASSERT(type("reset; run 1").empty());
  RC_ASSERT(motion_of(type.now()) == motion_of(run(parse_scene(text), 1)));
}

}  // namespace
}  // namespace carom::test
