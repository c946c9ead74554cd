#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/import/table/columns.hpp"

// Carom converts no units but degrees of angle, so those that a file states must agree.

namespace carom {

/// The symbol of the length that a unit starts with, or nothing.
std::string_view length_in(std::string_view unit);

/// The radians in a unit of angle, if it is one. An angle with no unit is in radians.
std::optional<double> radians_in(std::string_view unit);

/// How the columns' units clash, if they do, once lengths are multiplied by `scale`.
std::string unit_fault(const Columns& columns, double scale);

}  // namespace carom
