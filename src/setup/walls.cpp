#include <fmt/core.h>

#include <algorithm>

#include "math/elementary.hpp"
#include "setup/placing.hpp"

namespace carom {
namespace {

/// The scene's own corners; failing them, those of all its imports together.
void set_corners(const Scene& scene, Box& box) {
  bool first = true;
  for (const Import& import : scene.imports) {
    if (!import.packing) continue;
    const Packing& packing = *import.packing;
    if (!packing.min || !packing.max) continue;
    for (int axis = 0; axis < box.dimensions; ++axis) {
      const double low = import.scale * (*packing.min)[axis];
      const double high = import.scale * (*packing.max)[axis];
      box.low[axis] = first ? low : std::min(box.low[axis], low);
      box.high[axis] = first ? high : std::max(box.high[axis], high);
    }
    first = false;
  }
  for (int axis = 0; axis < box.dimensions; ++axis) {
    if (scene.world.min) box.low[axis] = (*scene.world.min)[axis];
    if (scene.world.max) box.high[axis] = (*scene.world.max)[axis];
  }
}

void add_sides(const Scene& scene, int axis, World& world) {
  const char letter = axis_letters[axis];
  const double low = world.box.low[axis];
  const double high = world.box.high[axis];
  if (!(low < high)) {
    refuse(scene, {"world"}, "max",
           fmt::format("max must be above min, but along {} max is {} and min is {}.", letter, high, low));
  }
  world.is_open[axis] = scene.world.boundary[axis] == Boundary::open;
  if (scene.world.boundary[axis] == Boundary::periodic) {
    if (high - low == infinity) {
      refuse(scene, {"world"}, "boundary",
             fmt::format("a periodic boundary needs both sides along {}. Give [world] a min and a max.", letter));
    }
    world.box.period[axis] = high - low;
  } else if (scene.world.boundary[axis] == Boundary::wall) {
    Vec inward;
    inward[axis] = 1;
    if (low > -infinity) world.walls.push_back({{Primitive::plane, inward, low}, fmt::format("{}min", letter)});
    if (high < infinity) world.walls.push_back({{Primitive::plane, -inward, -high}, fmt::format("{}max", letter)});
  }
}

template <class Table>
void check_names_against_box(const Scene& scene, std::string_view kind, const std::vector<Table>& tables,
                             const std::vector<RigidWall>& sides) {
  for (std::size_t index = 0; index < tables.size(); ++index) {
    for (const RigidWall& side : sides) {
      if (tables[index].name != side.name) continue;
      refuse(scene, {kind, index}, "name",
             fmt::format("the name {} belongs to a wall of the box. Choose another.", side.name));
    }
  }
}

}  // namespace

void add_box_and_walls(const Scene& scene, World& world) {
  world.box.dimensions = scene.dimensions;
  set_corners(scene, world.box);
  for (int axis = 0; axis < scene.dimensions; ++axis) add_sides(scene, axis, world);
  world.box.set_shift(scene.world.shear_offset);
  check_names_against_box(scene, "body", scene.bodies, world.walls);
  check_names_against_box(scene, "spring", scene.springs, world.walls);
  check_names_against_box(scene, "joint", scene.joints, world.walls);
  check_names_against_box(scene, "wall", scene.walls, world.walls);
  for (std::size_t index = 0; index < scene.walls.size(); ++index)
    world.walls.push_back(rigid_wall_of(scene, index, world.box));
  if (world.attraction > 0 && world.box.any_periodic()) {
    refuse(scene, {"world"}, "attraction",
           "attraction has no finite sum over the images of a periodic box. Use walls or open sides.");
  }
}

}  // namespace carom
