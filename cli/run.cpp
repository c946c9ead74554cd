#include <fmt/core.h>

#include "commands.hpp"
#include "describe.hpp"
#include "terminal.hpp"

namespace carom::cli {

int run(const RunRequest& request) {
  if (request.outputs.every && !request.outputs.has_samples()) {
    throw InputError("--every spaces rows and frames. Add --series, --trajectory, --plot or --movie.");
  }
  Scene scene = request.source.load();
  if (!request.contacts.empty()) scene.set("run.contacts", request.contacts, "--contacts");
  Options options = request.source.options();
  options.record_events = !request.outputs.events.empty();
  Simulation simulation(std::move(scene), options);
  const double end = request.source.end_of(simulation.scene());

  catch_interrupts();
  Recorder recorder(simulation, request.outputs, end);
  // What is known at the start is said at the start, before a long run is wasted.
  const std::vector<std::string> early_warnings = simulation.warnings();
  for (const std::string& warning : early_warnings) fmt::print(stderr, "carom: warning: {}\n", warning);
  {
    ProgressBar progress;
    while (!is_interrupted() && !recorder.advance()) progress.show(simulation.time(), end);
  }
  const Summary summary = simulation.summary();
  recorder.finish();

  for (std::size_t i = early_warnings.size(); i < summary.warnings.size(); ++i) {
    fmt::print(stderr, "carom: warning: {}\n", summary.warnings[i]);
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
  return status::interrupted;
}

}  // namespace carom::cli
