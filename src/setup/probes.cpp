#include <fmt/core.h>

#include "scene/check.hpp"
#include "setup/placing.hpp"

namespace carom {
namespace {

/// How far the region keeps from the periodic sides of one axis.
void measure_from_sides(const Box& box, int axis, ProbeRegion& region) {
  const double low = region.low[axis];
  const double high = region.high[axis];
  double first = low;
  double last = high;
  const auto& cylinder = region.cylinder;
  if (cylinder && cylinder->axis[axis] == 0) {
    first = std::max(first, cylinder->centre[axis] - cylinder->radius);
    last = std::min(last, cylinder->centre[axis] + cylinder->radius);
  }
  const bool goes_round = std::isinf(low) && std::isinf(high) && (!cylinder || std::abs(cylinder->axis[axis]) == 1);
  if (!goes_round) region.from_sides[axis] = std::max(std::min(first - box.low[axis], box.high[axis] - last), 0.0);
}

ProbeRegion region_of_probe(const Scene& scene, const Probe& probe, const World& world) {
  const Box& box = world.box;
  ProbeRegion region;
  if (const auto& [center, axis, radius] = probe.cylinder; radius)
    region.cylinder = {center - world.origin, unit(axis.value_or(Vec{0, 0, 1})), *radius};
  bool has_surface = region.cylinder.has_value();
  for (int axis = 0; axis < world.dimensions; ++axis) {
    const auto along = [&](const std::optional<Vec>& corner, double otherwise) {
      return corner ? (*corner)[axis] - world.origin[axis] : otherwise;
    };
    region.low[axis] = along(probe.min, box.low[axis]);
    region.high[axis] = along(probe.max, box.high[axis]);
    if (box.period[axis] > 0) {
      // A side that reaches a periodic one, as the scene wrote it, is dropped: no body leaves by going round, and the
      // region follows a box that moves.
      if (!probe.min || region.low[axis] <= along(scene.world.min, box.low[axis])) region.low[axis] = -infinity;
      if (!probe.max || region.high[axis] >= along(scene.world.max, box.high[axis])) region.high[axis] = infinity;
      measure_from_sides(box, axis, region);
    } else if (scene.world.boundary[axis] == Boundary::wall) {
      region.low[axis] = std::max(region.low[axis], box.low[axis]);
      region.high[axis] = std::min(region.high[axis], box.high[axis]);
    }
    has_surface = has_surface || std::isfinite(region.low[axis]) || std::isfinite(region.high[axis]);
  }
  // Sides that move may come to the region, and one that is sheared sets a body down anywhere along x.
  for (int axis = 0; has_surface && (world.deformation.moves() || box.shift != 0) && axis < world.dimensions; ++axis) {
    if (box.period[axis] > 0) region.from_sides[axis] = 0;
  }
  return region;
}

}  // namespace

void add_probes(const Scene& scene, World& world) {
  for (const Probe& probe : scene.probes)
    world.probes.push_back({region_of_probe(scene, probe, world), probe.material});
}

void check_probes_have_room(const Scene& scene, const World& world) {
  for (std::size_t index = 0; index < world.probes.size(); ++index) {
    if (world.probes[index].region.volume_in(world.box) > 0) continue;
    refuse(scene, {"probe", index}, {},
           fmt::format("{} could never hold a body, since its min and max, its cylinder and the box share no space. "
                       "Move it into the box.",
                       scene.probes[index].name));
  }
}

}  // namespace carom
