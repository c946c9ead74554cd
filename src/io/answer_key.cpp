#include <fmt/core.h>

#include "base/text.hpp"
#include "carom/error.hpp"
#include "carom/lesson.hpp"
#include "io/files/csv.hpp"

namespace carom {
namespace {

/// A teacher reads these.
Value to_figures(double number, int figures) {
  return parse_number(fmt::format("{:.{}g}", number, figures)).value_or(number);
}

}  // namespace

std::string key_header(const Scene& scene) {
  std::vector<Value> cells{"student"};
  for (const ValueRange& range : scene.ranges) cells.emplace_back(with_unit(scene, range.path));
  for (std::size_t i = 0; i < scene.questions.size(); ++i) {
    const std::string unit = unit_of(scene, scene.questions[i].answer);
    for (const char* word : {"answer", "tolerance"})
      cells.emplace_back(fmt::format("{} {}{}", word, i + 1, unit.empty() ? "" : " (" + unit + ')'));
  }
  cells.emplace_back("error");
  return csv_line(cells);
}

KeyRow key_row(const Scene& scene, std::int64_t student) {
  std::vector<Value> cells{static_cast<double>(student)};
  for (const double value : values_for(scene, student)) cells.emplace_back(value);
  Value failure;
  for (std::size_t i = 0; i < scene.questions.size(); ++i) {
    try {
      const Answer answer = answer_to(for_student(scene, student), i);
      cells.insert(cells.end(), {to_figures(answer.value, 6), to_figures(answer.within, 3)});
    } catch (const Error& error) {
      cells.resize(cells.size() + 2);
      if (failure.empty()) failure = error.what();
    }
  }
  cells.push_back(failure);
  return {csv_line(cells), failure.empty()};
}

}  // namespace carom
