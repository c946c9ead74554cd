#include "world/deformation.hpp"

#include "world/world.hpp"

namespace carom {

Grains::Grains(const World& world) {
  double mass = 0;
  double volume = 0;
  for (Index body = 0; body < world.size(); ++body) {
    diameter += world.diameter[body] / world.size();
    mass += world.mass[body];
    volume += size_of(natural_shape(world.dimensions), world.diameter[body]);
    heaviest = std::max(heaviest, world.mass[body]);
    const double width = world.is_round(body) ? world.diameter[body] : 2 * world.reach(body);
    next_widest = std::max(next_widest, std::min(widest, width));
    widest = std::max(widest, width);
  }
  if (volume > 0) density = mass / volume;
}

double usual_rate_of_box(const World& world) {
  const double pressure = largest_component(world.deformation.pressure);
  const bool is_pressed = pressure > 0 && world.size() > 0;
  return world.deformation.rates.size() +
         (is_pressed ? closing_inertial_number / Grains(world).inertial_time(pressure) : 0);
}

}  // namespace carom
