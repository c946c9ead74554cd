#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <string>
#include <type_traits>

#include "carom/bytes.hpp"
#include "math/precise.hpp"

namespace carom {

/// The sections of a checkpoint, on their way out or in. One `transfer` function for each thing serves both ways, so
/// writing and reading cannot drift apart. docs/checkpoint-format.md gives the format: whatever a release has written
/// must stay readable, so a section whose content changes takes a new version, and the reading of the old one stays.
///
/// Reading trusts nothing, and throws InputError.
class Archive {
 public:
  /// A tag is four letters. One in lower case marks a section that a reader can do without, and is
  /// listed in archive.cpp.
  struct Label {
    std::string_view tag;
    std::uint32_t version;
    std::uint32_t oldest = version;  ///< that can still be read
  };

  explicit Archive(const ByteSink& sink) : sink_(&sink) {}
  explicit Archive(ByteSource& source) : source_(&source) {}

  [[nodiscard]] bool is_reading() const { return source_ != nullptr; }
  /// Of the section in hand. In writing it is the newest.
  [[nodiscard]] std::uint32_t version() const { return version_; }

  /// Transfers one section. In writing, `content` is called twice: first for its length. Returns false if the section
  /// is one to do without, and is missing or of a version that cannot be read.
  bool section(const Label& label, const std::function<void()>& content);

  /// In reading, whether this is the next section that cannot be done without. Some other section must be read next
  /// if it is not.
  bool is_next(std::string_view tag);

  /// A record is content with no header, for a section to hold as a text. Damage is blamed on the section `tag`.
  static std::string pack(const std::function<void(Archive&)>& content);
  static void unpack(std::string_view record, std::string_view tag, const std::function<void(Archive&)>& content);

  /// Whether all of a record has been read, as that of an older release may be sooner.
  [[nodiscard]] bool is_spent() const { return is_reading() && length_ == 0 && used_ == buffer_.size(); }

  /// Refuses what is being read unless it `holds`.
  void require(bool holds) const {
    if (!holds && is_reading()) refuse();
  }

  template <class... Items>
  void operator()(Items&... items) {
    (transfer(items), ...);
  }

  /// For numbers and vectors that move bodies: their squares must be numbers too.
  template <class... Items>
  void finite(Items&... items) {
    (transfer(items), ...);
    require((is_moderate(items) && ...));
  }

  /// One of the values of an enumeration up to `last`, in a byte.
  template <class Enum>
  void choice(Enum& value, Enum last) {
    auto number = static_cast<std::uint8_t>(value);
    transfer(number);
    require(number <= static_cast<std::uint8_t>(last));
    if (is_reading()) value = static_cast<Enum>(number);
  }

  /// The number of the items that follow, which cannot be more than there are bytes for.
  std::size_t count(std::size_t count, std::size_t least_bytes_each);

  /// Calls transfer_row(k) for so many rows, which must all have the same length.
  template <class Transfer>
  void rows(std::size_t count, const Transfer& transfer_row) {
    if (!is_measuring_ || count == 0) {
      for (std::size_t k = 0; k < count; ++k) transfer_row(k);
      return;
    }
    const std::uint64_t before = length_;
    transfer_row(0);
    length_ += (length_ - before) * (count - 1);
  }

  /// A count, and then the items.
  template <class Items, class Transfer>
  void list(Items& items, std::size_t least_bytes_each, const Transfer& transfer_item) {
    items.resize(count(items.size(), least_bytes_each));
    for (auto& item : items) transfer_item(item);
  }

  template <class Texts>
  void texts(Texts& items) {
    list(items, 8, [&](std::string& text) { transfer(text); });
  }

  /// Whether it is there, and then the item if so.
  template <class Item, class Transfer>
  void maybe(std::optional<Item>& item, const Transfer& transfer_item) {
    bool is_there = item.has_value();
    transfer(is_there);
    if (is_reading()) item = is_there ? std::optional(Item{}) : std::nullopt;
    if (item) transfer_item(*item);
  }

 private:
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they lie in memory");

  struct Header {
    std::array<char, 4> tag;
    std::uint32_t version;
    std::uint64_t length;
  };

  static bool is_moderate(double number) { return number > -1e150 && number < 1e150; }
  static bool is_moderate(const Vec& v) { return is_moderate(v.x) && is_moderate(v.y) && is_moderate(v.z); }
  static bool is_moderate(const Precise& total) { return is_moderate(total.value()) && is_moderate(total.rest()); }

  template <class Number>
    requires std::is_arithmetic_v<Number>
  void transfer(Number& number) {
    transfer_bytes(reinterpret_cast<char*>(&number), sizeof number);
  }
  void transfer(bool& truth) { choice(truth, true); }
  void transfer(Vec& v) { (*this)(v.x, v.y, v.z); }
  void transfer(Precise& total);
  void transfer(PreciseVec& total) { (*this)(total.x, total.y, total.z); }
  void transfer(std::optional<double>& number);
  void transfer(std::string& text);

  void transfer_bytes(char* bytes, std::size_t count) {
    if (count > buffer_.size() - used_) {
      transfer_past_buffer(bytes, count);
      return;
    }
    char* const place = buffer_.data() + used_;
    std::memcpy(is_reading() ? bytes : place, is_reading() ? place : bytes, count);
    used_ += count;
  }
  void transfer_past_buffer(char* bytes, std::size_t count);

  void write_section(const Label& label, const std::function<void()>& content);
  bool find_section(const Label& label);
  void turn_buffer();
  void take(char* into, std::size_t count);
  [[noreturn]] void refuse() const;

  const ByteSink* sink_ = nullptr;
  ByteSource* source_ = nullptr;
  std::string_view tag_;
  std::uint32_t version_ = 0;
  bool is_measuring_ = false;
  std::uint64_t length_ = 0;  ///< of the section: as measured so far, or what is yet to come from the source
  std::string buffer_;
  std::size_t used_ = 0;
  std::optional<Header> ahead_;  ///< read in search of a section that was not there
};

}  // namespace carom
