#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/import/table/cells.hpp"
#include "io/import/table/columns.hpp"

// Telling from single lines how a table is laid out.

namespace carom {

struct TableLayout {
  char separator = blanks;
  Columns columns;
};

/// The separators to try, or a single one that the file has named.
constexpr std::string_view any_separator = ",;\t|";

/// The layout that a line gives, if it is a row of headings.
std::optional<TableLayout> layout_from_headings(std::string_view line, std::string_view separators,
                                                const Glossary& glossary);

/// The same for a comment, such as "# x y z r" or Yade's "#format x_y_z_r".
std::optional<TableLayout> layout_from_comment(std::string_view comment, const Glossary& glossary);

/// The separator by which a line is nothing but numbers. It leaves them in `cells`.
std::optional<char> split_numbers(std::string_view line, Row& cells);

/// What so many columns with no headings must be, if that is plain.
std::optional<Columns> unnamed_columns(const Row& first_row, const Glossary& glossary, bool needs_sizes);

/// Such a line is more likely a damaged body than a title.
bool is_mostly_numbers(std::string_view line);

/// A spreadsheet's error, such as #N/A, is none.
bool is_comment(std::string_view line);
void drop_empty_end(Row& cells);

}  // namespace carom
