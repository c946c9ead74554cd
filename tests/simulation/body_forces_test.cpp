#include <cmath>

#include "support/support.hpp"

// The arrows of a free-body diagram, against closed forms and against the motion itself.

namespace carom::test {
namespace {

Vec force_on(const Simulation& simulation, std::size_t body, std::optional<BodyForce::Kind> kind = std::nullopt) {
  Vec sum;
  for (const BodyForce& force : simulation.forces()) {
    if (force.body == body && kind.value_or(force.kind) == force.kind) sum += force.force;
  }
  return sum;
}

/// By central differences over `h` either side of `time`, as a share of the largest force.
double newton_error(const Scene& scene, double time, double h) {
  Simulation simulation = run(scene, time - h);
  const Simulation before = simulation;
  simulation.advance_to(time);
  const Simulation now = simulation;
  simulation.advance_to(time + h);
  double largest = 0;
  for (const BodyForce& force : now.forces()) largest = std::max(largest, norm(force.force));
  double error = 0;
  for (std::size_t i = 0; i < now.body_count(); ++i) {
    const Vec acceleration = (simulation.body(i).velocity - before.body(i).velocity) / (2 * h);
    error = std::max(error, norm(force_on(now, i) - now.body(i).mass * acceleration));
  }
  return error / largest;
}

/// Gravity is tilted in place of the floor: its parts are 3 along it and 4 into it.
constexpr std::string_view box_on_slope = R"(dimensions = 2
world.gravity = [3, -4]
contact = {friction = 0.5, restitution = 0.1}
shape.box = {size = [2, 1]}
wall = [{name = "slope", point = [0, 0], normal = [0, 1]}]
body = [{shape = "box", mass = 2, position = [0, 0.5]}])";

TEST(BodyForces, ABoxOnASlopeSlidesOrSticks) {
  for (const auto& [contacts, tolerance] : {std::pair{"hard", 1e-9}, {"soft", 0.02}}) {
    for (const auto& [friction, held_back] : {std::pair{"0.5", 4.0}, {"0.9", 6.0}}) {
      const Simulation box = run(scene_of(box_on_slope, {std::string("run.contacts=") + contacts,
                                                         std::string("contact.friction=") + friction}),
                                 3);
      const std::vector<BodyForce> forces = box.forces();
      ASSERT_EQ(forces.size(), 3) << contacts << friction;
      EXPECT_EQ(forces[0].force, (Vec{6, -8}));
      EXPECT_NEAR(norm(force_on(box, 0, BodyForce::normal) - Vec{0, 8}), 0, tolerance) << contacts << friction;
      EXPECT_NEAR(norm(force_on(box, 0, BodyForce::friction) - Vec{-held_back}), 0, tolerance) << contacts << friction;
      EXPECT_EQ(forces[1].by_wall, 0);
    }
  }
}

TEST(BodyForces, TheNormalTurnsWithADiscThatRollsInABowl) {
  const Scene bowl = scene_of(R"(dimensions = 2
world.gravity = [0, -10]
contact = {friction = 2, restitution = 0}
wall = [{center = [0, 0], radius = 5.5}]
body = [{shape = "disc", diameter = 1, mass = 3, position = [3, -4]}])");
  for (const double time : {0.0, 0.3, 0.7, 1.9}) {
    const Simulation rolling = run(bowl, time);
    const Vec outward = rolling.body(0).position / 5;
    const Vec weight{0, -30};
    const Vec along = weight - dot(weight, outward) * outward;
    const double pressing = dot(weight, outward) + 3 * std::pow(norm(rolling.body(0).velocity), 2) / 5;
    EXPECT_NEAR(norm(force_on(rolling, 0, BodyForce::normal) + pressing * outward), 0, 1e-8) << time;
    EXPECT_NEAR(norm(force_on(rolling, 0, BodyForce::friction) + along / 3), 0, 1e-8) << time;
  }
}

TEST(BodyForces, APushedBlockPassesOnItsNeighboursShare) {
  const Simulation track = run(scene_of(R"(dimensions = 1
body = [{mass = 1, diameter = 1, position = 0, force = 8}, {mass = 3, diameter = 1, position = 1}])"),
                               1);
  EXPECT_NEAR(force_on(track, 0, BodyForce::applied).x, 8, 1e-12);
  EXPECT_NEAR(force_on(track, 0, BodyForce::normal).x, -6, 1e-12);
  EXPECT_NEAR(force_on(track, 1, BodyForce::normal).x, 6, 1e-12);
  EXPECT_EQ(track.forces().back().by_body, 0);
}

TEST(BodyForces, AddUpToMassTimesAcceleration) {
  constexpr std::string_view hanging = R"(dimensions = 2
world = {gravity = [0, -10], drag = 0.3}
body = [{name = "a", diameter = 0.5, mass = 2, position = [3, -4]},
        {name = "b", diameter = 0.5, mass = 1, position = [3, -7], force = [1, 0], thrust = [0, 2], spin = 1}]
joint = [{kind = "rope", from = "a", to = [0, 0]}]
spring = [{from = "a", to = "b", stiffness = 20, length = 2, damping = 0.5}])";
  EXPECT_LT(newton_error(scene_of(hanging), 0.8, 1e-5), 1e-8);
  EXPECT_LT(newton_error(scene_of(hanging, {"run.contacts=soft", "run.step=1e-5"}), 0.8, 1e-5), 1e-3);

  // In the midst of a glancing hit.
  const Scene glancing =
      balls(2, {{Vec{0, 0}, Vec{1, 0}}, {Vec{1.8, 0.6}, Vec{}}},
            {"run.contacts=soft", "run.step=1e-5", "contact.stiffness=1000", "contact.friction=0.2"});
  EXPECT_LT(newton_error(glancing, 1.02, 1e-5), 1e-3);
  const Simulation hit = run(glancing, 1.02);
  EXPECT_NEAR(norm(force_on(hit, 1, BodyForce::friction)), 0.2 * norm(force_on(hit, 1, BodyForce::normal)), 1e-9);
  EXPECT_EQ(force_on(hit, 0), -force_on(hit, 1));
}

TEST(BodyForces, ASpringsEnergyIsToldFromThatOfHeight) {
  const Simulation hung(scene_of(R"(dimensions = 2
world.gravity = [0, -10]
body = [{name = "a", diameter = 1, position = [0, -5]}]
spring = [{from = [0, 0], to = "a", stiffness = 4, length = 2}])"));
  EXPECT_NEAR(hung.spring_energy(), 18, 1e-12);
}

}  // namespace
}  // namespace carom::test
