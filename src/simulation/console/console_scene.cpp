#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>
#include <tuple>

#include "carom/console.hpp"
#include "carom/rewrite.hpp"
#include "math/rotation.hpp"
#include "scene/check.hpp"
#include "scene/keys/key_path.hpp"
#include "simulation/console/script.hpp"
#include "simulation/console/trial.hpp"
#include "simulation/restarted_joints.hpp"

// What the console does to its scene. An edit changes the run from now on, and also the scene that `reset` will start.
// A setting always does that, even from a future that has been left. For a body's motion, see `plan_motion`.

namespace carom {
namespace {

/// The body that an edit is about, if any.
std::optional<std::size_t> body_of(const Edit& edit, const Simulation& simulation) {
  try {
    return simulation.body_index(edit.kind == Edit::set ? KeyPath(edit.target).owner : edit.target);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool is_setting(const Edit& edit, const Simulation& simulation) {
  return edit.kind == Edit::set &&
         !(effect_of(simulation.scene(), KeyPath(edit.target), true) == Effect::motion && body_of(edit, simulation));
}

/// A body of a fill or an import has no table that could record a change to it.
bool is_of_unlisted_body(const Edit& edit, const Simulation& simulation) {
  const std::optional<std::size_t> body = body_of(edit, simulation);
  return body && *body >= simulation.scene().bodies.size();
}

/// The last value of each setting that is made after the present, other than `path`, in order.
std::vector<Edit> settings_ahead(const Timeline& timeline, const std::string& path) {
  std::vector<Edit> settings;
  std::set<std::string> seen{path};
  for (std::size_t i = timeline.edits().size(); i > timeline.edits_made() - timeline.edits_forgotten(); --i) {
    const Edit& edit = timeline.edits()[i - 1];
    if (edit.kind == Edit::set && seen.insert(edit.target).second && is_setting(edit, timeline.now()))
      settings.insert(settings.begin(), edit);
  }
  return settings;
}

/// A run may have been recorded in mid-burn, and nobody holds its key now.
void end_burn(std::vector<Edit>& edits, double time) {
  const auto last = std::find_if(edits.rbegin(), edits.rend(), std::mem_fn(&Edit::is_of_thrusters));
  if (last != edits.rend() && last->kind == Edit::fire)
    edits.push_back({.kind = Edit::coast, .time = std::max(time, edits.back().time)});
}

/// The hold that a release ends.
Edit last_hold(const Timeline& timeline) {
  const auto found = std::find_if(timeline.edits().rbegin(), timeline.edits().rend(),
                                  [](const Edit& edit) { return edit.kind == Edit::hold; });
  return found == timeline.edits().rend() ? Edit{} : *found;
}

double angle_in(const Body& body) { return body.angle.value_or(0); }
double angle_in(const BodyState& body) { return body.angle; }
Quaternion orientation_in(const Body& body) { return normalised(body.orientation.value_or(Quaternion{})); }
Quaternion orientation_in(const BodyState& body) { return body.orientation; }

template <class Source>
bool is_oriented_as(const Source& source, const Body& body) {
  return body.shape_name.empty() || orientation_in(source) == orientation_in(body);
}

template <class Source>
void copy_motion(const Source& source, Body& body) {
  if (angle_in(source) != angle_in(body)) body.angle = angle_in(source);
  if (!is_oriented_as(source, body)) body.orientation = orientation_in(source);
  body.position = source.position;
  body.velocity = body.fixed ? Vec{} : source.velocity;
  body.spin = body.fixed ? Vec{} : source.spin;
}

bool start_alike(const Scene& one, const Scene& other) {
  return std::equal(one.bodies.begin(), one.bodies.end(), other.bodies.begin(), other.bodies.end(),
                    [](const Body& a, const Body& b) {
                      return a.position == b.position && angle_in(a) == angle_in(b) && is_oriented_as(a, b) &&
                             a.velocity == b.velocity && a.spin == b.spin;
                    });
}

/// The listed bodies start as they are in a simulation of the same scene.
void start_as(const Simulation& simulation, Scene& scene) {
  bool has_moved = simulation.time() > 0;
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    has_moved = has_moved || scene.bodies[i].position != simulation.body(i).position ||
                angle_in(scene.bodies[i]) != simulation.body(i).angle ||
                !is_oriented_as(simulation.body(i), scene.bodies[i]);
    copy_motion(simulation.body(i), scene.bodies[i]);
  }
  if (has_moved) refasten(simulation, scene);
}

/// Gives a revised scene the start that was set up before a setting was changed. Returns why it cannot, if so.
std::optional<std::string> keep_set_up(const Scene& planned, const Edit& setting, Scene& revised,
                                       const Options& options) {
  for (std::size_t i = 0; i < revised.bodies.size(); ++i) copy_motion(planned.bodies[i], revised.bodies[i]);
  if (planned.joints.empty() && planned.springs.empty()) return fault_in_start(revised, options);
  try {
    Simulation trial = trial_of(planned, options);
    trial.set(setting.target, setting.value);
    start_as(trial, revised);
    refasten(trial, revised);
  } catch (const InputError& error) {
    return error.what();
  }
  return fault_in_start(revised, options);
}

}  // namespace

Console::Console(Scene scene, std::string text, const Options& options, Host host)
    : options_(options),
      host_(std::move(host)),
      loaded_(scene),
      timeline_(std::move(scene), options),
      planned_(revised_scene()),
      first_{std::move(text)},
      next_(first_) {}

Console::Console(Simulation outset, const Options& options, Host host)
    : options_(options),
      host_(std::move(host)),
      loaded_(outset.scene()),
      timeline_(outset),
      planned_(loaded_),
      outset_(std::move(outset)) {}

/// The settings that have been made since are made again there.
void Console::return_to_outset() {
  if (!outset_) return;
  Timeline afresh(*outset_);
  for (const Edit& edit : timeline_.edits()) {
    if (is_setting(edit, timeline_.now())) afresh.edit(edit);
  }
  timeline_ = std::move(afresh);
  goals_.clear();
  scout_.reset();
  ++counts_.timelines;
  ++counts_.changes;
}

void Console::refuse_after_outset() const {
  if (!outset_) return;
  throw InputError(
      "that changes how the scene starts, and this run goes on from a checkpoint. Write a scene that names it in "
      "run.from.");
}

/// A simulation lets go of its imports' bodies, so they are put back from the scene as it was loaded.
Scene Console::revised_scene() const {
  Scene scene = timeline_.coasting_scene();
  for (std::size_t i = 0; i < scene.imports.size(); ++i) scene.imports[i].packing = loaded_.imports[i].packing;
  scene.parent = loaded_.parent;
  return scene;
}

Console::Start Console::start_of(const Scene& scene, std::string script) const {
  return {next_.text.empty() ? "" : rewrite_scene(next_.text, planned_, scene), std::move(script)};
}

void Console::begin(Scene scene, Start start) {
  timeline_ = Timeline(std::move(scene), options_);
  first_ = next_ = std::move(start);
  goals_.clear();
  scout_.reset();
  ++counts_.timelines;
  ++counts_.changes;
}

void Console::load(Scene scene, std::string text) {
  begin(scene, {std::move(text)});
  outset_.reset();
  loaded_ = std::move(scene);
  planned_ = revised_scene();
  ++counts_.loads;
  ++counts_.starts;
}

void Console::start_again(Scene scene, const std::string& command) {
  refuse_after_outset();
  Start start = start_of(scene, followed_by(next_.script, command));
  begin(std::move(scene), std::move(start));
  planned_ = revised_scene();
  ++counts_.starts;
}

void Console::reset() {
  if (outset_) {
    return_to_outset();
  } else {
    begin(planned_, next_);
  }
  ++counts_.starts;
}

void Console::restore(Start first, Start next, std::vector<Edit> edits, double time, double latest) {
  end_burn(edits, latest);
  Scene planned = parse_scene(next.text);
  use_only_material(planned);
  if (first.text != first_.text || !timeline_.can_replace_edits(edits)) {
    Scene scene = parse_scene(first.text);
    begin(scene, first);
    loaded_ = std::move(scene);
    ++counts_.starts;
  }
  timeline_.replace_edits(edits);
  planned_ = std::move(planned);
  first_ = std::move(first);
  next_ = std::move(next);
  ++counts_.changes;
  cancel();
  if (latest > timeline_.latest()) go_to(latest);
  go_to(time);
}

void Console::edit(const Edit& edit) {
  const Simulation& now = timeline_.now();
  // Thrusters are only play, and leave the scene as it is written.
  if (edit.is_of_thrusters()) {
    if (edit.kind == Edit::fire) edit_timeline(edit);
    if (edit.kind == Edit::coast && timeline_.coast()) ++counts_.changes;
    return;
  }
  if (edit.kind == Edit::set && edit.target == "bodies" && now.body_count() == now.scene().bodies.size()) {
    set_body_count(edit.value);
    return;
  }
  if (edit.kind == Edit::set && !now.is_live(edit.target)) {
    edit_start(edit);
    return;
  }
  if (edit.kind == Edit::release && !now.is_holding()) return;
  const bool has_set_up = !start_alike(planned_, now.scene());
  edit_timeline(edit);
  if (outset_) {
    planned_ = revised_scene();
    return;
  }

  if (is_setting(edit, now)) {
    plan_setting(edit, has_set_up);
  } else if (!is_of_unlisted_body(edit.kind == Edit::release ? last_hold(timeline_) : edit, now)) {
    plan_motion(edit);
  }
  if (now.time() == 0 && !now.is_holding()) absorb_edits();
}

/// The edit ends the future, so the settings that were made there are made now.
void Console::edit_timeline(const Edit& edit) {
  std::vector<Edit> settings = settings_ahead(timeline_, edit.target);
  timeline_.edit(edit);
  if (!settings.empty() && edit.kind == Edit::set) settings.push_back(edit);  // one of them may be its synonym
  for (const Edit& setting : settings) {
    try {
      timeline_.edit(setting);
    } catch (const InputError& error) {
      say(fmt::format("{} was set at a later time, and cannot be now: {}", setting.target, error.what()));
    }
  }
  scout_.reset();
  ++counts_.changes;
}

void Console::plan_setting(const Edit& edit, bool has_set_up) {
  Scene scene = revised_scene();
  std::string script = next_.script;
  if (has_set_up) {
    if (const auto fault = keep_set_up(planned_, edit, scene, options_)) {
      say(fmt::format("The scene can no longer start as it was set up, so it has its old start again: {}", *fault));
      scene = revised_scene();
      script = followed_by(script_to_present(first_.script, timeline_), "reset");
    }
  }
  next_ = start_of(scene, followed_by(std::move(script), command_for(edit)));
  planned_ = std::move(scene);
}

/// While the clock stands, the user is arranging a moment, and all of it is kept. While it runs, a value that is set is
/// kept alone, and a drag is only play.
void Console::plan_motion(const Edit& edit) {
  try {
    if (timeline_.time() == 0 || (host_.keeps_set_ups && !playing)) {
      plan_set_up();
    } else if (host_.keeps_set_ups && edit.kind == Edit::set) {
      Scene scene = planned_;
      if (scene.joints.empty()) {
        scene.set(edit.target, edit.value);
      } else {
        Simulation trial = trial_of(scene, options_);  // which moves what is joined to the body
        trial.set(edit.target, edit.value);
        start_as(trial, scene);
      }
      plan_start(std::move(scene), followed_by(next_.script, command_for(edit)));
    }
  } catch (const InputError& error) {
    if (edit.kind != Edit::hold) say(error.what());
  }
}

void Console::plan_set_up() {
  // Settings that still lie ahead are in the plan, and not in the present scene.
  Scene scene = planned_;
  start_as(timeline_.now(), scene);
  std::string script = script_to_present(first_.script, timeline_);
  if (timeline_.time() > 0 || timeline_.now().is_holding()) script = followed_by(std::move(script), "keep; reset");
  for (const Edit& setting : settings_ahead(timeline_, ""))
    script = followed_by(std::move(script), command_for(setting));
  plan_start(std::move(scene), std::move(script));
}

void Console::plan_start(Scene scene, std::string script) {
  if (const auto fault = fault_in_start(scene, options_))
    throw InputError(fmt::format("the scene could not start like this, so it keeps its old start: {}", *fault));
  next_ = start_of(scene, std::move(script));
  planned_ = std::move(scene);
}

void Console::keep() {
  refuse_after_outset();
  plan_set_up();
  ++counts_.changes;
}

/// What is done before time moves is no work on the scene: it is how the scene starts.
void Console::absorb_edits() {
  const auto is_unrecorded = [&](const Edit& edit) { return is_of_unlisted_body(edit, timeline_.now()); };
  if (std::any_of(timeline_.edits().begin(), timeline_.edits().end(), is_unrecorded)) return;
  try {
    begin(planned_, next_);
  } catch (const InputError&) {
    return;  // the run can go on even so, and `reset` will say what is wrong
  }
}

void Console::edit_start(const Edit& edit) {
  Scene scene = planned_;
  scene.set(edit.target, edit.value);
  if (scene.run.from != planned_.run.from)
    throw InputError("the checkpoint is read when the scene is loaded. Change it in the scene file.");
  for (std::size_t i = 0; i < scene.imports.size(); ++i) {
    if (scene.imports[i].file != loaded_.imports[i].file || scene.imports[i].columns != loaded_.imports[i].columns)
      throw InputError("an import's file is read when the scene is loaded. Change it in the scene file.");
  }
  for (std::size_t i = 0; i < scene.walls.size(); ++i) {
    if (scene.walls[i].mesh != planned_.walls[i].mesh)
      throw InputError("a mesh's file is read when the scene is loaded. Change it in the scene file.");
  }
  const auto source_of = [](const NamedShape& shape) {
    return std::tie(shape.file, shape.mesh, shape.scale, shape.count);
  };
  for (std::size_t i = 0; i < scene.shapes.size(); ++i) {
    if (source_of(scene.shapes[i]) != source_of(planned_.shapes[i]))
      throw InputError("a shape's file is read when the scene is loaded. Change it in the scene file.");
  }
  const bool had_moved = timeline_.time() > 0;
  start_again(std::move(scene), command_for(edit));
  if (had_moved) say("That is part of how the scene starts, so it has started again.");
}

}  // namespace carom
