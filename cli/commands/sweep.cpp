#include <fmt/core.h>
#include <unistd.h>

#include <set>

#include "cli/commands/commands.hpp"
#include "cli/describe.hpp"
#include "cli/parallel/crew.hpp"
#include "cli/terminal.hpp"

namespace carom::cli {
namespace {

/// Gives each run the plot whose name has room for its number. Returns the other, which is of the whole sweep.
std::string sort_plots(SweepRequest& request) {
  std::string of_sweep;
  for (const std::string& name : request.plots) {
    std::string& place = name.find("{run}") == std::string::npos ? of_sweep : request.options.outputs.plot;
    if (!place.empty()) throw InputError("--plot may be given twice: once with {run} in its name, and once without.");
    place = name;
  }
  if (!request.options.outputs.against.empty() && request.options.outputs.plot.empty())
    throw InputError("--against chooses the x axis of each run's plot. Add --plot 'FILE_{run}.svg'.");
  return of_sweep;
}

/// Rank 0 alone looks at the files, since the others would find it writing them.
Sweep plan_sweep(const SweepRequest& request, bool checks_files) {
  std::vector<std::string> watch = request.options.outputs.watch;
  if (watch.empty()) watch = {"collisions", "energy.kinetic", "energy.error"};
  std::vector<Variation> variations;
  variations.reserve(request.vary.size());
  for (const std::string& typed : request.vary) variations.push_back(parse_variation(typed));
  const std::string& file = request.source.scene;
  if (!is_checkpoint(file)) {
    Sweep runs(request.load(), std::move(variations), watch, request.source.until, request.options);
    if (checks_files) runs.check_files();
    return runs;
  }
  const auto [outset, itinerary] = request.load_checkpoint();
  Sweep runs(outset, std::move(variations), watch, itinerary.end, request.options);
  if (checks_files) runs.check_files(outputs_of(itinerary.bookmark, file), file);
  return runs;
}

/// Takes rows in any order, from whoever made them, and prints each once those before it are out.
class SweepReport {
 public:
  SweepReport(const Sweep& sweep, const std::string& plot) : sweep_(sweep) {
    if (Outputs{.plot = plot}.has_standard_output()) {
      throw InputError(fmt::format("--plot {} would be mixed with the table on standard output. Name a file.", plot));
    }
    if (!plot.empty()) plot_.emplace(sweep, plot);
    put(sweep.csv_header());
  }

  [[nodiscard]] bool is_complete() const { return printed_ == sweep_.size(); }

  void take(SweepRows rows) {
    waiting_.merge(rows);
    std::string lines;
    while (waiting_.contains(printed_)) lines += release_first();
    if (!lines.empty()) put(lines);
    progress_.show(static_cast<double>(printed_ + waiting_.size()), static_cast<double>(sweep_.size()), "run");
  }

  /// Prints the rows that still wait for an abandoned run, too. Returns the exit status.
  int finish() {
    while (!waiting_.empty()) put(release_first());
    progress_.clear();
    if (plot_) finish_plot(*plot_);
    if (unshown_warnings_ > 0) {
      fmt::print(stderr, "carom: and {} more warnings. `--watch warnings` puts them all in the table.\n",
                 with_commas(unshown_warnings_));
    }
    const std::string runs = with_commas(sweep_.size());
    if (failed_ > 0) {
      fmt::print(stderr, "carom: {} of {} runs failed. The error column says why.\n", with_commas(failed_), runs);
    }
    if (is_complete()) return failed_ > 0 ? status::failed : status::done;
    fmt::print(
        stderr, "carom: interrupted after {} of {} runs. {}\n", with_commas(printed_), runs,
        sweep_.repeats() == 1 ? "Their rows are complete." : "Only combinations with all their repeats have a row.");
    return status::interrupted;
  }

 private:
  void finish_plot(SweepPlot& plot) const {
    if (is_complete() && failed_ == 0) {
      plot.finish();
    } else if (const std::string note = plot.finish_without_replacing(); !note.empty()) {
      fmt::print(stderr, "{}\n", note);
    }
  }

  std::string release_first() {
    const auto first = waiting_.extract(waiting_.begin());
    const SweepRow& row = first.mapped();
    ++printed_;
    if (!row.error.empty()) ++failed_;
    for (const std::string& warning : row.warnings) warn(warning, first.key());
    if (sweep_.repeats() == 1) return line_for(first.key(), row);

    const std::size_t place = first.key() % sweep_.repeats();
    if (place == 0 || first.key() != last_released_ + 1) repeats_.clear();
    last_released_ = first.key();
    repeats_.push_back(row);
    return repeats_.size() == sweep_.repeats() ? line_for(first.key() - place, mean_of(repeats_)) : "";
  }

  std::string line_for(std::size_t number, const SweepRow& row) {
    if (plot_) plot_->add(number, row);
    return sweep_.csv_row(number, row);
  }

  void warn(const std::string& warning, std::size_t number) {
    constexpr std::size_t most_shown = 10;
    if (warnings_.size() == most_shown || warnings_.contains(warning)) {
      ++unshown_warnings_;
      return;
    }
    warnings_.insert(warning);
    progress_.clear();
    fmt::print(stderr, "carom: warning: row {}: {}\n", number / sweep_.repeats() + 1, warning);
  }

  void put(const std::string& lines) {
    if (shares_terminal_) progress_.clear();
    (void)std::fwrite(lines.data(), 1, lines.size(), stdout);
    flush_standard_output();
  }

  const Sweep& sweep_;
  std::optional<SweepPlot> plot_;
  SweepRows waiting_;
  std::vector<SweepRow> repeats_;  ///< of one combination, so far
  std::size_t last_released_ = 0;
  std::size_t printed_ = 0;
  std::size_t failed_ = 0;
  std::set<std::string> warnings_;
  std::size_t unshown_warnings_ = 0;
  ProgressBar progress_;
  bool shares_terminal_ = isatty(STDOUT_FILENO) != 0;
};

}  // namespace

int sweep(SweepRequest request) {
  if (request.vary.empty() && request.options.repeats == 1) {
    throw InputError("--vary is required, unless there is a --repeat of 2 or more. See `carom sweep --help`.");
  }
  request.recover_scene_from(request.vary);
  request.recover_scene_from(request.options.outputs.watch);
  const std::string plot = sort_plots(request);
  Crew crew(request.source);
  const Sweep runs = plan_sweep(request, crew.leads());
  catch_interrupts();
  if (!crew.leads()) {
    crew.run(runs, {});
    return status::done;
  }
  SweepReport report(runs, plot);
  crew.run(runs, [&](SweepRows rows) { report.take(std::move(rows)); });
  return report.finish();
}

}  // namespace carom::cli
