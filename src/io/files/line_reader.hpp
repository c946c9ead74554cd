#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/encoding.hpp"
#include "io/files/unzipper.hpp"

namespace carom {

/// Reads a text file, gzipped or not, a line at a time, in constant memory. It takes the line ends and encodings
/// that a scene may have, and gives UTF-8 with plain spaces for no-break ones.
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
  /// Whether the file stops in the present line's last word, with not even a line end after it.
  [[nodiscard]] bool stops_in_a_word() const { return stops_in_a_word_; }

  /// Throws an InputError at the present line, or at another. Line 0 is the whole file.
  [[noreturn]] void refuse(const std::string& message) const { refuse_at(line_, message); }
  [[noreturn]] void refuse_at(int line, const std::string& message) const;

 private:
  std::string_view as_plain_text(std::string_view line);
  /// Makes at least `count` bytes ready, unless the file ends first.
  void need(std::size_t count);

  Unzipper file_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::optional<Decoder> utf16_;
  std::string plain_;
  std::uint64_t used_ = 0;
  std::uint64_t allowance_ = 8U << 20U;
  int line_ = 0;
  bool at_end_ = false;
  bool after_carriage_return_ = false;
  bool stops_in_a_word_ = false;
};

}  // namespace carom
