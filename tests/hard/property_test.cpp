#include <algorithm>

#include "hard/search/event_queue.hpp"
#include "support/draw.hpp"
#include "support/support.hpp"

namespace carom::test {
namespace {

/// Up to six blocks between walls, with any setting of every control.
Scene draw_track() {
  Scene scene;
  scene.dimensions = 1;
  const auto gap = [] { return one_in(3) ? 0 : draw(0, 2); };
  double edge = 0;
  for (int count = draw_whole(1, 6); count > 0; --count) {
    const double width = draw(0.1, 1);
    edge += gap() + width;
    scene.bodies.push_back({.name = "block" + std::to_string(count),
                            .position = {edge - width / 2},
                            .velocity = {one_in(2) ? 0 : draw(-5, 5)},
                            .diameter = width,
                            .mass = draw_log(0.01, 100)});
  }
  const double length = edge + draw(0.1, 2);
  const bool mirrored = one_in(2);
  if (mirrored) {
    for (Body& body : scene.bodies) body.position.x = length - body.position.x;
  }
  scene.world.min = Vec{};
  scene.world.max = Vec{length};

  const int last = static_cast<int>(scene.bodies.size()) - 1;
  for (int count = draw_whole(0, 3); count > 0; --count) {
    Spring spring{.from = Vec{one_in(2) ? 0 : length},
                  .to = scene.bodies[draw_whole(0, last)].name,
                  .stiffness = one_in(8) ? 0 : draw_log(0.1, 1e4),
                  .length = one_in(4) ? 0 : draw(0, 1.5 * length),
                  .damping = one_in(4) ? draw_log(0.01, 10) : 0};
    const Spring::End other = scene.bodies[draw_whole(0, last)].name;
    if (one_in(3) && other != spring.to) spring.from = other;
    scene.springs.push_back(spring);
  }
  scene.world.drag = one_in(2) ? 0 : draw_log(0.01, 10);
  scene.world.gravity.x = one_in(3) ? draw(-10, 10) : 0;
  scene.contact.restitution = one_in(3) ? 1 : (one_in(4) ? 0 : draw(0, 1));
  return scene;
}

RC_GTEST_PROP(TrackProperty, AnySceneFinishesWithoutOverlapAndBalances, ()) {
  Scene scene = draw_track();
  if (one_in(5)) scene.run.locate = Locate::bisect;
  Simulation simulation(scene);
  for (const double time : {0.01, 0.3, 1.0, 3.0}) {
    RC_ASSERT(finishes(simulation, time));
    RC_ASSERT(narrowest_gap(simulation) > -1e-12);
  }
  const Summary summary = simulation.summary();
  RC_ASSERT(summary.max_overlap < 1e-12);
  RC_ASSERT(summary.energy.error < 1e-8);
  RC_ASSERT(summary.momentum.error < 1e-8);
  RC_ASSERT(summary.energy.dissipated > -1e-9);
  RC_ASSERT(summary.warnings.empty());
}

RC_GTEST_PROP(TrackProperty, AnElasticRunReversesInTime, ()) {
  Scene scene = load_scene("colliding-blocks");
  for (Body& body : scene.bodies) {
    body.mass = draw_log(0.1, 10);
    body.velocity.x = draw(-3, 3);
  }
  for (Spring& spring : scene.springs) spring.stiffness = draw(0, 10);
  const Simulation forward = run(scene, 2);
  Scene reversed = scene;
  for (std::size_t i = 0; i < 2; ++i) {
    reversed.bodies[i].position = forward.body(i).position;
    reversed.bodies[i].velocity = -forward.body(i).velocity;
  }
  const Simulation back = run(reversed, 2);
  RC_ASSERT(back.summary().collisions == forward.summary().collisions);
  for (std::size_t i = 0; i < 2; ++i) {
    RC_ASSERT(norm(back.body(i).position - scene.bodies[i].position) < 1e-8);
    RC_ASSERT(norm(back.body(i).velocity + scene.bodies[i].velocity) < 1e-8);
  }
}

Scene draw_gas() {
  Scene scene;
  scene.dimensions = draw_whole(2, 3);
  const int count = draw_whole(2, 50);
  const double side = 2.1 + std::pow(count / draw(0.05, 0.4), 1.0 / scene.dimensions);
  scene.world.min = Vec{};
  scene.world.max = {side, side, scene.dimensions == 3 ? side : 0};
  for (Boundary& boundary : scene.world.boundary) boundary = static_cast<Boundary>(draw_whole(0, 2));
  scene.run.seed = draw_whole(0, 1 << 20);
  scene.fills.push_back({.count = count, .diameter = {draw(0.2, 1), 1}, .temperature = 1});
  return scene;
}

RC_GTEST_PROP(SpaceProperty, AnySceneFinishesWithoutOverlapAndBalances, ()) {
  Scene scene = draw_gas();
  scene.contact.restitution = one_in(3) ? 1 : draw(0, 1);
  scene.world.gravity.y = one_in(2) ? -draw(0, 3) : 0;
  scene.world.drag = one_in(5) ? draw(0, 0.3) : 0;
  Simulation simulation(scene);
  for (int look = 1; look <= 20; ++look) {
    RC_ASSERT(finishes(simulation, look * 0.05));
    RC_ASSERT(narrowest_gap(simulation) > -1e-12);
  }
  RC_ASSERT(static_cast<bool>(balances(simulation, 1e-10)));
}

RC_GTEST_PROP(SpaceProperty, LookingAndSnapshotsChangeNothing, ()) {
  Scene scene = one_in(2) ? draw_gas() : load_scene("molecule");
  scene.run.contacts = one_in(4) ? Contacts::soft : Contacts::hard;
  scene.contact.stiffness = 1e3;
  scene.contact.restitution = draw(0.8, 1);
  const Simulation unwatched = run(scene, 1);
  Simulation watched(scene);
  for (int look = 0; look < 5; ++look) {
    watched.advance(draw(0, 0.19));
    (void)watched.summary();
    watched = Simulation(watched);
  }
  watched.advance_to(1);
  RC_ASSERT(motion_of(watched) == motion_of(unwatched));
  RC_ASSERT(watched.summary().energy.error == unwatched.summary().energy.error);
  RC_ASSERT(watched.summary().collisions == unwatched.summary().collisions);
}

RC_GTEST_PROP(EventQueue, AlwaysGivesTheEarliest, ()) {
  const auto count = static_cast<Index>(draw_whole(1, 300));
  hard::EventQueue queue(count);
  std::vector<Precise> times(count, infinity);
  Precise now;
  double pace = 1;
  const auto set = [&](Index body) {
    times[body] = one_in(10) ? infinity : now + (one_in(10) ? 0 : pace * draw(0, 1));
    queue.set(body, times[body]);
  };
  for (Index body = 0; body < count; ++body) set(body);
  for (int event = 0; event < 300; ++event) {
    const auto earliest = static_cast<Index>(std::min_element(times.begin(), times.end()) - times.begin());
    if (times[earliest].value() == infinity) break;
    RC_ASSERT(queue.first() == earliest);
    now = times[earliest];
    if (one_in(50)) pace = draw_log(1e-12, 1e3);
    set(earliest);
    set(draw_whole(0, static_cast<int>(count) - 1));
  }
}

}  // namespace
}  // namespace carom::test
