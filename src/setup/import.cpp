#include "setup/import.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "geometry/matter.hpp"
#include "math/elementary.hpp"
#include "scene/check.hpp"
#include "scene/shapes.hpp"
#include "setup/placing.hpp"

namespace carom {
namespace {

/// The components of `vector` that the scene has.
Vec flattened(const Vec& vector, int dimensions) {
  return {vector.x, dimensions >= 2 ? vector.y : 0, dimensions == 3 ? vector.z : 0};
}

/// What rounding may leave of a component that should be 0.
double rounding_of(const std::vector<Vec>& column) {
  double largest = 0;
  for (const Vec& vector : column) largest = std::max(largest, largest_component(vector));
  return 1e-12 * largest;
}

/// Dropping an axis along which the bodies spread or move would run a different scene from the file's.
void check_flat(const Scene& scene, const TableId& table, const Packing& packing) {
  for (int axis = scene.dimensions; axis < 3; ++axis) {
    const double flat = rounding_of(packing.position);
    const double still = rounding_of(packing.velocity);
    for (std::size_t i = 0; i < packing.position.size(); ++i) {
      if (std::abs(packing.position[i][axis] - packing.position[0][axis]) <= flat &&
          (packing.velocity.empty() || std::abs(packing.velocity[i][axis]) <= still)) {
        continue;
      }
      refuse(scene, table, "file",
             fmt::format("the bodies of this file spread or move along {}, but dimensions = {}. Set dimensions = {}.",
                         axis_letters[axis], scene.dimensions, axis + 1));
    }
  }
}

/// The components of `spin` that the scene has.
Vec flattened_spin(const Vec& spin, int dimensions) {
  return dimensions == 3 ? spin : Vec{0, 0, dimensions == 2 ? spin.z : 0};
}

void check_spins(const Scene& scene, const TableId& table, const Packing& packing) {
  const double still = rounding_of(packing.spin);
  for (const Vec& spin : packing.spin) {
    if (largest_component(spin - flattened_spin(spin, scene.dimensions)) <= still) continue;
    refuse(
        scene, table, "file",
        fmt::format("the bodies of this file spin about an axis that dimensions = {} does not allow. Set dimensions = "
                    "3, or list the columns of that spin in columns.ignore.",
                    scene.dimensions));
  }
}

void add_angles(const Scene& scene, const TableId& table, Index first, Setup& setup) {
  const std::vector<double>& angles = scene.imports[table.index].packing->angle;
  for (Index i = 0; i < angles.size() && first + i < setup.world.size(); ++i) {
    if (scene.dimensions == 2) setup.set_angle(first + i, angles[i]);
    if (scene.dimensions == 2 || angles[i] == 0) continue;
    refuse(scene, table, "file",
           "the bodies of this file have angles, which only those in 2D do. Set dimensions = 2, or list that column in "
           "columns.ignore.");
  }
}

void add_orientations(const Scene& scene, const TableId& table, Index first, Setup& setup) {
  const std::vector<Quaternion>& orientations = scene.imports[table.index].packing->orientation;
  for (Index i = 0; i < orientations.size() && first + i < setup.world.size(); ++i) {
    const double length = length_of(orientations[i]);
    if (scene.dimensions != 3 || !(length >= limits::smallest_positive && length < infinity)) {
      refuse(scene, table, "file",
             fmt::format("the orientation of body number {} of this file will not do: it must be a quaternion that is "
                         "not zero, in 3D. One that is not turned has qw = 1.",
                         i + 1));
    }
    setup.set_orientation(first + i, orientations[i]);
  }
}

std::string name_of_type(const Packing& packing, int type) {
  const auto label = static_cast<std::size_t>(-1 - type);
  return type < 0 && label < packing.labels.size() ? packing.labels[label] : fmt::format("type{}", type);
}

std::string material_name_of(const Scene& scene, const Import& import, int type) {
  const std::string name = name_of_type(*import.packing, type);
  const Material* named = material_of_type(scene, name);
  if (named == nullptr) return import.material;
  return named->name.empty() ? name : named->name;
}

/// A kind that has only its shape so far: the import's own, or the one with this number in its file.
Kind shaped_kind(const Scene& scene, const TableId& table, const NamedShapes& shapes, int number) {
  const Import& import = scene.imports[table.index];
  const Packing& packing = *import.packing;
  std::optional<Shape> round = import.shape;
  Kind kind{.fixed = import.fixed, .shape_name = import.shape_name};
  if (number > 0) {
    const std::string& word = packing.shape_names.at(number - 1);
    round = accessor::round_shape(word);
    kind.shape_name = round ? "" : word;
    check_shape_of(scene, table, round, kind.shape_name, shapes);
  }
  kind.outline = shapes.find(kind.shape_name).outline;
  kind.clump = shapes.find(kind.shape_name).clump;
  const bool are_spheres = !packing.density.empty() && packing.density_is_of_spheres && !kind.outline;
  kind.shape = round.value_or(are_spheres ? Shape::sphere : natural_shape(scene.dimensions));
  return kind;
}

/// For a file with no sizes.
double usual_diameter(const Scene& scene, const TableId& table, const Kind& kind) {
  if (const std::optional<double>& diameter = scene.imports[table.index].diameter) return *diameter;
  if (kind.outline) return kind.outline->diameter;
  if (kind.clump) return kind.clump->diameter;
  refuse(scene, table, "file",
         "this file gives no sizes. Add diameter = ... to the [[import]], or give the file a column called diameter "
         "or radius.");
}

void warn_of_bodies_in_walls(const Import& import, Index first, Setup& setup) {
  World& world = setup.world;
  for (Index body = first; body < world.size(); ++body) {
    for (const RigidWall& wall : world.walls) {
      const double deep = world.girth(body) / 2;
      if (wall.nearest_within(setup.frame.position[body], deep, 0).distance >= deep) continue;
      world.warnings.push_back(
          fmt::format("bodies of {} start deep in the wall {}. {}", import.file, wall.name, periodic_advice));
      return;
    }
  }
}

}  // namespace

const Material* material_of_type(const Scene& scene, const std::string& type) {
  const Material* found = find_material(scene, type);
  if (found != nullptr) return found;
  const std::string lower = lower_case(type);
  for (const Material& material : scene.materials) {
    if (lower_case(material.name) != lower) continue;
    if (found != nullptr) {
      refuse(scene, {"import"}, "file",
             fmt::format("the type {} could be the material {} or {}. Spell it as one of them.", type, found->name,
                         material.name));
    }
    found = &material;
  }
  return found;
}

bool sides_are_unsaid(const Scene& scene) {
  return !scene.world.min && !scene.world.max && !scene.origins.contains(TableId{"world"}.origin_key("boundary"));
}

void add_import(const Scene& scene, const Materials& materials, std::size_t index, Setup& setup) {
  const Import& import = scene.imports[index];
  const Packing& packing = *import.packing;
  const TableId table{"import", index};
  const int dimensions = scene.dimensions;
  if (!packing.diameter.empty() && import.diameter) {
    setup.world.warnings.push_back(
        fmt::format("{} has sizes of its own, so the import's diameter is not used.", import.file));
  }
  for (const std::string& warning : packing.warnings) {
    setup.world.warnings.push_back(fmt::format("{}: {}", import.file, warning));
  }
  check_flat(scene, table, packing);
  check_spins(scene, table, packing);
  const Index first = setup.world.size();
  if (!packing.spin.empty()) setup.frame.spin.reserve(first + packing.spin.size());

  const NamedShapes shapes(scene);
  struct Type {
    double density;
    Index kind;
  };
  std::map<std::pair<int, int>, Type> types;
  for (std::size_t i = 0; i < packing.position.size(); ++i) {
    const std::pair numbers(packing.type.empty() ? 0 : packing.type[i], packing.shape.empty() ? 0 : packing.shape[i]);
    if (!types.contains(numbers)) {
      Kind kind = shaped_kind(scene, table, shapes, numbers.second);
      kind.material = material_name_of(scene, import, numbers.first);
      const Material& material = *materials.find(kind.material);
      kind.color = material.color;
      types[numbers] = {material.density, static_cast<Index>(setup.world.kinds.size())};
      add_kind(setup.world, std::move(kind));
    }
    const Type& type = types[numbers];
    const Kind& kind = setup.world.kinds[type.kind];

    const double diameter =
        packing.diameter.empty() ? usual_diameter(scene, table, kind) : import.scale * packing.diameter[i];
    const double density = packing.density.empty() ? type.density : packing.density[i];
    const double mass = packing.mass.empty() ? density * size_of(kind.shape, diameter) : packing.mass[i];
    const Vec velocity =
        packing.velocity.empty() || import.fixed ? Vec{} : flattened(import.scale * packing.velocity[i], dimensions);
    const Vec spin = packing.spin.empty() || import.fixed ? Vec{} : flattened_spin(packing.spin[i], dimensions);
    add_body(setup, flattened(import.scale * packing.position[i], dimensions), velocity, spin, diameter, mass);
    setup.world.kind.back() = type.kind;
  }
  add_angles(scene, table, first, setup);
  add_orientations(scene, table, first, setup);
  if (sides_are_unsaid(scene)) warn_of_bodies_in_walls(import, first, setup);
}

}  // namespace carom
