#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"
#include "carom/error.hpp"
#include "carom/lesson.hpp"
#include "io/files/csv.hpp"
#include "lesson/dimension.hpp"
#include "math/constants.hpp"
#include "scene/mentions.hpp"
#include "simulation/check_lesson.hpp"

namespace carom {
namespace {

/// A teacher reads these.
Value to_figures(double number, int figures) {
  return parse_number(fmt::format("{:.{}g}", number, figures)).value_or(number);
}

/// How a class is shown a value: an angle in degrees, and gravity as a strength. `classDial` in the lab is its twin.
struct Shown {
  std::string name;
  std::string unit;
  double factor = 1;

  Shown(const Scene& scene, const std::string& path, double value) : name(path), unit(unit_of(scene, path)) {
    const Dimension dimension = dimension_of(path, scene.dimensions);
    if (dimension.has_angle && dimension.time == 0) {
      unit = "°";
      factor = 180 / pi;
    } else if (path == (scene.dimensions == 3 ? "world.gravity.z" : "world.gravity.y") && value <= 0) {
      name = "gravity";
      factor = -1;
    }
  }

  [[nodiscard]] std::string heading(const std::string& text) const {
    return unit.empty() ? text : fmt::format("{} ({})", text, unit);
  }
};

/// The question, with the value of each path in braces written in.
std::string text_of(const Question& question, const Simulation& start) {
  std::string text = question.ask;
  for (const std::string& path : holes_in(question.ask)) {
    const std::optional<double> value = lone_number(start.get(path));
    if (!value) continue;
    const Shown shown(start.scene(), path, *value);
    const char* space = shown.unit.empty() || shown.unit == "°" ? "" : " ";
    text.replace(text.find('{' + path + '}'), path.size() + 2,
                 fmt::format("{:g}{}{}", *value * shown.factor, space, shown.unit));
  }
  return text;
}

/// What a student is told, by which a key can be checked against a scene. Blank if their scene cannot start.
std::vector<Value> told_to(const Scene& scene, std::int64_t student) {
  const std::vector<Given> givens = unranged_givens(scene);
  std::vector<Value> cells;
  try {
    const Simulation start(for_student(scene, student), {.threads = 1});
    for (const auto& [path, usual] : givens) {
      const std::optional<double> value = lone_number(start.get(path));
      cells.push_back(value ? to_figures(*value * Shown(scene, path, usual).factor, 10) : Value());
    }
    for (const Question& question : scene.questions) cells.emplace_back(text_of(question, start));
  } catch (const Error&) {
    cells.resize(givens.size() + scene.questions.size());  // the answers fail too, and say why
  }
  return cells;
}

}  // namespace

std::string key_header(const Scene& scene) {
  std::vector<Value> cells{"student"};
  for (const ValueRange& range : scene.ranges) {
    const Shown shown(scene, range.path, range.min);
    cells.emplace_back(shown.heading(shown.name));
  }
  for (std::size_t i = 0; i < scene.questions.size(); ++i) {
    const Shown shown(scene, scene.questions[i].answer, 0);
    for (const char* word : {"answer", "tolerance"})
      cells.emplace_back(shown.heading(fmt::format("{} {}", word, i + 1)));
  }
  for (const auto& [path, value] : unranged_givens(scene)) {
    const Shown shown(scene, path, value);
    cells.emplace_back(shown.heading(shown.name));
  }
  for (std::size_t i = 0; i < scene.questions.size(); ++i) cells.emplace_back(fmt::format("question {}", i + 1));
  cells.emplace_back("error");
  return csv_line(cells);
}

KeyRow key_row(const Scene& scene, std::int64_t student) {
  std::vector<Value> cells{static_cast<double>(student)};
  const std::vector<double> values = values_for(scene, student);
  for (std::size_t i = 0; i < values.size(); ++i)
    cells.push_back(to_figures(values[i] * Shown(scene, scene.ranges[i].path, scene.ranges[i].min).factor, 10));
  Value failure;
  for (std::size_t i = 0; i < scene.questions.size(); ++i) {
    try {
      const Answer answer = answer_to(for_student(scene, student), i);
      const double factor = Shown(scene, scene.questions[i].answer, 0).factor;
      cells.insert(cells.end(),
                   {to_figures(answer.value * factor, 6), to_figures(answer.within * std::abs(factor), 3)});
    } catch (const Error& error) {
      cells.resize(cells.size() + 2);
      if (failure.empty()) failure = error.what();
    }
  }
  const std::vector<Value> told = told_to(scene, student);
  cells.insert(cells.end(), told.begin(), told.end());
  cells.push_back(failure);
  return {csv_line(cells), failure.empty()};
}

}  // namespace carom
