#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/terminal.hpp"

namespace carom::cli {

int answers(const AnswersRequest& request) {
  const Scene scene = request.source.load();
  (void)Simulation(scene, request.source.options());
  if (scene.questions.empty()) {
    throw InputError(fmt::format("{} asks no questions. Add a [[question]], or try `carom answers lesson-recoil`.",
                                 request.source.scene));
  }
  const std::int64_t first = request.source.student.value_or(1);
  const std::int64_t last = request.source.student.value_or(request.students);
  request.source.refuse_ranged_settings(scene);
  fmt::print("{}", key_header(scene));
  int failures = 0;
  for (std::int64_t student = first; student <= last; ++student) {
    const KeyRow row = key_row(scene, student);
    if (!row.is_whole) ++failures;
    fmt::print("{}", row.csv);
    flush_standard_output();
  }
  if (failures == 0) return status::done;
  throw RunError(fmt::format("{} of the students lack an answer. The column error says why.", failures));
}

}  // namespace carom::cli
