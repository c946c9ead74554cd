#include "scene/check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "scene/feeds.hpp"
#include "scene/keys/fields.hpp"
#include "scene/names.hpp"
#include "scene/shapes.hpp"
#include "scene/stages.hpp"

namespace carom {
namespace {

/// Storing each value back puts a scene that was built in code through the same tests as a file.
void check_fields(Scene& scene, const TableKind& kind, std::size_t index) {
  const TableId table{kind.key, index};
  const bool from_file = scene.origins.contains(table.origin_key());
  for (const Field& field : kind.fields(scene, index)) {
    if (field.need == Field::synonym) continue;
    const Value value = field.accessor.get();
    const bool is_missing = (from_file && !scene.origins.contains(table.origin_key(field.key))) ||
                            (field.key == "diameter" && value.empty());
    if (field.need == Field::required && is_missing) {
      refuse(scene, table, {},
             fmt::format("this {} needs the key {}: {}.", kind.heading(), field.key, field.accessor.expects));
    }
    if (!value.empty() && !field.accessor.set(value)) assign(field, value, origin_of(scene, table, field.key));
  }
}

void check_names(Scene& scene) {
  for (std::size_t index = 0; index < scene.materials.size(); ++index) {
    const std::string& name = scene.materials[index].name;
    if (name.size() > limits::name_bytes) refuse(scene, {"material", index}, {}, fault_in_name(name).value_or(""));
  }

  struct Named {
    const std::string* name;
    Origin origin;
  };
  std::vector<Named> named;
  for (const TableKind& kind : table_kinds()) {
    // A stage may well be called after the wall that it moves.
    if (kind.form != TableKind::repeated || kind.name == nullptr || kind.key == "stage") continue;
    for (std::size_t index = 0; index < kind.count(scene); ++index) {
      named.push_back({kind.name(scene, index), origin_of(scene, {kind.key, index}, "name")});
    }
  }
  std::stable_sort(named.begin(), named.end(),
                   [](const Named& a, const Named& b) { return a.origin.line < b.origin.line; });

  std::unordered_set<std::string_view> seen;
  for (const Named& item : named) {
    if (!seen.insert(*item.name).second) {
      refuse(item.origin, fmt::format("the name {} is already in use. Give each thing its own.", *item.name));
    }
  }
}

template <class Table>
void check_matter(const Scene& scene, std::string_view kind, const std::vector<Table>& tables) {
  if (tables.empty()) return;
  const Materials materials(scene);
  const NamedShapes shapes(scene);
  for (std::size_t index = 0; index < tables.size(); ++index) {
    const std::string& name = tables[index].material;
    if (materials.find(name) == nullptr) check_material(scene, {kind, index}, "material", name);
    check_shape_of(scene, {kind, index}, tables[index].shape, tables[index].shape_name, shapes);
  }
}

void check_bodies(const Scene& scene) {
  for (std::size_t index = 0; index < scene.bodies.size(); ++index) {
    const Body& body = scene.bodies[index];
    if (body.thrust != Vec{} && scene.dimensions == 3 && body.shape_name.empty()) {
      refuse(scene, {"body", index}, "thrust",
             "thrust turns with a body's axes, which it has only in 2D or as a clump. Use force.");
    }
    if (body.orientation && body.shape_name.empty()) {
      refuse(
          scene, {"body", index}, "orientation",
          fmt::format("{} is a sphere, and only a clump has an orientation. Remove it, or give a shape.", body.name));
    }
    if (body.fixed && (body.velocity != Vec{} || body.spin != Vec{})) {
      const char* key = body.velocity != Vec{} ? "velocity" : "spin";
      refuse(scene, {"body", index}, key,
             fmt::format("{} is fixed, so it cannot have a {}. Remove one of the two keys.", body.name, key));
    }
  }
}

void check_pairs(const Scene& scene) {
  const Materials materials(scene);
  std::map<std::array<std::string, 2>, std::size_t> seen;
  for (std::size_t index = 0; index < scene.pairs.size(); ++index) {
    std::array<std::string, 2> names = scene.pairs[index].between;
    for (const std::string& name : names) {
      if (materials.find(name) == nullptr) check_material(scene, {"pair", index}, "between", name);
    }
    std::sort(names.begin(), names.end());
    if (const auto [earlier, fresh] = seen.emplace(names, index); !fresh) {
      refuse(scene, {"pair", index}, "between",
             fmt::format("[[pair]] number {} is between {} and {} already. Join the two tables.", earlier->second + 1,
                         names[0], names[1]));
    }
  }
}

void check_sinks(const Scene& scene) {
  for (std::size_t index = 0; index < scene.sinks.size(); ++index) {
    need_soft_contacts(scene, {"sink", index}, {}, "a [[sink]]");
    for (int axis = 0; axis < scene.dimensions; ++axis) {
      if (scene.sinks[index].min[axis] < scene.sinks[index].max[axis]) continue;
      refuse(scene, {"sink", index}, "max", fmt::format("max must be above min along {}.", axis_letters[axis]));
    }
  }
}

void check_fills(const Scene& scene) {
  for (std::size_t index = 0; index < scene.fills.size(); ++index) {
    const Fill& fill = scene.fills[index];
    const TableId table{"fill", index};
    if (fill.count == 1 && fill.temperature > 0) {
      refuse(scene, table, "temperature",
             "temperature needs a count of 2 or more, since it adds no net momentum. Use velocity for one body.");
    }
    check_feed(scene, index);
    if (fill.cylinder.radius) {
      check_axis(scene, table, "cylinder.axis", fill.cylinder.axis);
    } else if (fill.cylinder.axis || fill.cylinder.center != Vec{}) {
      refuse(scene, table, "cylinder.center", "this cylinder needs a radius: {center = ..., radius = ...}.");
    }
  }
}

}  // namespace

const Material* find_material(const Scene& scene, const std::string& name) {
  static const Material plain;
  for (const Material& material : scene.materials) {
    if (material.name == name) return &material;
  }
  return name == "default" || name == "wall" ? &plain : nullptr;
}

void check_material(const Scene& scene, const TableId& table, std::string_view key, const std::string& name) {
  if (find_material(scene, name) != nullptr) return;
  std::vector<std::string> known{"default"};
  for (const Material& material : scene.materials) {
    if (material.name != "default") known.push_back(material.name);
  }
  refuse(scene, table, key, fmt::format("there is no [material.{}]. {}", name, suggestion(name, known)));
}

void check_axis(const Scene& scene, const TableId& table, std::string_view key, const std::optional<Vec>& axis) {
  const std::string_view whole = key.substr(0, key.find('.'));
  if (scene.dimensions == 1) {
    refuse(scene, table, key, "nothing is round or turns on a track. Set dimensions = 2 or 3.");
  }
  if (scene.dimensions == 2 && axis) refuse(scene, table, key, fmt::format("{} has no meaning in 2D. Remove it.", key));
  if (scene.dimensions == 3 && (!axis || norm(*axis) < limits::smallest_positive)) {
    refuse(scene, table, key,
           fmt::format("in 3D {} needs an axis that is not zero, such as axis = [0, 0, 1].",
                       whole == key ? "a cylinder" : whole));
  }
}

void need_soft_contacts(const Scene& scene, const TableId& table, std::string_view key, std::string_view what) {
  if (scene.run.contacts == Contacts::soft) return;
  refuse(scene, table, key, fmt::format("{} needs soft contacts. Set run.contacts = \"soft\".", what));
}

void check_scene(Scene& scene) {
  name_the_unnamed(scene);
  check_wall_shapes(scene);
  for (const TableKind& kind : table_kinds()) {
    for (std::size_t index = 0; index < kind.count(scene); ++index) check_fields(scene, kind, index);
  }
  check_names(scene);
  check_stages(scene);
  check_named_shapes(scene);
  check_matter(scene, "body", scene.bodies);
  check_matter(scene, "fill", scene.fills);
  check_matter(scene, "import", scene.imports);
  check_bodies(scene);
  check_springs_and_joints(scene);
  check_walls(scene);
  check_fills(scene);
  check_probes(scene);
  check_pairs(scene);
  check_cohesion_and_bonds(scene);
  check_sinks(scene);
  check_deforming_box(scene);
}

}  // namespace carom
