#include "support/support.hpp"

// Pouring and sinks.

namespace carom::test {
namespace {

constexpr std::string_view rain = R"(dimensions = 2
run = {contacts = "soft", step = 1e-3}
world = {gravity = [0, -10]}
contact = {stiffness = 1e4, restitution = 0.5, friction = 0.3}
fill = [{count = 60, diameter = [0.5, 1], mass = 2, min = [0, 10], max = [40, 12], velocity = [0, -5], rate = 20}]
sink = [{min = [-99, -99], max = [99, 0]}])";

TEST(Pouring, KeepsItsRateAndTheBooksAreExactInFreeFall) {
  Simulation simulation(scene_of(rain, {"fill1.max=[4000, 12]", "sink1.max=[5000, 0]"}));
  for (const double time : {0.01, 0.51, 1.51, 2.51}) {
    simulation.advance_to(time);
    const Summary summary = simulation.summary();
    EXPECT_EQ(summary.bodies + summary.removed, std::round(20 * time));
    EXPECT_EQ(summary.removed_mass, 2 * summary.removed);
    EXPECT_TRUE(balances(simulation, 1e-12));
  }
  simulation.advance_to(5);
  EXPECT_EQ(simulation.summary().removed, 60);
  EXPECT_FALSE(simulation.is_present(0));
  EXPECT_NEAR(simulation.summary().energy.work, 0, 1e-9);
}

TEST(Pouring, BooksDragExactlyForBodiesThatComeAndGo) {
  const Summary summary = run(scene_of(rain, {"world.drag=0.7"}), 2.5).summary();
  EXPECT_GT(summary.removed, 10);
  EXPECT_LT(summary.momentum.error, 1e-13);
  EXPECT_LT(summary.energy.error, 1e-4);
}

TEST(Pouring, NeverOverlapsAnythingAndSaysWhenThereIsNoRoom) {
  const Simulation simulation = run(scene_of(R"(dimensions = 3
run = {contacts = "soft", step = 1e-3}
world = {min = [0, 0, 0], max = [9, 9, 9], boundary = "periodic"}
contact = {stiffness = 1e4}
wall = [{triangles = [[[0, 0, 4], [9, 0, 4], [0, 9, 5]]]}]
body = [{diameter = 4, position = [0, 0, 0]}]
fill = [{count = 2000, diameter = [0.6, 1.2], mass = 1, rate = 5000}])"),
                                    0.5);
  const Summary summary = simulation.summary();
  EXPECT_GT(summary.bodies, 300);
  EXPECT_EQ(summary.collisions, 0);
  EXPECT_THAT(summary.warnings, testing::ElementsAre(AllOf(HasSubstr("fill1"), HasSubstr("no room"))));
  for (std::size_t j = 0; j < summary.bodies; ++j) {
    for (std::size_t i = 0; i < j; ++i) {
      Vec apart = simulation.body(j).position - simulation.body(i).position;
      for (int axis = 0; axis < 3; ++axis) apart[axis] = std::remainder(apart[axis], 9);
      ASSERT_GE(norm(apart), (simulation.body(i).diameter + simulation.body(j).diameter) / 2);
    }
  }
}

TEST(Pouring, BehindAPlaneIsRefused) {
  EXPECT_THAT(
      refusal_of(std::string(rain) + "\nwall = [{name = \"gate\", point = [0, 0], normal = [0, -1], until = 1}]"),
      HasSubstr("behind the wall gate"));
}

TEST(Pouring, GoesOnAfterAnEdit) {
  Simulation simulation = run(scene_of(rain), 1.51);
  simulation.set("world.gravity.y", -20.0);
  EXPECT_THAT(refusal([&] { simulation.set("body60.velocity.x", 1.0); }), HasSubstr("not there"));
  simulation.advance_to(2.51);
  const Summary summary = simulation.summary();
  EXPECT_EQ(summary.bodies + summary.removed, 50);
  EXPECT_TRUE(balances(simulation, 1e-3));
}

TEST(Sink, CatchesABodyThatCrossesItWithinAStep) {
  const Scene scene = scene_of(R"(dimensions = 2
run = {contacts = "soft", step = 1}
body = [{diameter = 0.1, position = [0, 0], velocity = [10, 10]}, {diameter = 0.1, position = [0, 1], velocity = [10, 10]}]
sink = [{min = [14, 13.5], max = [14.01, 14.5]}])");
  const Simulation simulation = run(scene, 3);
  EXPECT_FALSE(simulation.is_present(0));
  EXPECT_TRUE(simulation.is_present(1));
}

TEST(Sink, BooksTheSpinContactsAndSpringsThatGoWithABody) {
  const Simulation simulation = run(scene_of(R"(dimensions = 2
run = {contacts = "soft", step = 1e-5}
contact = {stiffness = 1e4}
body = [{name = "a", diameter = 1, mass = 1, position = [0, 0], velocity = [1, 0]},
        {name = "b", diameter = 1, mass = 1, position = [0.99, 0], velocity = [1, 0], spin = 4}]
spring = [{from = "a", to = "b", stiffness = 101.0101010101, length = 0}]
sink = [{min = [1.5, -1], max = [1.6, 1]}])"),
                                    1);
  // The spring's pull and the contact's push are equal, so the pair glides until b goes.
  EXPECT_EQ(simulation.summary().removed, 1);
  EXPECT_NEAR(simulation.body(0).velocity.x, 1, 1e-6);
  EXPECT_NEAR(simulation.summary().energy.work, -(0.5 + 1 + 0.5 + 100 * 0.99 / 2), 1e-5);
  EXPECT_TRUE(balances(simulation, 1e-9));
}

}  // namespace
}  // namespace carom::test
