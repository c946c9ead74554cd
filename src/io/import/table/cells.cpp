#include "io/import/table/cells.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "base/text.hpp"

namespace carom {
namespace {

constexpr std::string_view digits = "0123456789";

bool is_blank(char letter) { return static_cast<unsigned char>(letter) <= ' '; }

/// The place of the first blank from `from` on, or the end. It looks at eight bytes at once.
std::size_t next_blank(std::string_view line, std::size_t from) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  for (; std::endian::native == std::endian::little && from + 8 <= line.size(); from += 8) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, line.data() + from, 8);
    // Subtracting sets the top bit of a byte that was no more than a space.
    const std::uint64_t found = (bytes - ones * (' ' + 1)) & ~bytes & ones * 0x80;
    if (found != 0) return from + std::countr_zero(found) / 8;
  }
  while (from < line.size() && !is_blank(line[from])) ++from;
  return from;
}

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
    if (is_blank(line[i])) continue;
    const std::size_t start = i;
    i = next_blank(line, start);
    words.emplace_back(line.data() + start, i - start);
  }
}

bool split_cells(std::string_view line, char separator, Row& cells) {
  cells.clear();
  for (std::size_t i = 0; i <= line.size(); ++i) {
    while (i < line.size() && is_blank(line[i]) && (separator == blanks || line[i] != separator)) ++i;
    if (separator == blanks && i == line.size()) break;
    const std::size_t start = i;
    const bool is_quoted = i < line.size() && line[i] == '"';
    if (is_quoted) i = closing_quote(line, i);
    if (i == std::string_view::npos) return false;
    const std::size_t quoted_length = i + 1 - start;
    i = separator == blanks ? next_blank(line, i) : std::min(line.find(separator, i), line.size());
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

bool could_be_thousands(std::string_view cell, char mark) {
  cell.remove_prefix(std::min(cell.find_first_of(digits), cell.size()));
  const std::size_t place = cell.find(mark);
  return place <= 3 && cell[0] != '0' && cell.size() == place + 4 && cell.find_last_not_of(digits) == place;
}

bool has_grouped_digits(std::string_view cell) {
  const std::string text = text_of(cell);
  if (text.find_first_not_of("0123456789-,.' ") != std::string::npos) return false;
  return text.find_first_of("' ") != std::string::npos || text.find_first_of(",.") != text.find_last_of(",.");
}

void make_spaces_plain(std::string& text) {
  replace_all(text, no_break_space, ' ');
  replace_all(text, "\u202F", ' ');
}

std::string text_of(std::string_view cell) {
  if (cell.starts_with('\'') && cell.find_first_of("=+-@") == 1) cell.remove_prefix(1);
  std::string text(cell);
  replace_all(text, "\"\"", '"');
  make_spaces_plain(text);
  std::replace_if(text.begin(), text.end(), [](char letter) { return is_blank(letter) || letter == '\x7F'; }, ' ');
  return std::string(trimmed(text));
}

std::string shown(std::string_view cell) { return cell.empty() ? "empty" : excerpt(cell); }

}  // namespace carom
