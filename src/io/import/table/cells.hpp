#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Cutting a line into cells, and reading one as a number or as text.

namespace carom {

using Row = std::vector<std::string_view>;

/// As a separator, any run of spaces and tabs.
constexpr char blanks = ' ';

constexpr std::string_view no_break_space = "\u00A0";

/// Without blanks at either end, no-break spaces and control characters included.
std::string_view stripped(std::string_view cell);

/// Cuts at blanks, with no regard for quotes.
void split_words(std::string_view line, Row& words);

/// Cuts at a separator, and strips each cell of blanks and of its quotes. False if the line ends inside quotes.
bool split_cells(std::string_view line, char separator, Row& cells);

/// A number that may have a decimal comma, a typeset minus sign or Fortran's D.
std::optional<double> parse_typed_number(std::string_view cell);

/// Whether this is like 1,234 or 1.234, where the `mark` could as well part thousands.
bool could_be_thousands(std::string_view cell, char mark);

/// Whether this is like 1,234.5 or 12 000.
bool has_grouped_digits(std::string_view cell);

void make_spaces_plain(std::string& text);

/// What a cell says, on one line, without the apostrophe that guards a spreadsheet against formulas.
std::string text_of(std::string_view cell);

/// A cell as a message shows it.
std::string shown(std::string_view cell);

}  // namespace carom
