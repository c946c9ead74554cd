#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/import/table/columns.hpp"

// The vocabulary of column headings. docs/importing.md lists it.

namespace carom {

struct Heading {
  Meaning meaning;
  std::string unit;  ///< as by `unit_in`
};

/// What each of a file's headings usually means. Letter case and punctuation do not count, and a unit may follow.
std::vector<std::optional<Heading>> read_headings(const std::vector<std::string>& texts, const Glossary& glossary);

/// The words of a unit, with blanks between them: "mm s" for "[mm/s]".
std::string unit_in(std::string_view text);

}  // namespace carom
