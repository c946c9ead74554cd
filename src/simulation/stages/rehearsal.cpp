#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "scene/check.hpp"
#include "scene/feeds.hpp"
#include "scene/keys/key_path.hpp"
#include "setup/entrances.hpp"
#include "setup/moved_box.hpp"
#include "setup/placing.hpp"
#include "simulation/ranks/root_rank.hpp"
#include "simulation/stages/director.hpp"
#include "soft/settings.hpp"

// Before a run starts, its stages are gone through for every fault that does not depend on where the bodies will be.

namespace carom {
namespace {

/// A stage's fills must fit in their regions with nothing else there.
void rehearse_fills(Scene scene, void (*while_placing)()) {
  // Walls may be elsewhere by then, but a round one may be all that bounds a fill.
  std::erase_if(scene.walls, [](const Wall& wall) { return !is_round(wall); });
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

/// Whether a setting may give a value to a result that has none without it.
bool may_bring_results(const Setting& setting) {
  const std::string key = lower_case(KeyPath(setting.path).key);
  constexpr std::array<std::string_view, 7> keys{"contacts", "boundary",         "strain_rate", "shear_rate",
                                                 "pressure", "wear_coefficient", "force"};
  return key.starts_with("rotate.") || std::find(keys.begin(), keys.end(), key) != keys.end();
}

}  // namespace

void Simulation::State::Director::check_setting(const Scene& scene, const Setting& setting) const {
  const std::string path = excerpt(setting.path);
  if (is_result(simulation_, setting.path)) throw InputError(fmt::format("{} is a result, so it cannot be set.", path));
  const KeyPath parts(setting.path);
  const bool is_of_body = state().world->names.find(parts.owner).value_or(none) < state().world->size();
  const Effect effect = effect_of(scene, parts, is_of_body);
  if (effect == Effect::start) refuse_retiming_of_open_pour(scene, parts);
  if (effect == Effect::start || effect == Effect::file)
    throw InputError(fmt::format("{} says how the scene starts, so no stage can set it. Move it to its table.", path));
  const bool is_duration = lower_case(parts.owner) == "run" && lower_case(parts.key) == "duration";
  if (effect == Effect::averaging || is_duration)
    throw InputError(fmt::format("{} has no place in set. Give the stage its own {}.", path, lower_case(parts.key)));
  if (effect == Effect::staging) throw InputError(fmt::format("one stage cannot set another's {}.", path));
}

void Simulation::State::Director::check_condition(const Scene& scene, std::size_t stage, bool is_as_now) {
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
  // A probe has no values while it is empty, and a stage's settings may bring others about.
  if (!value.empty() || (is_as_now && !lower_case(path).starts_with("probes.")))
    fault(fmt::format("{} is not a number in this scene. Choose another path.", excerpt(path)));
}

void Simulation::State::Director::rehearse(std::size_t first) {
  const std::shared_ptr<const Scene> written = state().scene;
  const World& world = *state().world;
  Scene scene = *written;
  scene.origins.clear();
  keep_imported_box(world, scene);
  bool may_have_other_box = world.has_moved_box || world.deformation.moves();
  bool is_as_now = true;
  for (std::size_t index = first; index < written->stages.size(); ++index) {
    const Stage& stage = written->stages[index];
    const bool changes = !stage.set.empty() || has_entrants(scene, index);
    is_as_now =
        is_as_now && !has_entrants(scene, index) && std::none_of(stage.set.begin(), stage.set.end(), may_bring_results);
    check_condition(*written, index, is_as_now);
    if (!changes) continue;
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
    const auto fills = fills_alone(before, scene, index);
    if (fills && !may_have_other_box) rehearse_fills(*fills, state().options.while_placing);
    may_have_other_box = may_have_other_box || deformation_of(scene).moves();
  }
}

}  // namespace carom
