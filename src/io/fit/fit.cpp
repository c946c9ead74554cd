#include "carom/fit.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "io/fit/search.hpp"
#include "scene/keys/fields.hpp"

namespace carom {
namespace {

bool is_in_range(double number) { return std::abs(number) <= limits::largest_number; }

double number_typed(std::string_view typed, const Origin& origin, const char* form) {
  const Value value = parse_value(trimmed(typed));
  if (value.number() == nullptr || !is_in_range(*value.number())) refuse(origin, form);
  return *value.number();
}

void check_unknowns(const std::vector<Unknown>& unknowns) {
  if (unknowns.empty() || unknowns.size() > Fit::most_unknowns)
    refuse({"--vary"}, fmt::format("a fit varies from 1 to {} settings.", Fit::most_unknowns));
  for (const Unknown& unknown : unknowns) {
    const Origin origin{"--vary " + excerpt(unknown.path)};
    if (!(unknown.low < unknown.high && is_in_range(unknown.low) && is_in_range(unknown.high)))
      refuse(origin, "in LOW:HIGH, the first must be less than the second.");
    if (unknown.is_logarithmic && unknown.low < limits::smallest_positive)
      refuse(origin, "a logarithmic interval must be above 0. Move that end, or leave out :log.");
    if (is_whole(unknown) && std::ceil(unknown.low) >= std::floor(unknown.high))
      refuse(origin, "a count is a whole number. Give an interval with two or more of them.");
    if (lower_case(unknown.path) == "run.seed") refuse(origin, "a fit gives each run a seed itself. Vary a setting.");
  }
}

std::vector<std::string> checked_paths(const std::vector<Target>& targets) {
  if (targets.empty()) refuse({"--target"}, "a fit needs a value to meet. Give one, as PATH=VALUE.");
  std::vector<std::string> paths;
  for (const Target& target : targets) {
    const Origin origin{"--target " + excerpt(target.path)};
    if (!is_in_range(target.value) || !(target.tolerance.value_or(1) >= limits::smallest_positive))
      refuse(origin, "it needs a finite value, and a tolerance above 0.");
    if (std::find(paths.begin(), paths.end(), target.path) != paths.end())
      refuse(origin, "this is a target twice. Give it one value.");
    paths.push_back(target.path);
  }
  return paths;
}

/// The middle comes first, as the likeliest to start.
std::vector<Variation> ends_and_middles(const std::vector<Unknown>& unknowns) {
  std::vector<Variation> variations;
  for (const Unknown& unknown : unknowns) {
    Variation& variation = variations.emplace_back(Variation{unknown.path});
    for (const double value : {unknown.low / 2 + unknown.high / 2, unknown.low, unknown.high})
      variation.values.emplace_back(is_whole(unknown) ? std::round(value) : value);
  }
  return variations;
}

/// A sweep that finds what is wrong with a fit, in a fit's words.
template <class MakeSweep>
Sweep rehearsal(const std::vector<Unknown>& unknowns, const std::vector<Target>& targets, const MakeSweep& make) {
  check_unknowns(unknowns);
  try {
    const std::vector<std::string> paths = checked_paths(targets);
    Sweep sweep = make(ends_and_middles(unknowns), paths);
    for (std::size_t k = 0; k < paths.size(); ++k) {
      const Value& sample = sweep.specimen()[k];
      if (sweep.watched()[k] == paths[k] && (sample.empty() || sample.number() != nullptr)) continue;
      refuse({"--target " + excerpt(paths[k])}, "this is not one number. Of a vector, name a part, such as PATH.x.");
    }
    return sweep;
  } catch (const InputError& error) {
    constexpr std::string_view option = "--watch ";
    const std::string_view message = error.what();
    if (!message.starts_with(option)) throw;
    throw InputError(fmt::format("--target {}", message.substr(option.size())));
  }
}

}  // namespace

Unknown parse_unknown(std::string_view typed) {
  const Origin origin{"--vary " + excerpt(typed)};
  constexpr const char* form = "write it as PATH=LOW:HIGH or PATH=LOW:HIGH:log, such as contact.friction=0.1:0.9.";
  const std::size_t equals = typed.find('=');
  const std::size_t colon = typed.find(':', equals);
  if (equals == 0 || colon == std::string_view::npos) refuse(origin, form);
  const bool is_logarithmic = lower_case(typed.substr(colon + 1)).ends_with(":log");
  if (is_logarithmic) typed = typed.substr(0, typed.rfind(':'));
  return {std::string(trimmed(typed.substr(0, equals))),
          number_typed(typed.substr(equals + 1, colon - equals - 1), origin, form),
          number_typed(typed.substr(colon + 1), origin, form), is_logarithmic};
}

Target parse_target(std::string_view typed) {
  const Origin origin{"--target " + excerpt(typed)};
  constexpr const char* form = "write it as PATH=VALUE or PATH=VALUE+-TOLERANCE, such as probes.heap.slope=32+-1.";
  const std::size_t equals = typed.find('=');
  if (equals == 0 || equals == std::string_view::npos) refuse(origin, form);
  Target target{std::string(trimmed(typed.substr(0, equals)))};
  const std::string_view rest = trimmed(typed.substr(equals + 1));
  for (const std::string_view sign : {"+-", "+/-", "±"}) {
    const std::size_t at = rest.find(sign);
    if (at == std::string_view::npos) continue;
    target.value = number_typed(rest.substr(0, at), origin, form);
    std::string_view tolerance = rest.substr(at + sign.size());
    const bool is_percentage = tolerance.ends_with('%');
    if (is_percentage) tolerance.remove_suffix(1);
    target.tolerance = number_typed(tolerance, origin, form) * (is_percentage ? std::abs(target.value) / 100 : 1);
    return target;
  }
  target.value = number_typed(rest, origin, form);
  return target;
}

struct Fit::Study {
  std::vector<Unknown> unknowns;
  std::vector<Target> targets;
  Sweep batch;
  bool has_seeds;  ///< each run gets one of its own, so that no one packing's luck is fitted
  Search search;
  std::size_t budget;
  std::size_t batch_size;
  std::vector<std::vector<double>> proposed;
  FitResult result;

  Study(std::vector<Unknown> sought, std::vector<Target> wanted, Sweep rehearsed, const FitOptions& options,
        bool goes_on)
      : unknowns(std::move(sought)),
        targets(std::move(wanted)),
        batch(std::move(rehearsed)),
        has_seeds(!goes_on && !batch.scene().fills.empty()),
        search(unknowns, targets, !has_crowd(batch.scene())),
        budget(options.runs > 0 ? options.runs : 20 + 20 * unknowns.size()),
        batch_size(options.batch > 0 ? options.batch : 2 + 2 * unknowns.size()) {
    if (budget <= search.first_batch() || budget > most_runs) {
      refuse({"--runs"}, fmt::format("this fit takes from {} to {} runs.", search.first_batch() + 1, most_runs));
    }
    plan(std::min(std::max(search.first_batch(), batch_size), budget - 1));
  }

  /// Even with no seed to change, the least change of a setting gives a crowd another history.
  static bool has_crowd(const Scene& scene) {
    return !scene.fills.empty() || !scene.imports.empty() || !scene.run.from.empty() || scene.bodies.size() > 20;
  }

  void plan(std::size_t count) {
    proposed = search.propose(count);
    std::vector<Variation> variations;
    variations.reserve(unknowns.size() + 1);
    for (const Unknown& unknown : unknowns) variations.push_back({unknown.path});
    if (has_seeds) variations.push_back({"run.seed"});
    for (std::size_t run = 0; run < proposed.size(); ++run) {
      for (std::size_t i = 0; i < unknowns.size(); ++i) variations[i].values.emplace_back(proposed[run][i]);
      if (has_seeds)
        variations.back().values.emplace_back(static_cast<double>(batch.scene().run.seed) +
                                              static_cast<double>(result.runs + run));
    }
    batch = batch.side_by_side(std::move(variations));
  }

  /// Empty, with the reason noted, if the run is of no use.
  std::vector<double> results_in(const SweepRow& row) {
    std::string error = row.error;
    std::vector<double> results;
    for (std::size_t k = 0; k < targets.size() && error.empty(); ++k) {
      const double* number = row.results.at(k).number();
      if (number == nullptr || !std::isfinite(*number)) {
        error = fmt::format("{} has no value at the end of the run.", targets[k].path);
      } else {
        results.push_back(*number);
      }
    }
    if (result.first_error.empty()) result.first_error = error;
    return error.empty() ? results : std::vector<double>();
  }
};

Fit::Fit(Scene scene, std::vector<Unknown> unknowns, std::vector<Target> targets, const FitOptions& options) {
  Sweep sweep = rehearsal(unknowns, targets, [&](std::vector<Variation> variations, const auto& watch) {
    // An end that the key does not allow would only waste runs.
    for (const Variation& variation : variations) {
      for (const Value& value : variation.values)
        Scene(scene).set(variation.path, value, "--vary " + excerpt(variation.path));
    }
    return Sweep(std::move(scene), std::move(variations), watch, options.until);
  });
  study_ = std::make_unique<Study>(std::move(unknowns), std::move(targets), std::move(sweep), options, false);
}

Fit::Fit(const Simulation& outset, std::vector<Unknown> unknowns, std::vector<Target> targets,
         const FitOptions& options) {
  Sweep sweep = rehearsal(unknowns, targets, [&](std::vector<Variation> variations, const auto& watch) {
    const double end = outset.scene().stages.empty() ? outset.end().value_or(0) : end_of_stages;
    return Sweep(outset, std::move(variations), watch, options.until.value_or(end));
  });
  study_ = std::make_unique<Study>(std::move(unknowns), std::move(targets), std::move(sweep), options, true);
}

Fit::Fit(Fit&& other) noexcept = default;
Fit& Fit::operator=(Fit&& other) noexcept = default;
Fit::~Fit() = default;

const std::vector<Unknown>& Fit::unknowns() const { return study_->unknowns; }
const std::vector<Target>& Fit::targets() const { return study_->targets; }
std::size_t Fit::budget() const { return study_->budget; }
bool Fit::is_done() const { return study_->search.is_done() || result().runs >= budget(); }
const Sweep& Fit::batch() const { return study_->batch; }
const FitResult& Fit::result() const { return study_->result; }

void Fit::take(const std::vector<SweepRow>& rows) {
  Study& study = *study_;
  if (is_done() || rows.size() != study.proposed.size())
    throw InputError("a fit takes one row for each run of its batch, until it is done.");
  std::vector<Search::Run> runs;
  runs.reserve(rows.size());
  for (std::size_t run = 0; run < rows.size(); ++run)
    runs.push_back({study.proposed[run], study.results_in(rows[run])});
  study.search.take(runs);
  std::string first_error = std::move(study.result.first_error);
  study.result = study.search.result();
  study.result.first_error = std::move(first_error);
  if (!is_done()) study.plan(std::min(study.batch_size, study.budget - study.result.runs));
}

const FitResult& Fit::run(const Options& options) {
  while (!is_done()) {
    std::vector<SweepRow> rows;
    rows.reserve(batch().size());
    for (std::size_t number = 0; number < batch().size(); ++number)
      rows.push_back(batch().run(number, options).value_or(SweepRow{}));
    take(rows);
  }
  return result();
}

}  // namespace carom
