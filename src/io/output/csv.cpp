#include "io/output/csv.hpp"

#include <fmt/compile.h>

#include <array>

namespace carom {

void CsvWriter::number(double value) {
  std::array<char, 32> cell{};
  char* end = fmt::format_to(cell.data(), FMT_COMPILE("{}"), value + 0.0);
  *end++ = separator_;
  row_.append(cell.data(), end);
}

void CsvWriter::whole(std::size_t value) {
  const fmt::format_int digits(value);
  row_.append(digits.data(), digits.data() + digits.size());
  row_.push_back(separator_);
}

void CsvWriter::vector(const Vec& value) {
  for (int axis = 0; axis < 3; ++axis) number(value[axis]);
}

void CsvWriter::text(std::string_view value) {
  const bool quoted = value.find_first_of(",\"\n\r") != std::string_view::npos;
  if (quoted) row_.push_back('"');
  if (value.find_first_of("=+-@") == 0) row_.push_back('\'');
  for (const char letter : value) {
    if (letter == '"') row_.push_back('"');
    row_.push_back(letter);
  }
  if (quoted) row_.push_back('"');
  row_.push_back(separator_);
}

void CsvWriter::value(const Value& value) {
  if (value.number() != nullptr) {
    number(*value.number());
  } else if (value.text() != nullptr) {
    text(*value.text());
  } else {
    text(value.empty() ? "" : to_string(value));
  }
}

void CsvWriter::end_row() {
  row_[row_.size() - 1] = '\n';
  file_.write({row_.data(), row_.size()});
  row_.clear();
}

}  // namespace carom
