#include "scene/mentions.hpp"

#include <algorithm>
#include <utility>

#include "scene/keys/key_path.hpp"
#include "scene/stages.hpp"

namespace carom {
namespace {

/// The text, with each path in braces as `visit` leaves it.
std::string with_holes_visited(std::string text, const std::function<void(std::string&)>& visit) {
  for (std::size_t open = text.find('{'); open != std::string::npos; open = text.find('{', open + 1)) {
    const std::size_t close = text.find_first_of("{} ,", open + 1);
    if (close == std::string::npos || text[close] != '}' || close == open + 1) continue;
    std::string path = text.substr(open + 1, close - open - 1);
    visit(path);
    text.replace(open + 1, close - open - 1, path);
    open += path.size();
  }
  return text;
}

}  // namespace

std::vector<std::string> holes_in(const std::string& text) {
  std::vector<std::string> paths;
  with_holes_visited(text, [&](const std::string& path) { paths.push_back(path); });
  return paths;
}

void rename_mentions(Scene& scene, const std::string& old_name, const std::string& name) {
  const auto rename = [&](std::string& path) {
    const std::string owner = KeyPath(path).owner;
    if (owner == old_name || owner == "joints." + old_name || owner == "walls." + old_name)
      path.replace(path.find(owner) + owner.size() - old_name.size(), old_name.size(), name);
    if (const std::string sink = "sinks." + old_name; owner == sink || owner.starts_with(sink + ".material."))
      path.replace(path.find(sink), sink.size(), "sinks." + name);
    if (const std::string probe = "probes." + old_name; owner == probe || owner == probe + ".stress")
      path.replace(path.find(probe), probe.size(), "probes." + name);
  };
  for (std::string& path : scene.view.graph) rename(path);
  for (std::string& path : scene.view.controls) rename(path);
  for (ValueRange& range : scene.ranges) rename(range.path);
  for (Stage& stage : scene.stages) {
    for (Setting& setting : std::exchange(stage.set, {})) {
      rename(setting.path);
      set_in(stage, setting.path, setting.value);
    }
    std::optional<Condition> condition = Condition::read(stage.until);
    if (!condition) continue;
    const std::string was = condition->path;
    rename(condition->path);
    stage.until.replace(stage.until.find(was), was.size(), condition->path);
  }
  for (Question& question : scene.questions) {
    question.ask = with_holes_visited(question.ask, rename);
    rename(question.answer);
    rename(question.when);
    for (std::string& path : question.hide) rename(path);
  }
}

void drop_mentions(Scene& scene, const std::function<bool(const std::string&)>& is_lost) {
  const auto has_lost = [&](const std::vector<std::string>& paths) {
    return std::any_of(paths.begin(), paths.end(), is_lost);
  };
  std::erase_if(scene.view.controls, is_lost);
  if (has_lost(scene.view.graph)) scene.view.graph.clear();
  std::erase_if(scene.ranges, [&](const ValueRange& range) { return is_lost(range.path); });
  std::erase_if(scene.questions, [&](const Question& question) {
    return is_lost(question.answer) || (!question.when.empty() && is_lost(question.when)) ||
           has_lost(holes_in(question.ask));
  });
  for (Question& question : scene.questions) std::erase_if(question.hide, is_lost);
  for (Stage& stage : scene.stages) {
    std::erase_if(stage.set, [&](const Setting& setting) { return is_lost(setting.path); });
    if (const auto condition = Condition::read(stage.until); !condition || !is_lost(condition->path)) continue;
    stage.until.clear();
    stage.hold = 0;
  }
}

}  // namespace carom
