#include <fmt/core.h>

#include <algorithm>

#include "scene/keys/key_path.hpp"

// A key is left out again by making its table anew, and giving that all the other keys.

namespace carom {
namespace {

/// Gives a table its defaults. What it has besides its keys stays: a material's or a shape's name, and what was read
/// from a file.
void blank(Scene& scene, const TableId& table) {
  const std::string_view kind = table.kind;
  const std::size_t index = table.index;
  if (kind.empty()) scene.title = scene.about = "";
  if (kind == "run") scene.run = {};
  if (kind == "world") scene.world = {};
  if (kind == "contact") scene.contact = {};
  if (kind == "view") scene.view = {};
  if (kind == "units") scene.units = {};
  if (kind == "question") scene.questions[index] = {};
  if (kind == "stage") scene.stages[index] = {};
  if (kind == "range") scene.ranges[index] = {};
  if (kind == "pair") scene.pairs[index] = {};
  if (kind == "body") scene.bodies[index] = {};
  if (kind == "spring") scene.springs[index] = {};
  if (kind == "joint") scene.joints[index] = {};
  if (kind == "fill") scene.fills[index] = {};
  if (kind == "sink") scene.sinks[index] = {};
  if (kind == "probe") scene.probes[index] = {};
  if (kind == "material") scene.materials[index] = {.name = scene.materials[index].name};
  if (kind == "shape") scene.shapes[index] = {.name = scene.shapes[index].name, .loaded = scene.shapes[index].loaded};
  if (kind == "bond") scene.bonds[index] = {};
  if (kind == "wall") {
    Wall& wall = scene.walls[index];
    wall = {.mesh_triangles = wall.mesh_triangles, .motion_waypoints = wall.motion_waypoints};
  }
  if (kind == "import") scene.imports[index] = {.packing = scene.imports[index].packing};
}

}  // namespace

void unset(Scene& scene, const TableId& table, std::string_view key, const Origin& origin) {
  const TableKind& kind = table_kind(table.kind);
  const std::vector<Field> fields = kind.fields(scene, table.index);
  const std::string parts = lower_case(key) + '.';
  const auto is_part = [&](const Field& field) { return field.key.starts_with(parts); };
  const std::string_view whole = std::any_of(fields.begin(), fields.end(), is_part)
                                     ? std::string_view()
                                     : main_key(fields, find_field(fields, kind, key, origin));

  std::vector<Value> kept;
  for (const Field& field : fields) {
    const bool goes = field.key == whole || is_part(field);
    if (goes && field.need == Field::required) {
      refuse(origin, fmt::format("{} cannot be left out: it must be {}.", field.key, field.accessor.expects));
    }
    kept.push_back(goes || field.need == Field::synonym ? Value() : field.accessor.get());
    if (goes) scene.origins.erase(table.origin_key(field.key));
  }
  blank(scene, table);
  // What an accessor refuses here is a required key that has not been given yet.
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!kept[i].empty()) (void)fields[i].accessor.set(kept[i]);
  }
}

}  // namespace carom
