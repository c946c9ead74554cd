#include <hwy/targets.h>

#include <algorithm>
#include <set>

#include "support/draw.hpp"
#include "support/support.hpp"

// The shells, the scan and the queue find the same collisions as a search of everything against everything.

namespace carom::test {
namespace {

/// Enough bodies to need shells, of mixed sizes, in a box with any sides.
Scene draw_crowd() {
  Scene scene;
  scene.dimensions = draw_whole(2, 3);
  const int count = draw_whole(25, 45);
  const double side = std::pow(count / draw(0.15, 0.6), 1.0 / scene.dimensions);
  scene.world.min = Vec{};
  scene.world.max = {side, side, scene.dimensions == 3 ? side : 0};
  for (Boundary& boundary : scene.world.boundary) boundary = static_cast<Boundary>(draw_whole(0, 2));
  scene.world.gravity.y = one_in(2) ? -draw(0, 1) : 0;
  scene.contact.restitution = one_in(2) ? 1 : draw(0.8, 1);
  scene.contact.friction = one_in(2) ? 0 : draw(0, 0.5);
  scene.run.seed = draw_whole(0, 1 << 20);
  scene.fills.push_back({.count = count, .diameter = {draw(0.1, 1), 1}, .temperature = 1});
  return scene;
}

/// The first t > 0 at which c + b t + a t^2 falls through zero.
double first_zero(double c, double b, double a) {
  const double discriminant = b * b - 4 * a * c;
  if (discriminant < 0 || (b >= 0 && a >= 0)) return infinity;
  return b < 0 ? 2 * c / (std::sqrt(discriminant) - b) : -(b + std::sqrt(discriminant)) / (2 * a);
}

double delay_between(const Scene& scene, const BodyState& a, const BodyState& b) {
  const Vec side = scene.world.max.value_or(Vec{});
  const Vec v = b.velocity - a.velocity;
  const double reach = (a.diameter + b.diameter) / 2;
  const auto images = [&](int axis) {
    return axis < scene.dimensions && scene.world.boundary[axis] == Boundary::periodic ? 1 : 0;
  };
  double soonest = infinity;
  for (int x = -images(0); x <= images(0); ++x) {
    for (int y = -images(1); y <= images(1); ++y) {
      for (int z = -images(2); z <= images(2); ++z) {
        const Vec r = b.position - a.position + Vec{x * side.x, y * side.y, z * side.z};
        soonest = std::min(soonest, first_zero(squared(r) - reach * reach, 2 * dot(r, v), squared(v)));
      }
    }
  }
  return soonest;
}

/// The next collision from the present state, by trying every pair, image and wall.
Event search_everything(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  std::vector<BodyState> bodies;
  Event next{.time = infinity};
  const auto consider = [&](double delay, std::uint32_t a, std::uint32_t b, bool with_wall) {
    if (simulation.time() + delay < next.time) next = {simulation.time() + delay, a, b, with_wall};
  };
  for (std::uint32_t i = 0; i < simulation.body_count(); ++i) {
    const BodyState body = bodies.emplace_back(simulation.body(i));
    for (std::uint32_t j = 0; j < i; ++j) consider(delay_between(scene, bodies[j], body), j, i, false);
    std::uint32_t wall = 0;
    for (int axis = 0; axis < scene.dimensions; ++axis) {
      if (scene.world.boundary[axis] != Boundary::wall) continue;
      const double x = body.position[axis];
      const double side = scene.world.max.value_or(Vec{})[axis];
      const double half_gravity = scene.world.gravity[axis] / 2;
      consider(first_zero(x - body.diameter / 2, body.velocity[axis], half_gravity), i, wall++, true);
      consider(first_zero(side - x - body.diameter / 2, -body.velocity[axis], -half_gravity), i, wall++, true);
    }
  }
  return next;
}

// Chaos would soon part two whole runs, so each search starts from the state between two collisions of the one run.
RC_GTEST_PROP(Search, EachCollisionIsTheOneThatAllPairsGive, ()) {
  const Scene scene = draw_crowd();
  const std::vector<Event> events = run(scene, 1.5).take_events();
  RC_ASSERT(events.size() > 3U);
  Simulation simulation(scene);
  for (std::size_t i = std::max<std::size_t>(events.size(), 31) - 30; i < events.size(); ++i) {
    simulation.advance_to((events[i - 1].time + events[i].time) / 2);
    const Event found = search_everything(simulation);
    RC_ASSERT(std::abs(found.time - events[i].time) < 1e-10);
    RC_ASSERT(std::tie(found.a, found.b, found.with_wall) == std::tie(events[i].a, events[i].b, events[i].with_wall));
    RC_ASSERT(narrowest_gap(simulation) > 0.0);
  }
}

/// How many different ends the instruction sets of this machine give a scene.
std::size_t count_outcomes(const Scene& scene, double time) {
  std::set<std::vector<double>> outcomes;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    outcomes.insert(motion_of(run(scene, time)));
    hwy::SetSupportedTargetsForTest(0);
  }
  return outcomes.size();
}

RC_GTEST_PROP(Scan, EveryInstructionSetGivesTheSameBits, ()) { RC_ASSERT(count_outcomes(draw_crowd(), 1) == 1U); }

TEST(Scan, EveryInstructionSetBreaksTiesAlike) {
  Scene scene = scene_of(R"(dimensions = 2
world = {min = [0, 0], max = [16, 16], boundary = "periodic"}
contact = {friction = 0.25})");
  for (int i = 0; i < 64; ++i) {
    const int row = i / 8;
    const Vec velocity = i % 9 == 0 ? Vec{1, 1} : Vec{};
    scene.bodies.push_back({.position = {1.0 + 2 * (i % 8), 1.0 + 2 * row}, .velocity = velocity, .diameter = 1.5});
  }
  EXPECT_EQ(count_outcomes(scene, 20), 1);
}

}  // namespace
}  // namespace carom::test
