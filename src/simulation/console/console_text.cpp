#include <fmt/core.h>

#include <algorithm>

#include "carom/console.hpp"
#include "scene/keys/fields.hpp"
#include "scene/keys/key_path.hpp"
#include "scene/names.hpp"
#include "scene/shapes.hpp"
#include "simulation/console/script.hpp"

// How the console writes things down: values, paths, scripts and links.

namespace carom {
namespace {

std::string base64url(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  std::string text;
  unsigned buffer = 0;
  unsigned bits = 0;
  for (const char byte : bytes) {
    buffer = (buffer << 8U | static_cast<unsigned char>(byte)) & 0xFFFFU;
    for (bits += 8; bits >= 6; bits -= 6) text += digits[(buffer >> (bits - 6)) & 63U];
  }
  if (bits > 0) text += digits[(buffer << (6 - bits)) & 63U];
  return text;
}

/// Whether someone who types `word` may mean `key`.
bool may_mean(const std::string& word, const std::string& key) {
  constexpr std::array<std::array<std::string_view, 2>, 4> other_words{
      {{"damping", "drag"}, {"elasticity", "restitution"}, {"width", "diameter"}, {"radius", "diameter"}}};
  return word == key || std::any_of(other_words.begin(), other_words.end(),
                                    [&](const auto& pair) { return pair[0] == word && pair[1] == key; });
}

bool has_meaning(std::string_view key, int dimensions) {
  if (key == "spin" || key == "torque") return dimensions > 1;
  if (key == "orientation" || key == "twisting_friction") return dimensions == 3;
  return key == "angle" ? dimensions == 2 : key != "thrust" || dimensions < 3;
}

bool is_top_key(const std::string& word) {
  Scene scene;
  const std::vector<Field> fields = table_kind("").fields(scene, 0);
  return std::any_of(fields.begin(), fields.end(), [&](const Field& field) { return field.key == word; });
}

}  // namespace

std::string quoted_if_needed(const std::string& name) {
  return name.find_first_of(" ;=") == std::string::npos ? name : '"' + name + '"';
}

std::string command_for(const Edit& edit) {
  if (edit.kind == Edit::release) return "release";
  if (edit.kind == Edit::hold && edit.point != Vec{}) {
    const int dimensions = edit.value.list() != nullptr ? static_cast<int>(edit.value.list()->size()) : 1;
    return fmt::format("hold {} {} by {}", quoted_if_needed(edit.target), to_string(edit.value),
                       to_string(Value(edit.point, dimensions)));
  }
  if (edit.kind == Edit::coast) return "coast";
  if (edit.kind == Edit::fire) return fmt::format("fire {} {}", quoted_if_needed(edit.target), to_string(edit.value));
  return fmt::format(fmt::runtime(edit.kind == Edit::set ? "{} = {}" : "hold {} {}"), quoted_if_needed(edit.target),
                     to_string(edit.value));
}

std::string followed_by(std::string script, const std::string& command) {
  if (script.size() > longest_line) return script;
  return script.empty() ? command : std::move(script) + "; " + command;
}

std::string script_to_present(std::string script, const Timeline& timeline) {
  if (timeline.edits_forgotten() > 0) script.resize(longest_line + 1);
  double time = 0;
  const auto reach = [&](double later) {
    if (later > time) script = followed_by(std::move(script), fmt::format("goto {}", time = later));
  };
  for (const Edit& edit : timeline.edits()) {
    if (edit.time > timeline.time()) break;
    reach(edit.time);
    script = followed_by(std::move(script), command_for(edit));
  }
  reach(timeline.time());
  return script;
}

std::string Console::script() const {
  const std::string text = script_to_present(first_.script, timeline_);
  if (text.size() > longest_line) throw InputError("there have been too many changes to list. Use url.");
  return text.empty() ? "# Nothing has changed yet." : text;
}

std::string Console::scene_text() const { return next_.text.empty() ? to_toml(planned_) : next_.text; }

std::string Console::url() const {
  constexpr std::size_t longest_link = 1'000'000;  // Firefox opens none much longer
  const auto has_file = [](const Wall& wall) { return !wall.mesh.empty(); };
  if (outset_ || !loaded_.run.from.empty() || !loaded_.imports.empty() ||
      std::any_of(loaded_.walls.begin(), loaded_.walls.end(), has_file) ||
      std::any_of(loaded_.shapes.begin(), loaded_.shapes.end(), names_a_file)) {
    throw InputError(
        "a link cannot hold an imported file. Use carom lab SCENE --export FILE.html to share this scene.");
  }
  const std::string text = scene_text();
  const std::string link =
      fmt::format("http://127.0.0.1:8137/#format=1&bytes={}&scene={}", text.size(), base64url(text));
  if (link.size() > longest_link)
    throw InputError("this scene is too long for a link, which may have 1,000,000 characters. Send its file.");
  return link;
}

std::string Console::value_text(const std::string& path) const {
  const Value value = timeline_.now().get(path);
  const bool is_bare = value.list() != nullptr && value.list()->size() == 1 && lower_case(path) != "warnings";
  const Value& shown = is_bare ? value.list()->front() : value;
  return shown.text() != nullptr ? *shown.text() : to_string(shown);
}

std::vector<std::string> Console::names() const {
  constexpr std::size_t most_of_a_kind = 20;
  Scene scene = timeline_.now().scene();
  std::vector<std::string> paths;
  for (const TableKind& kind : table_kinds()) {
    for (std::size_t index = 0; index < std::min(kind.count(scene), most_of_a_kind) && !kind.key.empty(); ++index) {
      for (const Field& field : kind.fields(scene, index)) {
        if (field.need == Field::synonym || field.key == "name" || !has_meaning(field.key, scene.dimensions)) continue;
        paths.push_back(fmt::format("{}.{}", owner_name(scene, kind, index), field.key));
      }
    }
  }
  for (const SummaryEntry& entry : entries_of(timeline_.now().summary())) {
    if (entry.path() != "step") paths.push_back(entry.path());  // that word is a command; its value is run.step
  }
  return paths;
}

/// For a path that has been refused. People type a key without its owner, or by the name that other programs use.
void Console::refuse_loose_key(const std::string& path, bool is_being_set) const {
  constexpr std::size_t most_offered = 6;
  const KeyPath typed(path);
  const std::string word = lower_case(typed.key);
  const std::vector<std::string> known = names();
  const bool is_known = std::find(known.begin(), known.end(), path) != known.end() || is_top_key(word);
  if (!typed.owner.empty() && (is_known || (word != "damping" && word != "elasticity"))) return;
  const auto offer = [&](const auto& fits) {
    std::vector<std::string> meant;
    for (const std::string& name : known) {
      const KeyPath parts(name);
      if (parts.owner == "units" || number_in_name(parts.owner, "question")) continue;  // their time is not the clock's
      if (!parts.owner.empty() && fits(parts.key) && meant.size() < most_offered) meant.push_back(name);
    }
    if (!meant.empty())
      throw InputError(fmt::format("{} is not a path. Did you mean {}?", excerpt(path), listed(meant)));
  };
  offer([&](const std::string& key) { return may_mean(word, key); });
  if (is_known || !is_being_set) return;
  offer([&](const std::string& key) { return suggestion(word, {key}).starts_with("Did"); });
  throw InputError(fmt::format("there is no value called {}. Type names for a list.", excerpt(path)));
}

}  // namespace carom
