#include <fmt/core.h>

#include <algorithm>

#include "carom/error.hpp"
#include "simulation/measure/grains.hpp"

namespace carom {
namespace {

constexpr double diameters_per_field_cell = 3;
constexpr double most_field_cells = 1e7;

/// From the box's sides, and where it has none, or bodies are past them, in whole cells as far as the bodies go.
/// Returns how many cells there are, and leaves `grid.cells` alone if that is more than `most`.
double lay_out_cells(const Box& box, const Bounds& centres, double cell, double most, FieldGrid& grid) {
  Vec counts{1, 1, 1};
  for (int axis = 0; axis < box.dimensions; ++axis) {
    const double low = box.low[axis];
    const double high = box.high[axis];
    const double spacing = std::isinf(high - low) ? cell : (high - low) / std::max(std::rint((high - low) / cell), 1.0);
    double anchor = std::isinf(high) ? 0 : high;
    if (std::isfinite(low)) anchor = low;
    const auto place_of = [&](double x) { return (x - anchor) / spacing; };
    double first = std::isinf(low) ? infinity : 0;
    double end = std::isinf(high) ? -infinity : std::rint(place_of(high));
    if (box.period[axis] == 0) {
      first = std::min(first, std::floor(place_of(centres.low[axis])));
      end = std::max(end, std::ceil(place_of(centres.high[axis])));
    }
    if (std::isinf(first)) first = std::isinf(end) ? 0 : end - 1;  // there are no bodies
    grid.min[axis] = anchor + first * spacing;
    grid.spacing[axis] = spacing;
    counts[axis] = std::max(end - first, 1.0);
  }
  const double count = counts.x * counts.y * counts.z;
  for (int axis = 0; axis < 3 && count <= most; ++axis) grid.cells[axis] = static_cast<std::size_t>(counts[axis]);
  return count;
}

FieldGrid empty_grid(const World& world, const Box& box, std::span<const Grain> grains, std::optional<double> cell) {
  Bounds centres;
  for (const Grain& grain : grains) centres.include(grain.position);
  FieldGrid grid;
  if (cell) {
    if (!(*cell > 0 && *cell < infinity))
      throw InputError(fmt::format("a cell of {} will not do: it must be a number above 0.", *cell));
    const double count = lay_out_cells(box, centres, *cell, most_field_cells, grid);
    if (count <= most_field_cells) return grid;
    throw InputError(fmt::format("a cell of {} makes {:.3g} cells, past the limit of {:g}. Make it larger.", *cell,
                                 count, most_field_cells));
  }
  // Of all the bodies, so that the cells stay the same as they come and go.
  double sum = 0;
  for (const double diameter : world.diameter) sum += diameter;
  double side = world.size() > 0 ? diameters_per_field_cell * sum / world.size() : 1;
  const double most = std::min(most_field_cells, 1e5 + world.size());
  while (lay_out_cells(box, centres, side, most, grid) > most) side *= 2;
  return grid;
}

/// Cloud in cell: calls visit(cell, share) for the cells whose centres are around a point. The shares add up to 1.
template <class Visit>
void share_among_cells(const FieldGrid& grid, const Box& box, const Vec& point, const Visit& visit) {
  std::array<std::array<std::size_t, 2>, 3> rows{};
  Vec upper_share;
  for (int axis = 0; axis < box.dimensions; ++axis) {
    const auto last = static_cast<double>(grid.cells[axis] - 1);
    const double place = std::clamp((point[axis] - grid.min[axis]) / grid.spacing[axis] - 0.5, -0.5, last + 0.5);
    const double below = std::floor(place);
    const bool wraps = box.period[axis] > 0;
    upper_share[axis] = place - below;
    rows[axis] = {static_cast<std::size_t>(wraps && below < 0 ? last : std::max(below, 0.0)),
                  static_cast<std::size_t>(wraps && below == last ? 0 : std::min(below + 1, last))};
  }
  for (unsigned corner = 0; corner < 1U << static_cast<unsigned>(box.dimensions); ++corner) {
    std::size_t cell = 0;
    double share = 1;
    for (int axis = box.dimensions; axis-- > 0;) {
      const unsigned side = corner >> static_cast<unsigned>(axis) & 1U;
      cell = cell * grid.cells[axis] + rows[axis][side];
      share *= side == 1 ? upper_share[axis] : 1 - upper_share[axis];
    }
    if (share > 0) visit(cell, share);
  }
}

}  // namespace

FieldGrid fields_of(const World& world, const Box& box, std::span<const Grain> grains, std::optional<double> cell) {
  FieldGrid grid = empty_grid(world, box, grains, cell);
  const std::size_t size = grid.cells[0] * grid.cells[1] * grid.cells[2];
  double volume = 1;
  for (int axis = 0; axis < world.dimensions; ++axis) volume *= grid.spacing[axis];
  grid.packing.resize(size);
  grid.velocity.resize(size);
  grid.temperature.resize(size);

  std::vector<double> masses(size);
  std::vector<double> counts(size);
  for (const Grain& grain : grains) {
    share_among_cells(grid, box, grain.position, [&](std::size_t at, double share) {
      counts[at] += share;
      masses[at] += share * world.mass[grain.body];
      grid.velocity[at] += share * world.mass[grain.body] * grain.velocity;
      grid.packing[at] += share * size_of_body(world, grain.body) / volume;
    });
  }
  for (std::size_t at = 0; at < size; ++at) {
    if (masses[at] > 0) grid.velocity[at] = grid.velocity[at] / masses[at];
  }
  std::vector<Dyad> stresses(size);
  for (const Grain& grain : grains) {
    share_among_cells(grid, box, grain.position, [&](std::size_t at, double share) {
      const Vec jitter = grain.velocity - grid.velocity[at];
      const Dyad flux = Dyad::square(world.mass[grain.body], jitter);
      grid.temperature[at] += share * flux.trace() / (world.dimensions * counts[at]);
      stresses[at] += share / volume * (flux + grain.force_moment);
    });
  }
  grid.stress.reserve(size);
  for (const Dyad& stress : stresses) grid.stress.push_back(stress.as_stress());
  grid.min += world.origin;
  return grid;
}

}  // namespace carom
