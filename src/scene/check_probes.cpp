#include <fmt/core.h>

#include "math/constants.hpp"
#include "scene/check.hpp"
#include "scene/names.hpp"

namespace carom {

void check_probes(const Scene& scene) {
  for (std::size_t index = 0; index < scene.probes.size(); ++index) {
    const Probe& probe = scene.probes[index];
    const TableId table{"probe", index};
    for (int axis = 0; axis < scene.dimensions && probe.min && probe.max; ++axis) {
      if ((*probe.min)[axis] < (*probe.max)[axis]) continue;
      refuse(scene, table, "max", fmt::format("max must be above min along {}.", axis_letters[axis]));
    }
    if (probe.cylinder.radius) {
      check_axis(scene, table, "cylinder.axis", probe.cylinder.axis);
    } else if (probe.cylinder.axis || probe.cylinder.center != Vec{}) {
      refuse(scene, table, "cylinder.center", "this cylinder needs a radius: {center = ..., radius = ...}.");
    }
    if (!probe.material.empty()) check_material(scene, table, "material", probe.material);
  }
}

void open_probes_at_sides(Scene& scene) {
  const WorldSettings& world = scene.world;
  for (int axis = 0; axis < scene.dimensions && world.min && world.max; ++axis) {
    if (world.boundary[axis] != Boundary::periodic) continue;
    for (Probe& probe : scene.probes) {
      if (probe.min && (*probe.min)[axis] <= (*world.min)[axis]) (*probe.min)[axis] = -infinity;
      if (probe.max && (*probe.max)[axis] >= (*world.max)[axis]) (*probe.max)[axis] = infinity;
    }
  }
}

}  // namespace carom
