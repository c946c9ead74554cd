#include "carom/explain.hpp"
#include "support/support.hpp"

// The working of a shape's collision.

namespace carom::test {
namespace {

/// A disc of mass 1 hits a bar of mass 3 and inertia 5, at (-1, 1) from its centre.
constexpr std::string_view disc_and_bar = R"(dimensions = 2
contact = {restitution = 0.5}
shape.bar = {size = [2, 4]}
body = [{diameter = 1, mass = 1, position = [-2.5, 0], velocity = [2, 2]}, {shape = "bar", mass = 3, position = [0, 0]}])";

Event first_event_in(const Scene& scene) {
  Simulation simulation(scene, {.record_events = true});
  simulation.advance_to(1);
  return simulation.take_events().at(0);
}

TEST(Leverage, GivesTheImpulseOfABlowOffTheCentre) {
  const Leverage leverage = leverage_of(first_event_in(scene_of(disc_and_bar))).value_or(Leverage{});
  EXPECT_TRUE(leverage.is_isolated);
  EXPECT_NEAR(leverage.sides[1].lever, -1, 1e-12);
  EXPECT_NEAR(leverage.closing, 2, 1e-12);
  EXPECT_NEAR(leverage.restitution, 0.5, 1e-12);
  EXPECT_NEAR(leverage.impulse, 1.5 * 2 / (1 + 1.0 / 3 + 1.0 / 5), 1e-12);
}

TEST(Leverage, TakesFrictionIn) {
  const Event event = first_event_in(scene_of(disc_and_bar, {"contact.friction=0.1"}));
  const Leverage leverage = leverage_of(event).value_or(Leverage{});
  EXPECT_TRUE(leverage.is_isolated);
  EXPECT_NEAR(leverage.coupling, 1.0 / 5, 1e-12);
  // It slips throughout, so P = J / 10.
  EXPECT_NEAR(leverage.impulse, 1.5 * 2 / (1 + 1.0 / 3 + 1.0 / 5 + 0.1 / 5), 1e-12);
}

TEST(Leverage, OwnsUpToAThirdParty) {
  const std::string pinned = std::string(disc_and_bar) + "\njoint = [{kind = \"pin\", from = [0, -2], to = \"body2\"}]";
  const Event event = first_event_in(scene_of(pinned));
  const Leverage leverage = leverage_of(event).value_or(Leverage{.is_isolated = true});
  EXPECT_FALSE(leverage.is_isolated);
  // The pin's impulse along x acts 2 below the centre.
  EXPECT_NEAR(leverage.sides[1].other_angular, 2 * work_through(event, 2).other[1], 1e-9);
}

}  // namespace
}  // namespace carom::test
