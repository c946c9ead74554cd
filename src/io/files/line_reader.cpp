#include "io/files/line_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "base/text.hpp"
#include "scene/keys/fields.hpp"

namespace carom {
namespace {

constexpr std::size_t chunk_bytes = LineReader::longest_line;

/// It looks a stretch at a time, so that a file with only one kind of line end is not searched far for the other.
std::size_t length_of_first_line(std::string_view text) {
  constexpr std::size_t stretch = 256;
  for (std::size_t from = 0; from < text.size(); from += stretch) {
    const std::string_view part = text.substr(from, stretch);
    const std::size_t newline = part.find('\n');
    const std::size_t end = std::min(newline, part.substr(0, newline).find('\r'));
    if (end != std::string_view::npos) return from + end;
  }
  return text.size();
}

bool is_ascii(std::string_view text) {
  unsigned char bits = 0;
  for (const char letter : text) bits |= static_cast<unsigned char>(letter);
  return bits < 0x80;
}

}  // namespace

LineReader::LineReader(std::string path) : file_(std::move(path)), buffer_(5 * chunk_bytes) {
  const std::string_view start = peek(chunk_bytes);
  if (is_utf16(start)) end_ = utf16_.emplace("UTF-16").decode(start).copy(buffer_.data(), buffer_.size());
  if (peek(3) == "\xEF\xBB\xBF") begin_ = 3;
}

void LineReader::refuse_at(int line, const std::string& message) const { carom::refuse({path(), line}, message); }

void LineReader::need(std::size_t count) {
  while (end_ - begin_ < count && !at_end_) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= begin_;
    begin_ = 0;
    char* const room = buffer_.data() + end_;
    const std::size_t bytes = file_.read(room, chunk_bytes);
    at_end_ = bytes < chunk_bytes;
    end_ += utf16_ ? utf16_->decode({room, bytes}).copy(room, buffer_.size() - end_) : bytes;
  }
}

std::string_view LineReader::peek(std::size_t count) {
  need(count);
  return {buffer_.data() + begin_, std::min(count, end_ - begin_)};
}

std::string_view LineReader::take(std::size_t count) {
  const std::string_view bytes = peek(count);
  begin_ += bytes.size();
  return bytes;
}

std::optional<std::string_view> LineReader::next() {
  need(longest_line + 2);
  if (after_carriage_return_ && begin_ < end_ && buffer_[begin_] == '\n') ++begin_;
  if (begin_ == end_) return std::nullopt;

  if (line_ < std::numeric_limits<int>::max()) ++line_;
  const std::string_view ahead(buffer_.data() + begin_, std::min(end_ - begin_, longest_line + 1));
  const std::string_view line = ahead.substr(0, length_of_first_line(ahead));
  if (line.size() > longest_line) {
    refuse(fmt::format("this line is longer than {} bytes. Is it a text file?", longest_line));
  }
  used_ += line.size() + 1;
  if (used_ > allowance_) {
    refuse("this file holds over 8 MiB more than its bodies or triangles account for. Remove what is not needed.");
  }
  after_carriage_return_ = line.size() < ahead.size() && ahead[line.size()] == '\r';
  begin_ = std::min(begin_ + line.size() + 1, end_);
  stops_in_a_word_ = line.size() == ahead.size() && static_cast<unsigned char>(line.back()) > ' ';
  return is_ascii(line) ? line : as_plain_text(line);
}

std::string_view LineReader::as_plain_text(std::string_view line) {
  constexpr std::string_view no_break = "\u00A0";
  const std::string text = as_clean_text(line);
  line = text;
  plain_.clear();
  for (std::size_t found = line.find(no_break); found != std::string_view::npos; found = line.find(no_break)) {
    plain_.append(line.substr(0, found)).push_back(' ');
    line.remove_prefix(found + no_break.size());
  }
  return plain_.append(line);
}

}  // namespace carom
