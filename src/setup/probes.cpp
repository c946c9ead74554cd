#include <fmt/core.h>

#include "scene/check.hpp"
#include "setup/placing.hpp"

namespace carom {
namespace {

/// A side of the region that reaches a periodic one is dropped, so that no body leaves by going round.
void fit_to_periodic_sides(const Box& box, int axis, ProbeRegion& region) {
  double& low = region.low[axis];
  double& high = region.high[axis];
  if (low <= box.low[axis]) low = -infinity;
  if (high >= box.high[axis]) high = infinity;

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
  for (int axis = 0; axis < world.dimensions; ++axis) {
    region.low[axis] = probe.min ? (*probe.min)[axis] - world.origin[axis] : box.low[axis];
    region.high[axis] = probe.max ? (*probe.max)[axis] - world.origin[axis] : box.high[axis];
    if (box.period[axis] > 0) {
      fit_to_periodic_sides(box, axis, region);
    } else if (scene.world.boundary[axis] == Boundary::wall) {
      region.low[axis] = std::max(region.low[axis], box.low[axis]);
      region.high[axis] = std::min(region.high[axis], box.high[axis]);
    }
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
