#include "support/support.hpp"

// The Hertz law, against Hertz's closed forms.

namespace carom::test {
namespace {

constexpr std::string_view glass_on_steel = R"(dimensions = 3
run = {contacts = "soft"}
contact = {law = "hertz"}
material = {glass = {density = 2500, youngs_modulus = 7e10, poisson_ratio = 0.2}, steel = {density = 7800, youngs_modulus = 2e11}}
body = [{name = "a", diameter = 0.01, material = "glass", position = [0, 0, 0], velocity = [1, 0, 0]},
        {name = "b", diameter = 0.03, material = "steel", position = [0.020001, 0, 0]}])";

constexpr double effective_modulus = 1 / (0.96 / 7e10 + 0.91 / 2e11);
constexpr double effective_radius = 0.005 * 0.015 / 0.02;
constexpr double effective_mass = 1 / (1 / (2500 * pi / 6 * 1e-6) + 1 / (7800 * pi / 6 * 27e-6));

double depth_at(double speed) {
  return std::pow(15 * effective_mass * speed * speed / (16 * effective_modulus * std::sqrt(effective_radius)), 0.4);
}
double duration_at(double speed) { return 2.94328 * depth_at(speed) / speed; }

Scene impact(double speed, double restitution = 1) {
  Scene scene = scene_of(glass_on_steel);
  scene.bodies[0].velocity.x = speed;
  scene.contact.restitution = restitution;
  return scene;
}

TEST(Hertz, AnImpactHasHertzsDepthAndDuration) {
  for (const double speed : {0.01, 1.0, 30.0}) {
    Simulation simulation = run(impact(speed), 1e-6 / speed + 2 * duration_at(speed));
    const Event hit = simulation.take_events().at(0);
    EXPECT_NEAR(hit.overlap / depth_at(speed), 1, 1e-3);
    EXPECT_NEAR(hit.duration / duration_at(speed), 1, 1e-3);
    EXPECT_NEAR(simulation.summary().contact_time.value_or(0) / duration_at(speed), 1, 0.1);
    EXPECT_THAT(simulation.warnings(), IsEmpty());
  }
}

TEST(Hertz, DeliversTheRestitutionAskedForAtAnySpeed) {
  for (const double restitution : {0.02, 0.1, 0.3, 0.6, 0.9}) {
    for (const double speed : {0.01, 0.7, 30.0}) {
      const Simulation simulation = run(impact(speed, restitution), 1e-6 / speed + 30 * duration_at(speed));
      const double parting = simulation.body(1).velocity.x - simulation.body(0).velocity.x;
      EXPECT_NEAR(parting / speed / restitution, 1, 0.01) << restitution << " at " << speed;
      EXPECT_TRUE(balances(simulation, 0.01));
    }
  }
}

TEST(Hertz, WarnsOfAQuarterOfTheContactTimeButNotOfAHundredth) {
  Scene scene = impact(1);
  scene.run.step = duration_at(1) / 100;
  EXPECT_THAT(run(scene, 1e-4).warnings(), IsEmpty());
  scene.run.step = duration_at(1) / 4;
  EXPECT_THAT(run(scene, 1e-4).warnings(), testing::Contains(HasSubstr("run.step")));
}

TEST(Hertz, TheStepAllowsForAnOverlapAtTheStart) {
  Scene scene = impact(0);
  scene.bodies[1].position.x = 0.02 - depth_at(3);
  const Simulation simulation = run(scene, duration_at(3));
  EXPECT_NEAR(simulation.body(1).velocity.x - simulation.body(0).velocity.x, 3, 3e-3);
}

constexpr std::string_view in_a_press = R"(dimensions = 3
run = {contacts = "soft"}
contact = {law = "hertz", restitution = 0.5}
material = {default = {youngs_modulus = 1e6, poisson_ratio = 0}}
wall = [{point = [0, 0, 0], normal = [0, 0, 1]}, {name = "ram", point = [0, 0, 1], normal = [0, 0, -1], velocity = [0, 0, -0.01]}]
body = [{diameter = 1, position = [0, 0, 0.5]}])";

TEST(Hertz, APressDoesTheWorkThatItsContactsStore) {
  const Simulation simulation = run(scene_of(in_a_press), 8);
  const double stored = 2 * 8.0 / 15 * 1e6 * std::sqrt(0.5) * std::pow(0.04, 2.5);
  EXPECT_NEAR(simulation.summary().energy.contact / stored, 1, 1e-6);
  EXPECT_NEAR(simulation.summary().energy.work / stored, 1, 1e-3);
  EXPECT_THAT(simulation.warnings(), IsEmpty());
  EXPECT_THAT(run(scene_of(in_a_press), 12).warnings(),
              testing::ElementsAre(AllOf(HasSubstr("10%"), HasSubstr("youngs_modulus"))));
}

TEST(Hertz, WarnsWhenSqueezingMakesAGivenStepTooLong) {
  const Scene scene = scene_of(in_a_press, {"run.step=8e-4"});
  EXPECT_THAT(run(scene, 0.01).warnings(), IsEmpty());
  EXPECT_THAT(run(scene, 8).warnings(), testing::ElementsAre(HasSubstr("too quick for the step")));
}

}  // namespace
}  // namespace carom::test
