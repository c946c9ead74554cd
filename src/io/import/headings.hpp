#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/import/columns.hpp"

// The vocabulary of column headings. docs/importing.md lists it.

namespace carom {

struct Heading {
  Meaning meaning;
  std::string unit;  ///< as by `unit_in`
};

/// Letter case and punctuation do not count, and a unit may follow the name.
std::optional<Heading> read_heading(std::string_view text, int dimensions);

/// The words of a unit, with blanks between them: "mm s" for "[mm/s]".
std::string unit_in(std::string_view text);

/// The symbol of the length that a unit starts with, or nothing.
std::string_view length_in(std::string_view unit);

}  // namespace carom
