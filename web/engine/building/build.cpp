#include "build.hpp"

#include "arranging.hpp"
#include "carom/rewrite.hpp"
#include "scene/check.hpp"
#include "scene/keys/key_path.hpp"
#include "scene/removal.hpp"
#include "simulation/console/trial.hpp"

namespace carom::lab {
namespace {

Scene scene_in(const std::string& text) {
  Scene scene = parse_scene(text);
  use_only_material(scene);
  return scene;
}

Value value_in(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (!json.is_array()) return {};
  Value::List items;
  for (const Json& item : json) items.push_back(value_in(item));
  return items;
}

void add_table(Scene& scene, const std::string& word, const Json& keys) {
  const TableKind& kind = table_kind(word);
  kind.add(scene);
  const std::size_t index = kind.count(scene) - 1;
  const std::vector<Field> fields = kind.fields(scene, index);
  for (const auto& [key, value] : keys.items()) {
    if (key == "name" && kind.form == TableKind::named) {
      *kind.name(scene, index) = value.get<std::string>();
    } else if (!value.is_null()) {
      assign(fields[find_field(fields, kind, key, {})], value_in(value), {});
    }
  }
}

/// The place among its kind of the table that has such a key.
std::size_t index_of(const Scene& scene, const Json& name, const std::string& key) {
  return key_at(scene, KeyPath(name.get<std::string>() + '.' + key)).first.index;
}

void make_change(Scene& scene, const Json& change) {
  if (change.contains("add")) {
    add_table(scene, change.at("add"), change.at("keys"));
  } else if (change.contains("set")) {
    scene.set(change.at("set").get<std::string>(), value_in(change.at("value")));
  } else if (change.contains("remove")) {
    remove_with_belongings(scene, change.at("remove"));
  } else if (change.contains("stretch")) {
    check_scene(scene);
    set_length(scene, index_of(scene, change.at("stretch"), "kind"), change.at("length"));
  } else {
    check_scene(scene);
    Placing placing{.reach = change.value("reach", 0.0)};
    for (int axis = 0; axis < scene.dimensions; ++axis) placing.position[axis] = change.at("at").at(axis);
    if (change.contains("angle")) placing.angle = change.at("angle").get<double>();
    place(scene, index_of(scene, change.at("place"), "position"), placing);
  }
  scene.origins.clear();  // they would miss the keys of new tables, and give lines that the user does not see
}

/// Whether its joints are met and nothing overlaps.
bool fits(Scene scene) {
  scene.run.contacts = Contacts::hard;
  return !fault_in_start(scene, {.threads = 1});
}

std::string stand_in_for(const std::string& material, const Scene& scene) {
  std::vector<std::string> names;
  const auto gather = [&](const auto& tables) {
    for (const auto& table : tables) {
      if (table.material == material) names.push_back(table.name);
    }
  };
  gather(scene.bodies);
  gather(scene.walls);
  return names.size() == 1 && scene.fills.empty() && material != "wall" ? names.front() : material;
}

Json table_of(Scene& scene, const TableKind& kind, std::size_t index) {
  Json table = Json::object();
  for (const Field& field : kind.fields(scene, index)) {
    if (field.need != Field::synonym) table[std::string(field.key)] = json_of(field.accessor.get());
  }
  if (kind.name != nullptr) table["name"] = *kind.name(scene, index);
  return table;
}

}  // namespace

Json design_of(const Console& console) {
  Scene scene = scene_in(console.next().text);
  Json design = table_of(scene, table_kind(""), 0);
  for (const TableKind& kind : table_kinds()) {
    if (kind.key.empty()) continue;
    Json tables = Json::array();
    for (std::size_t index = 0; index < kind.count(scene); ++index) tables.push_back(table_of(scene, kind, index));
    design[std::string(kind.key)] = kind.form == TableKind::single ? tables[0] : tables;
  }
  std::size_t body = 0;
  for (const auto& [mass, diameter, support] : standings_in(scene))
    design["body"][body++].update({{"mass", mass}, {"diameter", diameter}, {"support", support}});
  design["text"] = console.next().text;
  return design;
}

Json pairs_of(const Scene& scene) {
  Json pairs = Json::array();
  for (const MaterialPair& pair : scene.pairs)
    pairs.push_back(Json::array({stand_in_for(pair.between[0], scene), stand_in_for(pair.between[1], scene)}));
  return pairs;
}

void build(Console& console, const Json& request) {
  std::string text = request.value("text", console.next().text);
  Scene before = scene_in(text);
  before.origins.clear();
  Scene scene = before;
  for (const Json& change : request.at("changes")) make_change(scene, change);
  check_scene(scene);
  // Under soft contacts a scene may mean its overlaps.
  if (!fits(scene) && (scene.run.contacts == Contacts::hard || fits(before))) clear_overlaps(scene);

  text = rewrite_scene(text, std::move(before), std::move(scene));
  console.restore({text}, {text}, {}, 0, 0);
  console.playing = false;
}

}  // namespace carom::lab
