#include <cmath>
#include <numbers>
#include <set>

#include "support/program.hpp"

namespace carom::test {
namespace {

using testing::ElementsAre;

// A ball is thrown up at 4 and along at 3, from 1 above where it meets the floor.
const std::string thrown_ball = R"(dimensions = 2
run.duration = 2
world = {min = [-inf, 0], gravity = [0, -10]}
contact.restitution = 0.5
body = [{name = "ball", position = [0, 1.1], velocity = [3, 4], radius = 0.1, mass = 2}]
)";

std::string asking(const std::string& keys) { return thrown_ball + "question = [{ask = \"?\", " + keys + "}]\n"; }
Answer answer_with(const std::string& keys) { return answer_to(scene_of(asking(keys)), 0); }

TEST(Units, FollowFromTheThreeThatAreNamed) {
  const Scene si = scene_of(thrown_ball, {"units.length=m", "units.mass=kg", "units.time=s"});
  const Scene cgs = scene_of(thrown_ball, {"units.length=cm", "units.mass=g", "units.time=s"});
  for (const auto& [path, in_si, in_cgs] : {std::array{"ball.velocity.x", "m/s", "cm/s"},
                                            {"energy.kinetic", "J", "g·cm²/s²"},
                                            {"walls.ymin.impulse.y", "N·s", "g·cm/s"},
                                            {"momentum.total", "kg·m/s", "g·cm/s"},
                                            {"ball.spin", "rad/s", "rad/s"},
                                            {"world.attraction", "m³/(kg·s²)", "cm³/(g·s²)"},
                                            {"energy.error", "", ""}}) {
    EXPECT_EQ(unit_of(si, path), in_si);
    EXPECT_EQ(unit_of(cgs, path), in_cgs);
  }
  EXPECT_EQ(with_unit(scene_of(thrown_ball, {"units.length=m"}), "ball.speed"), "ball.speed");
}

TEST(Units, LeaveABodyOfThatNameItsMass) {
  const Scene scene = scene_of(R"(dimensions = 1
      body = [{name = "units", width = 1, position = 0}])",
                               {"units.mass=3", "units.time=s"});
  EXPECT_EQ(scene.bodies[0].mass, 3);
  EXPECT_EQ(scene.units.time, "s");
}

TEST(Units, ReachPlotsAndLeaveTheHeadersOfSeriesAlone) {
  const Folder folder;
  ASSERT_EQ(shell(folder, "carom run two-carts --plot p.svg --series s.csv --watch cart_A.speed").status, 0);
  EXPECT_THAT(read_file(folder.path("p.svg")), AllOf(HasSubstr("time (s)"), HasSubstr("cart_A.speed (m/s)")));
  EXPECT_EQ(read_csv(folder.path("s.csv"))[0].back(), "cart_A.speed");
}

TEST(Question, TakesAValueAChangeOrAnExtreme) {
  EXPECT_NEAR(answer_with(R"(answer = "ball.position.x", time = 0.5)").value, 1.5, 1e-12);
  EXPECT_NEAR(answer_with(R"(answer = "ball.momentum.y", time = 0.5, take = "change")").value, -10, 1e-12);
  const Answer rise = answer_with(R"(answer = "ball.position.y", take = "rise", time = 1.2345)");
  EXPECT_NEAR(rise.value, 0.8, 1e-12);
  EXPECT_NEAR(rise.time, 0.4, 1e-6);
  EXPECT_NEAR(rise.within, 0.016, 1e-12);
  // These last for an instant, on either side of the bounce.
  EXPECT_NEAR(answer_with(R"(answer = "ball.velocity.y", take = "min", time = 1.2345)").value, -6, 1e-12);
  EXPECT_NEAR(answer_with(R"(answer = "ball.speed", take = "max", time = 1.2345)").value, std::sqrt(45), 1e-12);
}

TEST(Question, WaitsForAValueThatIsCrossedTouchedOrComeBackTo) {
  EXPECT_NEAR(answer_with(R"(answer = "time", when = "ball.velocity.y")").value, 0.4, 1e-10);
  EXPECT_NEAR(answer_with(R"(answer = "ball.position.x", when = "ball.position.y", reaches = 0.1)").value, 3, 1e-10);
  EXPECT_NEAR(answer_with(R"(answer = "time", when = "ball.position.y", reaches = 1.1)").value, 0.8, 1e-10);
  EXPECT_THAT(refusal([] { answer_with(R"(answer = "time", when = "ball.position.y", reaches = 5)"); }),
              HasSubstr("does not reach 5 by time 2"));
}

// It swings between 0.95 and 0.45, at 4 radians in a unit of time.
Answer answer_for_spring(const std::string& keys, const char* contacts = "run.contacts=hard") {
  const std::string text = R"(dimensions = 1
      body = [{name = "cart", width = 0.1, mass = 0.5, position = 0.95}]
      spring = [{from = 0, to = "cart", stiffness = 8, length = 0.7}]
      question = [{ask = "?", answer = "time", time = 10, when = "cart.position", )";
  return answer_to(scene_of(text + keys + "}]", {contacts}), 0);
}

TEST(Question, FindsAValueThatIsOnlyTouchedAtATurningPoint) {
  const double period = 2 * std::numbers::pi / 4;
  EXPECT_NEAR(answer_for_spring("reaches = 0.95").value, period, 1e-5);
  EXPECT_NEAR(answer_for_spring("reaches = 0.95", "run.contacts=soft").value, period, 1e-2);
  EXPECT_NEAR(answer_for_spring("reaches = 0.45, occurrence = 3").value, 2.5 * period, 1e-5);
  EXPECT_THAT(refusal([] { answer_for_spring("reaches = 0.4499"); }), HasSubstr("does not reach"));
  const std::string top = asking(R"(answer = "time", when = "ball.speed", time = 1.2345)");
  EXPECT_NEAR(answer_to(scene_of(top, {"ball.velocity.x=0"}), 0).value, 0.4, 1e-8);
}

TEST(Question, CountsCrossingsHoweverCloseTogether) {
  EXPECT_NEAR(answer_for_spring("reaches = 0.7, occurrence = 4").value, 3.5 * std::numbers::pi / 4, 1e-7);
  const double half_span = std::acos(1 - 1e-6 / 0.25) / 4;
  EXPECT_NEAR(answer_for_spring("reaches = 0.450001").value, std::numbers::pi / 4 - half_span, 1e-5);
  EXPECT_NEAR(answer_for_spring("reaches = 0.450001, occurrence = 2").value, std::numbers::pi / 4 + half_span, 1e-5);
  EXPECT_THAT(refusal([] { answer_for_spring("reaches = 0.7, occurrence = 20"); }), HasSubstr("20 times"));
  EXPECT_THAT(refusal_of(asking(R"(answer = "time", occurrence = 2)")), HasSubstr("needs the key when"));
}

TEST(Question, IsMeasuredFromWhereItSays) {
  const Answer range =
      answer_with(R"(answer = "ball.position.x", when = "collisions", reaches = 1, measured_from = 1)");
  EXPECT_NEAR(range.value, 2, 1e-9);
  EXPECT_NEAR(range.within, 0.04, 1e-9);
  EXPECT_THAT(refusal_of(asking(R"(answer = "time", take = "change", measured_from = 1)")),
              HasSubstr("from the start"));
}

TEST(Energy, IsDividedAsInASchoolBook) {
  const Simulation start(scene_of(R"(dimensions = 2
      world.gravity = [0, -10]
      body = [{name = "disc", position = [0, 3], velocity = [3, 4], spin = 4, radius = 0.5, mass = 2}]
      spring = [{from = [0, 5], to = "disc", stiffness = 8, length = 1}])"));
  EXPECT_NEAR(number(start, "energy.gravitational"), 60, 1e-12);
  EXPECT_NEAR(number(start, "energy.elastic"), 4, 1e-12);
  EXPECT_NEAR(number(start, "energy.translational"), 25, 1e-12);
  EXPECT_NEAR(number(start, "disc.kinetic_energy"), 25 + 8 * number(start, "disc.inertia"), 1e-12);
}

TEST(Question, AboutACollisionIsAboutItsOutcomeUnderBothModels) {
  for (const char* contacts : {"run.contacts=hard", "run.contacts=soft"}) {
    const Scene scene = scene_of(built_in_text("lesson-sticky-carts"), {contacts, "contact.restitution=0.5"});
    for (int student = 1; student <= 12; ++student) {
      const std::vector<double> values = values_for(scene, student);
      const double expected = 1.5 * values[0] * values[1] / (values[0] + values[2]);
      EXPECT_NEAR(answer_to(for_student(scene, student), 0).value, expected, 2e-3) << contacts << student;
    }
  }
}

TEST(Question, ASmallAnswerCountsBesideLargeThingsAndAtAnEarlyMoment) {
  const auto answer_for = [](const char* contacts, const std::string& bodies) {
    const std::string question = R"({ask = "As {v, w}?", answer = "b.velocity", when = "collisions", reaches = 1})";
    return answer_to(scene_of("dimensions = 1\nrun.duration = 1\ncontact.restitution = 0.5\nbody = [" + bodies +
                                  "]\nquestion = [" + question + ']',
                              {contacts}),
                     0);
  };
  const Answer early = answer_for("run.contacts=hard", R"({width = 1, mass = 1, position = 0, velocity = 1},
      {name = "b", width = 1, mass = 1, position = 1.000001})");
  EXPECT_NEAR(early.value, 0.75, 1e-12);
  EXPECT_NEAR(early.within, 0.015, 1e-12);
  const Answer slow = answer_for("run.contacts=soft", R"({width = 0.1, mass = 0.002, position = 0, velocity = 400},
      {name = "b", width = 1, mass = 40, position = 1})");
  EXPECT_NEAR(slow.value, 1.5 * 0.8 / 40.002, 2e-4);
}

TEST(Question, AnAnswerThatIsOnlyRoundingIsZeroAndASmallOneIsNot) {
  const Answer zero = answer_with(R"(answer = "ball.velocity.y", time = 0.4000000000001)");
  EXPECT_EQ(zero.value, 0);
  EXPECT_LT(zero.within, 1e-7);
  EXPECT_NEAR(answer_with(R"(answer = "ball.velocity.y", time = 0.39999)").value, 1e-4, 1e-12);
  EXPECT_EQ(answer_with(R"(answer = "ball.velocity.y", time = 0.4, margin = 0.1)").within, 0.1);
}

TEST(Question, IsRefusedWithItsLineIfItCannotBePut) {
  EXPECT_THAT(refusal_of(asking(R"(answer = "bal.speed")")), AllOf(HasSubstr(":6:"), HasSubstr("in answer")));
  EXPECT_THAT(refusal_of(asking(R"(answer = "ball.velocity")")), HasSubstr("Choose a component"));
  EXPECT_THAT(refusal_of(asking(R"(answer = "time", reaches = 1)")), HasSubstr("needs the key when"));
  EXPECT_THAT(refusal_of(asking(R"(answer = "time")"), {"question1.ask={ball.mas}"}), HasSubstr("in ask"));
  EXPECT_THAT(refusal_of(asking(R"(answer = "time")"), {"run.duration=auto"}), HasSubstr("needs the key time"));
}

std::string ranging(const std::string& tables) { return thrown_ball + "range = [" + tables + "]\n"; }

TEST(Range, GivesEachCombinationOnceInRoundNumbers) {
  const Scene scene = scene_of(ranging(R"({path = "ball.mass", min = 0.1, max = 0.3, step = 0.1},
                                          {path = "ball.velocity.x", min = -0.3, max = 0.05, step = 0.1})"));
  std::set<std::vector<double>> expected;
  for (const double mass : {0.1, 0.2, 0.3}) {
    for (const double velocity : {-0.3, -0.2, -0.1, 0.0}) expected.insert({mass, velocity});
  }
  for (const std::int64_t first : {std::int64_t{1}, last_student - 11}) {
    std::set<std::vector<double>> given;
    for (std::int64_t student = first; student < first + 12; ++student) given.insert(values_for(scene, student));
    EXPECT_EQ(given, expected);
  }
  EXPECT_EQ(for_student(for_student(scene, 5), 7).bodies[0].mass, values_for(scene, 7)[0]);
}

// Teachers keep answer keys, so a later release must give these too.
TEST(Range, GivesAStudentTheSameValuesForGood) {
  const Scene scene = parse_scene(built_in_text("lesson-sticky-carts"));
  EXPECT_THAT(values_for(scene, 1), ElementsAre(1, 0.5, 0.75));
  EXPECT_THAT(values_for(scene, 2), ElementsAre(0.25, 0.5, 1.25));
}

TEST(Range, IsRefusedIfItsValuesCannotBeSet) {
  EXPECT_THAT(refusal_of(ranging(R"({path = "ball.mass", min = 0, max = 1, step = 1})")), HasSubstr("above 0"));
  EXPECT_THAT(refusal_of(ranging(R"({path = "ball.speed", min = 1, max = 2, step = 1})")), HasSubstr("no key speed"));
  EXPECT_THAT(refusal_of(ranging(R"({path = "run.seed", min = 1, max = 9, step = 1})")), HasSubstr("who gets what"));
  EXPECT_THAT(refusal_of(ranging(R"({path = "ball.mass", min = 2, max = 1, step = 1})")), HasSubstr("below min"));
  EXPECT_THAT(refusal_of(ranging(R"({path = "ball.mass", min = 1, max = 2, step = 1e-9})")), HasSubstr("at most"));
  EXPECT_THAT(refusal_of(ranging(R"({path = "ball.radius", min = 0.1, max = 0.2, step = 0.1},
                                    {path = "ball.width", min = 0.1, max = 0.2, step = 0.1})")),
              HasSubstr("has a range already"));
}

TEST(Lesson, FollowsARenamedBodyAndSurvivesACheckpoint) {
  const Scene scene =
      scene_of(built_in_text("lesson-sticky-carts"), {"cart_B.name=truck", "view.photogates=[0.5,1.5]"});
  EXPECT_THAT(scene.questions[0].ask, HasSubstr("{truck.mass}"));
  EXPECT_EQ(scene.questions[0].answer, "truck.speed");
  EXPECT_EQ(scene.ranges[2].path, "truck.mass");
  const std::string text = to_toml(scene);
  EXPECT_THAT(text, AllOf(HasSubstr("[units]"), HasSubstr("photogates = [0.5, 1.5]"), HasSubstr("[[range]]")));
  EXPECT_EQ(to_toml(parse_scene(text)), text);
  EXPECT_EQ(to_toml(Simulation::from_bytes(run(scene, 1).to_bytes()).scene()), text);
}

TEST(AnswersCommand, WritesTheKeyThatRunAgreesWith) {
  Folder folder;
  const Outcome outcome = shell(folder, "carom answers lesson-bumper --students 4");
  EXPECT_EQ(outcome.status, 0);
  const auto rows = read_csv(folder.write("key.csv", outcome.out));
  ASSERT_EQ(rows.size(), 5);
  EXPECT_THAT(rows[0], ElementsAre("student", "cart.mass (kg)", "cart.velocity (m/s)", "bumper.stiffness (N/m)",
                                   "answer 1 (kg·m/s)", "tolerance 1 (kg·m/s)", "answer 2 (N)", "tolerance 2 (N)",
                                   "question 1", "question 2", "error"));
  const auto cell = [&](std::size_t column) { return std::stod(rows[4][column]); };
  EXPECT_NEAR(cell(6), cell(2) * std::sqrt(cell(1) * cell(3)), 1e-5);

  ASSERT_EQ(shell(folder, "carom run lesson-bumper --student 4 --final end.toml").status, 0);
  const Scene end = load_scene(folder.path("end.toml"));
  EXPECT_EQ(end.bodies[0].mass, cell(1));
  EXPECT_EQ(end.questions.size(), 2);
}

TEST(AnswersCommand, GivesAnglesInDegreesAndGravityAsAStrength) {
  Folder folder;
  folder.write("s.toml", R"(dimensions = 2
      body = [{name = "ball", position = [0, 0], radius = 1, angle = 0.1, spin = 1}]
      range = [{path = "world.gravity.y", min = -9.5, max = -9.5, step = 1}]
      question = [{ask = "?", answer = "ball.angle", time = 0.9}])");
  EXPECT_THAT(read_csv(folder.write("key.csv", shell(folder, "carom answers s.toml --students 1").out)),
              ElementsAre(ElementsAre("student", "gravity", "answer 1 (°)", "tolerance 1 (°)", "ball.mass",
                                      "question 1", "error"),
                          testing::IsSupersetOf({"9.5", "57.2958"})));
}

TEST(AnswersCommand, RecordsTheGivensThatMatterAndTheQuestions) {
  Folder folder;
  folder.write("s.toml", R"(dimensions = 2
      world.gravity = [0, -9.5]
      body = [{name = "ball", position = [0, 0], radius = 1, mass = 3}]
      question = [{ask = "Of {ball.mass}?", answer = "ball.speed", time = 2}])");
  EXPECT_THAT(
      read_csv(folder.write("key.csv", shell(folder, "carom answers s.toml --students 1").out)),
      ElementsAre(ElementsAre("student", "answer 1", "tolerance 1", "ball.mass", "gravity", "question 1", "error"),
                  testing::IsSupersetOf({"19", "3", "9.5", "Of 3?"})));
}

TEST(AnswersCommand, SaysWhatIsMissingOrWouldBeLost) {
  const Folder folder;
  EXPECT_THAT(shell(folder, "carom answers two-carts").err, HasSubstr("asks no questions"));
  EXPECT_THAT(shell(folder, "carom run two-carts --student 3").err, HasSubstr("same for every student"));
  EXPECT_THAT(shell(folder, "carom run lesson-ramp --student 0").err, HasSubstr("from 1 to"));
  EXPECT_THAT(shell(folder, "carom answers lesson-ramp --set box.mass=3").err, HasSubstr("would be lost"));
  const Outcome outcome = shell(folder, "carom answers lesson-sticky-carts --students 2 --set question1.time=0.1");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, HasSubstr("does not reach"));
}

}  // namespace
}  // namespace carom::test
