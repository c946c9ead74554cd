#include "carom/checkpoint.hpp"
#include "scene/keys/fields.hpp"
#include "scene/shapes.hpp"
#include "setup/parent.hpp"
#include "tables.hpp"

namespace carom::python {
namespace {

/// Visits each member of a packing, in the order in which it is pickled.
template <class Whole, class Visit>
void for_each_member(const Scene& scene, Whole& packing, const Visit& visit) {
  const auto each = [&](auto&... members) { (visit(members), ...); };
  each(packing.position, packing.velocity, packing.spin, packing.diameter, packing.density, packing.mass, packing.type,
       packing.min, packing.max, packing.name, packing.labels, packing.boundary, packing.density_is_of_spheres,
       packing.warnings, packing.angle, packing.shape, packing.shape_names);
  // Older pickles lack this, and have no shapes in 3D.
  if (scene.dimensions == 3 && !scene.shapes.empty()) visit(packing.orientation);
}

template <class Whole, class Visit>
void for_each_part(Whole& shape, const Visit& visit) {
  const auto each = [&](auto&... members) { (visit(members), ...); };
  each(shape.spheres, shape.solid.volume, shape.solid.center, shape.solid.inertia, shape.covered, shape.gap);
}

template <class Plain>
py::object pickled(const Plain& member) {
  return bytes_of(std::vector<std::array<Plain, 1>>{{member}});
}
template <class Plain>
py::object pickled(const std::vector<Plain>& member) {
  return bytes_of(member);
}
py::object pickled(const std::vector<std::string>& member) {
  py::list texts;
  for (const std::string& text : member) texts.append(py::bytes(text));
  return texts;
}

template <class Plain>
void unpickle(py::handle state, Plain& member) {
  member = items_of<std::array<Plain, 1>>(state.cast<std::string_view>()).at(0)[0];
}
template <class Plain>
void unpickle(py::handle state, std::vector<Plain>& member) {
  member = items_of<Plain>(state.cast<std::string_view>());
}
void unpickle(py::handle state, std::vector<std::string>& member) { member = state.cast<std::vector<std::string>>(); }

template <class Plain>
std::shared_ptr<const std::vector<Plain>> unpickled_list(py::handle state) {
  return std::make_shared<const std::vector<Plain>>(items_of<Plain>(state.cast<std::string_view>()));
}

}  // namespace

py::tuple state_of(Scene scene) {
  py::list tables;
  for (const TableKind& kind : table_kinds()) {
    for (std::size_t index = 0; index < kind.count(scene); ++index) {
      const std::string name = kind.form == TableKind::named ? *kind.name(scene, index) : "";
      tables.append(py::make_tuple(kind.key, py::bytes(name), given_entries(scene, std::string(kind.key), index)));
    }
  }
  py::list origins;
  for (const auto& [key, origin] : scene.origins) {
    origins.append(py::make_tuple(key, py::bytes(origin.source), origin.line));
  }
  py::list loaded;
  for (const Import& import : scene.imports) {
    if (import.file.empty()) continue;
    for_each_member(scene, *import.packing, [&](const auto& member) { loaded.append(pickled(member)); });
  }
  for (const Wall& wall : scene.walls) {
    if (!wall.mesh.empty()) loaded.append(pickled(*wall.mesh_triangles));
    if (!wall.motion.empty()) loaded.append(pickled(*wall.motion_waypoints));
  }
  for (const NamedShape& shape : scene.shapes) {
    if (!names_a_file(shape)) continue;
    loaded.append(py::bool_(shape.loaded != nullptr));
    if (shape.loaded) for_each_part(*shape.loaded, [&](const auto& member) { loaded.append(pickled(member)); });
  }
  if (!scene.run.from.empty()) loaded.append(py::bytes(scene.parent->saved));
  return py::make_tuple(py::bytes(scene.file), tables, origins, loaded);
}

Scene scene_from(const py::tuple& state) {
  Scene scene;
  scene.file = state[0].cast<std::string>();
  for (const py::handle table : state[1]) {
    const auto [key, name, entries] = table.cast<std::tuple<std::string, std::string, Entries>>();
    const TableKind& kind = table_kind(key);
    kind.add(scene);
    const std::size_t index = kind.count(scene) - 1;
    if (kind.form == TableKind::named) *kind.name(scene, index) = name;
    const std::vector<Field> fields = kind.fields(scene, index);
    for (const auto& [field, value] : entries) assign(fields[find_field(fields, kind, field, {})], value, {});
  }
  for (const py::handle origin : state[2]) {
    const auto [key, source, line] = origin.cast<std::tuple<std::string, std::string, int>>();
    scene.origins[key] = {source, line};
  }

  const py::list loaded = state[3];
  std::size_t next = 0;
  for (Import& import : scene.imports) {
    if (import.file.empty()) continue;
    auto packing = std::make_shared<Packing>();
    for_each_member(scene, *packing, [&](auto& member) { unpickle(loaded[next++], member); });
    import.packing = std::move(packing);
  }
  for (Wall& wall : scene.walls) {
    if (!wall.mesh.empty()) wall.mesh_triangles = unpickled_list<Triangle>(loaded[next++]);
    if (!wall.motion.empty()) wall.motion_waypoints = unpickled_list<Waypoint>(loaded[next++]);
  }
  for (NamedShape& shape : scene.shapes) {
    if (!names_a_file(shape) || !loaded[next++].cast<bool>()) continue;
    auto parts = std::make_shared<LoadedShape>();
    for_each_part(*parts, [&](auto& member) { unpickle(loaded[next++], member); });
    shape.loaded = std::move(parts);
  }
  if (!scene.run.from.empty())
    scene.parent = as_parent(Simulation::from_bytes(loaded[next].cast<std::string_view>(), {.threads = 1}));
  return scene;
}

}  // namespace carom::python
