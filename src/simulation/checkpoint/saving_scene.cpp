#include <fmt/core.h>

#include <algorithm>

#include "carom/error.hpp"
#include "scene/check.hpp"
#include "scene/shapes.hpp"
#include "simulation/checkpoint/saving.hpp"

// A scene is kept by its keys, which later releases understand as they do a scene file's. It is not kept as text, which
// has a limit on its size and no negative zero.

namespace carom {
namespace {

constexpr Archive::Label scene_label{"SCEN", 2, 1};

template <class Content>
Content& content_of(Value& value) {
  if (!std::holds_alternative<Content>(value.data)) value.data = Content{};
  return std::get<Content>(value.data);
}

/// A table of a scene file, without the keys that have their default values.
struct Table {
  struct Entry {
    std::string key;
    Value value;
  };

  std::string kind;
  std::string name;  ///< as in [material.NAME]
  std::vector<Entry> entries;

  void transfer(Archive& archive) {
    archive(kind, name);
    archive.list(entries, 10, [&](Entry& entry) {
      archive(entry.key);
      transfer_value(archive, entry.value);
    });
  }
};

void write_tables(Archive& archive, Scene& scene, const TableKind& kind) {
  Scene plain;
  plain.dimensions = kind.key.empty() ? 0 : scene.dimensions;
  kind.add(plain);
  std::vector<std::string> defaults;
  for (const Field& field : kind.fields(plain, 0)) defaults.push_back(to_string(field.accessor.get()));

  for (std::size_t index = 0; index < kind.count(scene); ++index) {
    Table table{std::string(kind.key), kind.form == TableKind::named ? *kind.name(scene, index) : ""};
    const std::vector<Field> fields = kind.fields(scene, index);
    for (std::size_t i = 0; i < fields.size(); ++i) {
      Value value = fields[i].accessor.get();
      if (fields[i].need == Field::synonym || to_string(value) == defaults[i]) continue;
      table.entries.push_back({std::string(fields[i].key), std::move(value)});
    }
    table.transfer(archive);
  }
}

void read_table(Archive& archive, Scene& scene) {
  Table table;
  table.transfer(archive);
  const auto& kinds = table_kinds();
  const auto kind = std::find_if(kinds.begin(), kinds.end(), [&](const TableKind& k) { return k.key == table.kind; });
  if (kind == kinds.end()) {
    throw InputError(
        fmt::format("the checkpoint's scene has a table {}, which this version of Carom lacks. Upgrade Carom.",
                    excerpt(table.kind)));
  }
  // The top comes first and once, since `dimensions` says how long a vector is.
  archive.require(table.kind.empty() == (scene.dimensions == 0));
  kind->add(scene);
  const std::size_t index = kind->count(scene) - 1;
  if (kind->form == TableKind::named) *kind->name(scene, index) = table.name;
  const std::vector<Field> fields = kind->fields(scene, index);
  const Origin origin{"the checkpoint's scene"};
  for (const Table::Entry& entry : table.entries) {
    assign(fields[find_field(fields, *kind, entry.key, origin)], entry.value, origin);
  }
}

/// In version 1 a law that is left out is linear, and every wall turns about the origin.
void state_old_defaults(Scene& scene) {
  if (!scene.contact.law && law_of(scene) != Law::linear) scene.contact.law = Law::linear;
  for (Wall& wall : scene.walls) {
    if (!wall.rotate.center && (wall.center || wall.offset != Vec{} || wall.rotate.rate != 0))
      wall.rotate.center = Vec{};
  }
}

void transfer_triangles(Archive& archive, std::vector<Triangle>& triangles) {
  archive.list(triangles, sizeof(Triangle), [&](Triangle& corner) { archive.finite(corner[0], corner[1], corner[2]); });
  archive.require(!triangles.empty());
}

/// The spheres are kept, since a later release may fill the same mesh with others.
void transfer_loaded(Archive& archive, std::shared_ptr<const LoadedShape>& kept) {
  const bool is_there = archive.count(kept ? 1 : 0, 1) > 0;
  if (!is_there) return;
  LoadedShape shape = kept ? *kept : LoadedShape{};
  archive.list(shape.spheres, sizeof(ClumpSphere),
               [&](ClumpSphere& sphere) { archive.finite(sphere.centre, sphere.radius); });
  archive.maybe(shape.solid.volume, [&](double& volume) { archive(volume); });
  archive.finite(shape.solid.center, shape.covered, shape.gap);
  archive.list(shape.solid.inertia, sizeof(double), [&](double& moment) { archive(moment); });
  const double volume = shape.solid.volume.value_or(1);
  archive.require(!shape.spheres.empty() && volume > 1e-200 && volume < 1e200);
  if (archive.is_reading()) kept = std::make_shared<const LoadedShape>(std::move(shape));
}

void transfer_loaded_shapes(Archive& archive, Scene& scene) {
  for (NamedShape& shape : scene.shapes) {
    if (names_a_file(shape)) transfer_loaded(archive, shape.loaded);
  }
}

void transfer_motion_files(Archive& archive, Scene& scene) {
  for (Wall& wall : scene.walls) {
    if (wall.motion.empty()) continue;
    std::vector<Waypoint> rows = waypoints_of(wall);
    archive.section({"WAYS", 1}, [&] {
      archive.list(rows, sizeof(Waypoint), [&](Waypoint& row) { archive.finite(row.time, row.displacement); });
      const auto falls = [](const Waypoint& a, const Waypoint& b) { return b.time <= a.time; };
      archive.require(!rows.empty() && std::adjacent_find(rows.begin(), rows.end(), falls) == rows.end());
    });
    if (archive.is_reading()) wall.motion_waypoints = std::make_shared<const std::vector<Waypoint>>(std::move(rows));
  }
}

}  // namespace

void transfer_value(Archive& archive, Value& value, int depth) {
  enum Sort : std::uint8_t { nothing, truth, number, text, list };
  auto sort = static_cast<Sort>(value.data.index());
  archive.choice(sort, list);
  archive.require(depth < limits::nesting);
  if (sort == truth) archive(content_of<bool>(value));
  if (sort == number) archive(content_of<double>(value));
  if (sort == text) archive(content_of<std::string>(value));
  if (sort != list) return;
  archive.list(content_of<Value::List>(value), 2, [&](Value& item) { transfer_value(archive, item, depth + 1); });
}

void save_scene(Archive& archive, const Scene& scene) {
  archive.section(scene_label, [&] {
    archive(to_write(scene.file));
    std::size_t tables = 0;
    for (const TableKind& kind : table_kinds()) tables += kind.count(scene);
    archive.count(tables, 1);
    for (const TableKind& kind : table_kinds()) write_tables(archive, to_write(scene), kind);
    for (const Wall& wall : scene.walls) {
      if (!wall.mesh.empty()) transfer_triangles(archive, to_write(*wall.mesh_triangles));
    }
    transfer_loaded_shapes(archive, to_write(scene));
  });
  transfer_motion_files(archive, to_write(scene));
}

Scene restore_scene(Archive& archive) {
  Scene scene;
  archive.section(scene_label, [&] {
    archive(scene.file);
    for (std::size_t tables = archive.count(0, 24); tables > 0; --tables) read_table(archive, scene);
    for (Wall& wall : scene.walls) {
      if (wall.mesh.empty()) continue;
      std::vector<Triangle> triangles;
      transfer_triangles(archive, triangles);
      wall.mesh_triangles = std::make_shared<std::vector<Triangle>>(std::move(triangles));
    }
    transfer_loaded_shapes(archive, scene);
    if (archive.version() == 1) state_old_defaults(scene);
  });
  transfer_motion_files(archive, scene);
  archive.require(scene.dimensions > 0);
  check_scene(scene);
  return scene;
}

}  // namespace carom
