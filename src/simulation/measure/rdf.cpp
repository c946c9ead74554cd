#include <fmt/core.h>

#include <algorithm>

#include "carom/error.hpp"
#include "geometry/grids/sphere_grid.hpp"
#include "simulation/measure/grains.hpp"

namespace carom {
namespace {

constexpr double diameters_of_reach = 5;
constexpr std::size_t most_shells = 100'000;

/// The sides of the sample: the periods, and elsewhere the spread of the centres.
Vec sample_sides(const Box& box, std::span<const Grain> grains) {
  Bounds centres;
  for (const Grain& grain : grains) centres.include(grain.position);
  Vec sides = box.period;
  for (int axis = 0; axis < box.dimensions; ++axis) {
    if (sides[axis] == 0) sides[axis] = centres.high[axis] - centres.low[axis];
  }
  return sides;
}

/// The room in which a pair can lie so far apart. Weighting by it is the translation correction of Ohser and Stoyan,
/// without which g would sag as pairs meet the sample's edges.
double room_for_pair(const Box& box, const Vec& sides, const Vec& apart) {
  double room = 1;
  for (int axis = 0; axis < box.dimensions; ++axis)
    room *= sides[axis] - (box.period[axis] > 0 ? 0 : std::abs(apart[axis]));
  return room;
}

}  // namespace

RadialDistribution rdf_of(const World& world, const Box& box, std::span<const Grain> grains,
                          std::optional<double> reach, std::size_t shells) {
  if (shells < 1 || shells > most_shells)
    throw InputError(fmt::format("{} shells will not do: give from 1 to {}.", shells, most_shells));
  if (grains.size() < 2) return {};
  const Vec sides = sample_sides(box, grains);
  double farthest = infinity;
  for (int axis = 0; axis < box.dimensions; ++axis) farthest = std::min(farthest, sides[axis] / 2);
  if (reach && !(*reach > 0 && *reach <= farthest)) {
    throw InputError(fmt::format(
        "a reach of {} will not do: it must be above 0, and at most {}, which is half the width of the sample.", *reach,
        farthest));
  }
  const double range = reach.value_or(std::min(diameters_of_reach * mean_diameter_of(world, grains), farthest));
  if (!(range > 0)) return {};

  const double width = range / static_cast<double>(shells);
  RadialDistribution found{std::vector<double>(shells), std::vector<double>(shells), std::vector<double>(shells)};
  SphereGrid grid(box, range / 2);
  for (Index k = 0; k < grains.size(); ++k) {
    const SphereGrid::Sphere sphere{grains[k].position, range / 2};
    grid.for_each_near(sphere, [&](Index earlier) {
      const Vec apart = box.nearest_image(grains[earlier].position - sphere.centre);
      if (squared(apart) >= squared(range)) return true;
      const std::size_t shell = std::min(static_cast<std::size_t>(norm(apart) / width), shells - 1);
      found.g[shell] += 2 / room_for_pair(box, sides, apart);
      found.neighbours[shell] += 2;
      return true;
    });
    grid.place(k, sphere);
  }

  const auto count = static_cast<double>(grains.size());
  const double volume = room_for_pair(box, sides, {});
  const auto ball_of = [&](double radius) { return size_of(natural_shape(box.dimensions), 2 * radius); };
  double pairs = 0;
  for (std::size_t shell = 0; shell < shells; ++shell) {
    const double inner = width * static_cast<double>(shell);
    found.r[shell] = inner + width / 2;
    found.g[shell] *= volume / count * (volume / (count - 1)) / (ball_of(inner + width) - ball_of(inner));
    pairs += found.neighbours[shell];
    found.neighbours[shell] = pairs / count;
  }
  return found;
}

}  // namespace carom
