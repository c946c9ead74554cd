#include "support/support.hpp"

// Necks, bridges and simplified JKR between two things, against their closed forms.

namespace carom::test {
namespace {

constexpr std::string_view two_grains = R"(dimensions = 3
run = {contacts = "soft"}
material = {default = {density = 2500, youngs_modulus = 1e8, poisson_ratio = 0.25}}
body = [{name = "a", radius = 1e-4, position = [-1.000001e-4, 0, 0]}, {name = "b", radius = 2e-4, position = [2e-4, 0, 0]}])";

constexpr double grain_radius = 1e-4;
constexpr double grain_mass = 2500 * 4 * pi / 3 * 1e-12;
constexpr double grain_modulus = 1e8 / (1 - 0.0625);
constexpr double surface_energy = 0.05;

/// A grain and what it meets.
struct Couple {
  bool is_on_wall;
  double radius = grain_radius * (is_on_wall ? 1 : 2.0 / 3);
  double mass = grain_mass * (is_on_wall ? 1 : 8.0 / 9);
  double modulus = grain_modulus * (is_on_wall ? 1 : 0.5);

  [[nodiscard]] Scene at(double speed, const std::vector<std::string>& settings) const {
    Scene scene = scene_of(two_grains, settings);
    scene.bodies[0].velocity.x = speed;
    if (is_on_wall) {
      scene.bodies.pop_back();
      scene.walls = {{.name = "plate", .normal = {-1, 0, 0}}};
    }
    return scene;
  }
  [[nodiscard]] double parting_speed(const Simulation& simulation) const {
    return (is_on_wall ? 0 : simulation.body(1).velocity.x) - simulation.body(0).velocity.x;
  }
  [[nodiscard]] double overlap(const Simulation& simulation) const {
    return grain_radius + simulation.body(0).position.x - (is_on_wall ? 0 : simulation.body(1).position.x - 2e-4);
  }
  /// Thornton and Ning (1998).
  [[nodiscard]] double neck_work() const {
    return 7.09 * std::cbrt(std::pow(2 * surface_energy, 5) * std::pow(radius, 4) / (modulus * modulus));
  }
  [[nodiscard]] double sticking_speed() const { return std::sqrt(2 * neck_work() / mass); }
  /// Johnson, Kendall and Roberts (1971), with the load over the pull-off force.
  [[nodiscard]] double overlap_under(double load) const {
    const double pull_off = 3 * pi * surface_energy * radius;
    const double a = std::cbrt(3 * radius / (4 * modulus) * pull_off * (load + 2 + 2 * std::sqrt(load + 1)));
    return a * a / radius - std::sqrt(4 * pi * surface_energy * a / modulus);
  }
};

const std::array<Couple, 2> couples{{{false}, {true}}};
const std::string jkr = "contact.surface_energy=0.05";

std::vector<std::string> wetted(double angle, std::vector<std::string> settings = {}) {
  settings.insert(settings.end(), {"contact.bridge.volume=2e-14", "contact.bridge.surface_tension=0.07",
                                   "contact.bridge.contact_angle=" + std::to_string(angle)});
  return settings;
}

/// Willett's force, summed by the midpoint rule.
double bridge_work(double radius, double angle) {
  const double slice = (1 + angle / 2) * std::cbrt(2e-14) / 1000;
  double work = 0;
  for (int k = 0; k < 1000; ++k) {
    const double s = (k + 0.5) * slice / (2 * std::sqrt(2e-14 / (2 * radius)));
    work += slice * 4 * pi * radius * 0.07 * std::cos(angle) / (1 + 2.1 * s + 10 * s * s);
  }
  return work;
}

TEST(Necks, TakeTheSameWorkFromEveryImpactThatEscapes) {
  for (const Couple& couple : couples) {
    for (const double factor : {1.2, 1.5, 2.0, 4.0}) {
      Simulation simulation = run(couple.at(factor * couple.sticking_speed(), {jkr}), 1e-4);
      const Summary summary = simulation.summary();
      EXPECT_NEAR(couple.parting_speed(simulation) / couple.sticking_speed() / std::sqrt(factor * factor - 1), 1, 0.01);
      EXPECT_NEAR(summary.energy.necks / couple.neck_work(), 1, 1e-3);
      EXPECT_EQ(summary.energy.dissipated, summary.energy.necks);
      EXPECT_NEAR(simulation.take_events().at(0).loss / couple.neck_work(), 1, 1e-3);
      EXPECT_EQ(summary.touching, 0U);
      EXPECT_TRUE(balances(simulation, 0.005));
    }
  }
}

TEST(Necks, HoldAnElasticImpactBelowTheStickingSpeed) {
  for (const Couple& couple : couples) {
    for (const double factor : {0.01, 0.97}) {
      const Simulation simulation = run(couple.at(factor * couple.sticking_speed(), {jkr}), 1e-3);
      EXPECT_EQ(simulation.summary().touching, 1U);
      EXPECT_EQ(simulation.summary().collisions, 1U);
      EXPECT_TRUE(balances(simulation, 0.01));
    }
  }
}

/// The grain is pressed on a plate by so many times the pull-off force, which is reached in two edits.
Simulation loaded(double load, const std::vector<std::string>& settings) {
  Simulation simulation = run(couples[1].at(0.001, settings), 5e-5);
  for (int stage = 1; stage <= 2; ++stage) {
    simulation.set("world.gravity.x", load * (0.8 + 0.1 * stage) * 3 * pi * surface_energy * grain_radius / grain_mass);
    simulation.advance(stage * 2e-4);
  }
  return simulation;
}

TEST(Necks, FollowTheForceCurveAndOutlastEdits) {
  for (const double load : {-0.95, 0.0, 3.0, 100.0}) {
    const Simulation simulation = loaded(load, {jkr, "contact.restitution=0.1"});
    EXPECT_NEAR(couples[1].overlap(simulation) / couples[1].overlap_under(load), 1, 1e-3) << load;
    EXPECT_EQ(simulation.summary().touching, 1U);
    EXPECT_TRUE(balances(simulation, 0.02));
  }
  EXPECT_EQ(loaded(-1.03, {jkr, "contact.restitution=0.1"}).summary().touching, 0U);
}

TEST(Necks, PullNoHarderForAHeavyDashpot) {
  Scene scene = couples[1].at(-0.1, {jkr, "contact.restitution=0.02", "contact.friction=0.5"});
  scene.bodies[0].position.x = -grain_radius + couples[1].overlap_under(0);
  const Simulation simulation = run(scene, 5e-7);
  EXPECT_NEAR((simulation.body(0).velocity.x + 0.1) * grain_mass / 5e-7 / (3 * pi * surface_energy * grain_radius), 1,
              0.05);
}

TEST(Necks, GiveFrictionTwiceThePullOffForce) {
  Simulation simulation = loaded(0, {jkr, "contact.restitution=0.1", "contact.friction=0.3"});
  simulation.set("a.velocity.y", 1.0);
  simulation.advance(1e-5);
  const double before = simulation.body(0).velocity.y;
  simulation.advance(2e-5);
  EXPECT_NEAR((before - simulation.body(0).velocity.y) * grain_mass / 2e-5 / (6 * pi * surface_energy * grain_radius),
              0.3, 1e-3);
}

TEST(Cohesion, BalancesHertzsForceByTheAreaWhereSurfacesCross) {
  for (const Couple& couple : couples) {
    const Simulation simulation = run(couple.at(0.001, {"contact.cohesion=2e6", "contact.restitution=0.3"}), 3e-4);
    const double overlap = couple.overlap(simulation);
    const double distance = 3e-4 - overlap;
    const double to_plane = couple.is_on_wall ? 1e-4 - overlap : (distance * distance + 1e-8 - 4e-8) / (2 * distance);
    const double push = 4.0 / 3 * couple.modulus * std::sqrt(couple.radius * overlap) * overlap;
    EXPECT_NEAR(2e6 * pi * (1e-8 - to_plane * to_plane) / push, 1, 1e-6);
    EXPECT_TRUE(balances(simulation, 0.01));
  }
}

TEST(Cohesion, IsRefusedWithAChosenStiffness) {
  EXPECT_THAT(refusal([] {
                const Simulation simulation(balls(3, {{{{0, 0, 0}, {1, 0, 0}}}, {{{2, 0, 0}, {}}}},
                                                  {"run.contacts=soft", "contact.cohesion=1"}));
              }),
              AllOf(HasSubstr("cohesion"), HasSubstr("contact.stiffness")));
}

TEST(Bridges, TakeTheWorkOfStretchingThem) {
  for (const Couple& couple : couples) {
    for (const std::string law : {"contact.law=hertz", "contact.law=linear"}) {
      const double work = bridge_work(couple.radius, 0.5);
      const double escape = std::sqrt(2 * work / couple.mass);
      const Simulation simulation = run(couple.at(1.25 * escape, wetted(0.5, {law})), 5e-4);
      EXPECT_NEAR(couple.parting_speed(simulation) / escape, 0.75, 0.005) << law;
      EXPECT_NEAR(simulation.summary().energy.bridges / work, 1, 1e-5);
      EXPECT_EQ(simulation.summary().energy.contact, 0);
      EXPECT_THAT(simulation.warnings(), testing::Not(testing::Contains(HasSubstr("overlap"))));
      EXPECT_TRUE(balances(simulation, 0.005));
    }
  }
}

TEST(Bridges, DoNotTouchAndEachReturnIsACollision) {
  for (const Couple& couple : couples) {
    Simulation simulation = run(couple.at(0.1, wetted(0)), 2e-5);
    ASSERT_LT(couple.overlap(simulation), 0);
    EXPECT_EQ(simulation.summary().touching, 0U);
    EXPECT_GT(simulation.summary().energy.contact, 0);
    simulation.set("world.gravity.y", 1.0);
    simulation.advance(2e-4);
    const Summary summary = simulation.summary();
    EXPECT_GT(summary.collisions, 3U);
    EXPECT_EQ(summary.collisions, simulation.take_events().size() + simulation.open_events().size());
    EXPECT_EQ(summary.energy.bridges, 0);
  }
}

TEST(Bridges, FormWhereADryBedIsWetted) {
  const Scene scene = couples[1].at(0, {"contact.restitution=0.3", "world.gravity.x=100"});
  Simulation simulation = run(scene, 1e-3);
  simulation.set("contact.bridge.surface_tension", 0.07);
  simulation.set("contact.bridge.volume", 2e-14);
  simulation.set("world.gravity.x", -100.0);
  simulation.advance(1e-3);
  EXPECT_EQ(simulation.summary().touching, 1U);
}

TEST(Bridges, DoNotFormWithoutATouch) {
  for (const Couple& couple : couples) EXPECT_EQ(run(couple.at(-0.01, wetted(0)), 1e-4).body(0).velocity.x, -0.01);
}

TEST(Bridges, AddTheirWorkToThatOfANeck) {
  for (const Couple& couple : couples) {
    const Simulation simulation = run(couple.at(1, wetted(0, {jkr, "contact.friction=0.5", "a.spin.z=500"})), 2e-4);
    EXPECT_NEAR(simulation.summary().energy.necks / couple.neck_work(), 1, 1e-3);
    EXPECT_NEAR(simulation.summary().energy.bridges / bridge_work(couple.radius, 0), 1, 1e-3);
    EXPECT_TRUE(balances(simulation, 0.005));
  }
}

TEST(Cohesion, LeavesTheBooksWithAWallThatGoes) {
  for (const auto& settings : {std::vector{jkr}, {"contact.cohesion=2e6"}, wetted(0)}) {
    Scene scene = couples[1].at(0.01, settings);
    scene.contact.restitution = 0.3;
    scene.walls[0].until = 1e-4;
    const Simulation simulation = run(scene, 2e-4);
    EXPECT_GT(simulation.summary().energy.work, 0);
    EXPECT_TRUE(balances(simulation, 0.01)) << settings[0];
  }
}

TEST(Cohesion, PullsOnceAtASeam) {
  for (const auto& settings : {std::vector{jkr}, {"contact.cohesion=2e6"}, wetted(0)}) {
    Scene whole = scene_of(R"(dimensions = 2
run = {contacts = "soft", step = 5e-8}
contact = {restitution = 0.5, friction = 0.3}
material = {default = {youngs_modulus = 1e8}}
body = [{radius = 1e-4, mass = 1e-8, position = [-1e-5, 1.0001e-4], velocity = [0.2, -0.02]}])",
                           settings);
    Scene halves = whole;
    whole.walls = {{.name = "floor", .normal = {0, 1}}};
    halves.walls = {{.name = "left", .points = {{-1, 0}, {0, 0}}}, {.name = "right", .points = {{0, 0}, {1, 0}}}};
    const Simulation expected = run(whole, 2e-4);
    const Simulation found = run(halves, 2e-4);
    EXPECT_GT(found.body(0).position.x, 1e-5);
    EXPECT_LT(norm(found.body(0).velocity - expected.body(0).velocity), 1e-7) << settings[0];
    EXPECT_EQ(found.summary().collisions, expected.summary().collisions);
  }
}

TEST(Twisting, SharesSpinAtASteadyTorqueAndThenHolds) {
  Simulation simulation =
      run(couples[0].at(0.001, {jkr, "contact.restitution=0.1", "contact.twisting_friction=0.1"}), 1e-4);
  simulation.set("a.spin.x", 3300.0);
  simulation.advance(2e-5);
  const double before = simulation.body(0).spin.x;
  simulation.advance(2e-5);
  const double torque = (before - simulation.body(0).spin.x) / 2e-5 * 0.4 * grain_mass * 1e-8;
  EXPECT_NEAR(torque / (couples[0].radius * 6 * pi * surface_energy * couples[0].radius), 0.1, 1e-4);
  simulation.advance(1e-3);
  EXPECT_NEAR(simulation.body(0).spin.x, 100, 1e-6);  // the other has 32 times the inertia
  EXPECT_NEAR(simulation.body(1).spin.x, 100, 1e-6);
  EXPECT_TRUE(balances(simulation, 0.005));
}

}  // namespace
}  // namespace carom::test
