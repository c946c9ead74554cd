#include <fmt/core.h>

#include <cmath>

#include "support/support.hpp"

// The school set and the lessons of docs/teaching.md, against closed forms.

namespace carom::test {
namespace {

constexpr double little_g = 9.81;

Simulation at_its_end(const char* name, const std::vector<std::string>& settings = {}) {
  const Scene scene = scene_of(built_in_text(name), settings);
  return run(scene, scene.run.duration.value_or(0));
}

/// `formula` gives the answers from the values of the ranges.
void expect_answers(const char* name, int students,
                    const std::function<std::vector<double>(const std::vector<double>&)>& formula) {
  const Scene lesson = parse_scene(built_in_text(name));
  for (int student = 1; student <= students; ++student) {
    const Scene scene = for_student(lesson, student);
    const std::vector<double> expected = formula(values_for(lesson, student));
    ASSERT_EQ(expected.size(), scene.questions.size());
    for (std::size_t i = 0; i < expected.size(); ++i)
      EXPECT_NEAR(answer_to(scene, i).value, expected[i], 1e-7 * std::abs(expected[i])) << student << ", " << i;
  }
}

TEST(Lessons, StickyCartsKeepMomentumAndLoseEnergy) {
  expect_answers("lesson-sticky-carts", 30, [](const auto& values) -> std::vector<double> {
    const auto [a, v, b] = std::array{values[0], values[1], values[2]};
    return {a * v / (a + b), a * v * v / 2 * b / (a + b)};
  });
}

TEST(Lessons, RecoilSharesTheEnergyOfTheSpring) {
  expect_answers("lesson-recoil", 30, [](const auto& values) -> std::vector<double> {
    const auto [a, b, energy] = std::array{values[0], values[1], values[2] * 0.06 * 0.06 / 2};
    return {0, energy, std::sqrt(2 * energy * a / (b * (a + b)))};
  });
}

TEST(Lessons, ABumperReversesTheMomentum) {
  expect_answers("lesson-bumper", 30, [](const auto& values) -> std::vector<double> {
    const auto [m, v, k] = std::array{values[0], values[1], values[2]};
    return {-2 * m * v, v * std::sqrt(k * m)};
  });
}

TEST(Lessons, FrictionTakesItsWorkOnTheRamp) {
  expect_answers("lesson-ramp", 10, [](const auto& values) -> std::vector<double> {
    const auto [m, friction] = std::array{values[0], values[1]};
    const double normal = m * little_g * std::sqrt(0.75);
    const double heat = friction * normal * 1.5;
    return {normal, heat, std::sqrt(2 * (m * little_g * 0.75 - heat) / m)};
  });
}

TEST(Lessons, TheSwingTellsTheSpeedOfTheBullet) {
  expect_answers("lesson-bullet", 10, [](const auto& values) -> std::vector<double> {
    const double swing = 0.1 * values[0] / (0.1 + values[1]);
    return {swing * swing / (2 * little_g), values[0]};
  });
}

TEST(Lessons, TheTeachersPageHasTheirAnswers) {
  const std::string page = read_file(CAROM_SOURCE_DIR "/docs/teaching.md");
  for (const BuiltInScene& built_in : built_in_scenes()) {
    const Scene scene = parse_scene(built_in.text);
    std::size_t place = page.find(fmt::format("`{}`", built_in.name));
    for (std::size_t i = 0; i < scene.questions.size(); ++i) {
      const std::string answer =
          fmt::format("**{:.3g} {}**", answer_to(scene, i).value, unit_of(scene, scene.questions[i].answer));
      place = page.find(answer, place);
      EXPECT_NE(place, std::string::npos) << built_in.name << ": " << answer;
    }
  }
}

TEST(SchoolSet, EachSceneHasATopicAndThoseForAClassRunWithNoWarning) {
  for (const BuiltInScene& built_in : built_in_scenes()) {
    const Scene scene = parse_scene(built_in.text);
    EXPECT_THAT(scene.view.topic, testing::Not(IsEmpty())) << built_in.name;
    if (!scene.view.is_for_class) continue;
    EXPECT_EQ(unit_of(scene, "energy.total"), "J") << built_in.name;
    const Summary summary = run(scene, scene.run.duration.value_or(0)).summary();
    EXPECT_TRUE(summary.balanced) << built_in.name;
    EXPECT_THAT(summary.warnings, IsEmpty()) << built_in.name;
  }
}

TEST(SchoolSet, CartsEndAsTheTextbookSays) {
  const Simulation elastic = at_its_end("two-carts");
  EXPECT_NEAR(number(elastic, "cart_A.velocity.x"), 0.6 * (0.5 - 1) / 1.5, 1e-12);
  EXPECT_NEAR(number(elastic, "cart_B.velocity.x"), 0.6 * 2 * 0.5 / 1.5, 1e-12);
  EXPECT_NEAR(number(at_its_end("sticky-carts"), "cart_A.velocity.x"), 0.6 * 0.5 / 1.5, 1e-12);
  const Simulation explosion = at_its_end("explosion");
  EXPECT_NEAR(number(explosion, "cart_A.velocity.x"), -2 * number(explosion, "cart_B.velocity.x"), 1e-12);
  EXPECT_NEAR(number(explosion, "energy.kinetic"), 50 * 0.06 * 0.06 / 2, 1e-12);
}

TEST(SchoolSet, EqualPucksPartAtARightAngle) {
  const Simulation pucks = at_its_end("two-pucks");
  EXPECT_NEAR(dot(pucks.body(0).velocity, pucks.body(1).velocity), 0, 1e-12);
  EXPECT_NEAR(number(pucks, "puck_B.speed"), 0.5 * std::sqrt(0.75), 1e-12);
}

TEST(SchoolSet, AStiffBumperNeedsMoreForceForTheSameImpulse) {
  Scene scene = parse_scene(built_in_text("crash-test"));
  for (const char* force : {"soft_bumper.force", "stiff_bumper.force"})
    scene.questions.push_back({.ask = "?", .answer = force, .take = Take::max});
  EXPECT_NEAR(answer_to(scene, 0).value, 10 * std::sqrt(1e5 * 1000), 1e-3);
  EXPECT_NEAR(answer_to(scene, 1).value, 10 * std::sqrt(9e5 * 1000), 1e-3);
  for (const char* car : {"car_A.velocity.x", "car_B.velocity.x"})
    EXPECT_NEAR(number(at_its_end("crash-test"), car), -10, 1e-9);
}

TEST(SchoolSet, TheBoxSlidesUnlessFrictionIsAboveTheSlope) {
  EXPECT_NEAR(number(at_its_end("ramp"), "box.speed"), 1.15 * little_g * (0.5 - 0.3 * std::sqrt(0.75)), 1e-7);
  EXPECT_NEAR(number(at_its_end("ramp", {"contact.friction=0.6"}), "box.speed"), 0, 1e-7);
}

TEST(SchoolSet, TheLoopNeedsTwoAndAHalfRadii) {
  // Past the bottom of the loop, the ball first moves left at a quarter turn, and first moves down at its top.
  const auto force_at_top = [](const std::string& height) {
    Simulation simulation(scene_of(built_in_text("loop"), {"ball.position.y=" + height}));
    while (number(simulation, "ball.velocity.x") > -0.1 || number(simulation, "ball.velocity.y") > 0)
      simulation.advance(1e-4);
    return number(simulation, "ball.normal_force");
  };
  EXPECT_NEAR(force_at_top("0.6"), 0.1 * little_g * (2 * 0.6 / 0.2 - 5), 1e-4);
  EXPECT_NEAR(force_at_top("0.51"), 0.1 * little_g * (2 * 0.51 / 0.2 - 5), 1e-4);
  EXPECT_EQ(force_at_top("0.49"), 0);
}

}  // namespace
}  // namespace carom::test
