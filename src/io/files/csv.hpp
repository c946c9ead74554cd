#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "carom/value.hpp"
#include "io/files/output_file.hpp"

namespace carom {

/// Writes a CSV file, or other rows of numbers, a cell at a time.
class CsvWriter {
 public:
  explicit CsvWriter(OutputFile& file, char separator = ',') : file_(file), separator_(separator) {}

  /// With the fewest digits that read back to the same bits.
  void number(double value);
  void whole(std::size_t value);
  void vector(const Vec& value);
  /// Quoted where needed. A text that a spreadsheet would take for a formula gets an apostrophe in front.
  void text(std::string_view value);
  void value(const Value& value);
  void end_row();

 private:
  OutputFile& file_;
  char separator_;
  fmt::memory_buffer row_;
};

/// One row as text, with its cells as `CsvWriter::value` writes them.
std::string csv_line(const std::vector<Value>& cells);

/// A name for a row that blanks divide, whose readers know no quoting: `_` stands for what would need it.
std::string as_one_word(std::string name);

}  // namespace carom
