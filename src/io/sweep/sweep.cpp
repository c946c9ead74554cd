#include "carom/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>

#include "carom/files.hpp"
#include "io/files/csv.hpp"
#include "io/output/watched.hpp"
#include "math/random.hpp"
#include "scene/check.hpp"
#include "scene/idle_keys.hpp"
#include "scene/keys/key_path.hpp"
#include "scene/names.hpp"
#include "setup/build.hpp"
#include "setup/fill/order.hpp"

namespace carom {
namespace {

/// Whether `later` would undo `earlier`. The parts of a vector can be varied apart.
bool overrides(const Scene& scene, const Variation& later, const Variation& earlier) {
  const KeyPath second(later.path);
  const KeyPath first(earlier.path);
  if (lower_case(first.owner) != lower_case(second.owner) || (second.axis && second.axis != first.axis)) return false;
  const std::string place = place_of(scene, first, {"--vary " + excerpt(earlier.path)});
  return place == place_of(scene, second, {"--vary " + excerpt(later.path)});
}

/// Periodic flags that came from an import must not outlast it.
void forget_imported_boundary(Scene& scene) {
  const auto given = scene.origins.find(TableId{"world"}.origin_key("boundary"));
  for (std::size_t index = 0; given != scene.origins.end() && index < scene.imports.size(); ++index) {
    const Origin file = origin_of(scene, {"import", index}, "file");
    if (file.source != given->second.source || file.line != given->second.line) continue;
    scene.world.boundary = WorldSettings{}.boundary;
    scene.origins.erase(given);
    return;
  }
}

/// The first run, then the others from the last one back, or some at random if they are many.
std::vector<std::size_t> sample_of(std::size_t runs) {
  constexpr std::size_t most = 100;
  std::vector<std::size_t> numbers;
  Random random(1);
  for (std::size_t k = 0; k < std::min(runs, most); ++k) {
    const bool is_random = k > 1 && runs > most;
    numbers.push_back(is_random ? static_cast<std::size_t>(random.uniform(0, static_cast<double>(runs)))
                                : (runs - k) % runs);
  }
  return numbers;
}

double end_of_run(const Scene& scene, std::optional<double> until) {
  if (until) return *until;
  if (!scene.stages.empty()) return end_of_stages;
  if (scene.run.duration) return *scene.run.duration;
  refuse(scene, {"run"}, "duration", "duration is missing. Add [run] with duration = ..., or give --until.");
}

}  // namespace

Sweep::Sweep(Scene scene, std::vector<Variation> variations, const std::vector<std::string>& watch,
             std::optional<double> until)
    : scene_(std::move(scene)), variations_(std::move(variations)), until_(until) {
  for (std::size_t i = 0; i < variations_.size(); ++i) {
    const Variation& variation = variations_[i];
    const Origin origin{"--vary " + excerpt(variation.path)};
    if (variation.values.empty()) refuse(origin, "there are no values to try. Give at least one.");
    if (variation.values.size() > most_runs / size_) {
      refuse(origin, fmt::format("this brings the sweep to {} runs, past the limit of {}. Try fewer values.",
                                 size_ * variation.values.size(), most_runs));
    }
    size_ *= variation.values.size();
    if (until_ && lower_case(variation.path) == "run.duration") {
      refuse(origin, "--until would end every run at the same time. Leave one of them out.");
    }
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      if (overrides(scene_, variation, variations_[earlier])) {
        refuse(origin, "this is varied twice. List all its values in one --vary.");
      }
    }
  }
  rehearse(watch);
  for (const Variation& variation : variations_) warn_if_idle(variation);
}

void Sweep::warn_if_idle(const Variation& variation) {
  std::optional<std::string> reason;
  for (const std::size_t number : sample_of(size_)) {
    try {
      Scene scene = scene_for(number);
      use_only_material(scene);
      reason = why_idle(scene, variation.path);
    } catch (const Error&) {
      continue;  // its row will say what is wrong
    }
    if (!reason) return;
  }
  if (reason) warnings_.push_back(fmt::format("{} is varied, but has no effect {}", variation.path, *reason));
}

/// Finds a run that starts and has the watched values. A mistake that all runs share is thus refused once, and early.
void Sweep::rehearse(const std::vector<std::string>& watch) {
  constexpr int most_starts = 2;  // which may be slow, and rarely differ in what they have to watch
  std::exception_ptr reason;
  int starts = 0;
  for (const std::size_t number : sample_of(size_)) {
    if (starts == most_starts) break;
    try {
      const Simulation simulation(scene_for(number), {.threads = 1, .memory = available_memory()});
      (void)end_of_run(simulation.scene(), until_);
      ++starts;
      reason = nullptr;
      watched_ = Watched(simulation, watch).names();
      specimen_ = measure(simulation);
      return;
    } catch (const Error&) {
      if (!reason) reason = std::current_exception();
    }
  }
  std::rethrow_exception(reason);
}

std::vector<std::size_t> Sweep::choices(std::size_t number) const {
  std::vector<std::size_t> chosen(variations_.size());
  for (std::size_t i = chosen.size(); i-- > 0;) {
    chosen[i] = number % variations_[i].values.size();
    number /= variations_[i].values.size();
  }
  return chosen;
}

Scene Sweep::scene_for(std::size_t number) const {
  Scene scene = scene_;
  name_the_unnamed(scene);
  const bool reads_again = std::any_of(variations_.begin(), variations_.end(), [&](const Variation& variation) {
    return effect_of(scene, KeyPath(variation.path)) == Effect::file;
  });
  if (reads_again) forget_imported_boundary(scene);
  const std::vector<std::size_t> chosen = choices(number);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const Variation& variation = variations_[i];
    scene.set(variation.path, variation.values[chosen[i]], "--vary " + excerpt(variation.path));
  }
  if (reads_again) load_imports(scene);
  return scene;
}

double Sweep::memory_for(std::size_t number) const {
  try {
    Scene scene = scene_for(number);
    check_scene(scene);
    use_only_material(scene);
    auto bodies = static_cast<double>(scene.bodies.size());
    for (std::size_t fill = 0; fill < scene.fills.size(); ++fill) bodies += expected_count(scene, fill);
    for (const Import& import : scene.imports) {
      if (import.packing) bodies += static_cast<double>(import.packing->position.size());
    }
    return bodies * bytes_per_body(scene);
  } catch (const std::exception&) {
    return 0;  // the run will say what is wrong
  }
}

std::vector<Value> Sweep::measure(const Simulation& simulation) const {
  std::vector<Value> values;
  values.reserve(watched_.size());
  for (const std::string& path : watched_) {
    const Value value = simulation.get(path);
    values.push_back(value.list() != nullptr && value.list()->size() == 1 ? value.list()->front() : value);
  }
  return values;
}

std::optional<SweepRow> Sweep::run(std::size_t number, const Options& options,
                                   const std::function<bool()>& stop) const {
  try {
    Simulation simulation(scene_for(number), options);
    const double end = end_of_run(simulation.scene(), until_);
    while (!simulation.advance_toward(end)) {
      if (stop && stop()) return std::nullopt;
    }
    const Summary summary = simulation.summary();
    SweepRow row{measure(simulation), {}, summary.warnings};
    if (!summary.balanced) {
      row.error = std::move(row.warnings.back());  // the last one says so, and why
      row.warnings.pop_back();
    }
    row.warnings.insert(row.warnings.begin(), warnings_.begin(), warnings_.end());
    const double warmup = simulation.scene().run.warmup;
    const auto is_empty = [](const Value& value) { return value.empty(); };
    if (warmup > 0 && end <= warmup && std::any_of(row.results.begin(), row.results.end(), is_empty)) {
      row.warnings.push_back(fmt::format("there are no averages until run.warmup = {}. End the run later.", warmup));
    }
    return row;
  } catch (const std::bad_alloc&) {
    return SweepRow{std::vector<Value>(watched_.size()), "out of memory. Use fewer bodies, or fewer threads."};
  } catch (const std::exception& error) {
    std::string message = error.what();
    if (message.starts_with("--vary ")) message.erase(0, message.find(' ') + 1);  // it would look like a formula
    return SweepRow{std::vector<Value>(watched_.size()), message};
  }
}

std::string Sweep::csv_header() const {
  std::vector<Value> cells;
  cells.reserve(variations_.size() + watched_.size() + 1);
  for (const Variation& variation : variations_) cells.emplace_back(variation.path);
  for (const std::string& path : watched_) {
    const auto is_it = [&](const Variation& variation) { return variation.path == path; };
    cells.emplace_back(std::any_of(variations_.begin(), variations_.end(), is_it) ? "final." + path : path);
  }
  cells.emplace_back("error");
  return csv_line(cells);
}

std::string Sweep::csv_row(std::size_t number, const SweepRow& row) const {
  const std::vector<std::size_t> chosen = choices(number);
  std::vector<Value> cells;
  cells.reserve(chosen.size() + row.results.size() + 1);
  for (std::size_t i = 0; i < chosen.size(); ++i) cells.push_back(variations_[i].values[chosen[i]]);
  cells.insert(cells.end(), row.results.begin(), row.results.end());
  cells.emplace_back(row.error);
  return csv_line(cells);
}

}  // namespace carom
