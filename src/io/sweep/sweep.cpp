#include "carom/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <filesystem>

#include "carom/checkpoint.hpp"
#include "io/output/file_names.hpp"
#include "io/output/watched.hpp"
#include "math/random.hpp"
#include "scene/check.hpp"
#include "scene/idle_keys.hpp"
#include "scene/keys/key_path.hpp"
#include "scene/names.hpp"
#include "setup/fill/order.hpp"
#include "setup/parent.hpp"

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

}  // namespace

Sweep::Sweep(Scene scene, std::vector<Variation> variations, const std::vector<std::string>& watch,
             std::optional<double> until, SweepOptions options)
    : scene_(std::move(scene)), variations_(std::move(variations)), until_(until), options_(std::move(options)) {
  check_variations();
  plan(watch);
}

Sweep::Sweep(const Simulation& outset, std::vector<Variation> variations, const std::vector<std::string>& watch,
             double until, SweepOptions options)
    : scene_(outset.scene()),
      variations_(std::move(variations)),
      until_(until),
      options_(std::move(options)),
      outset_(std::make_shared<const std::string>(outset.to_bytes())),
      bodies_at_outset_(outset.body_count()) {
  constexpr std::string_view remedy = "Sweep a scene that names the checkpoint in run.from.";
  if (repeats() > 1) refuse({"--repeat"}, fmt::format("a checkpoint's bodies are placed already. {}", remedy));
  for (const Variation& variation : variations_) {
    const Origin origin{"--vary " + excerpt(variation.path)};
    if (lower_case(variation.path) == "run.duration") refuse(origin, "a checkpoint's runs all end at --until.");
    if (outset.is_live(variation.path)) continue;
    if (effect_of(scene_, KeyPath(variation.path)) == Effect::staging)
      refuse(origin, "that stage has begun. Vary a later one, or the setting itself.");
    refuse(origin, fmt::format("this says how a scene starts. {}", remedy));
  }
  if (!(outset.time_of(until) > outset.time())) {
    throw InputError(fmt::format("the checkpoint is at time {}, and its runs would end at {}. Give a later --until.",
                                 outset.time(), outset.time_of(until)));
  }
  // What these stages set is in the scene by now, and may be varied.
  for (std::size_t stage = 0; stage <= outset.stage() && stage < scene_.stages.size(); ++stage)
    scene_.stages[stage].set.clear();
  check_variations();
  plan(watch);
}

void Sweep::check_variations() const {
  for (std::size_t i = 0; i < variations_.size(); ++i) {
    const Variation& variation = variations_[i];
    const Origin origin{"--vary " + excerpt(variation.path)};
    if (variation.values.empty()) refuse(origin, "there are no values to try. Give at least one.");
    if (until_ && lower_case(variation.path) == "run.duration") {
      refuse(origin, "--until would end every run at the same time. Leave one of them out.");
    }
    if (repeats() > 1 && lower_case(variation.path) == "run.seed") {
      refuse(origin, "--repeat varies the seed itself. Leave one of them out.");
    }
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      if (overrides(scene_, variation, variations_[earlier])) {
        refuse(origin, "this is varied twice. List all its values in one --vary.");
      }
    }
  }
}

void Sweep::plan(const std::vector<std::string>& watch) {
  const auto multiply = [&](std::size_t count, const std::string& option) {
    if (count > most_runs / size_) {
      refuse({option}, fmt::format("this brings the sweep to {} runs, past the limit of {}. Try fewer values.",
                                   size_ * count, most_runs));
    }
    size_ *= count;
  };
  if (repeats() == 0) refuse({"--repeat"}, "each combination is run at least once. Give 1 or more.");
  for (const Variation& variation : variations_) multiply(variation.values.size(), "--vary " + excerpt(variation.path));
  multiply(repeats(), "--repeat");
  check_names();
  rehearse(watch);
  for (const Variation& variation : variations_) warn_if_idle(variation.path);
  if (repeats() > 1) warn_if_idle("run.seed");
}

Sweep Sweep::side_by_side(std::vector<Variation> variations) const {
  Sweep other = *this;
  other.variations_ = std::move(variations);
  other.options_ = {};
  other.is_side_by_side_ = true;
  other.size_ = other.variations_.empty() ? 1 : most_runs;
  for (const Variation& variation : other.variations_) other.size_ = std::min(other.size_, variation.values.size());
  return other;
}

void Sweep::warn_if_idle(const std::string& path) {
  std::optional<std::string> reason;
  for (const std::size_t number : sample_of(size_)) {
    try {
      Scene scene = scene_for(number);
      use_only_material(scene);
      reason = why_idle(scene, path);
    } catch (const Error&) {
      continue;  // its row will say what is wrong
    }
    if (!reason) return;
  }
  if (reason) warnings_.push_back(fmt::format("{} is varied, but has no effect {}", path, *reason));
}

/// Finds a run that starts and has the watched values. A mistake that all runs share is thus refused once, and early.
void Sweep::rehearse(const std::vector<std::string>& watch) {
  constexpr int most_starts = 2;  // which may be slow, and rarely differ in what they have to watch
  std::exception_ptr reason;
  int starts = 0;
  for (const std::size_t number : sample_of(size_)) {
    if (starts == most_starts) break;
    try {
      const Simulation simulation = start(number, {.threads = 1, .memory = available_memory()});
      (void)end_of(simulation);
      if (!options_.outputs.walls.empty()) check_wall_maps(simulation.scene(), options_.outputs.walls);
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
  std::vector<std::size_t> chosen(variations_.size(), number);
  if (is_side_by_side_) return chosen;
  number /= repeats();
  for (std::size_t i = chosen.size(); i-- > 0;) {
    chosen[i] = number % variations_[i].values.size();
    number /= variations_[i].values.size();
  }
  return chosen;
}

bool Sweep::varies_inputs() const {
  Scene scene = scene_;
  name_the_unnamed(scene);
  return !outset_ && std::any_of(variations_.begin(), variations_.end(), [&](const Variation& variation) {
    return effect_of(scene, KeyPath(variation.path)) == Effect::file;
  });
}

Scene Sweep::unread_scene_for(std::size_t number) const {
  Scene scene = scene_;
  name_the_unnamed(scene);
  if (varies_inputs()) forget_imported_boundary(scene);
  const std::vector<std::size_t> chosen = choices(number);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const Variation& variation = variations_[i];
    scene.set(variation.path, variation.values[chosen[i]], "--vary " + excerpt(variation.path));
  }
  scene.run.seed += static_cast<std::int64_t>(number % repeats());
  return scene;
}

Scene Sweep::scene_for(std::size_t number) const {
  Scene scene = unread_scene_for(number);
  if (varies_inputs()) load_imports(scene);
  if (!options_.outputs.walls.empty() && scene.run.contacts == Contacts::soft) map_all_walls(scene);
  // The run may be resumed from another folder, and must still keep clear of its inputs.
  if (!options_.checkpoint.empty() && !scene.file.empty()) scene.file = std::filesystem::absolute(scene.file);
  return scene;
}

Simulation Sweep::start(std::size_t number, const Options& options) const {
  if (!outset_) return Simulation(scene_for(number), options);
  Simulation simulation = Simulation::from_bytes(*outset_, options);
  (void)simulation.take_events();  // they are its parent's
  const std::vector<std::size_t> chosen = choices(number);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const Variation& variation = variations_[i];
    vary(simulation, variation.path, variation.values[chosen[i]], "--vary " + excerpt(variation.path));
  }
  return simulation;
}

double Sweep::end_of(const Simulation& simulation) const {
  const Scene& scene = simulation.scene();
  if (until_) return *until_;
  if (!scene.stages.empty()) return end_of_stages;
  if (scene.run.duration) return *scene.run.duration;
  refuse(scene, {"run"}, "duration", "duration is missing. Add [run] with duration = ..., or give --until.");
}

double Sweep::memory_for(std::size_t number) const {
  if (outset_) return static_cast<double>(bodies_at_outset_) * bytes_per_body(scene_);
  try {
    Scene scene = scene_for(number);
    inherit_tables(scene);
    check_scene(scene);
    use_only_material(scene);
    auto bodies = static_cast<double>(scene.bodies.size());
    if (const Parent* parent = parent_of(scene)) bodies += parent->world->size();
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

SweepRow Sweep::row_of(const Simulation& simulation) const {
  const Summary summary = simulation.summary();
  SweepRow row{measure(simulation), {}, summary.warnings};
  if (!summary.balanced) {
    row.error = std::move(row.warnings.back());  // the last one says so, and why
    row.warnings.pop_back();
  }
  row.warnings.insert(row.warnings.begin(), warnings_.begin(), warnings_.end());
  const double warmup = simulation.scene().run.warmup;
  const auto is_empty = [](const Value& value) { return value.empty(); };
  if (warmup > 0 && simulation.time() <= warmup && std::any_of(row.results.begin(), row.results.end(), is_empty)) {
    row.warnings.push_back(fmt::format("there are no averages until run.warmup = {}. End the run later.", warmup));
  }
  return row;
}

std::optional<SweepRow> Sweep::run(std::size_t number, const Options& options,
                                   const std::function<bool()>& stop) const {
  try {
    const SweepOptions files = files_for(number);
    Options recording = options;
    recording.record_events = !files.outputs.events.empty();
    Simulation simulation = start(number, recording);
    const double end = end_of(simulation);
    Recorder recorder(simulation, files.outputs, end);
    while (!recorder.advance()) {
      if (stop && stop()) return std::nullopt;
    }
    SweepRow row = row_of(simulation);
    if (!files.checkpoint.empty()) {
      write_checkpoint(files.checkpoint, simulation, {.end = end, .bookmark = recorder.bookmark(files.checkpoint)},
                       files.outputs.overwrite);
    }
    if (row.error.empty()) {
      recorder.finish();
    } else if (std::string note = recorder.finish_without_replacing(); !note.empty()) {
      row.warnings.push_back(std::move(note));
    }
    return row;
  } catch (const std::bad_alloc&) {
    return SweepRow{std::vector<Value>(watched_.size()), "out of memory. Use fewer bodies, or fewer threads."};
  } catch (const std::exception& error) {
    std::string message = error.what();
    if (message.starts_with("--")) message.erase(0, message.find(' ') + 1);  // it would look like a formula
    return SweepRow{std::vector<Value>(watched_.size()), message};
  }
}

}  // namespace carom
