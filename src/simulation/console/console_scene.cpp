#include <fmt/core.h>

#include <algorithm>

#include "carom/console.hpp"
#include "math/random.hpp"
#include "scene/keys/fields.hpp"
#include "scene/keys/key_path.hpp"
#include "scene/names.hpp"

// What the console does to its scene, and how it writes it down.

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

std::string quoted_if_needed(const std::string& name) {
  return name.find_first_of(" ;=") == std::string::npos ? name : '"' + name + '"';
}

std::string command_for(const Edit& edit) {
  if (edit.kind == Edit::release) return "release";
  return fmt::format(fmt::runtime(edit.kind == Edit::set ? "{} = {}" : "hold {} {}"), quoted_if_needed(edit.target),
                     to_string(edit.value));
}

/// A body like the last, at rest, under a name that is free.
Body newcomer(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  Body body = scene.bodies.empty() ? Body{} : scene.bodies.back();
  body.velocity = body.spin = {};
  body.fixed = false;
  body.color.clear();
  body.name.clear();
  if (scene.bodies.empty()) body.diameter = simulation.body_count() > 0 ? 2 * simulation.body(0).diameter : 1;
  return body;
}

}  // namespace

Console::Console(Scene scene, std::string text, const Options& options, Host host)
    : options_(options),
      host_(std::move(host)),
      loaded_(scene),
      text_(std::move(text)),
      timeline_(std::move(scene), options) {}

void Console::start(Scene scene) {
  Timeline fresh(std::move(scene), options_);
  // Only the edits that are part of the new start are kept in the script.
  for (const Edit& edit : timeline_.edits()) {
    const bool is_motion =
        edit.kind != Edit::set || effect_of(timeline_.now().scene(), KeyPath(edit.target), true) == Effect::motion;
    if (edit.time <= timeline_.time() && (edit.time == 0 || !is_motion)) preamble_.push_back(command_for(edit));
  }
  if (!timeline_.edits().empty()) preamble_.emplace_back("reset");
  if (preamble_.size() > Timeline::most_edits) preamble_.resize(Timeline::most_edits);
  timeline_ = std::move(fresh);
  goal_.reset();
  scout_.reset();
  ++starts_;
}

void Console::load(Scene scene, std::string text) {
  start(scene);
  loaded_ = std::move(scene);
  text_ = std::move(text);
  preamble_.clear();
}

/// A simulation lets go of its imports' bodies, so they are put back from the scene as it was loaded.
Scene Console::revised_scene() const {
  Scene scene = timeline_.now().scene();
  for (std::size_t i = 0; i < scene.imports.size(); ++i) scene.imports[i].packing = loaded_.imports[i].packing;
  return scene;
}

void Console::reset() { start(revised_scene()); }

void Console::edit(const Edit& edit) {
  if (edit.kind != Edit::set || timeline_.now().is_live(edit.target)) {
    timeline_.edit(edit);
    scout_.reset();
    return;
  }
  Scene scene = revised_scene();
  scene.set(edit.target, edit.value);
  for (std::size_t i = 0; i < scene.imports.size(); ++i) {
    if (scene.imports[i].file != loaded_.imports[i].file || scene.imports[i].columns != loaded_.imports[i].columns)
      throw InputError("an import's file is read when the scene is loaded. Change it in the scene file.");
  }
  for (std::size_t i = 0; i < scene.walls.size(); ++i) {
    if (scene.walls[i].mesh != timeline_.now().scene().walls[i].mesh)
      throw InputError("a mesh's file is read when the scene is loaded. Change it in the scene file.");
  }
  const bool had_moved = timeline_.time() > 0;
  start(std::move(scene));
  preamble_.push_back(command_for(edit));
  if (had_moved) say("That is part of how the scene starts, so it has started again.");
}

void Console::add_body() {
  Scene scene = revised_scene();
  const Simulation& now = timeline_.now();
  scene.bodies.push_back(newcomer(now));
  name_the_unnamed(scene);
  Body& body = scene.bodies.back();

  // It goes anywhere that is clear: in the box, or else among the others.
  const Layout layout = now.layout();
  Vec low;
  Vec high;
  for (int axis = 0; axis < scene.dimensions; ++axis) {
    const auto along = [&](const Body& a, const Body& b) { return a.position[axis] < b.position[axis]; };
    const auto [first, last] = std::minmax_element(scene.bodies.begin(), scene.bodies.end(), along);
    low[axis] = std::isinf(layout.min[axis]) ? first->position[axis] - 3 * body.diameter : layout.min[axis];
    high[axis] = std::isinf(layout.max[axis]) ? last->position[axis] + 3 * body.diameter : layout.max[axis];
  }
  Scene trial = scene;
  trial.fills.clear();
  trial.view = {};
  trial.run.contacts = Contacts::hard;
  Random random(scene.bodies.size());
  for (int attempt = 0; attempt < 200; ++attempt) {
    for (int axis = 0; axis < scene.dimensions; ++axis) {
      body.position[axis] = low[axis] + (high[axis] - low[axis]) * std::round(random.uniform(0, 40)) / 40;
    }
    trial.bodies.back().position = body.position;
    try {
      const Simulation fits(trial, options_);
    } catch (const InputError&) {
      continue;
    }
    start(std::move(scene));
    preamble_.emplace_back("add");
    return;
  }
  throw InputError("there is no clear place for another body. Make room, or add a [[body]] to the scene.");
}

void Console::remove_body(const std::string& name) {
  Scene scene = revised_scene();
  std::size_t index = timeline_.now().body_index(name);
  std::vector<std::string> gone{name};
  if (index < scene.bodies.size()) {
    scene.bodies.erase(scene.bodies.begin() + static_cast<std::ptrdiff_t>(index));
    const auto is_attached = [&](const auto& link) {
      const bool attached = link.from == Spring::End(name) || link.to == Spring::End(name);
      if (attached) gone.insert(gone.end(), {link.name, "joints." + link.name});
      return attached;
    };
    std::erase_if(scene.springs, is_attached);
    std::erase_if(scene.joints, is_attached);
  } else {
    // Fills come last, so they are counted from the end.
    index = timeline_.now().body_count() - index;
    auto fill = scene.fills.rbegin();
    for (; fill != scene.fills.rend() && index > static_cast<std::size_t>(fill->count); ++fill) index -= fill->count;
    if (fill == scene.fills.rend()) throw InputError(fmt::format("{} comes from a file. Remove it there.", name));
    --fill->count;
  }
  const auto is_gone = [&](const std::string& path) {
    return std::find(gone.begin(), gone.end(), KeyPath(path).owner) != gone.end();
  };
  std::erase_if(scene.view.controls, is_gone);
  if (std::any_of(scene.view.graph.begin(), scene.view.graph.end(), is_gone)) scene.view.graph.clear();
  scene.origins.clear();
  start(std::move(scene));
  preamble_.push_back("remove " + quoted_if_needed(name));
}

std::string Console::scene_text() const {
  const std::string text = to_toml(timeline_.now().scene());
  return !text_.empty() && text == to_toml(loaded_) ? text_ : text;
}

std::string Console::url() const {
  const auto has_file = [](const Wall& wall) { return !wall.mesh.empty(); };
  if (!loaded_.imports.empty() || std::any_of(loaded_.walls.begin(), loaded_.walls.end(), has_file)) {
    throw InputError(
        "a link cannot hold an imported file. Use carom lab SCENE --export FILE.html to share this scene.");
  }
  const std::string text = scene_text();
  return fmt::format("{}#format=1&bytes={}&scene={}{}", host_.link_start, text.size(), base64url(text), host_.link_end);
}

std::string Console::script() const {
  std::string text;
  const auto add = [&](const std::string& command) { text += (text.empty() ? "" : "; ") + command; };
  for (const std::string& command : preamble_) add(command);
  double time = 0;
  const auto reach = [&](double later) {
    if (later > time) add(fmt::format("goto {}", time = later));
  };
  if (timeline_.edits_made() > timeline_.edits().size() || preamble_.size() >= Timeline::most_edits)
    throw InputError("there have been too many changes to list. Use url.");
  for (const Edit& edit : timeline_.edits()) {
    if (edit.time > timeline_.time()) break;
    reach(edit.time);
    add(command_for(edit));
  }
  reach(timeline_.time());
  return text.empty() ? "# Nothing has changed yet." : text;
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
        if (field.need == Field::synonym || field.key == "name" || (field.key == "spin" && scene.dimensions == 1))
          continue;
        paths.push_back(fmt::format("{}.{}", owner_name(scene, kind, index), field.key));
      }
    }
  }
  for (const SummaryEntry& entry : entries_of(timeline_.now().summary())) {
    if (entry.path() != "step") paths.push_back(entry.path());  // that word is a command; its value is run.step
  }
  return paths;
}

}  // namespace carom
