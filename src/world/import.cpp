#include <fmt/core.h>

#include <map>

#include "scene/check.hpp"
#include "world/matter.hpp"
#include "world/placing.hpp"

namespace carom {
namespace {

/// The components of `vector` that the scene has.
Vec flattened(const Vec& vector, int dimensions) {
  return {vector.x, dimensions >= 2 ? vector.y : 0, dimensions == 3 ? vector.z : 0};
}

/// Dropping an axis along which the bodies spread or move would run a different scene from the file's.
void check_flat(const Scene& scene, const TableId& table, const Packing& packing) {
  for (int axis = scene.dimensions; axis < 3; ++axis) {
    for (std::size_t i = 0; i < packing.position.size(); ++i) {
      if (packing.position[i][axis] == packing.position[0][axis] &&
          (packing.velocity.empty() || packing.velocity[i][axis] == 0)) {
        continue;
      }
      refuse(scene, table, "file",
             fmt::format("the bodies of this file spread or move along {}, but dimensions = {}. Set dimensions = {}.",
                         axis_letters[axis], scene.dimensions, axis + 1));
    }
  }
}

std::string name_of_type(const Packing& packing, int type) {
  const auto label = static_cast<std::size_t>(-1 - type);
  return type < 0 && label < packing.labels.size() ? packing.labels[label] : fmt::format("type{}", type);
}

void warn_of_bodies_in_walls(const Import& import, Index first, Setup& setup) {
  World& world = setup.world;
  for (Index body = first; body < world.size(); ++body) {
    for (const Barrier& wall : world.walls) {
      const double deep = world.radius(body) / 2;
      if (wall.nearest_within(setup.frame.position[body], deep, 0).distance >= deep) continue;
      world.warnings.push_back(
          fmt::format("bodies of {} start deep in the wall {}. {}", import.file, wall.name, periodic_advice));
      return;
    }
  }
}

}  // namespace

bool sides_are_unsaid(const Scene& scene) {
  return !scene.world.min && !scene.world.max && !scene.origins.contains(TableId{"world"}.origin_key("boundary"));
}

void add_import(const Scene& scene, std::size_t index, Setup& setup) {
  const Import& import = scene.imports[index];
  const Packing& packing = *import.packing;
  const TableId table{"import", index};
  const int dimensions = scene.dimensions;
  if (packing.diameter.empty() && !import.diameter && !packing.position.empty()) {
    refuse(scene, table, "file",
           "this file gives no sizes. Add diameter = ... to the [[import]], or give the file a column called diameter "
           "or radius.");
  }
  if (!packing.diameter.empty() && import.diameter) {
    setup.world.warnings.push_back(
        fmt::format("{} has sizes of its own, so the import's diameter is not used.", import.file));
  }
  for (const std::string& warning : packing.warnings) {
    setup.world.warnings.push_back(fmt::format("{}: {}", import.file, warning));
  }
  check_flat(scene, table, packing);
  const Index first = setup.world.size();
  const bool are_spheres = !packing.density.empty() && packing.density_is_of_spheres;
  const Shape shape = import.shape.value_or(are_spheres ? Shape::sphere : natural_shape(dimensions));
  if (!packing.spin.empty()) setup.frame.spin.reserve(first + packing.spin.size());

  struct Type {
    const Material* material;
    Index kind;
  };
  std::map<int, Type> types;
  for (std::size_t i = 0; i < packing.position.size(); ++i) {
    const int number = packing.type.empty() ? 0 : packing.type[i];
    if (!types.contains(number)) {
      std::string name = name_of_type(packing, number);
      if (find_material(scene, name) == nullptr) name = import.material;
      const Material* material = find_material(scene, name);
      types[number] = {material, static_cast<Index>(setup.world.kinds.size())};
      add_kind(setup.world, {shape, false, material->color, name});
    }
    const Type& type = types[number];

    const double diameter = packing.diameter.empty() ? import.diameter.value_or(0) : import.scale * packing.diameter[i];
    const double density = packing.density.empty() ? type.material->density : packing.density[i];
    const double mass = packing.mass.empty() ? density * size_of(shape, diameter) : packing.mass[i];
    const Vec velocity = packing.velocity.empty() ? Vec{} : import.scale * packing.velocity[i];
    Vec spin = packing.spin.empty() || dimensions == 1 ? Vec{} : packing.spin[i];
    if (dimensions == 2) spin = {0, 0, spin.z};
    add_body(setup, flattened(import.scale * packing.position[i], dimensions), velocity, spin, diameter, mass);
    setup.world.kind.back() = type.kind;
  }
  if (sides_are_unsaid(scene)) warn_of_bodies_in_walls(import, first, setup);
}

}  // namespace carom
