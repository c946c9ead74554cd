#include "io/output/formats/restarted_stages.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "base/text.hpp"
#include "scene/keys/key_path.hpp"
#include "scene/mentions.hpp"
#include "scene/stages.hpp"
#include "simulation/check_lesson.hpp"

namespace carom {
namespace {

void set_clock_back(Stage& stage, double by) {
  for (Setting& setting : stage.set) {
    const std::string key = lower_case(KeyPath(setting.path).key);
    if (const double* time = setting.value.number(); time != nullptr && (key == "start" || key == "until"))
      setting.value = std::max(*time - by, 0.0);
  }
}

/// Whether a result is counted from the start of a run.
bool is_cumulative(const KeyPath& path) {
  const std::string owner = lower_case(path.owner);
  const std::string group = owner.substr(0, owner.find('.'));
  const std::map<std::string_view, std::string_view> keys{
      {"", " time steps collisions wall_collisions removed removed_mass broken_bonds "},
      {"box", " strain shear_strain "},
      {"energy", " work dissipated necks bridges breakage "},
      {"fills", " count mass "},
      {"probes", " entered left "},
      {"sinks", " mass "},
      {"walls", " impulse angular_impulse displacement work wear "}};
  const auto found = keys.find(group);
  return found != keys.end() && found->second.find(' ' + lower_case(path.key) + ' ') != std::string_view::npos;
}

void count_condition_afresh(const Simulation& simulation, Stage& stage) {
  const std::optional<Condition> condition = Condition::read(stage.until);
  if (!condition || !is_cumulative(KeyPath(condition->path))) return;
  const std::optional<double> so_far = lone_number(simulation.get(condition->path));
  if (so_far.value_or(0) == 0) return;
  stage.until = fmt::format("{} {}{} {}", condition->path, condition->is_above ? '>' : '<',
                            condition->takes_limit ? "=" : "", condition->limit - so_far.value_or(0));
}

/// A loaded wall's `velocity` now holds the speed of its slide, which must not outlast its force.
void stop_slide_with_force(const Scene& old, const Wall& wall, std::vector<Stage>& stages) {
  const std::string velocity = wall.name + ".velocity";
  for (Stage& stage : stages) {
    const auto is_of_velocity = [&](const Setting& setting) { return setting.path.starts_with(velocity); };
    if (std::ranges::any_of(stage.set, is_of_velocity)) return;
    Scene trial;
    trial.dimensions = old.dimensions;
    trial.walls = {{.name = wall.name, .force = wall.force}};
    for (const Setting& setting : stage.set) {
      if (setting.path.starts_with(wall.name + ".force")) trial.set(setting.path, setting.value);
    }
    if (norm(cross(trial.walls[0].force, wall.force)) == 0 && trial.walls[0].force != Vec{}) continue;
    set_in(stage, velocity, old.get(velocity));
    return;
  }
}

}  // namespace

void restart_stages(const Simulation& simulation, Scene& scene) {
  if (scene.stages.empty()) return;
  const double last_duration = scene.stages.back().duration;
  scene.stages.erase(scene.stages.begin(), scene.stages.begin() + static_cast<std::ptrdiff_t>(simulation.stage()));
  if (scene.stages.empty()) {
    scene.run.duration = last_duration;
    return;
  }
  Stage& present = scene.stages.front();
  const double elapsed = simulation.time() - (simulation.stage() > 0 ? simulation.stage_ends().back() : 0);
  if (!simulation.is_held_up()) present.set.clear();  // the scene has them by now
  present.duration = std::max(present.duration - elapsed, 1e-12 * present.duration);
  present.warmup = std::clamp(present.warmup - elapsed, 0.0, present.duration);
  present.hold = std::min(present.hold, present.duration);
  for (Stage& stage : scene.stages) {
    set_clock_back(stage, simulation.time());
    count_condition_afresh(simulation, stage);
  }
  for (const Wall& wall : simulation.scene().walls) {
    if (wall.force != Vec{} && wall.stage.empty()) stop_slide_with_force(simulation.scene(), wall, scene.stages);
  }
}

std::vector<std::size_t> ends_of_fills(const Simulation& simulation) {
  const Scene& scene = simulation.scene();
  std::vector<std::size_t> order(scene.fills.size());
  std::iota(order.begin(), order.end(), 0);
  if (!scene.stages.empty()) {  // bodies are numbered as they come into being
    const std::vector<Fill> written = simulation.unstaged_scene().fills;
    std::ranges::stable_sort(order, {}, [&](std::size_t fill) {
      const auto found = std::ranges::find(scene.stages, written[fill].stage, &Stage::name);
      return found == scene.stages.end() ? 0 : found - scene.stages.begin();
    });
  }
  std::vector<std::size_t> ends(order.size());
  std::size_t end = simulation.body_count();
  for (auto fill = order.rbegin(); fill != order.rend(); ++fill) {
    if (!scene.fills[*fill].stage.empty()) continue;
    ends[*fill] = end;
    end -= simulation.fill_count(*fill);
  }
  return ends;
}

void renumber_fills_in(std::vector<Stage>& stages, const std::vector<std::size_t>& kept, std::size_t count) {
  Scene holder;
  holder.stages = std::move(stages);
  for (std::size_t fill = 0; fill < count && !holder.stages.empty(); ++fill) {
    const auto place = std::ranges::find(kept, fill);
    for (const char* prefix : {"fill", "fills.fill"}) {
      const std::string name = fmt::format("{}{}", prefix, fill + 1);
      if (place != kept.end()) {
        rename_mentions(holder, name, fmt::format("{}{}", prefix, place - kept.begin() + 1));
      } else {
        drop_mentions(holder, [&](const std::string& path) { return lower_case(KeyPath(path).owner) == name; });
      }
    }
  }
  stages = std::move(holder.stages);
}

}  // namespace carom
