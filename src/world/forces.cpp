#include "world/forces.hpp"

#include <algorithm>

#include "math/precise.hpp"

namespace carom {
namespace {

/// How far a body can fall: to the lowest corner of a box with a floor, else to a plane below it.
double drop_of(const World& world, const Vec& position, double scene_size) {
  const Vec down = world.gravity / norm(world.gravity);
  double into_box = 0;
  for (int axis = 0; axis < world.dimensions; ++axis) {
    if (down[axis] == 0) continue;
    const double side = down[axis] < 0 ? world.box.low[axis] : world.box.high[axis];
    into_box += world.box.period[axis] > 0 ? infinity : (side - position[axis]) * down[axis];
  }
  if (into_box < infinity) return std::max(into_box, 0.0);

  double onto_plane = 0;
  for (const Plane& wall : world.walls) {
    const double facing = -dot(wall.normal, down);
    if (facing > 0) onto_plane = std::max(onto_plane, wall.distance(position) / std::max(facing, 0.1));
  }
  return std::max(onto_plane, scene_size);
}

double size_of(const World& world, const Frame& frame) {
  double size = largest_component(world.box.period);
  for (const Vec& position : frame.position) size = std::max(size, norm(position - frame.position[0]));
  return size;
}

}  // namespace

Holdings holdings_of(const World& world, const Frame& frame) {
  Precise kinetic = world.rotational_energy;
  Precise field;
  PreciseVec momentum;
  Holdings holdings;
  for (Index body = 0; body < world.size(); ++body) {
    if (world.fixed(body)) continue;
    const double mass = world.mass[body];
    kinetic += mass * squared(frame.velocity[body]) / 2;
    field += -mass * dot(world.gravity, frame.position[body]);
    momentum += mass * frame.velocity[body];
    holdings.momentum_size += mass * norm(frame.velocity[body]);
  }
  for (Index a = 0; world.attraction > 0 && a < world.size(); ++a) {
    for (Index b = 0; b < a; ++b) {
      field += -world.attraction * world.mass[a] * world.mass[b] / norm(frame.position[a] - frame.position[b]);
    }
  }
  for (std::size_t i = 0; i < world.springs.size(); ++i) {
    holdings.spring += energy_of(world.springs[i], frame.spring_span[i]);
  }
  holdings.kinetic = kinetic.value();
  holdings.field = field.value();
  holdings.momentum = momentum.value();
  return holdings;
}

double fastest_smooth_rate(const World& world) {
  double rate = 0;
  double densest = 0;
  for (Index body = 0; body < world.size(); ++body) {
    rate = std::max(rate, world.drag * world.inverse_mass(body));
    densest = std::max(densest, world.mass[body] / (squared(world.radius(body)) * world.radius(body)));
  }
  // Nothing orbits faster than a speck that grazes the densest body.
  rate = std::max(rate, std::sqrt(world.attraction * densest));

  // Gershgorin's bound: each body adds up the springs on it.
  std::vector<double> frequency_squared(world.springs.empty() ? 0 : world.size());
  std::vector<double> decay(frequency_squared.size());
  for (const Tether& spring : world.springs) {
    const auto inverse_mass = [&](Index end) { return end == none ? 0 : world.inverse_mass(end); };
    const double mobility = inverse_mass(spring.from) + inverse_mass(spring.to);
    for (const Index end : {spring.from, spring.to}) {
      if (inverse_mass(end) == 0) continue;
      frequency_squared[end] += spring.stiffness * mobility;
      decay[end] += spring.damping * mobility;
      rate = std::max({rate, std::sqrt(frequency_squared[end]), decay[end]});
    }
  }
  return rate;
}

double impact_energy(const World& world, const Frame& frame) {
  const double g = norm(world.gravity);
  const double scene_size = g > 0 ? size_of(world, frame) : 0;
  double total = 0;
  double largest = 0;
  for (Index body = 0; body < world.size(); ++body) {
    if (world.fixed(body)) continue;
    const double mass = world.mass[body];
    double energy = mass * squared(frame.velocity[body]) / 2;
    if (g > 0) energy += mass * g * (drop_of(world, frame.position[body], scene_size) + world.radius(body));
    for (Index other = 0; world.attraction > 0 && other < world.size(); ++other) {
      if (other == body) continue;
      const double share = world.fixed(other) ? 1 : 0.5;
      energy += share * world.attraction * mass * world.mass[other] / (world.radius(body) + world.radius(other));
    }
    total += energy;
    largest = std::max(largest, energy);
  }
  for (std::size_t i = 0; i < world.springs.size(); ++i) {
    const double energy = energy_of(world.springs[i], frame.spring_span[i]);
    total += energy;
    largest = std::max(largest, energy);
  }
  // A few bodies can put everything into one impact. Many share it out, with Boltzmann's tail.
  constexpr double tail = 16;
  return std::min(total, std::max(2 * largest, tail * total / std::max<double>(world.size(), 1)));
}

}  // namespace carom
