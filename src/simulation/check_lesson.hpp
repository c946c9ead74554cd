#pragma once

#include <cstdint>
#include <optional>

#include "carom/simulation.hpp"

namespace carom {

/// The number in a value. On a track a vector is one too.
std::optional<double> lone_number(const Value& value);

/// How many values a range has.
std::uint64_t count_of(const ValueRange& range);

/// Refuses ranges whose values could not be set.
void check_ranges(const Scene& scene);
/// The same, and questions that could not be put to this simulation.
void check_lesson(const Simulation& simulation);

}  // namespace carom
