#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/scene.hpp"

// A scene's units, questions and ranges at work. docs/classroom/questions.md describes them.

namespace carom {

/// The unit of the value at a path, such as "kg·m/s". Empty for a pure number, or if the scene does not name it.
std::string unit_of(const Scene& scene, std::string_view path);
/// "A.mass (kg)", or the path alone if it has no unit.
std::string with_unit(const Scene& scene, std::string_view path);

constexpr std::int64_t last_student = 999'999'999;

/// One value from each of the scene's ranges, the same on every machine. No two of N students in a row share them all,
/// if the ranges allow N combinations. Throws InputError unless the student is from 1 to `last_student`.
std::vector<double> values_for(const Scene& scene, std::int64_t student);
/// The scene with those values set.
Scene for_student(Scene scene, std::int64_t student);

/// Whether setting this path would be undone by one of the ranges.
bool is_ranged(const Scene& scene, std::string_view path);

/// The paths of `view.controls`, or of the sliders that suit a scene which names none.
std::vector<std::string> slider_paths(const Scene& scene);

struct Given {
  std::string path;
  double value = 0;  ///< at the start
};
/// What a student is told besides the values of the ranges: gravity, and the sliders that can matter. Throws InputError
/// if the scene cannot start.
std::vector<Given> unranged_givens(const Scene& scene);

/// What the engine measures for a question.
struct Answer {
  double value = 0;
  double within = 0;  ///< a reply is right if it is no further from `value`
  double time = 0;    ///< when the value was taken
};

/// Runs the scene to answer one of its questions, counted from 0. `meanwhile` is called every few milliseconds, and may
/// throw to give up. Throws InputError if the scene cannot start or never gets to what is asked, or RunError.
Answer answer_to(const Scene& scene, std::size_t question, const std::function<void()>& meanwhile = {});

/// Lines of an answer key in CSV: the student, their values, each answer with its tolerance, the other givens, the
/// questions as that student reads them, and any error.
struct KeyRow {
  std::string csv;
  bool is_whole = true;
};
std::string key_header(const Scene& scene);
KeyRow key_row(const Scene& scene, std::int64_t student);

}  // namespace carom
