#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <set>

#include "cli/commands/commands.hpp"
#include "cli/parallel/crew.hpp"
#include "cli/terminal.hpp"

namespace carom::cli {
namespace {

using Verdict = FitResult::Verdict;

Fit plan_fit(FitRequest request) {
  std::vector<Unknown> unknowns;
  unknowns.reserve(request.vary.size());
  for (const std::string& typed : request.vary) unknowns.push_back(parse_unknown(typed));
  std::vector<Target> targets;
  targets.reserve(request.targets.size());
  for (const std::string& typed : request.targets) targets.push_back(parse_target(typed));
  request.options.until = request.source.until;
  if (!is_checkpoint(request.source.scene))
    return {request.load(), std::move(unknowns), std::move(targets), request.options};
  const auto [outset, itinerary] = request.load_checkpoint();
  request.options.until = itinerary.end;
  return {outset, std::move(unknowns), std::move(targets), request.options};
}

/// The verdict in sentences, with what to do about it.
std::vector<std::string> findings_of(const Fit& search) {
  const FitResult& result = search.result();
  std::vector<std::string> lines;
  if (result.settings.empty()) {
    lines.push_back(fmt::format("Nothing can be said after {} runs.", result.runs));
  } else if (result.verdict == Verdict::met) {
    lines.push_back(fmt::format("The targets are met, after {} runs.", result.runs));
  } else if (result.verdict == Verdict::unreachable) {
    lines.push_back(fmt::format(
        "The targets cannot be met within these intervals, by {} runs. The settings below come closest.", result.runs));
  } else {
    lines.push_back(fmt::format(
        "After {} runs it is not settled whether the targets can be met. The settings below are the best so far.\n"
        "Allow more --runs, narrow the intervals, or widen the tolerances, as in PATH=VALUE+-5%.",
        result.runs));
  }
  for (std::size_t i = 0; i < result.settings.size(); ++i) {
    const auto& [value, low, high, is_pinned] = result.settings[i];
    const Unknown& unknown = search.unknowns()[i];
    if (result.verdict == Verdict::met && !is_pinned) {
      lines.push_back(fmt::format(
          "The targets do not pin {} down: values as far apart as {:.4g} and {:.4g} meet them. Add a target that "
          "depends on it, or fix it with --set.",
          unknown.path, low, high));
    } else if (result.verdict != Verdict::met && (value == unknown.low || value == unknown.high)) {
      lines.push_back(
          fmt::format("{} is at the end of its interval. Widen that, or vary another setting.", unknown.path));
    }
  }
  if (result.failed_runs > 0)
    lines.push_back(
        fmt::format("{} runs failed, and are left out. The first: {}", result.failed_runs, result.first_error));
  return lines;
}

void print_fit(const Fit& search) {
  const FitResult& result = search.result();
  for (const std::string& line : findings_of(search)) fmt::print("{}\n", line);
  if (result.settings.empty()) return;

  const bool is_met = result.verdict == Verdict::met;
  std::vector<std::vector<std::string>> settings{{"setting", "value"}};
  if (is_met) settings[0].emplace_back("within tolerance");
  std::string options;
  for (std::size_t i = 0; i < result.settings.size(); ++i) {
    const auto& [value, low, high, is_pinned] = result.settings[i];
    const std::string& path = search.unknowns()[i].path;
    settings.push_back({path, to_string(value)});
    if (is_met) settings.back().push_back(fmt::format("{:.4g} to {:.4g}", low, high));
    options += fmt::format(" --set {}={}", path, to_string(value));
  }
  std::vector<std::vector<std::string>> readings{{"target", "wanted", "found", "scatter of one run"}};
  for (std::size_t k = 0; k < result.readings.size(); ++k) {
    const auto& [value, standard_error, scatter, tolerance] = result.readings[k];
    const Target& target = search.targets()[k];
    readings.push_back({target.path, fmt::format("{} ± {:.2g}", to_string(target.value), tolerance),
                        fmt::format("{:.6g}", value) + (scatter > 0 ? fmt::format(" ± {:.2g}", standard_error) : ""),
                        fmt::format("{:.2g}", scatter)});
  }
  fmt::print("\n{}\n{}\nTo use them:{}\n", aligned(settings), aligned(readings), options);
}

std::string json_of_fit(const Fit& search) {
  constexpr std::array verdicts{"met", "unreachable", "unsettled"};
  const FitResult& result = search.result();
  const std::vector<std::string> findings = findings_of(search);
  std::vector<SummaryEntry> entries{{{"verdict"}, verdicts.at(static_cast<std::size_t>(result.verdict))},
                                    {{"findings"}, Value::List(findings.begin(), findings.end())},
                                    {{"runs"}, static_cast<double>(result.runs)},
                                    {{"failed_runs"}, static_cast<double>(result.failed_runs)}};
  const auto add = [&](const char* group, const std::string& path,
                       const std::vector<std::pair<std::string, Value>>& facts) {
    for (const auto& [key, value] : facts) entries.push_back({{group, path, key}, value});
  };
  for (std::size_t i = 0; i < result.settings.size(); ++i) {
    const auto& [value, low, high, is_pinned] = result.settings[i];
    add("settings", search.unknowns()[i].path, {{"value", value}, {"low", low}, {"high", high}, {"pinned", is_pinned}});
  }
  for (std::size_t k = 0; k < result.readings.size(); ++k) {
    const auto& [value, standard_error, scatter, tolerance] = result.readings[k];
    const Target& target = search.targets()[k];
    add("targets", target.path,
        {{"wanted", target.value},
         {"tolerance", tolerance},
         {"value", value},
         {"standard_error", standard_error},
         {"scatter", scatter}});
  }
  return to_json(entries);
}

/// What the leader keeps of the runs: their table, and their warnings, which it gives once each.
class FitLog {
 public:
  FitLog(const Fit& search, std::string file) : file_(std::move(file)), table_(search.batch().csv_header()) {
    if (!file_.empty()) check_table_file(search.batch().scene(), file_);
  }

  void show_progress(const Fit& search, std::size_t more) {
    progress_.show(static_cast<double>(search.result().runs + more), static_cast<double>(search.budget()), "run");
  }

  void add(const Sweep& batch, const SweepRows& rows) {
    constexpr std::size_t most_shown = 5;
    for (const auto& [number, row] : rows) {
      table_ += batch.csv_row(number, row);
      for (const std::string& warning : row.warnings) {
        if (warnings_.size() == most_shown || !warnings_.insert(warning).second) continue;
        progress_.clear();
        fmt::print(stderr, "carom: warning: {}\n", warning);
      }
    }
  }

  void clear_progress() { progress_.clear(); }

  /// The table of a fit that was cut short replaces no other.
  void write(bool is_complete) const {
    if (file_.empty()) return;
    const bool is_set_aside = !is_complete && std::filesystem::exists(file_);
    write_file(is_set_aside ? file_ + ".partial" : file_, table_);
    if (is_set_aside) fmt::print(stderr, "carom: the runs so far are in {}.partial.\n", file_);
  }

 private:
  std::string file_;
  std::string table_;
  std::set<std::string> warnings_;
  ProgressBar progress_;
};

}  // namespace

int fit(FitRequest request) {
  request.recover_scene_from(request.vary);
  request.recover_scene_from(request.targets);
  Fit search = plan_fit(request);
  Crew crew(request.source);
  FitLog log(search, crew.leads() ? request.table : "");
  catch_interrupts();
  while (!search.is_done()) {
    SweepRows rows;
    crew.run(search.batch(), [&](SweepRows more) {
      rows.merge(more);
      log.show_progress(search, rows.size());
    });
    log.add(search.batch(), rows);
    crew.share(rows);
    if (rows.size() < search.batch().size()) break;
    std::vector<SweepRow> in_order;
    for (auto& [number, row] : rows) in_order.push_back(std::move(row));
    search.take(in_order);
  }
  if (!crew.leads()) return status::done;

  log.clear_progress();
  if (request.json) {
    fmt::print("{}\n", json_of_fit(search));
  } else {
    print_fit(search);
  }
  log.write(search.is_done());
  if (search.is_done()) return search.result().verdict == Verdict::met ? status::done : status::failed;
  fmt::print(stderr, "carom: interrupted after {} runs. The result is as it stood then.\n", search.result().runs);
  return status::interrupted;
}

}  // namespace carom::cli
