#include <fmt/core.h>

#include <algorithm>

#include "scene/keys/key_path.hpp"
#include "simulation/state.hpp"

// What a path such as stages.settle.energy.kinetic means.

namespace carom {
namespace {

constexpr std::string_view stages_prefix = "stages.";

/// The stage that the rest of a path begins with. A name may hold dots, so the longest is taken.
std::size_t stage_named_in(const Scene& scene, std::string_view rest) {
  std::optional<std::size_t> found;
  std::vector<std::string> names;
  for (std::size_t index = 0; index < scene.stages.size(); ++index) {
    const std::string& name = names.emplace_back(scene.stages[index].name);
    if (rest == name) throw InputError(fmt::format("stages.{0} is not one value. Try stages.{0}.time.", name));
    if (rest.starts_with(name + '.') && (!found || name.size() > names[*found].size())) found = index;
  }
  if (found) return *found;
  const std::string_view typed = rest.substr(0, rest.find('.'));
  throw InputError(fmt::format("there is no stage called {}. {}", excerpt(typed), suggestion(typed, names)));
}

}  // namespace

bool is_of_stages(const Scene& scene, std::string_view path) {
  return !scene.stages.empty() && lower_case(trimmed(path)).starts_with(stages_prefix);
}

Value Simulation::State::value_of_stage(std::string_view path) {
  const std::string_view rest = trimmed(path).substr(stages_prefix.size());
  const std::size_t index = stage_named_in(*scene, rest);
  const std::string inner(rest.substr(scene->stages[index].name.size() + 1));
  const StageSummary* ended = index < staging.ended.size() ? staging.ended[index].get() : nullptr;
  if (lower_case(inner) == "met") return ended != nullptr ? Value(ended->met) : Value();

  // A stage that has not ended has no values, but a wrong path is told by those of the present.
  const std::vector<SummaryEntry> entries = ended != nullptr ? ended->entries : entries_of(summarise());
  const KeyPath parts(inner);
  const std::string whole = parts.axis ? inner.substr(0, inner.size() - 2) : inner;
  std::vector<std::string> known{"met"};
  for (const SummaryEntry& entry : entries) {
    const std::string& name = known.emplace_back(entry.path());
    const bool is_exact = name == inner || name == lower_case(inner);
    if (!is_exact && name != whole && name != lower_case(whole)) continue;
    if (ended == nullptr || entry.value.empty()) return {};
    return is_exact ? entry.value : parts.select(entry.value);
  }
  throw InputError(fmt::format("a stage's summary has no {}. {}", excerpt(inner), suggestion(inner, known)));
}

}  // namespace carom
