#include "base/archive.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "carom/error.hpp"

namespace carom {
namespace {

constexpr std::size_t piece_size = 1U << 16U;

bool is_dispensable(std::string_view tag) { return tag[0] >= 'a' && tag[0] <= 'z'; }

/// The dispensable sections of this release. The search for one that is missing must not pass over the others.
constexpr std::array<std::string_view, 7> known_dispensable{"held", "mark", "path", "spot", "sums", "sunk", "wall"};

bool is_known(std::string_view tag) {
  return !is_dispensable(tag) ||
         std::find(known_dispensable.begin(), known_dispensable.end(), tag) != known_dispensable.end();
}

}  // namespace

void Archive::refuse() const { throw InputError(fmt::format("the checkpoint is damaged in its section {}.", tag_)); }

bool Archive::section(const Label& label, const std::function<void()>& content) {
  tag_ = label.tag;
  version_ = label.version;
  if (!is_reading()) {
    write_section(label, content);
    return true;
  }
  if (!find_section(label)) return false;
  content();
  require(length_ == 0 && used_ == buffer_.size());
  return true;
}

std::string Archive::pack(const std::function<void(Archive&)>& content) {
  std::string record;
  const ByteSink sink = [&](std::string_view piece) { record += piece; };
  Archive archive(sink);
  archive.buffer_.resize(1024);
  content(archive);
  archive.turn_buffer();
  return record;
}

void Archive::unpack(std::string_view record, std::string_view tag, const std::function<void(Archive&)>& content) {
  ByteSource nothing_more;
  Archive archive(nothing_more);
  archive.tag_ = tag;
  archive.buffer_ = record;
  content(archive);
}

void Archive::write_section(const Label& label, const std::function<void()>& content) {
  buffer_.clear();
  length_ = used_ = 0;
  is_measuring_ = true;
  content();
  is_measuring_ = false;

  Header header{{}, label.version, length_};
  label.tag.copy(header.tag.data(), header.tag.size());
  buffer_.resize(std::min<std::uint64_t>(piece_size, sizeof header + length_));
  transfer_bytes(reinterpret_cast<char*>(&header), sizeof header);
  content();
  turn_buffer();
}

bool Archive::is_next(std::string_view tag) {
  // The search for one that no release has skips those of later releases, and keeps the header that it stops at.
  const std::string_view in_hand = std::exchange(tag_, tag);
  find_section({"none", 0});
  tag_ = in_hand;
  return ahead_ && tag == std::string_view(ahead_->tag.data(), ahead_->tag.size());
}

/// Sections come in a fixed order, between which a later release may put others that can be done without.
bool Archive::find_section(const Label& label) {
  while (true) {
    Header header{};
    if (ahead_) header = *ahead_;
    if (!std::exchange(ahead_, std::nullopt)) take(reinterpret_cast<char*>(&header), sizeof header);
    const std::string_view tag(header.tag.data(), header.tag.size());
    if (is_dispensable(label.tag) && tag != label.tag && is_known(tag)) {
      ahead_ = header;
      return false;
    }
    require(header.length <= source_->left);
    length_ = header.length;
    buffer_.clear();
    used_ = 0;
    version_ = header.version;
    if (tag == label.tag && version_ >= label.oldest && version_ <= label.version) return true;
    if (!is_dispensable(tag)) {
      require(tag == label.tag && header.version > label.version);
      throw InputError(fmt::format(
          "the checkpoint is newer than this version of Carom: its section {} has version {}, not {}. Upgrade Carom.",
          tag, header.version, label.version));
    }
    while (length_ > 0) turn_buffer();
  }
}

void Archive::take(char* into, std::size_t count) {
  require(count <= source_->left);
  source_->left -= count;
  source_->read(into, count);
}

void Archive::turn_buffer() {
  if (is_reading()) {
    require(length_ > 0);
    buffer_.resize(std::min<std::uint64_t>(piece_size, length_));
    take(buffer_.data(), buffer_.size());
    length_ -= buffer_.size();
  } else {
    (*sink_)({buffer_.data(), used_});
  }
  used_ = 0;
}

void Archive::transfer_past_buffer(char* bytes, std::size_t count) {
  if (is_measuring_) {
    length_ += count;
    return;
  }
  while (count > 0) {
    if (used_ == buffer_.size()) turn_buffer();
    const std::size_t part = std::min(count, buffer_.size() - used_);
    char* const place = buffer_.data() + used_;
    std::memcpy(is_reading() ? bytes : place, is_reading() ? place : bytes, part);
    used_ += part;
    bytes += part;
    count -= part;
  }
}

std::size_t Archive::count(std::size_t count, std::size_t least_bytes_each) {
  std::uint64_t wide = count;
  transfer(wide);
  require(wide <= (length_ + buffer_.size() - used_) / least_bytes_each);
  return static_cast<std::size_t>(wide);
}

void Archive::transfer(Precise& total) {
  double value = total.value();
  double rest = total.rest();
  (*this)(value, rest);
  total = {value, rest};
}

void Archive::transfer(std::optional<double>& number) {
  maybe(number, [&](double& value) { transfer(value); });
}

void Archive::transfer(std::string& text) {
  text.resize(count(text.size(), 1));
  transfer_bytes(text.data(), text.size());
}

}  // namespace carom
