#include <algorithm>
#include <map>

#include "simulation/bulk.hpp"
#include "simulation/measure/grains.hpp"

namespace carom {
namespace {

/// The corner from which the cells of the mixing index are laid out.
Vec anchor_of(const ProbeRegion& region, const Box& box) {
  Vec anchor = region.cylinder ? region.cylinder->centre : Vec{};
  for (int axis = 0; axis < box.dimensions; ++axis) {
    if (box.period[axis] > 0) anchor[axis] = box.low[axis];
    if (std::isfinite(region.low[axis])) anchor[axis] = region.low[axis];
  }
  return anchor;
}

/// Fills in all that is a plain sum over the grains.
void add_up_grains(const World& world, const Box& box, std::span<const Grain> grains, double volume,
                   ProbeReading& reading) {
  Precise mass;
  PreciseVec momentum;
  PreciseVec carried;  // by the flow of a box that moves
  double solid = 0;
  for (const Grain& grain : grains) {
    mass += world.mass[grain.body];
    momentum += world.mass[grain.body] * grain.velocity;
    carried += world.mass[grain.body] * box.flow_at(grain.position);
    solid += size_of_body(world, grain.body);
  }
  reading.count = grains.size();
  reading.mass = mass.value();
  if (!grains.empty()) reading.velocity = momentum.value() / reading.mass;

  Dyad moment;
  for (const Grain& grain : grains) {
    const Vec jitter =
        (grain.velocity - box.flow_at(grain.position)) - (reading.velocity - carried.value() / reading.mass);
    const Dyad flux = Dyad::square(world.mass[grain.body], jitter);
    reading.temperature += flux.trace() / static_cast<double>(world.dimensions * grains.size());
    moment += flux + grain.force_moment;
  }
  if (!(volume > 0 && volume < infinity)) return;
  reading.packing = solid / volume;
  reading.stress = (1 / volume * moment).as_stress();
}

}  // namespace

/// M = (s0^2 - s^2) / (s0^2 - sr^2), after Lacey (1954), where s^2 is the variance of a material's share of the bodies
/// in a cell, summed over the materials. Cells are weighted by their counts, and then a random shuffle of N bodies in C
/// cells has sr^2 = s0^2 (C - 1) / (N - 1), however unevenly the cells are filled.
std::optional<double> mixing_of(const World& world, std::span<const Grain> grains, const Vec& anchor,
                                std::optional<double> cell) {
  std::map<std::string_view, std::size_t> numbers;
  std::vector<std::size_t> material_of_kind;
  material_of_kind.reserve(world.kinds.size());
  for (const Kind& kind : world.kinds)
    material_of_kind.push_back(numbers.emplace(kind.material, numbers.size()).first->second);
  if (numbers.size() < 2) return std::nullopt;

  constexpr std::array<double, 3> diameters_per_cell{20, 4, 3};  // some twenty bodies, in a bed
  const double side = cell.value_or(diameters_per_cell.at(world.dimensions - 1) * mean_diameter_of(world, grains));
  std::map<std::array<double, 3>, std::vector<double>> cells;
  std::vector<double> totals(numbers.size());
  for (const Grain& grain : grains) {
    const Vec place = (grain.position - anchor) / side;
    std::vector<double>& counts = cells[{std::floor(place.x), std::floor(place.y), std::floor(place.z)}];
    counts.resize(totals.size());
    const std::size_t material = material_of_kind[world.kind[grain.body]];
    ++counts[material];
    ++totals[material];
  }
  if (cells.size() < 2 || cells.size() == grains.size()) return std::nullopt;

  // The sum of p (1 - p), times the count.
  const auto impurity_of = [](const std::vector<double>& counts) {
    double sum = 0;
    double squares = 0;
    for (const double count : counts) {
      sum += count;
      squares += squared(count);
    }
    return sum - squares / sum;
  };
  if (!(impurity_of(totals) > 0)) return std::nullopt;
  double within_cells = 0;  // N (s0^2 - s^2)
  for (const auto& entry : cells) within_cells += impurity_of(entry.second);
  const auto count = static_cast<double>(grains.size());
  return within_cells / impurity_of(totals) * (count - 1) / (count - static_cast<double>(cells.size()));
}

ProbeReading read_probe(const Probe& probe, std::size_t index, const World& world, const Box& box, const Ledger& ledger,
                        std::span<const Grain> grains) {
  const ProbeElement& element = world.probes[index];
  std::vector<Grain> inside;
  std::copy_if(grains.begin(), grains.end(), std::back_inserter(inside),
               [&](const Grain& grain) { return element.holds(world.kind[grain.body], grain.position); });

  ProbeReading reading{probe.name};
  add_up_grains(world, box, inside, element.region.volume_in(box), reading);
  reading.entered = ledger.probes[index].entered.value();
  reading.left = ledger.probes[index].left.value();
  // Fixed bodies are part of the machine, and not of its charge.
  std::erase_if(inside, [&](const Grain& grain) { return world.fixed(grain.body); });
  reading.slope = slope_of(world, inside);
  reading.mixing = mixing_of(world, inside, anchor_of(element.region, box), probe.cell);
  return reading;
}

void add_probe_entries(const Summary& summary, std::vector<SummaryEntry>& entries) {
  const auto maybe = [](std::optional<double> number) { return number ? Value(*number) : Value(); };
  for (const ProbeReading& probe : summary.probes) {
    const auto add = [&](const char* key, Value value) {
      entries.push_back({{"probes", probe.name, key}, std::move(value)});
    };
    add("count", static_cast<double>(probe.count));
    add("mass", probe.mass);
    add("velocity", Value(probe.velocity, summary.dimensions));
    add("packing", maybe(probe.packing));
    add("temperature", probe.temperature);
    add_stress_entries({"probes", probe.name, "stress"}, probe.stress, summary.dimensions, entries);
    add("entered", probe.entered);
    add("left", probe.left);
    add("slope", maybe(probe.slope));
    add("mixing", maybe(probe.mixing));
  }
}

}  // namespace carom
