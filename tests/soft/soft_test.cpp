#include "support/support.hpp"

// Soft contacts against closed forms.

namespace carom::test {
namespace {

/// Reduced mass 0.75, closing at 3; they touch at 1/3.
constexpr std::string_view head_on = R"(dimensions = 1
run = {contacts = "soft"}
contact = {stiffness = 1e4}
body = [{name = "a", width = 1, mass = 1, position = 0, velocity = 2},
        {name = "b", width = 1, mass = 3, position = 2, velocity = -1}])";

constexpr std::string_view at_a_wall = R"(dimensions = 2
run = {contacts = "soft"}
wall = [{point = [0, 0], normal = [3, 4]}]
body = [{name = "ball", diameter = 1, mass = 2, position = [0.6, 0.8], velocity = [-0.6, -0.8]}])";

double parting_speed(const Simulation& simulation) {
  return simulation.body(1).velocity.x - simulation.body(0).velocity.x;
}

TEST(Soft, AContactIsHalfAPeriodOfItsSpring) {
  Simulation simulation = run(scene_of(head_on, {"run.step=1e-5"}), 0.5);
  const Event hit = simulation.take_events().at(0);
  const double root = std::sqrt(0.75 / 1e4);
  EXPECT_NEAR(hit.time, 1.0 / 3, 1e-9);
  EXPECT_NEAR(hit.duration, pi * root, 1e-8);
  EXPECT_NEAR(hit.overlap, 3 * root, 1e-7);
  EXPECT_NEAR(hit.impulse, 4.5, 1e-5);
  EXPECT_EQ(simulation.summary().collisions, 1);
}

TEST(Soft, TheRunEndsExactlyOnTimeEvenInsideAContact) {
  const Simulation simulation = run(scene_of(head_on, {"run.step=7e-5"}), 0.345);
  EXPECT_NEAR(parting_speed(simulation), -3 * std::cos(std::sqrt(1e4 / 0.75) * (0.345 - 1.0 / 3)), 1e-4);
  EXPECT_EQ(simulation.summary().touching, 1);
  EXPECT_NEAR(simulation.open_events().at(0).duration, 0.345 - 1.0 / 3, 1e-8);
  EXPECT_TRUE(balances(simulation, 1e-4));
}

TEST(Soft, DeliversTheRestitutionAskedForAtTheChosenStep) {
  for (const double restitution : {0.02, 0.05, 0.1, 0.3, 0.5, 0.9, 0.99}) {
    for (const double position : {2.0, 2.0004, 2.0009}) {
      Scene scene = scene_of(head_on);
      scene.contact.restitution = restitution;
      scene.bodies[1].position.x = position;
      const Simulation pair = run(scene, 1);
      EXPECT_NEAR(parting_speed(pair) / 3 / restitution, 1, 3e-3) << restitution;
      EXPECT_TRUE(balances(pair, 5e-3)) << restitution;
    }
    Scene scene = scene_of(at_a_wall);
    scene.contact.restitution = restitution;
    EXPECT_NEAR(norm(run(scene, 2).body(0).velocity) / restitution, 1, 3e-3) << restitution;
  }
}

TEST(Soft, TheLedgerIsOfSecondOrder) {
  const auto error_at = [](const char* step) {
    const Scene scene =
        load_scene("single-spring", {"run.contacts=soft", "world.drag=0.3", "spring.damping=0.4", step});
    return run(scene, 1).summary().energy.error;
  };
  EXPECT_NEAR(error_at("run.step=2e-3") / error_at("run.step=1e-3"), 4, 0.2);
}

TEST(Soft, ADamperIsOfSecondOrder) {
  const double exact = run(load_scene("single-spring", {"spring.damping=1"}), 2).body(0).velocity.x;
  const auto error_at = [&](const char* step) {
    return run(load_scene("single-spring", {"run.contacts=soft", "spring.damping=1", step}), 2).body(0).velocity.x -
           exact;
  };
  EXPECT_NEAR(error_at("run.step=2e-3") / error_at("run.step=1e-3"), 4, 0.2);
}

TEST(Soft, TheChosenStiffnessAllowsForALongRamp) {
  const Summary summary = run(scene_of(R"(dimensions = 2
run = {contacts = "soft"}
world = {gravity = [0, -10]}
wall = [{point = [0, 0], normal = [3, 4]}, {point = [80, 0], normal = [-1, 0]}]
body = [{diameter = 1, position = [0.3, 0.4]}])"),
                              6)
                              .summary();
  EXPECT_GT(summary.max_overlap, 0.005);
  EXPECT_LT(summary.max_overlap, 0.012);
}

TEST(Soft, TheForceNeverPulls) {
  Simulation simulation(scene_of(head_on, {"contact.restitution=0.1"}));
  for (double last = -3; simulation.time() < 0.45; simulation.advance(1e-3)) {
    EXPECT_GE(parting_speed(simulation), last);
    last = parting_speed(simulation);
  }
}

/// A stiffer contact would cost steps for nothing.
TEST(Soft, TheChosenStiffnessIsNoHigherThanAShakenBedNeeds) {
  const std::string jar = R"(dimensions = 3
run = {contacts = "soft"}
world = {min = [0, 0, -1], max = [10, 10, 100], gravity = [0, 0, -5]}
contact = {friction = 0.3, restitution = 0.9}
wall = [{point = [0, 0, 0], normal = [0, 0, 1], vibrate = {amplitude = [0, 0, 0.5], frequency = 2}}]
fill = [{count = 200, diameter = 1, mass = 1, min = [0, 0, 0.5], max = [10, 10, 10]}])";
  for (const char* setting : {"fill1.count=200", "fill1.count=100", "contact.restitution=0.95", "contact.friction=0"}) {
    const Summary summary = run(scene_of(jar, {setting}), 3).summary();
    EXPECT_GT(summary.max_overlap, 0.002) << setting;
    EXPECT_LT(summary.max_overlap, 0.015) << setting;
    EXPECT_LT(summary.energy.error, 0.005) << setting;
  }
}

/// However small the amplitude, rigid bodies take a kick from it. Hard contacts give the answer.
TEST(Soft, TheChosenStiffnessFollowsAQuickAndFineShake) {
  const std::string plate = R"(dimensions = 2
world = {min = [0, -0.001], max = [1, 1], gravity = [0, -9.81]}
contact = {restitution = 0.9, friction = 0.1}
wall = [{name = "plate", point = [0, 0], normal = [0, 1], vibrate = {amplitude = [0, 1.3e-6], frequency = 3000}}]
fill = [{count = 40, diameter = 0.01, mass = 0.001, min = [0, 1e-5], max = [1, 0.0104]}])";
  const double hard = run(scene_of(plate), 0.3).summary().energy.work;
  EXPECT_NEAR(run(scene_of(plate, {"run.contacts=soft"}), 0.3).summary().energy.work, hard, 0.25 * hard);
}

/// Haff's law: a gas of smooth spheres cools as 1 / (1 + t / tau)^2, at a rate that goes as 1 - e^2.
TEST(Soft, ACrowdCoolsAtTheRightRateWithItsLongerStep) {
  for (const double e : {0.9, 0.97}) {
    Scene scene = scene_of(R"(dimensions = 3
world = {min = [0, 0, 0], max = [16, 16, 16], boundary = "periodic"}
fill = [{count = 800, diameter = 1, mass = 1, temperature = 1}])",
                           {"run.contacts=soft"});
    scene.contact.restitution = e;
    const double fraction = 800 * pi / 6 / 4096;
    const double collision_rate = 24 / std::sqrt(pi) * fraction * (1 - fraction / 2) / std::pow(1 - fraction, 3);
    const double tau = 6 / ((1 - e * e) * collision_rate);
    const Summary summary = run(scene, 4).summary();
    EXPECT_LT(summary.contact_time.value_or(0) / summary.step.value_or(0), 40);
    EXPECT_NEAR(tau * (std::sqrt(summary.energy.initial / summary.energy.total) - 1), 4, 0.3) << e;
  }
}

TEST(Soft, TheChosenStiffnessKeepsOverlapNearOnePercent) {
  for (const char* setting : {"ball.mass=1e6", "ball.velocity=[0,-1000]", "world.gravity=[-60,-80]"}) {
    const double overlap = run(scene_of(at_a_wall, {setting}), 1).summary().max_overlap;
    EXPECT_GT(overlap, 0.003) << setting;
    EXPECT_LT(overlap, 0.0101) << setting;
  }
}

TEST(Soft, AStackSinksByItsWeightOverTheStiffness) {
  const Scene scene =
      scene_of(head_on, {"world.min=-0.5", "world.gravity=-10", "contact.restitution=0.1", "run.warmup=8"});
  const Simulation simulation = run(scene, 10);
  EXPECT_NEAR(simulation.body(0).position.x, -40 / 1e4, 1e-9);
  EXPECT_NEAR(simulation.body(1).position.x, 1 - 70 / 1e4, 1e-9);
  EXPECT_NEAR(number(simulation, "walls.xmin.force.x"), -40, 1e-6);
}

TEST(Soft, AFixedBodyIsAMirrorAndItsImpulseIsExternal) {
  const Simulation simulation = run(scene_of(head_on, {"b.velocity=0", "b.fixed=true"}), 1);
  EXPECT_EQ(simulation.body(1).position.x, 2);
  EXPECT_NEAR(simulation.summary().momentum.external.x, -4, 2e-3);
  EXPECT_LT(simulation.summary().momentum.error, 1e-13);
}

TEST(Soft, TouchingAtTheStartCountsOnce) {
  EXPECT_EQ(run(scene_of(head_on, {"b.position=1"}), 1).summary().collisions, 1);
}

TEST(Soft, AnOrbitStaysCircular) {
  // G (m1 + m2) = 8 at distance 2: the relative speed is 2 and the period 2 pi.
  const Simulation simulation = run(scene_of(R"(dimensions = 2
run = {contacts = "soft"}
world = {attraction = 4}
body = [{diameter = 0.5, mass = 1, position = [-1, 0], velocity = [0, -1]},
        {diameter = 0.5, mass = 1, position = [1, 0], velocity = [0, 1]}])"),
                                    2 * pi);
  EXPECT_LT(norm(simulation.body(1).position - Vec{1, 0}), 1e-5);
}

TEST(Soft, AGasHasHendersonsPressure) {
  const Simulation simulation =
      run(load_scene("gas", {"run.contacts=soft", "contact.stiffness=1e4", "run.warmup=1"}), 12);
  const double fraction = 500 * pi / 4 * std::pow(1 - std::sqrt(pi / 2e4), 2) / 1600;
  const double compressibility = (1 + fraction * fraction / 8) / std::pow(1 - fraction, 2);
  EXPECT_NEAR(number(simulation, "pressure") / (500.0 / 1600) / compressibility, 1, 0.03);
}

TEST(Soft, WarnsOfWhatItCannotDo) {
  // The overlap is 3 sqrt(0.75 / k), and the radius 0.5.
  EXPECT_THAT(run(scene_of(head_on, {"contact.stiffness=2800"}), 1).warnings(), IsEmpty());
  EXPECT_THAT(run(scene_of(head_on, {"contact.stiffness=2600"}), 1).warnings(),
              testing::ElementsAre(AllOf(HasSubstr("11%"), HasSubstr("contact.stiffness"))));
  const auto warnings = [](const char* setting) { return run(scene_of(head_on, {setting}), 1).summary().warnings; };
  EXPECT_THAT(warnings("run.step=2.7e-4"), IsEmpty());
  EXPECT_THAT(warnings("run.step=6.8e-3").at(0), AllOf(HasSubstr("too long"), HasSubstr("0.00054")));
  EXPECT_THAT(warnings("contact.restitution=0").at(0), HasSubstr("0.02"));
}

TEST(Soft, ARunThatBlowsUpSaysWhenAndWho) {
  Simulation simulation(
      load_scene("colliding-blocks", {"run.contacts=soft", "contact.stiffness=1e6", "run.step=0.05"}));
  EXPECT_THAT([&] { simulation.advance(100); },
              testing::ThrowsMessage<RunError>(AllOf(HasSubstr("at time"), HasSubstr("block"), HasSubstr("run.step"))));
  EXPECT_THROW((void)simulation.summary(), RunError);
}

TEST(Compare, SoftNearsHardAsTheRootOfTheStiffness) {
  const Comparison comparison(scene_of(head_on), {}, [](Simulation& simulation) { simulation.advance(1); });
  // During the contact both move with the centre of mass, so each lags by its speed in that frame x the contact time.
  const double speed = std::sqrt((2.25 * 2.25 + 0.75 * 0.75) / 2);
  for (const double stiffness : {1e3, 1e5}) {
    const SoftTrial trial = comparison.soft(stiffness);
    EXPECT_NEAR(trial.summary.contact_time.value_or(0), pi * std::sqrt(0.75 / stiffness), 1e-12);
    EXPECT_NEAR(trial.position_difference / (speed * trial.summary.contact_time.value_or(0)), 1, 0.05);
  }
}

}  // namespace
}  // namespace carom::test
