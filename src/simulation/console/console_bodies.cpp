#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "carom/console.hpp"
#include "math/random.hpp"
#include "scene/check.hpp"
#include "scene/feeds.hpp"
#include "scene/names.hpp"
#include "scene/removal.hpp"
#include "setup/fill/order.hpp"
#include "simulation/console/script.hpp"
#include "simulation/console/trial.hpp"

// Adding and removing bodies, which starts the scene again.

namespace carom {
namespace {

/// A body like the last, at rest, with no name yet.
Body newcomer(const Simulation& simulation, const Scene& scene) {
  Body body = scene.bodies.empty() ? Body{} : scene.bodies.back();
  body.velocity = body.spin = body.force = body.thrust = body.torque = {};
  body.fixed = false;
  body.color.clear();
  body.name.clear();
  if (scene.bodies.empty()) body.diameter = simulation.body_count() > 0 ? 2 * simulation.body(0).diameter : 1;
  return body;
}

}  // namespace

void Console::add_body() {
  Scene scene = planned_;
  const Simulation& now = timeline_.now();
  scene.bodies.push_back(newcomer(now, scene));
  name_the_unnamed(scene);
  Body& body = scene.bodies.back();

  const double size = body.diameter > 0 ? body.diameter : now.body(scene.bodies.size() - 2).diameter;

  // It goes anywhere that is clear: in the box, or else among the others.
  const Layout layout = now.layout();
  Vec low;
  Vec high;
  for (int axis = 0; axis < scene.dimensions; ++axis) {
    const auto along = [&](const Body& a, const Body& b) { return a.position[axis] < b.position[axis]; };
    const auto [first, last] = std::minmax_element(scene.bodies.begin(), scene.bodies.end(), along);
    low[axis] = std::isinf(layout.min[axis]) ? first->position[axis] - 3 * size : layout.min[axis];
    high[axis] = std::isinf(layout.max[axis]) ? last->position[axis] + 3 * size : layout.max[axis];
  }
  Scene trial = scene;
  trial.run.contacts = Contacts::hard;
  Random random(scene.bodies.size());
  for (int attempt = 0; attempt < 200; ++attempt) {
    for (int axis = 0; axis < scene.dimensions; ++axis) {
      body.position[axis] = low[axis] + (high[axis] - low[axis]) * std::round(random.uniform(0, 40)) / 40;
    }
    trial.bodies.back().position = body.position;
    if (fault_in_start(trial, options_)) continue;
    start_again(std::move(scene), "add");
    return;
  }
  throw InputError("there is no clear place for another body. Make room, or add a [[body]] to the scene.");
}

void Console::set_body_count(const Value& count) {
  constexpr double most = 60;
  const double wanted = count.number() != nullptr ? *count.number() : 0;
  if (!(wanted >= 1 && wanted <= most) || wanted != std::floor(wanted))
    throw InputError(fmt::format("bodies can be set to a whole number from 1 to {}. For more, use a [[fill]].", most));
  Console trial = *this;
  const std::vector<Body>& bodies = trial.planned_.bodies;
  while (bodies.size() < static_cast<std::size_t>(wanted)) trial.add_body();
  while (bodies.size() > static_cast<std::size_t>(wanted)) trial.remove_body(std::string(bodies.back().name));
  *this = std::move(trial);
}

void Console::remove_body(const std::string& name) {
  Scene scene = planned_;
  std::size_t index = timeline_.now().body_index(name);
  if (index >= scene.bodies.size()) {
    // Fills come last, so they are counted from the end.
    index = timeline_.now().body_count() - index;
    const auto count_of = [&](std::size_t number) { return timeline_.now().fill_count(number - 1); };
    std::size_t number = std::min(scene.fills.size(), timeline_.now().scene().fills.size());
    for (; number > 0 && index > count_of(number); --number) index -= count_of(number);
    if (number == 0) throw InputError(fmt::format("{} comes from a file. Remove it there.", name));
    Fill& fill = scene.fills[number - 1];
    if (!is_counted(fill))
      throw InputError(
          fmt::format("{} comes from a fill with no count. Lower fill{}.{}.", name, number, amount_key(fill)));
    --fill.count;
  }
  remove_thing(scene, name);
  start_again(std::move(scene), "remove " + quoted_if_needed(name));
}

}  // namespace carom
