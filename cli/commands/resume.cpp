#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <array>

#include "cli/commands/checkpoints.hpp"
#include "cli/commands/commands.hpp"

namespace carom::cli {
namespace {

constexpr std::array output_files{&Outputs::final,  &Outputs::events, &Outputs::series, &Outputs::trajectory,
                                  &Outputs::plot,   &Outputs::movie,  &Outputs::walls,  &Outputs::network,
                                  &Outputs::fields, &Outputs::rdf};

bool names_a_file_of(const Outputs& had, const RunRequest& request) {
  return is_same_file(request.checkpoint, request.source.scene) ||
         std::any_of(output_files.begin(), output_files.end(),
                     [&](const auto file) { return had.collides_with(request.outputs.*file); });
}

/// True if the run is now a variant of the one that was saved. A loop over values may include the parent's own, which
/// is then a variant like the rest. Only the options that began a run, with its files, go on with it.
bool edit_as_asked(Simulation& simulation, const RunRequest& request, const Outputs& had) {
  const bool is_in_place = names_a_file_of(had, request);
  bool is_variant = false;
  const auto apply = [&](const std::string& option, const std::string& path, const Value& value) {
    const bool has_changed = vary(simulation, path, value, option);
    is_variant |= (has_changed || !is_in_place) && strcasecmp(path.c_str(), "run.duration") != 0;
  };
  for (const std::string& setting : request.source.settings) {
    const auto [path, value] = parse_setting(setting);
    apply("--set " + setting, path, value);
  }
  if (!request.contacts.empty()) apply("--contacts", "run.contacts", request.contacts);
  return is_variant;
}

void inherit_files(RunRequest& request, const Outputs& had, const std::string& checkpoint) {
  for (const auto file : output_files) {
    if ((request.outputs.*file).empty()) request.outputs.*file = had.*file;
  }
  if (request.checkpoint.empty()) request.checkpoint = checkpoint;
}

void check_apart_from_parent(const RunRequest& variant, const Outputs& had, const std::string& checkpoint) {
  const auto check = [&](const std::string& path) {
    if (!had.collides_with(path) && !is_same_file(path, checkpoint)) return;
    throw InputError(
        fmt::format("{} belongs to the run that this one is a variant of. Choose another name, or add --overwrite to "
                    "change that run itself.",
                    path));
  };
  for (const auto file : output_files) check(variant.outputs.*file);
  check(variant.checkpoint);
}

}  // namespace

int resume(RunRequest request) {
  const std::string file = request.source.scene;
  request.source.check_until();
  auto [simulation, itinerary] = read_checkpoint(file, request.options());
  const std::optional<double> duration = simulation.scene().run.duration;
  const Outputs had = outputs_of(itinerary.bookmark, file);
  const bool is_variant = edit_as_asked(simulation, request, had);

  itinerary.end = request.source.end_after(simulation, itinerary.end, duration);
  // The durations of stages add up with rounding.
  if (std::abs(itinerary.end - simulation.time()) < 1e-14 * simulation.time()) itinerary.end = simulation.time();
  if (itinerary.end < simulation.time()) {
    throw InputError(fmt::format("{} is at time {}, which is past the end at {}. Give a later --until.", file,
                                 simulation.time(), itinerary.end));
  }
  const bool is_at_end = simulation.time_of(itinerary.end) == simulation.time();

  Outputs& outputs = request.outputs;
  if (!is_variant) inherit_files(request, had, file);
  if (is_variant && !outputs.overwrite) check_apart_from_parent(request, had, file);
  if (!is_same_file(request.checkpoint, file)) check_apart({}, outputs, "the checkpoint", file);
  if (!outputs.every && outputs.has_samples()) outputs.every = had.every;
  if (outputs.watch.empty()) outputs.watch = had.watch;
  if (outputs.against.empty() && !outputs.plot.empty()) outputs.against = had.against;
  if (request.checkpoint.empty()) itinerary.every.reset();

  if (is_at_end && (is_variant || !request.source.until)) {
    fmt::print(stderr, "carom: {} is at its end already, at time {}. A later --until goes on.\n", file,
               simulation.time());
  }
  if (is_variant && request.checkpoint.empty()) {
    fmt::print(stderr, "carom: this variant leaves {} and its outputs alone. Add --checkpoint FILE to save it.\n",
               file);
  }
  if (request.checkpoint_every) itinerary.every = request.checkpoint_every;
  if (request.source.threads > 0) itinerary.threads = request.source.threads;
  return run_to_end(simulation, request, itinerary, file);
}

}  // namespace carom::cli
