#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/unzipper.hpp"

namespace carom {

/// Reads a text file, gzipped or not, a line at a time, in constant memory. It takes any line ends and a byte-order
/// mark, and turns UTF-16 into UTF-8 and no-break spaces into plain ones.
class LineReader {
 public:
  static constexpr std::size_t longest_line = 1 << 16;
  /// What a body or a triangle may take beyond its own row: comments, blank lines and sections that are not used.
  static constexpr std::size_t bytes_per_item = 2000;

  /// Throws InputError if the file cannot be opened.
  explicit LineReader(std::string path);

  /// The next line, which lasts until the next call; nothing at the end.
  std::optional<std::string_view> next();

  /// The next `count` bytes, or as many as are left, for a file that is not text. `count` is at most `longest_line`.
  std::string_view peek(std::size_t count);
  std::string_view take(std::size_t count);

  /// `next` refuses to go on for long through lines that give nothing. Those that do give something earn more.
  void allow(std::size_t bytes) { allowance_ += bytes; }

  [[nodiscard]] const std::string& path() const { return file_.path(); }
  [[nodiscard]] int line() const { return line_; }

  /// Throws an InputError at the present line, or at another. Line 0 is the whole file.
  [[noreturn]] void refuse(const std::string& message) const { refuse_at(line_, message); }
  [[noreturn]] void refuse_at(int line, const std::string& message) const;

 private:
  enum class Encoding : std::uint8_t { bytes, utf16_little, utf16_big };

  [[nodiscard]] std::size_t unpack(char* into, std::size_t most);
  void decode_more();
  std::string_view with_plain_spaces(std::string_view line);
  /// Makes at least `count` bytes ready, unless the file ends first.
  void need(std::size_t count);

  Unzipper file_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  Encoding encoding_ = Encoding::bytes;
  std::string undecoded_;
  std::string plain_;
  std::uint64_t used_ = 0;
  std::uint64_t allowance_ = 8U << 20U;
  int line_ = 0;
  bool at_end_ = false;
  bool after_carriage_return_ = false;
};

}  // namespace carom
