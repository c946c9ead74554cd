#include <fmt/core.h>

#include <cmath>

#include "commands.hpp"

namespace carom::cli {
namespace {

/// Whether the path has that value now, however it is spelled.
bool is_set_already(const Simulation& simulation, const std::string& path, const Value& value) {
  try {
    Scene scene = simulation.scene();
    scene.set(path, value);
    return to_string(scene.get(path)) == to_string(simulation.get(path));
  } catch (const InputError&) {
    return false;
  }
}

/// An edit starts the solver afresh, so one that changes nothing is left out. The options that began a run can then be
/// given again.
void edit(Simulation& simulation, const std::string& option, const std::string& path, const Value& value) {
  try {
    if (!is_set_already(simulation, path, value)) simulation.set(path, value);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", option, error.what()));
  }
}

void edit_as_asked(Simulation& simulation, const RunRequest& request) {
  for (const std::string& setting : request.source.settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) {
      throw InputError(fmt::format("--set {}: write it as PATH=VALUE, such as world.drag=0.1.", setting));
    }
    edit(simulation, "--set " + setting, setting.substr(0, equals), parse_value(setting.substr(equals + 1)));
  }
  if (!request.contacts.empty()) edit(simulation, "--contacts", "run.contacts", request.contacts);
}

/// What is asked for now, and for the rest what the run had.
Outputs outputs_to_continue(Outputs asked, const Outputs& had) {
  for (const auto file :
       {&Outputs::final, &Outputs::events, &Outputs::series, &Outputs::trajectory, &Outputs::plot, &Outputs::movie}) {
    if ((asked.*file).empty()) asked.*file = had.*file;
  }
  if (!asked.every) asked.every = had.every;
  if (asked.watch.empty()) asked.watch = had.watch;
  return asked;
}

}  // namespace

int resume(RunRequest request) {
  const std::string file = request.source.scene;
  request.source.check_until();
  auto [simulation, itinerary] = read_checkpoint(file, request.options());
  request.outputs = outputs_to_continue(request.outputs, outputs_of(itinerary.bookmark, file));
  if (request.checkpoint.empty()) {
    request.checkpoint = file;
  } else {
    check_apart({}, request.outputs, "the checkpoint", file);
  }

  const std::optional<double> duration = simulation.scene().run.duration;
  edit_as_asked(simulation, request);
  const std::optional<double> new_duration = simulation.scene().run.duration;
  if (new_duration && new_duration != duration) itinerary.end = *new_duration;
  itinerary.end = request.source.until.value_or(itinerary.end);
  if (itinerary.end < simulation.time()) {
    throw InputError(fmt::format("{} is at time {}, which is past the end at {}. Give a later --until.", file,
                                 simulation.time(), itinerary.end));
  }
  if (itinerary.end == simulation.time() && !request.source.until) {
    fmt::print(stderr, "carom: {} is at its end already, at time {}. A later --until goes on.\n", file, itinerary.end);
  }
  if (request.checkpoint_every) itinerary.every = request.checkpoint_every;
  if (request.source.threads > 0) itinerary.threads = request.source.threads;
  return run_to_end(simulation, request, itinerary, file);
}

}  // namespace carom::cli
