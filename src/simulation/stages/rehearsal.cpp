#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "scene/check.hpp"
#include "scene/keys/key_path.hpp"
#include "setup/entrances.hpp"
#include "setup/placing.hpp"
#include "simulation/ranks/root_rank.hpp"
#include "simulation/stages/director.hpp"
#include "soft/settings.hpp"

// Before a run starts, its stages are gone through for every fault that does not depend on where the bodies will be.

namespace carom {
namespace {

/// The stage's fills must fit in their regions with nothing else there.
void rehearse_fills(const Scene& before, Scene scene, std::size_t stage, void (*while_placing)()) {
  const std::string& name = before.stages[stage].name;
  if (std::none_of(before.fills.begin(), before.fills.end(), [&](const Fill& fill) { return fill.stage == name; }))
    return;
  scene.origins = before.origins;
  scene.bodies.clear();
  scene.springs.clear();
  scene.joints.clear();
  scene.imports.clear();
  scene.bonds.clear();
  // Walls may be elsewhere by then, but a round one may be all that bounds a fill.
  std::erase_if(scene.walls, [](const Wall& wall) { return !is_round(wall); });
  for (std::size_t i = 0; i < scene.fills.size(); ++i) scene.fills[i].stage = before.fills[i].stage == name ? "" : name;
  const auto moves = [](const Wall& wall) {
    return wall.until || wall.velocity != Vec{} || wall.vibrate.amplitude != Vec{};
  };
  if (std::any_of(scene.walls.begin(), scene.walls.end(), moves)) return;
  (void)build_world(scene, 0, while_placing);
}

/// A stiffness that is left to Carom is chosen by the overlaps of the moment, which cannot be known yet.
void rehearse_soft_settings(const Scene& scene, const Setup& setup) {
  Observation start;
  start.frame = setup.frame;
  start.chosen_stiffness = 1;
  start.ledger.max_overlap = infinity;
  (void)soft::choose_settings(scene, setup.world, start);
}

}  // namespace

void Simulation::State::Director::check_setting(const Scene& scene, const Setting& setting) const {
  const std::string path = excerpt(setting.path);
  if (is_result(simulation_, setting.path)) throw InputError(fmt::format("{} is a result, so it cannot be set.", path));
  const KeyPath parts(setting.path);
  const bool is_of_body = state().world->names.find(parts.owner).value_or(none) < state().world->size();
  const Effect effect = effect_of(scene, parts, is_of_body);
  if (effect == Effect::start || effect == Effect::file)
    throw InputError(fmt::format("{} says how the scene starts, so no stage can set it. Move it to its table.", path));
  const bool is_duration = lower_case(parts.owner) == "run" && lower_case(parts.key) == "duration";
  if (effect == Effect::averaging || is_duration)
    throw InputError(fmt::format("{} has no place in set. Give the stage its own {}.", path, lower_case(parts.key)));
  if (effect == Effect::staging) throw InputError(fmt::format("one stage cannot set another's {}.", path));
}

void Simulation::State::Director::check_condition(const Scene& scene, std::size_t stage) {
  const std::optional<Condition> condition = Condition::read(scene.stages[stage].until);
  if (!condition) return;
  const std::string& path = condition->path;
  const auto fault = [&](const std::string& message) {
    refuse(scene, {"stage", stage}, "until", "in until, " + message);
  };
  if (value_since(earlier_mark(), path)) return;
  Value value;
  try {
    value = simulation_.get(path);
  } catch (const InputError& error) {
    fault(error.what());
  }
  if (value.list() != nullptr || (value.empty() && lower_case(path).ends_with(".force")))
    fault(fmt::format("{} is not one number. Choose a component, such as .x.", excerpt(path)));
  // A probe has no values while it is empty.
  if (!lower_case(path).starts_with("probes."))
    fault(fmt::format("{} is not a number in this scene. Choose another path.", excerpt(path)));
}

void Simulation::State::Director::rehearse(std::size_t first) {
  const std::shared_ptr<const Scene> written = state().scene;
  const World& world = *state().world;
  Scene scene = *written;
  scene.origins.clear();
  keep_imported_box(world, scene);
  for (std::size_t index = first; index < written->stages.size(); ++index) {
    check_condition(*written, index);
    const Stage& stage = written->stages[index];
    if (stage.set.empty() && !has_entrants(scene, index)) continue;
    Scene before = scene;
    try {
      for (const Setting& edit : entrances_of(before, index, 0)) scene.set(edit.path, edit.value);
      for (const Setting& setting : stage.set) check_setting(scene, setting);
      (void)change_for(simulation_, before, stage.set, scene);
      if (state().is_divided()) check_divisible(scene, "Leave run.contacts soft, or run without mpirun.");
      Setup setup = revise_world(scene, world, state().observe().frame, state().time);
      add_up(setup.world);
      check_sizes(scene, setup.world, {});
      check_moduli(scene, setup.world, {});
      check_bridges(scene, setup.world);
      if (scene.run.contacts == Contacts::soft && !state().is_divided()) rehearse_soft_settings(scene, setup);
    } catch (const InputError& error) {
      refuse(*written, {"stage", index}, "set", fmt::format("in the stage {}, {}", stage.name, error.what()));
    }
    before.origins = written->origins;
    rehearse_fills(before, scene, index, state().options.while_placing);
  }
}

}  // namespace carom
