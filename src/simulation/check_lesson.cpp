#include "simulation/check_lesson.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "base/text.hpp"
#include "scene/keys/key_path.hpp"
#include "scene/mentions.hpp"
#include "scene/names.hpp"

namespace carom {
namespace {

void check_question(const Simulation& simulation, std::size_t index) {
  const Scene& scene = simulation.scene();
  const Question& question = scene.questions[index];
  const TableId table{"question", index};
  const auto value_at = [&](const char* key, const std::string& path) {
    try {
      return simulation.get(path);
    } catch (const InputError& error) {
      refuse(scene, table, key, fmt::format("in {}, {}", key, error.what()));
    }
  };
  const auto need_number = [&](const char* key, const std::string& path) {
    const Value value = value_at(key, path);
    if (value.empty() || lone_number(value)) return;
    refuse(scene, table, key,
           fmt::format("in {}, {} is not one number.{}", key, excerpt(path),
                       value.list() != nullptr ? " Choose a component, such as .x." : ""));
  };
  for (const std::string& path : holes_in(question.ask)) need_number("ask", path);
  need_number("answer", question.answer);
  if (!question.when.empty()) need_number("when", question.when);
  for (const std::string& path : question.hide) (void)value_at("hide", path);
  if (!question.time && !simulation.end())
    refuse(scene, table, {}, "this [[question]] needs the key time, since [run] has no duration.");
  if (question.when.empty() && question.reaches != 0)
    refuse(scene, table, "reaches", "reaches needs the key when: the path that is to reach it.");
  if (question.when.empty() && question.occurrence != 1)
    refuse(scene, table, "occurrence", "occurrence needs the key when: the path whose arrivals it counts.");
  if (question.measured_from != 0 && (question.take == Take::change || question.take == Take::rise))
    refuse(scene, table, "measured_from", "a change or a rise is measured from the start. Leave measured_from out.");
}

}  // namespace

void check_ranges(const Scene& scene) {
  if (scene.ranges.empty()) return;
  Scene trial = scene;
  std::set<std::string> places;
  for (std::size_t index = 0; index < scene.ranges.size(); ++index) {
    const ValueRange& range = scene.ranges[index];
    const TableId table{"range", index};
    const KeyPath path(range.path);
    if (lower_case(range.path) == "run.seed" || number_in_name(lower_case(path.owner), "range"))
      refuse(scene, table, "path", fmt::format("{} decides who gets what. Vary another value.", excerpt(range.path)));
    if (range.max < range.min) refuse(scene, table, "max", "max must not be below min.");
    if ((range.max - range.min) / range.step > limits::range_steps) {
      refuse(scene, table, "step",
             fmt::format("a range may have at most {} steps. Make them longer.", limits::range_steps));
    }
    try {
      for (const double end : {range.min, range.max}) trial.set(range.path, end);
    } catch (const InputError& error) {
      refuse(scene, table, "path", fmt::format("in the range of {}, {}", excerpt(range.path), error.what()));
    }
    if (!places.insert(place_of(trial, path, {}) + std::to_string(path.axis.value_or(0))).second)
      refuse(scene, table, "path", fmt::format("{} has a range already. Keep one of them.", excerpt(range.path)));
  }
}

std::optional<double> lone_number(const Value& value) {
  const Value::List* items = value.list();
  const double* number = items != nullptr && items->size() == 1 ? items->front().number() : value.number();
  return number != nullptr ? std::optional(*number) : std::nullopt;
}

/// Rounding must not cost the last value: (0.3 - 0.1) / 0.1 is just below 2.
std::uint64_t count_of(const ValueRange& range) {
  return 1 + static_cast<std::uint64_t>(std::floor((range.max - range.min) / range.step + 1e-6));
}

void check_lesson(const Simulation& simulation) {
  for (std::size_t index = 0; index < simulation.scene().questions.size(); ++index) check_question(simulation, index);
  check_ranges(simulation.scene());
}

}  // namespace carom
