#include "simulation/stages/director.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "scene/check.hpp"
#include "scene/keys/key_path.hpp"
#include "setup/entrances.hpp"

namespace carom {
namespace {

/// Notes what the scene says now of each key that is about to change for the first time.
void note_replaced(const Scene& scene, const std::vector<Setting>& settings, std::vector<Setting>& replaced) {
  for (const Setting& setting : settings) {
    const KeyPath parts(setting.path);
    const std::string path = parts.owner.empty() ? parts.key : parts.owner + '.' + parts.key;
    if (std::any_of(replaced.begin(), replaced.end(), [&](const Setting& old) { return old.path == path; })) continue;
    if (effect_of(scene, parts, true) == Effect::motion) continue;
    try {
      replaced.push_back({path, scene.get(path)});
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the body of a fill has no keys
    }
  }
}

void admit(Scene& scene, std::size_t stage, double time, std::vector<Setting>& replaced) {
  const std::vector<Setting> entrances = entrances_of(scene, stage, time);
  note_replaced(scene, entrances, replaced);
  const auto origins = scene.origins;
  for (const Setting& edit : entrances) scene.set(edit.path, edit.value);
  scene.origins = origins;
}

/// A table of motion that a stage gives or starts is read from its first row, and not from where the clock has got to.
void rewind_tables(Scene& scene, const Stage& stage, double time, std::vector<Setting>& replaced) {
  for (const Setting& setting : stage.set) {
    const KeyPath parts(setting.path);
    const std::string key = lower_case(parts.key);
    if (time == 0 || (key != "waypoints" && key != "start")) continue;
    const TableId table = key_at(scene, parts).first;
    if (table.kind != "wall") continue;
    Wall& wall = scene.walls[table.index];
    if (waypoints_of(wall).empty() || wall.start >= time) continue;
    note_replaced(scene, {{wall.name + ".start", time}}, replaced);
    wall.start = time;
  }
}

std::string warning_of_unmet(const Stage& stage, std::optional<double> value) {
  const std::string for_hold = stage.hold > 0 ? fmt::format(" for {:g}", stage.hold) : "";
  const std::string last = value ? fmt::format(" The value was last {:.6g}.", *value) : "";
  return fmt::format(
      "the stage {} ran out of time before {} held{}.{} Lengthen its duration of {:g}, or ease its until.", stage.name,
      trimmed(stage.until), for_hold, last, stage.duration);
}

}  // namespace

void Simulation::State::Director::admit_first(Scene& scene, Staging& staging) {
  if (scene.stages.empty()) return;
  admit(scene, 0, 0, staging.replaced);
  staging.averaged_from = scene.stages[0].warmup;
}

void Simulation::State::Director::open() {
  const std::shared_ptr<const Scene> scene = state().scene;
  if (scene->stages.empty()) return;
  rehearse(0);
  try {
    begin();
    attend();
  } catch (const Error& error) {
    refuse(*scene, {"stage", state().staging.present}, "set", error.what());
  }
}

bool Simulation::State::Director::has_entrants(const Scene& scene, std::size_t stage) {
  return !entrances_of(scene, stage, 0).empty();
}

void Simulation::State::Director::begin() {
  const std::shared_ptr<const Scene> before = state().scene;
  const Index index = state().staging.present;
  const Stage& stage = before->stages[index];
  const double time = state().time;
  if (!stage.set.empty() || has_entrants(*before, index)) {
    const std::shared_ptr<const World> world = state().world;
    const std::vector<std::string> earlier = state().solver->warnings();
    std::vector<Setting> replaced = state().staging.replaced;
    Scene revised = *before;
    revised.origins.clear();
    admit(revised, index, time, replaced);
    note_replaced(revised, stage.set, replaced);
    const Change change = change_for(simulation_, *before, stage.set, revised);
    rewind_tables(revised, stage, time, replaced);
    const Scene entered = revised;
    simulation_.state_ = state().revise(std::move(revised), state().held, [&](Setup& setup) {
      setup.world.warnings = world->warnings;
      change(setup);
      add_entrants(*before, entered, index, state().options.while_placing, setup);
    });
    state().staging.replaced = std::move(replaced);

    const std::vector<std::string> lasting = state().solver->warnings();
    for (const std::string& warning : earlier) {
      if (index == 0 || std::find(lasting.begin(), lasting.end(), warning) != lasting.end()) continue;
      state().staging.warnings.push_back(fmt::format("before the stage {}, {}", stage.name, warning));
    }
  }

  State& now = state();
  now.staging.averaged_from = time + stage.warmup;
  now.staging.vigil = {.next_look = stage.until.empty() ? infinity : time};
  now.baseline.warmed_up.reset();
  if (now.staging.averaged_from == time) now.baseline.warmed_up = mark_at(*now.world, now.observe());
  now.summary.reset();
}

void Simulation::State::Director::end(bool is_met) {
  State& now = state();
  Staging& staging = now.staging;
  const Stage& stage = now.scene->stages[staging.present];
  if (!is_met) staging.warnings.push_back(warning_of_unmet(stage, staging.vigil.value));
  if (is_met && !stage.until.empty() && now.time == staging.begun) {
    staging.warnings.push_back(
        fmt::format("the stage {} took no time, since {} held at its start. Change its limit, or give it a hold.",
                    stage.name, trimmed(stage.until)));
  }
  now.summary.reset();
  staging.ended.push_back(std::make_shared<const StageSummary>(
      StageSummary{stage.name, staging.begun, now.time, is_met, entries_of(now.summarise())}));
  ++staging.present;
  staging.begun = now.time;
  staging.vigil = {};
  now.summary.reset();
}

void Simulation::State::Director::attend() {
  while (state().time >= state().staging.next_stop(*state().scene)) {
    const std::shared_ptr<const Scene> scene = state().scene;
    const Stage& stage = scene->stages[state().staging.present];
    if (!state().staging.is_held_up) {
      const bool is_met = !stage.until.empty() && look(stage);
      if (!is_met && state().time < state().staging.deadline(*scene)) return;
      end(is_met || stage.until.empty());
    }
    const Stage* next = state().staging.stage_in(*scene);
    if (next == nullptr) return;
    try {
      state().staging.is_held_up = true;
      begin();
      state().staging.is_held_up = false;
    } catch (const InputError& error) {
      throw StageError(fmt::format("at time {} the stage {} cannot start: {}", state().time, next->name, error.what()));
    }
  }
}

void Simulation::State::Director::restage(Scene revised) {
  check_scene(revised);
  State& now = state();
  if (const double deadline = now.staging.deadline(revised); deadline <= now.time) {
    throw InputError(fmt::format("the stage {} has run for {} already. Give it a longer duration than that.",
                                 revised.stages[now.staging.present].name, now.time - now.staging.begun));
  }
  const auto old = std::exchange(now.scene, std::make_shared<const Scene>(std::move(revised)));
  try {
    rehearse(now.staging.present + 1);
  } catch (const InputError&) {
    now.scene = old;
    throw;
  }
  if (now.staging.deadline(*old) != now.staging.deadline(*now.scene)) now.staging.look_afresh(now.time);
  now.idle_keys.reset();
  now.summary.reset();
}

std::size_t Simulation::stage() const { return state_->staging.present; }

bool Simulation::is_held_up() const { return state_->staging.is_held_up; }

std::optional<double> Simulation::end() const {
  const std::vector<Stage>& stages = scene().stages;
  if (stages.empty()) return scene().run.duration;
  double end = state_->staging.begun;
  for (std::size_t index = stage(); index < stages.size(); ++index) end += stages[index].duration;
  return end;
}

double Simulation::time_of(double goal) const {
  return goal == end_of_stages && !scene().stages.empty() ? std::max(end().value_or(0), time()) : goal;
}

std::vector<double> Simulation::stage_ends() const {
  std::vector<double> ends;
  ends.reserve(stage());
  for (const auto& ended : state_->staging.ended) ends.push_back(ended->end);
  return ends;
}

Scene Simulation::unstaged_scene() const { return state_->staging.unstaged(scene()); }

}  // namespace carom
