#include "io/import/cells.hpp"

#include <algorithm>

#include "scene/text.hpp"

namespace carom {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::string_view digits = "0123456789";

bool is_blank(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

void replace_all(std::string& text, std::string_view from, char to) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++kept) {
    const bool found = text[i] == from[0] && text.compare(i, from.size(), from) == 0;
    text[kept] = found ? to : text[i];
    i += found ? from.size() : 1;
  }
  text.resize(kept);
}

/// Two quotes together stand for one, and close nothing.
std::size_t closing_quote(std::string_view line, std::size_t opening) {
  std::size_t quote = line.find('"', opening + 1);
  while (quote < line.size() - 1 && line[quote + 1] == '"') quote = line.find('"', quote + 2);
  return quote;
}

}  // namespace

std::string_view stripped(std::string_view cell) {
  while (!cell.empty() && (is_blank(cell.front()) || cell.starts_with(no_break_space))) {
    cell.remove_prefix(is_blank(cell.front()) ? 1 : no_break_space.size());
  }
  while (!cell.empty() && (is_blank(cell.back()) || cell.ends_with(no_break_space))) {
    cell.remove_suffix(is_blank(cell.back()) ? 1 : no_break_space.size());
  }
  return cell;
}

void split_words(std::string_view line, Row& words) {
  words.clear();
  for (std::size_t i = 0; i < line.size(); ++i) {
    const std::size_t start = i;
    while (i < line.size() && !is_blank(line[i])) ++i;
    if (i > start) words.emplace_back(line.data() + start, i - start);
  }
}

bool split_cells(std::string_view line, char separator, Row& cells) {
  const auto ends_cell = [&](char letter) { return separator == blanks ? is_blank(letter) : letter == separator; };
  cells.clear();
  for (std::size_t i = 0; i <= line.size(); ++i) {
    while (i < line.size() && is_blank(line[i]) && (separator == blanks || line[i] != separator)) ++i;
    if (separator == blanks && i == line.size()) break;
    const std::size_t start = i;
    const bool is_quoted = i < line.size() && line[i] == '"';
    if (is_quoted) i = closing_quote(line, i);
    if (i == std::string_view::npos) return false;
    const std::size_t quoted_length = i + 1 - start;
    while (i < line.size() && !ends_cell(line[i])) ++i;
    const std::string_view cell = stripped(line.substr(start, i - start));
    cells.push_back(is_quoted && cell.size() == quoted_length ? stripped(cell.substr(1, cell.size() - 2)) : cell);
  }
  return true;
}

std::optional<double> parse_typed_number(std::string_view cell) {
  if (cell.ends_with(',') || cell.starts_with(',')) return std::nullopt;  // such a comma is a separator
  std::string plain(cell);
  replace_all(plain, "−", '-');
  for (char& letter : plain) {
    if (letter == ',') letter = '.';
    if (letter == 'd' || letter == 'D') letter = 'e';
  }
  return parse_number(plain);
}

bool could_be_thousands(std::string_view cell) {
  cell.remove_prefix(std::min(cell.find_first_of(digits), cell.size()));
  const std::size_t comma = cell.find(',');
  return comma <= 3 && cell[0] != '0' && cell.size() == comma + 4 && cell.find_last_not_of(digits) == comma;
}

std::string text_of(std::string_view cell) {
  if (cell.starts_with('\'') && cell.find_first_of("=+-@") == 1) cell.remove_prefix(1);
  std::string text = as_clean_text(cell);
  replace_all(text, "\"\"", '"');
  replace_all(text, no_break_space, ' ');
  std::replace_if(text.begin(), text.end(), [](char letter) { return is_blank(letter) || letter == '\x7F'; }, ' ');
  return std::string(trimmed(text));
}

std::string shown(std::string_view cell) { return cell.empty() ? "empty" : excerpt(as_clean_text(cell)); }

}  // namespace carom
