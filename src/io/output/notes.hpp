#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "carom/error.hpp"
#include "io/files/output_file.hpp"

// The stuff of bookmarks: a count or a number is 8 bytes, lowest first, and a text is its length and its bytes.

namespace carom {

class NoteWriter {
 public:
  void count(std::uint64_t value) {
    for (unsigned shift = 0; shift < 64; shift += 8) bytes_ += static_cast<char>(value >> shift);
  }
  void number(double value) { count(std::bit_cast<std::uint64_t>(value)); }
  void text(std::string_view value) {
    count(value.size());
    bytes_ += value;
  }
  void mark(const Mark& value) {
    count(value.length);
    count(value.checksum);
  }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// Throws InputError if the notes end too soon.
class NoteReader {
 public:
  explicit NoteReader(std::string_view bytes) : rest_(bytes) {}

  [[noreturn]] static void refuse() { throw InputError("the checkpoint's record of its outputs is damaged."); }

  std::uint64_t count() {
    const std::string_view bytes = take(8);
    std::uint64_t value = 0;
    for (unsigned i = 0; i < 8; ++i) value |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << 8 * i;
    return value;
  }
  double number() { return std::bit_cast<double>(count()); }
  std::string_view text() { return take(count()); }
  Mark mark() { return {count(), static_cast<std::uint32_t>(count())}; }

 private:
  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) refuse();
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

}  // namespace carom
