#include "world/forces.hpp"

#include <algorithm>

#include "math/precise.hpp"

namespace carom {
namespace {

/// The steepest way down that leads into none of the `touched` walls: straight, along one, or along the edge of two.
Vec way_down(const Vec& down, const std::vector<Vec>& touched) {
  Vec best;
  const auto consider = [&](const Vec& way) {
    const auto is_clear = [&](const Vec& normal) { return dot(way, normal) > -1e-12; };
    if (squared(way) > squared(best) && std::all_of(touched.begin(), touched.end(), is_clear)) best = way;
  };
  consider(down);
  for (const Vec& a : touched) {
    consider(down - dot(down, a) * a);
    for (const Vec& b : touched) {
      const Vec edge = cross(a, b);
      if (squared(edge) > 1e-12) consider(dot(down, edge) / squared(edge) * edge);
    }
  }
  return best;
}

/// Slides a point down the walls as far as it goes. If it can fall for ever, this is the last wall that it meets.
Vec lowest_point(const World& world, Vec point, double scene_size) {
  const Vec down = world.gravity / norm(world.gravity);
  for (std::size_t turn = 0; turn <= 2 * world.walls.size(); ++turn) {
    std::vector<Vec> touched;
    for (const Plane& wall : world.walls) {
      if (wall.distance(point) < 1e-9 * scene_size && touched.size() < 16) touched.push_back(wall.normal);
    }
    const Vec way = way_down(down, touched);
    double length = infinity;
    for (const Plane& wall : world.walls) {
      const double approach = -dot(way, wall.normal);
      if (approach > 1e-12) length = std::min(length, wall.distance(point) / approach);
    }
    if (length == infinity) return squared(way) > 1e-18 ? point + scene_size * down : point;
    point += length * way;
  }
  return point;
}

double size_of(const World& world, const Frame& frame) {
  double size = std::max(largest_component(world.box.period), world.diameter[0]);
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
    holdings.field_size += mass * norm(world.gravity) * (norm(frame.position[body]) + world.diameter[body]);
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
  holdings.field_size += std::abs(holdings.field);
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
  const Vec bottom = g > 0 && world.size() > 0 ? lowest_point(world, frame.position[0], size_of(world, frame)) : Vec{};
  double total = 0;
  double largest = 0;
  for (Index body = 0; body < world.size(); ++body) {
    if (world.fixed(body)) continue;
    const double mass = world.mass[body];
    double energy = mass * squared(frame.velocity[body]) / 2;
    if (g > 0)
      energy += mass * (std::max(dot(world.gravity, bottom - frame.position[body]), 0.0) + g * world.radius(body));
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
