#include "simulation/measure/grains.hpp"

#include <algorithm>
#include <tuple>

#include "simulation/state.hpp"

namespace carom {
namespace {

ContactForce force_of_weld(const Stuck& weld) {
  const auto& [joint, state] = weld;
  const bool with_wall = joint.from == none;
  const Arms arms{state.arms.to, with_wall ? Vec{} : state.arms.from + state.span};
  const Vec apart = arms.from - arms.to;
  const Vec direction = apart == Vec{} ? Vec{} : unit(apart);
  const Vec along = dot(state.force, direction) * direction;
  return {
      joint.to,          with_wall ? joint.wall : joint.from, with_wall, along, state.force - along, arms, direction,
      ContactPoint::weld};
}

ContactForce reversed(const ContactForce& force) {
  return {force.b,          force.a,   false, -force.normal, -force.friction, {force.arms.to, force.arms.from},
          -force.direction, force.kind};
}

/// For each body, its place among the grains.
std::vector<Index> places_of(const World& world, const std::vector<Grain>& grains) {
  std::vector<Index> places(world.size(), none);
  for (Index place = 0; place < grains.size(); ++place) places[grains[place].body] = place;
  return places;
}

}  // namespace

std::vector<Grain> grains_of(const World& world, const Observation& seen) {
  std::vector<Grain> grains;
  for (Index body = 0; body < world.size(); ++body) {
    if (!seen.frame.has(body)) continue;
    const Frame& rows = seen.rows_with(body);
    grains.push_back({body, rows.position_of(body), rows.velocity_of(body)});
  }
  return grains;
}

std::vector<ContactForce> network_of(std::vector<ContactForce> forces, const Frame& frame) {
  for (const Stuck& weld : frame.stuck) forces.push_back(force_of_weld(weld));
  std::erase_if(forces, [&](const ContactForce& force) {
    return force.normal + force.friction == Vec{} || !frame.has(force.a) || (!force.with_wall && !frame.has(force.b));
  });
  for (ContactForce& force : forces) {
    if (!force.with_wall && force.b < force.a) force = reversed(force);
  }
  const auto rank_of = [](const ContactForce& force) {
    const Vec& arm = force.arms.from;
    return std::tie(force.a, force.with_wall, force.b, force.kind, arm.x, arm.y, arm.z);
  };
  std::sort(forces.begin(), forces.end(),
            [&](const ContactForce& x, const ContactForce& y) { return rank_of(x) < rank_of(y); });
  return forces;
}

void add_force_moments(const World& world, const std::vector<ContactForce>& network, std::vector<Grain>& grains) {
  const std::vector<Index> places = places_of(world, grains);
  for (const ContactForce& contact : network) {
    const Vec on_a = contact.normal + contact.friction;
    grains[places[contact.a]].force_moment += Dyad::product(contact.arms.from, -on_a);
    if (!contact.with_wall) grains[places[contact.b]].force_moment += Dyad::product(contact.arms.to, on_a);
  }
}

double mean_diameter_of(const World& world, std::span<const Grain> grains) {
  double sum = 0;
  for (const Grain& grain : grains) sum += world.diameter[grain.body];
  return grains.empty() ? 0 : sum / static_cast<double>(grains.size());
}

std::vector<Grain> Simulation::State::loaded_grains() {
  std::vector<Grain> grains = grains_of(*world, observe());
  add_force_moments(*world, network_of(contact_forces(), observe().frame), grains);
  return grains;
}

std::vector<ProbeReading> Simulation::State::read_probes() {
  if (world->probes.empty()) return {};
  const std::vector<Grain> grains = loaded_grains();
  const Box& box = present_box(*world, observe().frame);
  std::vector<ProbeReading> readings;
  readings.reserve(world->probes.size());
  for (std::size_t index = 0; index < world->probes.size(); ++index)
    readings.push_back(read_probe(scene->probes[index], index, *world, box, observe().ledger, grains));
  return readings;
}

std::vector<ContactPoint> Simulation::network() const {
  const World& world = *state_->world;
  const std::vector<Grain> grains = grains_of(world, state_->observe());
  const std::vector<Index> places = places_of(world, grains);
  std::vector<ContactPoint> points;
  for (const ContactForce& contact : network_of(state_->contact_forces(), state_->observe().frame)) {
    const Vec centre = grains[places[contact.a]].position + world.origin;
    const Vec point = centre + contact.arms.from;
    // Adding to zero leaves no negative zero, whichever way round the solver had the pair.
    points.push_back({contact.kind,
                      contact.a,
                      contact.b,
                      contact.with_wall,
                      point,
                      Vec{} + contact.direction,
                      -(contact.normal + contact.friction),
                      {centre, point - contact.arms.to}});
  }
  return points;
}

FieldGrid Simulation::fields(std::optional<double> cell) const {
  const std::vector<Grain> grains = state_->loaded_grains();
  return fields_of(*state_->world, present_box(*state_->world, state_->observe().frame), grains, cell);
}

RadialDistribution Simulation::rdf(std::optional<double> reach, std::size_t shells) const {
  const World& world = *state_->world;
  std::vector<Grain> grains = grains_of(world, state_->observe());
  std::erase_if(grains, [&](const Grain& grain) { return world.fixed(grain.body); });
  return rdf_of(world, present_box(world, state_->observe().frame), grains, reach, shells);
}

}  // namespace carom
