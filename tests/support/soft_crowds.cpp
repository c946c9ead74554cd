#include "support/soft_crowds.hpp"

#include "scene/check.hpp"
#include "support/draw.hpp"
#include "support/support.hpp"

namespace carom::test {

Scene draw_squashed_crowd() {
  Scene scene;
  scene.dimensions = draw_whole(1, 3);
  scene.run.contacts = Contacts::soft;
  scene.contact = {.restitution = one_in(2) ? 1 : draw(0.1, 1), .stiffness = 100};
  const double side = draw(4.1, 12);
  Vec corner;
  for (int axis = 0; axis < scene.dimensions; ++axis) {
    corner[axis] = side;
    scene.world.boundary[axis] = static_cast<Boundary>(draw_whole(0, 2));
    scene.world.gravity[axis] = draw(-1, 1);
  }
  scene.world.min = Vec{};
  scene.world.max = corner;
  const double smallest = draw_log(0.01, 2);
  for (int count = draw_whole(1, 80); count > 0; --count) {
    Body body{.diameter = draw_log(smallest, 2), .mass = draw_log(0.01, 100), .fixed = one_in(10)};
    for (int axis = 0; axis < scene.dimensions; ++axis) {
      const bool stray = scene.world.boundary[axis] == Boundary::open && one_in(20);
      body.position[axis] = stray ? draw(-1e9, 1e9) : draw(0, side);
      body.velocity[axis] = body.fixed ? 0 : draw(-1, 1);
    }
    scene.bodies.push_back(body);
  }
  check_scene(scene);
  return scene;
}

Scene draw_grains() {
  Scene scene = draw_squashed_crowd();
  scene.contact.friction = one_in(4) ? 0 : draw(0, 1);
  scene.contact.rolling_friction = one_in(2) ? 0 : draw(0, 0.3);
  scene.materials = {{.name = "default", .youngs_modulus = 200}, {.name = "other", .youngs_modulus = 900}};
  if (one_in(2)) scene.contact.law = Law::hertz;
  if (one_in(2))
    scene.pairs.push_back({.between = {"other", one_in(2) ? "wall" : "default"}, .restitution = 0.6, .friction = 0.1});
  for (Body& body : scene.bodies) {
    if (one_in(2)) body.material = "other";
    if (body.fixed || scene.dimensions == 1) continue;
    body.spin = scene.dimensions == 2 ? Vec{0, 0, draw(-3, 3)} : Vec{draw(-3, 3), draw(-3, 3), draw(-3, 3)};
  }
  check_scene(scene);
  return scene;
}

std::string outcome_of(Simulation& simulation) {
  Summary summary = simulation.summary();
  summary.seconds = summary.threads = summary.ranks = 0;
  summary.simd.clear();
  for (StageSummary& stage : summary.stages) {
    std::erase_if(stage.entries, [](const SummaryEntry& entry) {
      return entry.path() == "seconds" || entry.path() == "threads" || entry.path() == "ranks";
    });
  }
  std::vector<double> numbers = motion_of(simulation);
  for (std::size_t i = 0; i < simulation.body_count(); ++i) numbers.push_back(squared(simulation.body(i).spin));
  for (const Event& event : simulation.take_events())
    numbers.insert(numbers.end(), {event.time, event.impulse, event.loss});
  for (const double load : simulation.contact_loads()) numbers.push_back(load);
  return to_json(summary) + to_string(Value::List(numbers.begin(), numbers.end()));
}

}  // namespace carom::test
