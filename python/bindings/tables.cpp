#include "tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "scene/keys/fields.hpp"
#include "scene/keys/key_path.hpp"
#include "scene/names.hpp"

namespace carom::python {
namespace {

bool may_name_a_file(const std::string& kind) { return kind == "import" || kind == "wall" || kind == "shape"; }

/// Reads the files that `scene` names and `before` did not.
void load_new_files(Scene& scene, const Scene& before) {
  Scene unread = scene;
  for (std::size_t i = 0; i < before.imports.size(); ++i) {
    Import& import = unread.imports[i];
    // A diameter changes what the columns of plain numbers mean, and shapes what those of angles and shapes do.
    const Import& earlier = before.imports[i];
    const bool is_same = import.file == earlier.file && import.diameter == earlier.diameter &&
                         import.columns == earlier.columns && import.scale == earlier.scale &&
                         scene.shapes.size() == before.shapes.size();
    if (import.file == arrays_file && import.diameter && import.packing && !import.packing->diameter.empty()) {
      throw InputError("these bodies have their diameters from an array. Give add_bodies another.");
    }
    if (is_same || import.file == arrays_file) import.file.clear();
  }
  for (std::size_t i = 0; i < before.walls.size(); ++i) {
    if (unread.walls[i].mesh == before.walls[i].mesh) unread.walls[i].mesh.clear();
    if (unread.walls[i].motion == before.walls[i].motion) unread.walls[i].motion.clear();
  }
  const auto source_of = [](const NamedShape& shape) {
    return std::tie(shape.file, shape.mesh, shape.scale, shape.count);
  };
  for (std::size_t i = 0; i < before.shapes.size(); ++i) {
    NamedShape& shape = unread.shapes[i];
    if (source_of(shape) == source_of(before.shapes[i])) shape.file = shape.mesh = "";
  }
  if (scene.run.from == before.run.from) unread.run.from.clear();
  load_imports(unread);
  unread.run.from = scene.run.from;
  for (std::size_t i = 0; i < scene.shapes.size(); ++i) {
    unread.shapes[i].file = scene.shapes[i].file;
    unread.shapes[i].mesh = scene.shapes[i].mesh;
  }
  for (std::size_t i = 0; i < scene.imports.size(); ++i) unread.imports[i].file = scene.imports[i].file;
  for (std::size_t i = 0; i < scene.walls.size(); ++i) {
    unread.walls[i].mesh = scene.walls[i].mesh;
    unread.walls[i].motion = scene.walls[i].motion;
  }
  scene = std::move(unread);
}

template <class Edit>
void revise(Scene& before, const Edit& edit) {
  Scene scene = before;
  edit(scene);
  load_new_files(scene, before);
  before = std::move(scene);
}

Origin origin_in_code(const TableKind& kind, std::size_t index) {
  return {kind.form == TableKind::single ? "" : fmt::format("{} {}", kind.key, index + 1)};
}

/// Origins are noted as a file's are, so that checking the scene finds the required keys that are missing.
void append(Scene& scene, const TableKind& kind, const Entries& entries, const Origin& origin) {
  const TableId table{kind.key, kind.count(scene)};
  kind.add(scene);
  scene.origins[table.origin_key()] = origin;
  const std::vector<Field> fields = kind.fields(scene, table.index);
  for (const auto& [key, value] : entries) {
    const std::size_t field = find_field(fields, kind, key, origin);
    if (!scene.origins.emplace(table.origin_key(main_key(fields, field)), origin).second) {
      refuse(origin, fmt::format("{} gives the {} again. Keep one of them.", key, main_key(fields, field)));
    }
    assign(fields[field], value, origin);
  }
}

/// Tries the entries on an empty scene first, which is cheaper than a copy of a large one.
void append_whole(Scene& scene, const TableKind& kind, const Entries& entries) {
  const Origin origin = origin_in_code(kind, kind.count(scene));
  Scene trial;
  trial.dimensions = scene.dimensions;
  append(trial, kind, entries, origin);
  append(scene, kind, entries, origin);
}

std::vector<double> numbers_in(const py::dict& arrays, const char* key) {
  const py::buffer_info array = arrays[key].cast<py::buffer>().request();
  return items_of<double>({static_cast<const char*>(array.ptr), static_cast<std::size_t>(array.size * array.itemsize)});
}

/// `width` numbers to a row, which become the components from `first` on.
std::vector<Vec> vectors_in(const py::dict& arrays, const char* key, int width, int first = 0) {
  const std::vector<double> numbers = numbers_in(arrays, key);
  std::vector<Vec> vectors(numbers.size() / width);
  for (std::size_t row = 0; row < vectors.size(); ++row) {
    for (int axis = 0; axis < width; ++axis) vectors[row][first + axis] = numbers[row * width + axis];
  }
  return vectors;
}

}  // namespace

std::size_t add_table(Scene& scene, const std::string& kind, const std::string& name, const Entries& entries) {
  const TableKind& tables = table_kind(kind);
  const std::size_t index = tables.count(scene);
  if (tables.form == TableKind::named) {
    std::string checked;
    assign({"name", Effect::start, accessor::name(checked)}, name, origin_in_code(tables, index));
    for (std::size_t other = 0; other < index; ++other) {
      if (*tables.name(scene, other) != name) continue;
      throw InputError(fmt::format("there is a [{}.{}] already. Change that one, or choose another name.", kind, name));
    }
  }
  const auto is_of_a_file = [](const auto& entry) {
    return lower_case(entry.first) == "mesh" || lower_case(entry.first) == "file" ||
           lower_case(entry.first) == "motion";
  };
  const auto add_to = [&](Scene& target) {
    append_whole(target, tables, entries);
    if (tables.form == TableKind::named) *tables.name(target, index) = name;
  };
  if (kind == "import" || (kind == "shape" && !scene.imports.empty()) || std::ranges::any_of(entries, is_of_a_file)) {
    revise(scene, add_to);
  } else {
    add_to(scene);
  }
  return index;
}

std::size_t add_arrays(Scene& scene, const Entries& entries, const py::dict& arrays,
                       const std::vector<std::string>& shapes) {
  auto packing = std::make_shared<Packing>();
  packing->position = vectors_in(arrays, "position", scene.dimensions);
  packing->velocity = vectors_in(arrays, "velocity", scene.dimensions);
  packing->spin = scene.dimensions == 3 ? vectors_in(arrays, "spin", 3) : vectors_in(arrays, "spin", 1, 2);
  packing->diameter = numbers_in(arrays, "diameter");
  packing->mass = numbers_in(arrays, "mass");
  packing->angle = numbers_in(arrays, "angle");
  const std::vector<double> turns = numbers_in(arrays, "orientation");
  for (std::size_t i = 0; i + 3 < turns.size(); i += 4)
    packing->orientation.push_back({turns[i], turns[i + 1], turns[i + 2], turns[i + 3]});
  for (const double number : numbers_in(arrays, "shape")) packing->shape.push_back(static_cast<int>(number));
  packing->shape_names = shapes;

  Entries with_file = entries;
  with_file.emplace_back("file", std::string(arrays_file));
  append_whole(scene, table_kind("import"), with_file);
  scene.imports.back().packing = std::move(packing);
  return scene.imports.size() - 1;
}

Value get_key(Scene& scene, const std::string& kind, std::size_t index, const std::string& key) {
  const TableKind& tables = table_kind(kind);
  if (key == "name" && tables.name != nullptr) {
    if (tables.name(scene, index)->empty()) name_the_unnamed(scene);
    return *tables.name(scene, index);
  }
  const std::vector<Field> fields = tables.fields(scene, index);
  return fields[find_field(fields, tables, key, {})].accessor.get();
}

void set_key(Scene& scene, const std::string& kind, std::size_t index, const std::string& key, const Value& value) {
  const TableKind& tables = table_kind(kind);
  const bool is_parent = kind == "run" && lower_case(key) == "from";
  if (kind.empty() || lower_case(key) == "name" || may_name_a_file(kind) || (is_parent && !value.empty())) {
    // These have consequences. The rest are spared a path's search through every table.
    name_the_unnamed(scene);
    set_path(scene, kind.empty() ? key : owner_name(scene, tables, index) + '.' + key, value);
    return;
  }
  const Origin origin = origin_in_code(tables, index);
  if (value.empty()) {
    unset(scene, {tables.key, index}, key, origin);
    return;
  }
  const std::vector<Field> fields = tables.fields(scene, index);
  const std::size_t field = find_field(fields, tables, key, {});
  assign(fields[field], value, origin);
  scene.origins[TableId{tables.key, index}.origin_key(main_key(fields, field))] = origin;
}

void set_path(Scene& scene, const std::string& path, const Value& value) {
  revise(scene, [&](Scene& revised) { revised.set(path, value); });
}

Entries given_entries(Scene& scene, const std::string& kind, std::size_t index) {
  const TableKind& tables = table_kind(kind);
  Scene plain;
  plain.dimensions = kind.empty() ? 0 : scene.dimensions;
  tables.add(plain);
  const std::vector<Field> defaults = tables.fields(plain, 0);
  const std::vector<Field> fields = tables.fields(scene, index);
  Entries entries;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    Value value = fields[i].accessor.get();
    if (fields[i].need == Field::synonym || to_string(value) == to_string(defaults[i].accessor.get())) continue;
    entries.emplace_back(fields[i].key, std::move(value));
  }
  return entries;
}

}  // namespace carom::python
