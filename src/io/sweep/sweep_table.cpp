#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "carom/sweep.hpp"
#include "io/files/csv.hpp"

namespace carom {
namespace {

struct SampleMean {
  Value mean;
  Value standard_error;
};

SampleMean sample_mean_of(const std::vector<Value>& sample) {
  if (sample.empty()) return {};
  if (std::any_of(sample.begin(), sample.end(), [](const Value& value) { return value.number() == nullptr; })) {
    const auto agrees = [&](const Value& value) { return to_string(value) == to_string(sample.front()); };
    return {std::all_of(sample.begin(), sample.end(), agrees) ? sample.front() : Value()};
  }
  // Welford's recurrence, by which equal numbers have themselves as their mean.
  double mean = 0;
  double squares = 0;
  double count = 0;
  for (const Value& value : sample) {
    const double departure = *value.number() - mean;
    mean += departure / ++count;
    squares += departure * (*value.number() - mean);
  }
  return {mean, count > 1 ? Value(std::sqrt(squares / (count - 1) / count)) : Value()};
}

}  // namespace

SweepRow mean_of(const std::vector<SweepRow>& repeats) {
  SweepRow mean;
  std::vector<std::vector<Value>> samples(repeats.empty() ? 0 : repeats.front().results.size());
  for (std::size_t repeat = 0; repeat < repeats.size(); ++repeat) {
    const SweepRow& row = repeats[repeat];
    mean.warnings.insert(mean.warnings.end(), row.warnings.begin(), row.warnings.end());
    if (!row.error.empty()) {
      if (mean.error.empty()) mean.error = fmt::format("repeat {}: {}", repeat + 1, row.error);
      continue;
    }
    ++mean.sound_runs;
    for (std::size_t i = 0; i < samples.size(); ++i) samples[i].push_back(row.results.at(i));
  }
  for (const std::vector<Value>& sample : samples) {
    SampleMean found = sample_mean_of(sample);
    mean.results.push_back(std::move(found.mean));
    mean.standard_errors.push_back(std::move(found.standard_error));
  }
  return mean;
}

std::string Sweep::csv_header() const {
  std::vector<Value> cells;
  if (writes_files()) cells.emplace_back(repeats() > 1 ? "first_run" : "run");
  for (const Variation& variation : variations_) cells.emplace_back(variation.path);
  for (const std::string& path : watched_) {
    const auto is_it = [&](const Variation& variation) { return variation.path == path; };
    const std::string heading = std::any_of(variations_.begin(), variations_.end(), is_it) ? "final." + path : path;
    cells.emplace_back(heading);
    if (repeats() > 1) cells.emplace_back(heading + ".standard_error");
  }
  if (repeats() > 1) cells.emplace_back("runs");
  cells.emplace_back("error");
  return csv_line(cells);
}

std::string Sweep::csv_row(std::size_t number, const SweepRow& row) const {
  const std::vector<std::size_t> chosen = choices(number);
  std::vector<Value> cells;
  if (writes_files()) cells.emplace_back(static_cast<double>(number + 1));
  for (std::size_t i = 0; i < chosen.size(); ++i) cells.push_back(variations_[i].values[chosen[i]]);
  for (std::size_t i = 0; i < row.results.size(); ++i) {
    cells.push_back(row.results[i]);
    if (repeats() > 1) cells.push_back(i < row.standard_errors.size() ? row.standard_errors[i] : Value());
  }
  if (repeats() > 1) cells.emplace_back(static_cast<double>(row.sound_runs));
  cells.emplace_back(row.error);
  return csv_line(cells);
}

}  // namespace carom
