#include "scene/stages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "carom/error.hpp"
#include "scene/feeds.hpp"
#include "scene/keys/key_path.hpp"

namespace carom {
namespace {

/// Paths go without quotes where TOML lets them.
std::string toml_key_of(const std::string& path) {
  constexpr std::string_view bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
  const bool is_bare =
      path.find_first_not_of(bare) == std::string::npos && ('.' + path + '.').find("..") == std::string::npos;
  return is_bare ? path : to_string(path);
}

template <class Table>
void check_stage_keys(const Scene& scene, std::string_view kind, const std::vector<Table>& tables) {
  std::vector<std::string> names;
  names.reserve(scene.stages.size());
  for (const Stage& stage : scene.stages) names.push_back(stage.name);
  for (std::size_t index = 0; index < tables.size(); ++index) {
    const std::string& name = tables[index].stage;
    if (name.empty() || std::find(names.begin(), names.end(), name) != names.end()) continue;
    refuse(scene, {kind, index}, "stage",
           fmt::format("there is no [[stage]] called {}. {}", excerpt(name),
                       names.empty() ? "Add one, or remove this key." : suggestion(name, names)));
  }
}

void check_joints_to_waiting_walls(const Scene& scene) {
  for (std::size_t index = 0; index < scene.joints.size(); ++index) {
    for (const Wall& wall : scene.walls) {
      const Joint& joint = scene.joints[index];
      if (wall.stage.empty() || (joint.from != Spring::End(wall.name) && joint.to != Spring::End(wall.name))) continue;
      refuse(
          scene, {"joint", index}, "from",
          fmt::format("a joint holds from the start, but {} waits for a stage. Remove the wall's stage.", wall.name));
    }
  }
}

}  // namespace

std::optional<Condition> Condition::read(std::string_view text) {
  const std::size_t sign = text.find_last_of("<>");
  if (sign == std::string_view::npos) return std::nullopt;
  const bool takes_limit = text.substr(sign + 1).starts_with('=');
  const std::string_view path = trimmed(text.substr(0, sign));
  const Value limit = parse_value(text.substr(sign + (takes_limit ? 2 : 1)));
  if (path.empty() || limit.number() == nullptr || !std::isfinite(*limit.number())) return std::nullopt;
  return Condition{std::string(path), *limit.number(), text[sign] == '>', takes_limit};
}

Accessor accessor::condition(std::string& member) {
  return {R"(a path, a sign and a number, such as "energy.kinetic < 0.01")",
          [&member] { return member.empty() ? Value() : Value(member); },
          [&member](const Value& value) {
            if (value.text() == nullptr || !Condition::read(*value.text())) return false;
            member = *value.text();
            return true;
          }};
}

Accessor accessor::settings(std::vector<Setting>& member) {
  const auto get = [&member] {
    Value::List pairs;
    for (const Setting& setting : member) pairs.emplace_back(Value::List{setting.path, setting.value});
    return pairs.empty() ? Value() : Value(std::move(pairs));
  };
  const auto set = [&member](const Value& value) {
    if (value.list() == nullptr) return false;
    std::map<std::string, Value> by_path;
    for (const Value& item : *value.list()) {
      const Value::List* pair = item.list();
      if (pair == nullptr || pair->size() != 2 || pair->front().text() == nullptr || pair->back().empty()) return false;
      if (!by_path.emplace(*pair->front().text(), pair->back()).second) return false;
    }
    member.clear();
    for (const auto& [path, given] : by_path) member.push_back({path, given});
    return true;
  };
  return {"paths with a value each, such as {world.drag = 1}", get, set};
}

std::string inline_table_of(const Value& settings) {
  std::vector<std::string> entries;
  for (const Value& pair : settings.list() != nullptr ? *settings.list() : Value::List{}) {
    // A bare a.b beside a bare a.b.x would make it both a value and a table.
    const std::string& path = *pair.list()->front().text();
    const std::string key = KeyPath(path).axis ? to_string(path) : toml_key_of(path);
    entries.push_back(fmt::format("{} = {}", key, to_string(pair.list()->back())));
  }
  return fmt::format("{{{}}}", fmt::join(entries, ", "));
}

Value setting_in(const Stage& stage, std::string_view path) {
  for (const Setting& setting : stage.set) {
    if (setting.path == path) return setting.value;
    if (const KeyPath parts(path); parts.axis && setting.path == parts.owner + '.' + parts.key)
      return parts.select(setting.value);
  }
  return {};
}

void set_in(Stage& stage, std::string_view path, const Value& value) {
  std::erase_if(stage.set, [&](const Setting& setting) { return setting.path == path; });
  if (value.empty()) return;
  const auto is_later = [&](const Setting& setting) { return setting.path > path; };
  stage.set.insert(std::find_if(stage.set.begin(), stage.set.end(), is_later), {std::string(path), value});
}

void check_stages(const Scene& scene) {
  if (scene.stages.size() > limits::stages) {
    refuse(scene, {"stage", limits::stages}, {},
           fmt::format("a scene may have at most {} stages. For more, set values from Python.", limits::stages));
  }
  std::set<std::string_view> names;
  for (std::size_t index = 0; index < scene.stages.size(); ++index) {
    const Stage& stage = scene.stages[index];
    const TableId table{"stage", index};
    if (!names.insert(stage.name).second)
      refuse(scene, table, "name", fmt::format("there is a stage {} already. Give each its own name.", stage.name));
    if (stage.hold > 0 && stage.until.empty())
      refuse(scene, table, "hold", "hold needs the key until: the condition that is to hold for so long.");
    for (const auto& [key, span] : {std::pair("hold", stage.hold), std::pair("warmup", stage.warmup)}) {
      if (span <= stage.duration) continue;
      refuse(scene, table, key,
             fmt::format("{} = {} is longer than the stage, whose duration is {}. Shorten it, or lengthen the stage.",
                         key, span, stage.duration));
    }
  }
  check_stage_keys(scene, "fill", scene.fills);
  check_stage_keys(scene, "wall", scene.walls);
  check_stage_keys(scene, "bond", scene.bonds);
  check_joints_to_waiting_walls(scene);
}

void follow_stage_rename(Scene& scene, const std::string& old_name, const std::string& name) {
  const auto follow = [&](auto& tables) {
    for (auto& table : tables) {
      if (table.stage == old_name) table.stage = name;
    }
  };
  follow(scene.fills);
  follow(scene.walls);
  follow(scene.bonds);
}

std::vector<Setting> entrances_of(const Scene& scene, std::size_t stage, double time) {
  const std::string& name = scene.stages[stage].name;
  std::vector<Setting> edits;
  for (const Wall& wall : scene.walls) {
    if (wall.stage != name) continue;
    edits.push_back({wall.name + ".stage", {}});
    edits.push_back({wall.name + ".start", wall.start + time});
    if (wall.until) edits.push_back({wall.name + ".until", *wall.until + time});
  }
  for (std::size_t index = 0; index < scene.fills.size(); ++index) {
    const Fill& fill = scene.fills[index];
    if (fill.stage != name) continue;
    const std::string owner = fmt::format("fill{}", index + 1);
    edits.push_back({owner + ".stage", {}});
    if (is_poured(fill)) edits.push_back({owner + ".start", fill.start + time});
    if (fill.until) edits.push_back({owner + ".until", *fill.until + time});
  }
  for (std::size_t index = 0; index < scene.bonds.size(); ++index) {
    if (scene.bonds[index].stage == name) edits.push_back({fmt::format("bond{}.stage", index + 1), {}});
  }
  return edits;
}

void set_what_fits(Scene& scene, const std::vector<Setting>& settings) {
  for (const Setting& setting : settings) {
    try {
      scene.set(setting.path, setting.value);
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    }
  }
}

std::optional<Scene> fills_alone(const Scene& before, Scene in_force, std::size_t stage) {
  const std::string& name = before.stages[stage].name;
  if (std::none_of(before.fills.begin(), before.fills.end(), [&](const Fill& fill) { return fill.stage == name; }))
    return std::nullopt;
  in_force.origins = before.origins;
  in_force.run.from.clear();
  in_force.bodies.clear();
  in_force.springs.clear();
  in_force.joints.clear();
  in_force.imports.clear();
  in_force.bonds.clear();
  for (std::size_t i = 0; i < in_force.fills.size(); ++i)
    in_force.fills[i].stage = before.fills[i].stage == name ? "" : name;
  return in_force;
}

std::vector<Scene> scenes_by_stage(const Scene& scene) {
  std::vector<Scene> scenes;
  Scene now = scene;
  now.stages.clear();
  now.origins.clear();
  for (const Stage& stage : scene.stages) {
    set_what_fits(now, stage.set);
    if (scenes.empty() || !stage.set.empty()) scenes.push_back(now);
  }
  if (scenes.empty()) scenes.push_back(std::move(now));
  return scenes;
}

std::optional<double> longest_duration_of(const Scene& scene) {
  if (scene.stages.empty()) return scene.run.duration;
  double sum = 0;
  for (const Stage& stage : scene.stages) sum += stage.duration;
  return sum;
}

}  // namespace carom
