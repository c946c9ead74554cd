#include "scene/keys/key_path.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "carom/error.hpp"
#include "math/constants.hpp"
#include "scene/feeds.hpp"
#include "scene/keys/fields.hpp"
#include "scene/mentions.hpp"
#include "scene/names.hpp"
#include "scene/stages.hpp"

namespace carom {
namespace {

constexpr std::string_view material_prefix = "material.";
constexpr std::string_view shape_prefix = "shape.";

bool has_key(Scene& scene, const TableId& table, const std::string& key) {
  const std::vector<Field> fields = table_kind(table.kind).fields(scene, table.index);
  return std::any_of(fields.begin(), fields.end(), [&](const Field& field) { return field.key == lower_case(key); });
}

/// The table that a path is in. A body may be called "world", so the key settles a tie.
TableId find_table(Scene& scene, const KeyPath& path, const Origin& origin) {
  std::string owner = path.owner;
  for (const std::string_view prefix : {material_prefix, shape_prefix}) {
    if (lower_case(owner).starts_with(prefix)) owner.replace(0, prefix.size(), prefix);
  }

  std::optional<TableId> found;
  std::optional<TableId> units;  // its keys are a body's or a spring's too, and then theirs come first
  std::vector<std::string> known;
  for (const TableKind& kind : table_kinds()) {
    for (std::size_t index = 0; index < kind.count(scene); ++index) {
      std::string name = owner_name(scene, kind, index);
      if (name == (kind.name != nullptr ? owner : lower_case(owner))) {
        found = TableId{kind.key, index};
        if (!has_key(scene, *found, path.key)) continue;
        if (kind.key != std::string_view("units")) return *found;
        units = found;
      }
      if (!name.empty()) known.push_back(std::move(name));
    }
  }
  if (found) return units.value_or(*found);
  refuse(origin, fmt::format("the scene has nothing called {}. {}", excerpt(owner), suggestion(owner, known)));
}

/// A material that something is made of can be set without being declared.
void declare_material(Scene& scene, const KeyPath& path) {
  if (!lower_case(path.owner).starts_with(material_prefix)) return;
  const std::string name = path.owner.substr(material_prefix.size());
  const auto uses = [&](const auto& tables) {
    return std::any_of(tables.begin(), tables.end(), [&](const auto& table) { return table.material == name; });
  };
  const bool in_use = name == "default" || name == "wall" || uses(scene.bodies) || uses(scene.fills) ||
                      uses(scene.imports) || uses(scene.walls) || !scene.run.from.empty() ||
                      (!scene.imports.empty() && number_in_name(name, "type"));
  const auto is_it = [&](const Material& material) { return material.name == name; };
  if (in_use && std::none_of(scene.materials.begin(), scene.materials.end(), is_it))
    scene.materials.emplace_back().name = name;
}

/// The bodies of fills and imports are made once, so their shape cannot change under them.
bool shapes_a_crowd(const Scene& scene, const std::string& shape) {
  const auto has_it = [&](const auto& table) { return table.shape_name == shape; };
  // A file may name any shape.
  return std::any_of(scene.fills.begin(), scene.fills.end(), has_it) || !scene.imports.empty() ||
         !scene.run.from.empty();
}

/// A fill's bodies are made once, so its timetable can change only if that does not say how many there are.
bool can_be_retimed(const Scene& scene, const std::string& owner) {
  const std::size_t number = number_in_name(owner, "fill").value_or(0);
  if (number == 0 || number > scene.fills.size()) return false;
  return is_poured(scene.fills[number - 1]) && !is_measured_by_time(scene.fills[number - 1]);
}

void follow_rename(Scene& scene, const std::string& old_name, const std::string& name) {
  const auto follow_ends = [&](auto& links) {
    for (auto& link : links) {
      for (Spring::End* end : {&link.from, &link.to}) {
        if (*end == Spring::End(old_name)) *end = name;
      }
    }
  };
  follow_ends(scene.springs);
  follow_ends(scene.joints);
  for (Bond& bond : scene.bonds) {
    for (auto& pair : bond.pairs) std::replace(pair.begin(), pair.end(), old_name, name);
  }
  rename_mentions(scene, old_name, name);
}

bool may_be_part(const std::string& key, const std::string& path) {
  if (key == "radius" || key == "sizes" || key == "passing")
    return path.starts_with("fill") || path.ends_with(".cylinder.radius");
  if (key == "inertia") return path.starts_with(shape_prefix);
  return key == "center" || key == "axis" || key == "rate" || key == "amplitude" || key == "frequency" ||
         key == "volume" || key == "surface_tension" || key == "contact_angle";
}

bool stands_for_every_axis(const KeyPath& path, const Value& whole) {
  return whole.number() != nullptr && lower_case(path.owner) == "world" && lower_case(path.key) == "pressure";
}

Value with_component(const Scene& scene, const KeyPath& path, int axis, Value whole, const Value& component) {
  if (whole.empty() && lower_case(path.owner) == "world") {
    const double unbounded = lower_case(path.key) == "min" ? -infinity : infinity;
    whole = Value({unbounded, unbounded, unbounded}, scene.dimensions);
  }
  if (whole.empty() && lower_case(path.key) == "rotate.center") {
    whole = Value(scene.walls[key_at(scene, path).first.index].center.value_or(Vec{}), scene.dimensions);
  }
  if (whole.empty() && lower_case(path.key) == "orientation") whole = Value::List{1.0, 0.0, 0.0, 0.0};
  if (whole.empty() && scene.dimensions == 1) whole = Value({}, 1);
  if (stands_for_every_axis(path, whole)) whole = Value::List(scene.dimensions, whole);
  (void)path.select(whole);
  std::get<Value::List>(whole.data)[axis] = component;
  return whole;
}

}  // namespace

std::string owner_name(Scene& scene, const TableKind& kind, std::size_t index) {
  if (kind.form == TableKind::single) return std::string(kind.key);
  if (kind.form == TableKind::named) return fmt::format("{}.{}", kind.key, *kind.name(scene, index));
  return kind.name != nullptr ? *kind.name(scene, index) : fmt::format("{}{}", kind.key, index + 1);
}

bool has_parts(std::string_view key) {
  const std::string word = lower_case(key);
  return word == "rotate" || word == "vibrate" || word == "cylinder" || word == "columns" || word == "bridge" ||
         word == "solid" || word == "sieve";
}

KeyPath::KeyPath(std::string_view path) {
  path = trimmed(path);
  if (const std::size_t end = lower_case(path).find(".set.");
      end != std::string::npos && path.find('.', end + 5) != std::string::npos) {
    owner = path.substr(0, end);
    key = "set";
    setting = path.substr(end + 5);
    return;
  }
  // In import1.columns.x, the x is no component.
  if (const std::size_t end = lower_case(path).find(".columns.");
      end != std::string::npos && number_in_name(lower_case(path.substr(0, end)), "import")) {
    owner = path.substr(0, end);
    key = path.substr(end + 1);
    return;
  }
  if (path.size() > 2 && path[path.size() - 2] == '.') {
    const std::size_t letter = axis_letters.find(lower_case(path.substr(path.size() - 1)));
    const std::string_view rest = path.substr(0, path.size() - 2);
    if (letter != std::string_view::npos && rest.find('.') != std::string_view::npos) {
      axis = static_cast<int>(letter);
      path = rest;
    }
  }
  // A quaternion's first component is w.
  if (axis && lower_case(path).ends_with(".orientation")) ++*axis;
  if (!axis && lower_case(path).ends_with(".orientation.w")) {
    axis = 0;
    path.remove_suffix(2);
  }
  std::size_t dot = path.rfind('.');
  if (dot != std::string_view::npos && dot > 0) {
    // The key of drum.rotate.rate is rotate.rate. A body whose name ends like that keeps its own keys.
    const std::size_t earlier = path.rfind('.', dot - 1);
    const std::string last = lower_case(path.substr(dot + 1));
    const bool is_part = earlier != std::string_view::npos && has_parts(path.substr(earlier + 1, dot - earlier - 1));
    if (is_part && may_be_part(last, lower_case(path))) dot = earlier;
  }
  if (dot != std::string_view::npos) owner = path.substr(0, dot);
  key = path.substr(dot + 1);
}

Value KeyPath::select(const Value& whole) const {
  if (!axis || stands_for_every_axis(*this, whole)) return whole;
  if (whole.empty()) throw InputError(fmt::format("{} is not set, so give all of it, as a list.", excerpt(key)));
  if (whole.list() == nullptr || *axis >= static_cast<int>(whole.list()->size())) {
    const char letter = (lower_case(key) == "orientation" ? std::string_view("wxyz") : axis_letters)[*axis];
    throw InputError(
        fmt::format("{} has no {} component here; it is {}.", excerpt(key), letter, excerpt(to_string(whole))));
  }
  return (*whole.list())[*axis];
}

std::pair<TableId, std::string_view> key_at(const Scene& scene, const KeyPath& path, const Origin& origin) {
  auto& only_read = const_cast<Scene&>(scene);  // accessors are made for writing too
  const TableId table = find_table(only_read, path, origin);
  const TableKind& kind = table_kind(table.kind);
  const std::vector<Field> fields = kind.fields(only_read, table.index);
  return {table, main_key(fields, find_field(fields, kind, path.key, origin))};
}

Effect effect_of(const Scene& scene, const KeyPath& path, bool may_name_body) {
  const std::string key = lower_case(path.key);
  const std::string owner = lower_case(path.owner);
  const auto is_owner = [&](const TableKind& kind) {
    if (kind.form == TableKind::single) return owner == kind.key;
    if (kind.form == TableKind::named) return owner.starts_with(std::string(kind.key) + '.');
    if (kind.name == nullptr) return number_in_name(owner, kind.key).has_value();
    for (std::size_t index = 0; index < kind.count(scene); ++index) {
      if (*kind.name(const_cast<Scene&>(scene), index) == path.owner) return true;
    }
    return false;
  };
  const auto effect_in = [&](const TableKind& kind) -> std::optional<Effect> {
    Scene sample;
    kind.add(sample);
    for (const Field& field : kind.fields(sample, 0)) {
      if (field.key == key || field.key.starts_with(key + '.')) return field.effect;
    }
    return std::nullopt;
  };
  for (const TableKind& kind : table_kinds()) {
    const auto effect = is_owner(kind) ? effect_in(kind) : std::nullopt;
    if (!effect) continue;
    if (kind.key == "fill" && !can_be_retimed(scene, owner)) return Effect::start;
    const bool is_of_a_crowd = kind.key == "shape" && shapes_a_crowd(scene, path.owner.substr(shape_prefix.size()));
    return is_of_a_crowd && *effect != Effect::file ? Effect::start : *effect;
  }
  return (may_name_body ? effect_in(table_kind("body")) : std::nullopt).value_or(Effect::parameter);
}

std::string place_of(Scene scene, const KeyPath& path, const Origin& origin) {
  name_the_unnamed(scene);
  declare_material(scene, path);
  const auto [table, key] = key_at(scene, path, origin);
  return table.origin_key(key) + path.setting;
}

Value Scene::get(std::string_view path) const {
  const KeyPath parts(path);
  if (parts.owner == "material.default" && materials.empty()) {
    Scene plain;
    declare_material(plain, parts);
    return plain.get(path);
  }
  // Accessors are made for writing too; these are only read.
  auto& self = const_cast<Scene&>(*this);
  const TableId table = find_table(self, parts, {});
  const TableKind& kind = table_kind(table.kind);
  const std::vector<Field> fields = kind.fields(self, table.index);
  const Field& field = fields[find_field(fields, kind, parts.key, {})];
  return parts.setting.empty() ? parts.select(field.accessor.get()) : setting_in(stages[table.index], parts.setting);
}

void Scene::set(std::string_view path, const Value& value, const std::string& source) {
  const KeyPath parts(path);
  const Origin origin{source};
  name_the_unnamed(*this);
  declare_material(*this, parts);
  const TableId table = find_table(*this, parts, origin);
  const TableKind& kind = table_kind(table.kind);
  if (table.kind == "stage" && !parts.setting.empty()) {
    set_in(stages[table.index], parts.setting, value);
    origins[table.origin_key("set")] = origin;
    return;
  }
  const auto follow = table.kind == "stage" ? follow_stage_rename : follow_rename;
  if (value.empty()) {
    if (parts.axis) refuse(origin, fmt::format("one component cannot be left out. Unset all of {}.", parts.key));
    unset(*this, table, parts.key, origin);
    if (lower_case(parts.key) != "name") return;
    name_the_unnamed(*this);
    follow(*this, parts.owner, *kind.name(*this, table.index));
    return;
  }
  const std::vector<Field> fields = kind.fields(*this, table.index);
  const std::size_t index = find_field(fields, kind, parts.key, origin);
  const Field& field = fields[index];
  if (field.key == "dimensions" && dimensions != 0) {
    refuse(origin, "dimensions cannot be set, since every vector depends on it. Change it in the scene file.");
  }

  Value whole = value;
  if (parts.axis) {
    try {
      whole = with_component(*this, parts, *parts.axis, field.accessor.get(), value);
    } catch (const InputError& error) {
      refuse(origin, error.what());
    }
  }
  assign(field, whole, origin);
  if (field.key == "name") follow(*this, parts.owner, std::get<std::string>(whole.data));
  origins[table.origin_key(main_key(fields, index))] = origin;
}

}  // namespace carom
