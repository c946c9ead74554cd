#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <cstring>

#include "carom/measure.hpp"
#include "io/files/output_file.hpp"

// The arrays of VTK's XML formats.

namespace carom {

/// Writes values as they lie in memory, in base 64.
class Base64Writer {
 public:
  explicit Base64Writer(OutputFile& file) : file_(file) {}

  template <class Plain>
  void add(const Plain& value) {
    std::memcpy(&bytes_[size_], &value, sizeof value);
    size_ += sizeof value;
    if (size_ < chunk) return;
    encode(chunk);
    std::memmove(bytes_.data(), &bytes_[chunk], size_ -= chunk);
  }

  void finish() {
    bytes_[size_] = bytes_[size_ + 1] = 0;
    encode(size_);
  }

 private:
  static constexpr std::size_t chunk = 3 * 1024;

  void encode(std::size_t count) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<char, chunk / 3 * 4> text{};
    std::size_t length = 0;
    for (std::size_t i = 0; i < count; i += 3) {
      const unsigned group = unsigned{bytes_[i]} << 16U | unsigned{bytes_[i + 1]} << 8U | bytes_[i + 2];
      for (const unsigned shift : {18, 12, 6, 0}) text[length++] = digits[group >> shift & 63U];
    }
    for (std::size_t missing = (3 - count % 3) % 3; missing > 0; --missing) text[length - missing] = '=';
    file_.write({text.data(), length});
  }

  OutputFile& file_;
  std::array<unsigned char, chunk + sizeof(Stress)> bytes_{};
  std::size_t size_ = 0;
};

/// `list(add)` passes `count` items to `add`: Vecs, Quaternions, stresses, doubles or 64-bit whole numbers.
template <class Item, class List>
void write_array(OutputFile& file, std::string_view name, std::size_t count, const List& list) {
  file.write(fmt::format(R"(<DataArray Name="{}" type="{}" NumberOfComponents="{}" format="binary">)", name,
                         std::is_integral_v<Item> ? "Int64" : "Float64", sizeof(Item) / 8));
  Base64Writer data(file);
  data.add(std::uint64_t{count * sizeof(Item)});
  list([&](const Item& item) { data.add(item); });
  data.finish();
  file.write("</DataArray>\n");
}

}  // namespace carom
