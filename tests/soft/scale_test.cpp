#include <set>

#include "support/draw.hpp"
#include "support/soft_crowds.hpp"
#include "support/support.hpp"
#include "support/thread_ranks.hpp"

// Soft contacts where sizes, masses and forces differ by many orders.

namespace carom::test {
namespace {

/// A glass grain at its resting depth on a slope, under Hertz's law or a linear one that is as stiff.
Scene grain_on_a_slope(double radius, Law law) {
  Scene scene = scene_of(R"(dimensions = 3
run = {contacts = "soft"}
world = {gravity = [0, 3, -9]}
contact = {restitution = 0.5, friction = 0.5}
material = {default = {density = 2500, youngs_modulus = 6e10, poisson_ratio = 0}}
wall = [{point = [0, 0, 0], normal = [0, 0, 1]}])");
  const double load = 9 * 2500 * 4 * pi / 3 * std::pow(radius, 3);
  const double depth = std::pow(load / (8e10 * std::sqrt(radius)), 2.0 / 3);
  if (law == Law::linear) scene.contact.stiffness = load / depth;
  scene.bodies.push_back({.position = {0, 0, radius - depth}, .diameter = 2 * radius});
  return scene;
}

RC_GTEST_PROP(Scales, ABodyThatTouchesNothingChangesNoOthersMotion, ()) {
  const double radius = draw_log(1e-6, 1e-1);
  Scene scene = grain_on_a_slope(radius, one_in(2) ? Law::hertz : Law::linear);
  const double step = Simulation(scene).summary().step.value_or(0);
  scene.run.step = step;
  const BodyState alone = run(scene, 400 * step).body(0);

  const double size = draw_log(1e-3, 1e3) * radius;
  const double mass = draw_log(1e-9, 1e9) * alone.mass;
  const double far = 1e4 * (radius + size);
  scene.bodies.push_back({.position = {far, 0, far}, .diameter = 2 * size, .mass = mass, .fixed = one_in(3)});
  const Simulation both = run(scene, 400 * step);
  RC_ASSERT(norm(both.body(0).velocity - alone.velocity) < 1e-3 * norm(alone.velocity));
  RC_ASSERT(norm(both.body(0).spin - alone.spin) < 1e-3 * norm(alone.spin));
}

TEST(Scales, AGrainRollsAtFiveSeventhsWhateverLiesBesideIt) {
  for (const double radius : {2e-6, 2e-4}) {
    for (const double ratio : {1.0, 50.0, 1000.0}) {
      Scene scene = grain_on_a_slope(radius, Law::hertz);
      scene.bodies.push_back({.position = {3 * ratio * radius, 0, ratio * radius}, .diameter = 2 * ratio * radius});
      const double time = 2 * radius;  // some tens of swings on its contact
      const Simulation simulation = run(scene, time);
      EXPECT_NEAR(simulation.body(0).velocity.y / (5.0 / 7 * 3 * time), 1, 5e-3) << radius << ' ' << ratio;
      EXPECT_NEAR(simulation.body(0).spin.x * radius / (5.0 / 7 * 3 * time), -1, 5e-3) << radius << ' ' << ratio;
    }
  }
}

TEST(Scales, ABoulderFeelsASpeckAndTheBooksBalance) {
  for (const char* fixed : {"boulder.fixed=false", "boulder.fixed=true"}) {
    const Simulation simulation = run(scene_of(R"(dimensions = 3
run = {contacts = "soft"}
contact = {restitution = 0.5, friction = 0.3}
material = {default = {density = 7800, youngs_modulus = 2e11}}
body = [{radius = 1e-4, position = [1.00001e-4, 0, 0], velocity = [-1e-3, 0, 0]},
        {name = "boulder", radius = 0.1, position = [-0.1, 0, 0]}])",
                                               {fixed}),
                                      2e-5);
    EXPECT_NEAR(simulation.body(0).velocity.x / 1e-3, 0.5, 5e-3);
    const double taken =
        1e9 * simulation.body(1).velocity.x - simulation.summary().momentum.external.x / simulation.body(0).mass;
    EXPECT_NEAR(taken, -1e-3 - simulation.body(0).velocity.x, 1e-9);
    EXPECT_TRUE(balances(simulation, 5e-3));
  }
}

TEST(Scales, FinesOnABoulderGiveTheSameBitsOnAnyThreadsAndRanks) {
  const Scene scene = scene_of(R"(dimensions = 2
run = {contacts = "soft"}
world = {gravity = [0, -10]}
contact = {restitution = 0.5, friction = 0.4, rolling_friction = 0.1}
material = {default = {density = 2500, youngs_modulus = 6e10}}
body = [{radius = 1, position = [0, -1]}]
wall = [{point = [0, -2], normal = [0, 1]}]
fill = [{count = 2400, diameter = [1.6e-3, 2e-3], min = [-0.1, -0.005], max = [0.1, 0.039], temperature = 0.01}])");
  std::set<std::string> outcomes;
  for (const auto& [ranks, threads] : {std::pair{1, 1}, {1, 2}, {3, 1}}) {
    with_ranks(ranks, {.threads = threads}, [&](const Options& options) {
      Simulation simulation(scene, options);
      simulation.advance(300 * simulation.summary().step.value_or(0));
      EXPECT_GT(simulation.summary().collisions, 100);
      outcomes.insert(outcome_of(simulation));
    });
  }
  EXPECT_EQ(outcomes.size(), 1);
}

TEST(Scales, AGrainRollsFreelyDownTheGrooveBetweenTwoSpheres) {
  // Its centre circles the line of theirs at the distance h, and it rolls about the line through both contacts.
  const double r = 4e-4;
  const double big = 8e-3;
  const double h = std::sqrt((big + r) * (big + r) - big * big);
  const double rolling_radius = r * h / (big + r);
  Scene scene = scene_of(R"(dimensions = 3
run = {contacts = "soft"}
world = {gravity = [0, 0, -9.81]}
contact = {stiffness = 3e4, restitution = 0.6, friction = 2}
material = {default = {density = 2500}})");
  scene.bodies = {{.position = {0, h * std::sin(0.15), h * std::cos(0.15)}, .diameter = 2 * r},
                  {.position = {-big, 0, 0}, .diameter = 2 * big, .fixed = true},
                  {.position = {big, 0, 0}, .diameter = 2 * big, .fixed = true}};
  const BodyState grain = run(scene, 0.07).body(0);
  const double fall = h * std::cos(0.15) - grain.position.z;
  EXPECT_GT(fall, 0.1 * h);
  EXPECT_NEAR(squared(grain.velocity) * (1 + 0.4 * std::pow(r / rolling_radius, 2)) / (2 * 9.81 * fall), 1, 5e-3);
}

constexpr std::string_view under_a_press = R"(dimensions = 1
run = {contacts = "soft"}
world = {min = 0}
contact = {restitution = 0.2}
material = {default = {youngs_modulus = 1e6, poisson_ratio = 0}}
wall = [{name = "press", point = 1, normal = -1, vibrate = {amplitude = -0.09, frequency = 0.05}}]
body = [{diameter = 1, mass = 1, position = 0.5}])";

TEST(ChosenStep, ShortensAsAHertzContactIsPressed) {
  Simulation simulation(scene_of(under_a_press));
  const double first_step = number(simulation, "step");
  simulation.advance_to(2.01);
  Simulation resumed = Simulation::from_bytes(simulation.to_bytes());
  simulation.advance_to(5);
  resumed.advance_to(5);

  // Each side is pressed in by 0.045, and a contact that stiff swings this fast.
  const double half_period = pi / std::sqrt(2e6 * std::sqrt(0.5 * 0.045));
  EXPECT_LT(number(simulation, "step"), std::min(first_step / 2, half_period / 20));
  EXPECT_NEAR(simulation.contact_loads().at(0) / (2 * 4e6 / 3 * std::sqrt(0.5) * std::pow(0.045, 1.5)), 1, 1e-3);
  EXPECT_TRUE(balances(simulation, 1e-3));
  EXPECT_EQ(motion_of(resumed), motion_of(simulation));
  EXPECT_EQ(motion_of(run(scene_of(under_a_press), 5)), motion_of(simulation));
}

TEST(ChosenStep, HalvesWhenTheBooksDrift) {
  // Each elastic hit gains or loses a little, and a rattle has very many.
  const Scene scene = scene_of(R"(dimensions = 1
run = {contacts = "soft"}
world = {min = 0, max = 2.02}
contact = {stiffness = 1e4}
body = [{diameter = 1, mass = 1, position = 0.505, velocity = 1}, {diameter = 1, mass = 3, position = 1.515}])");
  const double first_step = number(Simulation(scene), "step");
  Simulation simulation(scene);
  simulation.advance_to(333.3);
  simulation = Simulation::from_bytes(simulation.to_bytes());
  simulation.advance_to(1000);
  EXPECT_LT(number(simulation, "step"), first_step);
  EXPECT_TRUE(simulation.summary().balanced);
}

}  // namespace
}  // namespace carom::test
