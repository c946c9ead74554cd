#pragma once

#include <string>
#include <string_view>

#include "io/import/table/columns.hpp"

// Carom converts no units, so those that a file states must agree.

namespace carom {

/// The symbol of the length that a unit starts with, or nothing.
std::string_view length_in(std::string_view unit);

/// How the columns' units clash, if they do, once lengths are multiplied by `scale`.
std::string unit_fault(const Columns& columns, double scale);

}  // namespace carom
