#include "io/import/table/table_layout.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace carom {
namespace {

constexpr std::string_view comment_marks = "#%/` \t";

bool is_number(std::string_view cell) { return parse_typed_number(cell).has_value(); }

/// With blanks between the headings, "x (mm)" is still one.
void join_units(Row& words) {
  std::size_t kept = 0;
  for (const std::string_view word : words) {
    if (kept > 0 && word.find_first_of("([") == 0) {
      words[kept - 1] = {words[kept - 1].begin(), word.end()};
    } else {
      words[kept++] = word;
    }
  }
  words.resize(kept);
}

std::optional<TableLayout> layout_by(std::string_view line, char separator, const Glossary& glossary) {
  Row cells;
  if (!split_cells(line, separator, cells)) return std::nullopt;
  if (separator == blanks) join_units(cells);
  if (separator != blanks && cells.size() < 2) return std::nullopt;
  Columns columns(cells, glossary);
  if (!columns.has(Quantity::x) || (columns.recognised() < 2 && glossary.dimensions > 1)) return std::nullopt;
  return TableLayout{separator, std::move(columns)};
}

}  // namespace

std::optional<TableLayout> layout_from_headings(std::string_view line, std::string_view separators,
                                                const Glossary& glossary) {
  std::optional<TableLayout> best;
  for (const char separator : separators) {
    auto layout = layout_by(line, separator, glossary);
    if (layout && (!best || layout->columns.recognised() > best->columns.recognised())) best = std::move(layout);
  }
  // Several tabs together line up columns by eye, as spaces do.
  const bool is_aligned = best && best->separator == '\t' && stripped(line).find("\t\t") != std::string_view::npos;
  if (best && !is_aligned) return best;
  auto by_blanks = layout_by(line, blanks, glossary);
  return by_blanks ? by_blanks : best;
}

std::optional<TableLayout> layout_from_comment(std::string_view comment, const Glossary& glossary) {
  std::string text(comment.substr(std::min(comment.find_first_not_of(comment_marks), comment.size())));
  if (text.starts_with("format ")) {
    text.erase(0, text.find(' '));
    std::replace(text.begin(), text.end(), '_', ' ');
  } else if (const std::size_t colon = text.find(": "); colon != std::string::npos) {
    text.erase(0, colon + 2);  // as in "columns: x y z d"
  }
  text.erase(text.find_last_not_of(",; \t") + 1);
  return layout_from_headings(text, any_separator, glossary);
}

std::optional<char> split_numbers(std::string_view line, Row& cells) {
  line = line.substr(0, line.find(" #"));
  line = line.substr(0, line.find("\t#"));
  for (const char separator : {';', '|', blanks, ','}) {
    if (!split_cells(line, separator, cells)) continue;
    const bool is_cut = cells.size() > 1;
    drop_empty_end(cells);
    if (cells.empty() || !std::all_of(cells.begin(), cells.end(), is_number)) continue;
    if (is_cut || (separator == blanks && line.find(',') == std::string_view::npos)) return separator;
  }
  return std::nullopt;
}

std::optional<Columns> unnamed_columns(const Row& first_row, const Glossary& glossary, bool needs_sizes) {
  const int dimensions = glossary.dimensions;
  const auto width = static_cast<int>(first_row.size());
  if (width == 4) return Columns::of("x y z r", glossary);
  if (width == 5 && first_row[4] == "-1")
    return Columns::of("x y z r clumpid", glossary);  // as Yade saves a SpherePack
  if (width > 4 || width < dimensions) return std::nullopt;
  const bool ends_in_radius = needs_sizes && width == dimensions + 1;
  const std::string axes = std::string("x y z ").substr(0, 2 * (ends_in_radius ? dimensions : width));
  return Columns::of(ends_in_radius ? axes + "r" : axes, glossary);
}

bool is_mostly_numbers(std::string_view line) {
  Row cells;
  return std::ranges::any_of(std::array{';', ',', blanks}, [&](char separator) {
    split_cells(line, separator, cells);
    drop_empty_end(cells);
    const auto numbers = std::ranges::count_if(cells, is_number);
    return numbers > 1 && 2 * numbers > std::ssize(cells);
  });
}

bool is_comment(std::string_view line) {
  line = stripped(line);
  if (line.empty() || comment_marks.find(line[0]) == std::string_view::npos) return false;
  for (const std::string_view error : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}) {
    if (line.starts_with(error)) return false;
  }
  return line.starts_with('#') || line.starts_with('%') || line.starts_with("//") || line.starts_with("```");
}

void drop_empty_end(Row& cells) {
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

}  // namespace carom
