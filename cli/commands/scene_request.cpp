#include <fmt/core.h>

#include "cli/commands/commands.hpp"

namespace carom::cli {

void SceneRequest::check_until() const {
  if (until && !(*until >= 0 && std::isfinite(*until))) {
    throw InputError(fmt::format("--until {} will not do: it must be a time, 0 or more.", *until));
  }
}

Scene SceneRequest::load() const {
  check_until();
  if (is_checkpoint(scene)) {
    throw InputError(fmt::format("{0} is a checkpoint, not a scene. To go on from it, say `carom resume {0}`.", scene));
  }
  Scene loaded = load_scene(scene, settings);
  if (!student) return loaded;
  if (loaded.ranges.empty())
    throw InputError(fmt::format("{} is the same for every student. Add a [[range]], or leave --student out.", scene));
  refuse_ranged_settings(loaded);
  return for_student(std::move(loaded), *student);
}

Checkpoint SceneRequest::load_checkpoint(const Options& options) const {
  check_until();
  Checkpoint saved = read_checkpoint(scene, options);
  const std::optional<double> duration = saved.simulation.scene().run.duration;
  for (const std::string& setting : settings) {
    const auto [path, value] = parse_setting(setting);
    vary(saved.simulation, path, value, "--set " + setting);
  }
  saved.itinerary.end = end_after(saved.simulation, saved.itinerary.end, duration);
  return saved;
}

double SceneRequest::end_after(const Simulation& restored, double end, std::optional<double> duration) const {
  if (until) return *until;
  const Scene& now = restored.scene();
  if (now.stages.empty()) return now.run.duration != duration ? now.run.duration.value_or(end) : end;
  // A run that --until cut short goes on through its stages.
  return restored.stage() < now.stages.size() && end == restored.time() ? end_of_stages : end;
}

std::pair<std::string, Value> parse_setting(const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos) {
    throw InputError(fmt::format("--set {}: write it as PATH=VALUE, such as world.drag=0.1.", setting));
  }
  return {setting.substr(0, equals), parse_value(setting.substr(equals + 1))};
}

void SceneRequest::refuse_ranged_settings(const Scene& loaded) const {
  for (const std::string& setting : settings) {
    if (!is_ranged(loaded, setting.substr(0, setting.find('=')))) continue;
    throw InputError(fmt::format(
        "--set {} would be lost, since a [[range]] gives each student that value. Set the range instead, as in "
        "range1.min.",
        setting));
  }
}

Options SceneRequest::options() const { return {.threads = threads, .memory = available_memory()}; }

double SceneRequest::end_of(const Scene& loaded) const {
  if (until) return *until;
  if (!loaded.stages.empty()) return end_of_stages;
  if (loaded.run.duration) return *loaded.run.duration;
  throw InputError(fmt::format("{}: duration is missing. Add [run] with duration = ..., or give --until.", scene));
}

}  // namespace carom::cli
