#include <strings.h>

#include <algorithm>

#include "cli/commands/commands.hpp"

namespace carom::cli {
namespace {

void check_contacts_are_not_varied(const std::vector<std::string>& vary) {
  for (const std::string& typed : vary) {
    if (strcasecmp(typed.substr(0, typed.find_first_of(" =")).c_str(), "run.contacts") != 0) continue;
    throw InputError("--contacts and --vary run.contacts disagree. Drop one.");
  }
}

}  // namespace

void StudyRequest::recover_scene_from(std::vector<std::string>& words) {
  const std::vector<BuiltInScene>& scenes = built_in_scenes();
  const auto found = std::find_if(words.begin(), words.end(), [&](const std::string& word) {
    if (word.ends_with(".toml") || is_checkpoint(word)) return word.find('=') == std::string::npos;
    return std::any_of(scenes.begin(), scenes.end(), [&](const BuiltInScene& known) { return known.name == word; });
  });
  if (found == words.end() || source.scene != scenes.front().name) return;
  source.scene = *found;
  words.erase(found);
}

Scene StudyRequest::load() const {
  Scene scene = source.load();
  if (contacts.empty()) return scene;
  scene.set("run.contacts", contacts, "--contacts");
  check_contacts_are_not_varied(vary);
  return scene;
}

Checkpoint StudyRequest::load_checkpoint() const {
  Checkpoint saved = source.load_checkpoint(source.options());
  if (contacts.empty()) return saved;
  check_contacts_are_not_varied(vary);
  carom::vary(saved.simulation, "run.contacts", contacts, "--contacts");
  return saved;
}

}  // namespace carom::cli
