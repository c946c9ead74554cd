#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "cli/commands/checkpoints.hpp"
#include "cli/commands/commands.hpp"
#include "cli/describe.hpp"
#include "cli/parallel/mpi_environment.hpp"
#include "cli/terminal.hpp"

namespace carom::cli {
namespace {

/// A table on standard output has it to itself.
void print_summary(const Simulation& simulation, const RunRequest& request) {
  std::FILE* const stream = request.outputs.has_standard_output() ? stderr : stdout;
  if (!request.json) {
    fmt::print(stream, "{}", describe(simulation, request.outputs.watch));
    return;
  }
  std::vector<SummaryEntry> watched;
  watched.reserve(request.outputs.watch.size());
  for (const std::string& path : request.outputs.watch) watched.push_back({{"watched", path}, simulation.get(path)});
  fmt::print(stream, "{}\n", to_json(simulation.summary(), watched));
}

/// A condition may end a stage sooner, so the time left is then only a bound.
void show_progress(const Simulation& simulation, double end, ProgressBar& progress) {
  const std::vector<Stage>& stages = simulation.scene().stages;
  const auto rest = stages.begin() + static_cast<std::ptrdiff_t>(simulation.stage());
  const std::string label = rest == stages.end() ? "time" : rest->name + ", time";
  progress.show(simulation.time(), end, label.c_str(),
                std::any_of(rest, stages.end(), [](const Stage& stage) { return !stage.until.empty(); }));
}

/// Reports a failure to write, and returns false, so that one lost result does not take the others with it.
template <class Job>
bool succeeds(const Job& job) {
  try {
    job();
    return true;
  } catch (const RunError& error) {
    fmt::print(stderr, "carom: {}\n", error.what());
    return false;
  }
}

}  // namespace

Options RunRequest::options() const {
  Options options = source.options();
  options.record_events = !outputs.events.empty();
  options.ranks = MpiEnvironment::ranks();
  // The bodies are shared among the machines, but at first rank 0 holds about a third of each.
  options.memory *= std::min(MpiEnvironment::machines(), 3);
  return options;
}

int run(const RunRequest& request) {
  Scene scene = request.source.load();
  if (!request.contacts.empty()) scene.set("run.contacts", request.contacts, "--contacts");
  if (!request.outputs.walls.empty() && scene.run.contacts == Contacts::soft) map_all_walls(scene);
  // The run may be resumed from another folder, and must still keep clear of its inputs.
  if (!request.checkpoint.empty() && !scene.file.empty()) scene.file = std::filesystem::absolute(scene.file);
  Simulation simulation(std::move(scene), request.options());
  const double end = request.source.end_of(simulation.scene());
  return run_to_end(simulation, request, {end, request.checkpoint_every, request.source.threads});
}

int run_to_end(Simulation& simulation, const RunRequest& request, const Itinerary& itinerary,
               const std::string& kept_in) {
  if (request.outputs.every && !request.outputs.has_samples()) {
    throw InputError("--every spaces rows and frames. Add --series, --trajectory, --plot or --movie.");
  }
  if (request.outputs.cell && request.outputs.fields.empty())
    throw InputError("--cell sizes the grid of the fields. Add --fields FILE.pvd.");
  if (!request.outputs.against.empty() && request.outputs.plot.empty())
    throw InputError("--against chooses the x axis of a plot. Add --plot FILE.svg.");
  const auto end = [&] { return simulation.time_of(itinerary.end); };
  catch_interrupts();
  Checkpointer checkpoints(request.checkpoint, itinerary, simulation, request.outputs, kept_in);
  Recorder recorder(simulation, request.outputs, itinerary.end, itinerary.bookmark, kept_in);
  // What is known at the start is said at the start, before a long run is wasted.
  const std::vector<std::string> early_warnings = simulation.warnings();
  for (const std::string& warning : early_warnings) fmt::print(stderr, "carom: warning: {}\n", warning);
  // A variant inherits the recording of events, but not their file.
  const bool drops_events = request.outputs.events.empty() && !outputs_of(itinerary.bookmark).events.empty();
  std::string hold_up;
  try {
    ProgressBar progress;
    while (!is_interrupted()) {
      recorder.advance(checkpoints.next());
      if (drops_events) simulation.take_events();
      if (simulation.time() == end()) break;
      if (checkpoints.is_due()) checkpoints.write(recorder);
      show_progress(simulation, end(), progress);
    }
  } catch (const StageError& error) {
    hold_up = error.what();
  }
  const Summary summary = simulation.summary();
  const bool is_at_end = simulation.time() == end() && hold_up.empty();
  std::string partial_files;
  const bool is_saved = succeeds([&] { checkpoints.write(recorder); });
  const bool is_written = succeeds([&] {
    if (is_at_end && summary.balanced) {
      recorder.finish();
    } else {
      partial_files = recorder.finish_without_replacing();
    }
  });

  for (const std::string& warning : summary.warnings) {
    const bool is_new = std::find(early_warnings.begin(), early_warnings.end(), warning) == early_warnings.end();
    if (is_new) fmt::print(stderr, "carom: warning: {}\n", warning);
  }
  print_summary(simulation, request);
  if (!partial_files.empty()) fmt::print(stderr, "{}\n", partial_files);
  if (!hold_up.empty()) {
    fmt::print(stderr, "carom: {}\n", hold_up);
    if (is_saved && !request.checkpoint.empty())
      fmt::print(stderr, "To go on: carom resume {} --set PATH=VALUE\n", request.checkpoint);
  }
  if (!is_saved || !is_written || !hold_up.empty()) return status::failed;
  if (is_at_end) return summary.balanced ? status::done : status::failed;
  fmt::print(stderr, "carom: interrupted at time {:.6g} of {:.6g}. The outputs are complete up to then.\n",
             simulation.time(), end());
  if (!request.checkpoint.empty()) fmt::print(stderr, "To go on: carom resume {}\n", request.checkpoint);
  return status::interrupted;
}

}  // namespace carom::cli
