#pragma once

#include "support/support.hpp"

namespace carom::test {

inline constexpr std::string_view poured_grains = R"(
dimensions = 3
run = {contacts = "soft", duration = 1}
world = {min = [0, 0, 0], max = [3, 3, inf], boundary = ["periodic", "wall", "open"], gravity = [0, 0, -20]}
contact = {friction = 0.3, stiffness = 1e4}
fill = [{count = 60, diameter = [0.3, 0.5], rate = 30, temperature = 0.2, min = [0, 0, 4], max = [3, 3, 6]}]
sink = [{min = [-inf, -inf, -inf], max = [inf, inf, -1]}]
view = {color = "speed", controls = ["fill1.count", "contact.friction"]}
)";

inline Simulation recorded(const Scene& scene, const Outputs& outputs, double end) {
  Simulation simulation(scene);
  Recorder recorder(simulation, outputs, end);
  while (!recorder.advance()) {
  }
  recorder.finish();
  return simulation;
}

/// All that is known of the bodies that are there.
inline std::vector<double> state_of(const Simulation& simulation, bool with_mass = true) {
  std::vector<double> numbers;
  for (std::size_t index = 0; index < simulation.body_count(); ++index) {
    if (!simulation.is_present(index)) continue;
    const BodyState body = simulation.body(index);
    for (const Vec& v : {body.position, body.velocity, body.spin, Vec{body.diameter, with_mass ? body.mass : 0}}) {
      numbers.insert(numbers.end(), {v.x, v.y, v.z});
    }
  }
  return numbers;
}

}  // namespace carom::test
