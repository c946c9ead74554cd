#include "simulation/bulk.hpp"

#include <algorithm>
#include <utility>

#include "scene/check.hpp"
#include "scene/materials.hpp"
#include "world/saving.hpp"

namespace carom {
namespace {

/// The same, with this mean on its diagonal.
Dyad with_pressure(Dyad stress, double pressure, int dimensions) {
  const double mean = stress.trace() / dimensions;
  for (int axis = 0; axis < dimensions; ++axis) stress.parts[axis] = (stress.parts[axis] - mean) + pressure;
  return stress;
}

void add_present(const World& world, const Observation& seen, Summary& summary) {
  Precise mass;
  Precise solid;
  for (Index body = 0; body < world.size(); ++body) {
    if (!seen.frame.has(body)) continue;
    mass += world.mass[body];
    solid += size_of(natural_shape(world.dimensions), world.diameter[body]);
  }
  summary.mass = mass.value();
  if (summary.bodies > 0) {
    summary.coordination =
        static_cast<double>(2 * seen.touching - seen.touching_walls) / static_cast<double>(summary.bodies);
  }

  const Box& box = present_box(world, seen.frame);
  double volume = 1;
  for (int axis = 0; axis < world.dimensions; ++axis) {
    const double side = box.period[axis] > 0 ? box.period[axis] : box.high[axis] - box.low[axis];
    volume *= summary.box.size[axis] = world.is_open[axis] ? infinity : side;
  }
  if (volume < infinity) summary.packing = solid.value() / volume;
  summary.box.is_periodic = box.any_periodic();
  summary.box.strain = seen.ledger.box.strain.stretch;
  summary.box.shear_strain = seen.ledger.box.strain.shear;
  if (seen.stress) summary.box.stress = seen.stress->as_stress();
}

double moving_bodies_of(const World& world) {
  double count = 0;
  for (Index body = 0; body < world.size(); ++body) count += world.fixed(body) ? 0 : 1;
  return count;
}

/// The virial theorem, in the frame of the centre of mass: stress = <sum of m v v^T + sum of r F^T> / volume.
void add_averages(const World& world, const Observation& seen, const Drift& drift, const Baseline::Mark& mark,
                  Summary& summary) {
  const double volume = world.box.periodic_volume();
  const double span = seen.time - mark.time;
  const double pressure =
      ((seen.ledger.virial - mark.ledger.virial) - drift.virial) / span / (world.dimensions * volume);
  summary.pressure = pressure;
  if (!mark.has_box_part) return;

  const BoxAccount& now = seen.ledger.box;
  const BoxAccount& then = mark.ledger.box;
  if (now.gaps == then.gaps || world.dimensions == 1) {
    const Dyad mean = 1 / (span * volume) * (now.moment - then.moment - drift.flux);
    summary.stress = with_pressure(mean, pressure, world.dimensions).as_stress();
  }
  const double body_time = world.has_sources_or_sinks() ? now.bodies - then.bodies : span * moving_bodies_of(world);
  if (body_time > 0) {
    const double twice_kinetic = (now.twice_kinetic - then.twice_kinetic) - drift.virial;
    summary.temperature = std::max(twice_kinetic, 0.0) / (world.dimensions * body_time);
  }
  if (const Flow strain = now.strain - then.strain; pressure > 0 && (strain != Flow{} || world.deformation.moves())) {
    // sqrt(2 D : D), which in plain shear is the shear rate.
    const double rate = std::sqrt(2 * squared(strain.stretch) + squared(strain.shear)) / span;
    summary.inertial_number = rate * Grains(world).inertial_time(pressure);
  }
}

/// An axis without two sides has no length.
Value value_of_size(const Vec& size, int dimensions) {
  Value::List sides;
  for (int axis = 0; axis < dimensions; ++axis) sides.push_back(size[axis] < infinity ? Value(size[axis]) : Value());
  return dimensions == 1 ? sides[0] : Value(std::move(sides));
}

}  // namespace

void add_bulk(const World& world, const Observation& seen, const Holdings& held, const Baseline::Mark* mark,
              Summary& summary) {
  add_present(world, seen, summary);
  if (mark != nullptr && world.box.periodic_volume() > 0)
    add_averages(world, seen, mark->drift.followed_to(world, seen, held), *mark, summary);
}

void add_stress_entries(const std::vector<std::string>& owner, const std::optional<Stress>& stress, int dimensions,
                        std::vector<SummaryEntry>& entries) {
  struct Component {
    const char* name;
    double Stress::* value;
    int dimensions;
  };
  constexpr std::array<Component, 6> components{{{"xx", &Stress::xx, 1},
                                                 {"yy", &Stress::yy, 2},
                                                 {"zz", &Stress::zz, 3},
                                                 {"xy", &Stress::xy, 2},
                                                 {"xz", &Stress::xz, 3},
                                                 {"yz", &Stress::yz, 3}}};
  for (const Component& component : components) {
    if (component.dimensions > dimensions) continue;
    entries.push_back({owner, stress ? Value((*stress).*component.value) : Value()});
    entries.back().keys.emplace_back(component.name);
  }
}

void add_bulk_entries(const Summary& summary, std::vector<SummaryEntry>& entries) {
  const auto add = [&](const char* key, std::optional<double> number) {
    entries.push_back({{key}, number ? Value(*number) : Value()});
  };
  add_stress_entries({"stress"}, summary.stress, summary.dimensions, entries);
  add("temperature", summary.temperature);
  add("inertial_number", summary.inertial_number);
  add("mass", summary.mass);
  add("packing", summary.packing);
  add("coordination", summary.coordination);
  add("rayleigh_share", summary.rayleigh_share);
  entries.push_back({{"box", "size"}, value_of_size(summary.box.size, summary.dimensions)});
  if (!summary.box.is_periodic) return;
  entries.push_back({{"box", "strain"}, Value(summary.box.strain, summary.dimensions)});
  if (summary.dimensions > 1) entries.push_back({{"box", "shear_strain"}, summary.box.shear_strain});
  add_stress_entries({"box", "stress"}, summary.box.stress, summary.dimensions, entries);
}

/// pi r sqrt(density / G) / (0.1631 nu + 0.8766), with the density that a sphere of its size and mass has.
std::optional<double> rayleigh_time(const Scene& scene, const World& world) {
  const auto has_moduli = [](const Material& material) { return material.youngs_modulus.has_value(); };
  if (!takes_moduli(scene) || std::none_of(scene.materials.begin(), scene.materials.end(), has_moduli)) return {};
  std::vector<double> least(world.kinds.size(), infinity);  // of r^2 x density
  for (Index body = 0; body < world.size(); ++body) {
    if (world.fixed(body)) continue;
    const double density = world.mass[body] / size_of(Shape::sphere, world.diameter[body]);
    least[world.kind[body]] = std::min(least[world.kind[body]], squared(world.girth(body)) * density);
  }
  const Materials materials(scene);
  double time = infinity;
  for (std::size_t kind = 0; kind < least.size(); ++kind) {
    const Material& material = *materials.find(world.kinds[kind].material);
    if (!material.youngs_modulus) continue;
    const double shear_modulus = *material.youngs_modulus / (2 * (1 + material.poisson_ratio));
    time = std::min(time, pi * std::sqrt(least[kind] / shear_modulus) / (0.1631 * material.poisson_ratio + 0.8766));
  }
  return time < infinity ? std::optional(time) : std::nullopt;
}

void rescale_since(Baseline::Mark& mark, const Ledger& ledger, double factor) {
  Ledger& then = mark.ledger;
  Drift& drift = mark.drift;
  then.virial = ledger.virial + -factor * ((ledger.virial - then.virial) - drift.virial);
  then.box.moment = ledger.box.moment - factor * (ledger.box.moment - then.box.moment - drift.flux);
  then.box.twice_kinetic += std::exchange(drift.virial, 0);
  drift.flux = {};
}

void transfer_box_part(Archive& archive, Baseline::Mark& mark) {
  archive(mark.has_box_part);
  transfer(archive, mark.ledger.box);
  transfer(archive, mark.drift.flux);
}

}  // namespace carom
