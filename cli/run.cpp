#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "checkpoints.hpp"
#include "cluster.hpp"
#include "commands.hpp"
#include "describe.hpp"
#include "terminal.hpp"

namespace carom::cli {

Options RunRequest::options() const {
  Options options = source.options();
  options.record_events = !outputs.events.empty();
  options.ranks = Cluster::ranks();
  // The bodies are shared among the machines, but at first rank 0 holds about a third of each.
  options.memory *= std::min(Cluster::machines(), 3);
  return options;
}

int run(const RunRequest& request) {
  Scene scene = request.source.load();
  if (!request.contacts.empty()) scene.set("run.contacts", request.contacts, "--contacts");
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
  const double end = itinerary.end;
  catch_interrupts();
  Checkpointer checkpoints(request.checkpoint, itinerary, simulation, request.outputs);
  Recorder recorder(simulation, request.outputs, end, itinerary.bookmark, kept_in);
  // What is known at the start is said at the start, before a long run is wasted.
  const std::vector<std::string> early_warnings = simulation.warnings();
  for (const std::string& warning : early_warnings) fmt::print(stderr, "carom: warning: {}\n", warning);
  {
    ProgressBar progress;
    while (!is_interrupted()) {
      recorder.advance(checkpoints.next());
      if (simulation.time() == end) break;
      if (checkpoints.is_due()) checkpoints.write(recorder);
      progress.show(simulation.time(), end);
    }
  }
  const Summary summary = simulation.summary();
  checkpoints.write(recorder);
  recorder.finish();

  for (const std::string& warning : summary.warnings) {
    const bool is_new = std::find(early_warnings.begin(), early_warnings.end(), warning) == early_warnings.end();
    if (is_new) fmt::print(stderr, "carom: warning: {}\n", warning);
  }
  if (request.json) {
    std::vector<SummaryEntry> watched;
    watched.reserve(request.outputs.watch.size());
    for (const std::string& path : request.outputs.watch) watched.push_back({{"watched", path}, simulation.get(path)});
    fmt::print("{}\n", to_json(summary, watched));
  } else {
    fmt::print("{}", describe(simulation, request.outputs.watch));
  }
  if (simulation.time() == end) return status::done;
  fmt::print(stderr, "carom: interrupted at time {:.6g} of {:.6g}. The outputs are complete up to then.\n",
             simulation.time(), end);
  if (!request.checkpoint.empty()) fmt::print(stderr, "To go on: carom resume {}\n", request.checkpoint);
  return status::interrupted;
}

}  // namespace carom::cli
