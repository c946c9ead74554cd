#include "io/files/csv.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>

namespace carom {
namespace {

void append_number_cell(fmt::memory_buffer& row, double value, char separator) {
  std::array<char, 32> cell{};
  char* end = fmt::format_to(cell.data(), FMT_COMPILE("{}"), value + 0.0);
  *end++ = separator;
  row.append(cell.data(), end);
}

void append_text_cell(fmt::memory_buffer& row, std::string_view value, char separator) {
  const bool quoted = value.find_first_of(",\"\n\r") != std::string_view::npos;
  if (quoted) row.push_back('"');
  if (value.find_first_of("=+-@") == 0) row.push_back('\'');
  for (const char letter : value) {
    if (letter == '"') row.push_back('"');
    row.push_back(letter);
  }
  if (quoted) row.push_back('"');
  row.push_back(separator);
}

void append_value_cell(fmt::memory_buffer& row, const Value& value, char separator) {
  if (value.number() != nullptr) {
    append_number_cell(row, *value.number(), separator);
  } else if (value.text() != nullptr) {
    append_text_cell(row, *value.text(), separator);
  } else {
    append_text_cell(row, value.empty() ? "" : to_string(value), separator);
  }
}

}  // namespace

void CsvWriter::number(double value) { append_number_cell(row_, value, separator_); }

void CsvWriter::whole(std::size_t value) {
  const fmt::format_int digits(value);
  row_.append(digits.data(), digits.data() + digits.size());
  row_.push_back(separator_);
}

void CsvWriter::vector(const Vec& value) {
  for (int axis = 0; axis < 3; ++axis) number(value[axis]);
}

void CsvWriter::text(std::string_view value) { append_text_cell(row_, value, separator_); }

void CsvWriter::value(const Value& value) { append_value_cell(row_, value, separator_); }

void CsvWriter::end_row() {
  row_[row_.size() - 1] = '\n';
  file_.write({row_.data(), row_.size()});
  row_.clear();
}

std::string csv_line(const std::vector<Value>& cells) {
  fmt::memory_buffer row;
  for (const Value& cell : cells) append_value_cell(row, cell, ',');
  row[row.size() - 1] = '\n';
  return fmt::to_string(row);
}

std::string as_one_word(std::string name) {
  constexpr std::string_view marks = " \"',#\\";
  std::ranges::replace_if(name, [&](char letter) { return marks.find(letter) != std::string_view::npos; }, '_');
  return name;
}

}  // namespace carom
