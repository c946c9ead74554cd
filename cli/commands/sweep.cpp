#include <fmt/core.h>
#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "cli/commands/commands.hpp"
#include "cli/describe.hpp"
#include "cli/parallel/mpi_environment.hpp"
#include "cli/parallel/sweep_ranks.hpp"
#include "cli/terminal.hpp"

namespace carom::cli {
namespace {

/// `--vary` and `--watch` take several words, so a scene that is named after one of them ends up in its list.
void recover_scene(std::vector<std::string>& words, std::string& scene) {
  const std::vector<BuiltInScene>& scenes = built_in_scenes();
  const auto found = std::find_if(words.begin(), words.end(), [&](const std::string& word) {
    if (word.ends_with(".toml")) return word.find('=') == std::string::npos;
    return std::any_of(scenes.begin(), scenes.end(), [&](const BuiltInScene& known) { return known.name == word; });
  });
  if (found == words.end() || scene != scenes.front().name) return;
  scene = *found;
  words.erase(found);
}

Sweep plan_sweep(SweepRequest request) {
  recover_scene(request.vary, request.source.scene);
  recover_scene(request.watch, request.source.scene);
  Scene scene = request.source.load();
  std::vector<Variation> variations;
  variations.reserve(request.vary.size());
  for (const std::string& typed : request.vary) variations.push_back(parse_variation(typed));
  if (!request.contacts.empty()) {
    scene.set("run.contacts", request.contacts, "--contacts");
    for (const Variation& variation : variations) {
      if (strcasecmp(variation.path.c_str(), "run.contacts") != 0) continue;
      throw InputError("--contacts and --vary run.contacts disagree. Drop one.");
    }
  }
  const std::vector<std::string> usual{"collisions", "energy.kinetic", "energy.error"};
  return {std::move(scene), std::move(variations), request.watch.empty() ? usual : request.watch, request.source.until};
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
    fmt::print(stderr, "carom: interrupted after {} of {} runs. Their rows are complete.\n", with_commas(printed_),
               runs);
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
    if (plot_) plot_->add(first.key(), row);
    for (const std::string& warning : row.warnings) warn(warning);
    return sweep_.csv_row(first.key(), row);
  }

  void warn(const std::string& warning) {
    constexpr std::size_t most_shown = 10;
    if (warnings_.size() == most_shown || warnings_.contains(warning)) {
      ++unshown_warnings_;
      return;
    }
    warnings_.insert(warning);
    progress_.clear();
    fmt::print(stderr, "carom: warning: row {}: {}\n", printed_, warning);
  }

  void put(const std::string& lines) {
    if (shares_terminal_) progress_.clear();
    (void)std::fwrite(lines.data(), 1, lines.size(), stdout);
    flush_standard_output();
  }

  const Sweep& sweep_;
  std::optional<SweepPlot> plot_;
  SweepRows waiting_;
  std::size_t printed_ = 0;
  std::size_t failed_ = 0;
  std::set<std::string> warnings_;
  std::size_t unshown_warnings_ = 0;
  ProgressBar progress_;
  bool shares_terminal_ = isatty(STDOUT_FILENO) != 0;
};

int sweep_on_ranks(const Sweep& runs, const SweepRequest& request, Ranks& ranks) {
  std::optional<SweepReport> report;
  if (ranks.rank() == 0) report.emplace(runs, request.plot);
  Options options = request.source.options();
  options.memory /= MpiEnvironment::neighbours();
  if (options.threads == 0) options.threads = ranks.cores();
  const std::string fingerprint = fingerprint_of(runs, request.source.until);
  SweepPool pool(runs, options, ranks.rank(), ranks.count());
  if (!report) {
    attend_rounds(ranks, pool, fingerprint);
    return status::done;
  }
  SweepRounds rounds(ranks, pool, fingerprint);
  while (!report->is_complete() && !is_interrupted()) report->take(rounds.collect());
  report->take(rounds.finish());
  return report->finish();
}

}  // namespace

int sweep(const SweepRequest& request) {
  const Sweep runs = plan_sweep(request);
  catch_interrupts();
  if (MpiEnvironment::ranks() != nullptr) return sweep_on_ranks(runs, request, *MpiEnvironment::ranks());
  SweepReport report(runs, request.plot);
  SweepPool pool(runs, request.source.options());
  while (!report.is_complete() && !is_interrupted()) report.take(pool.collect());
  pool.dismiss();
  report.take(pool.collect());
  return report.finish();
}

}  // namespace carom::cli
