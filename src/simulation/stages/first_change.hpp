#pragma once

#include <functional>
#include <optional>

#include "scene/stages.hpp"

namespace carom {

/// The first time in (from, to] at which a condition is not as it is at `from`, to rounding. The value should be smooth
/// but for a few kinks and jumps. A span is passed over only where a parabola through its samples fits the others
/// closely, and stays clear of the limit by far more than its error, so even a graze is found.
std::optional<double> first_change(const Condition& condition, double from, double to,
                                   const std::function<std::optional<double>(double)>& value_at);

}  // namespace carom
