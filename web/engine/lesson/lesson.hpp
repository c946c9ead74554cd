#pragma once

#include <optional>

#include "../messages.hpp"

// What web/src/questions asks of the engine.

namespace carom::lab {

/// The keys of `Setting` that are for the classroom.
Json lesson_of(const Scene& scene);

/// Nothing, if the request is not one of these queries.
std::optional<Json> look_up_lesson(const Console& console, const Json& request);
void start_for_student(Console& console, const Json& request);
void revise_lesson(Console& console, const Json& request);

}  // namespace carom::lab
