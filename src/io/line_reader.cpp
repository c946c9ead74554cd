#include "io/line_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "scene/encoding.hpp"
#include "scene/fields.hpp"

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

}  // namespace

LineReader::LineReader(std::string path) : file_(std::move(path)), buffer_(4 * chunk_bytes) {
  const std::string_view start = peek(3);
  if (start == "\xEF\xBB\xBF") {
    begin_ = start.size();
  } else if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    encoding_ = start[0] == '\xFE' ? Encoding::utf16_big : Encoding::utf16_little;
    undecoded_.assign(buffer_.data() + 2, end_ - 2);
    end_ = 0;
    decode_more();
  }
}

void LineReader::refuse_at(int line, const std::string& message) const { carom::refuse({path(), line}, message); }

std::size_t LineReader::unpack(char* into, std::size_t most) {
  const std::size_t count = file_.read(into, most);
  at_end_ = count < most;
  return count;
}

/// A character whose second half is yet to be read waits for the next chunk.
void LineReader::decode_more() {
  const bool big_endian = encoding_ == Encoding::utf16_big;
  std::size_t whole = undecoded_.size();
  if (!at_end_ && (static_cast<unsigned char>(undecoded_[whole - (big_endian ? 2 : 1)]) & 0xFCU) == 0xD8U) whole -= 2;
  const std::string text = from_utf16(std::string_view(undecoded_).substr(0, whole), big_endian);
  undecoded_.erase(0, whole);
  end_ += text.copy(buffer_.data() + end_, text.size());
}

void LineReader::need(std::size_t count) {
  while (end_ - begin_ < count && !at_end_) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= begin_;
    begin_ = 0;
    if (encoding_ == Encoding::bytes) {
      end_ += unpack(buffer_.data() + end_, chunk_bytes);
    } else {
      const std::size_t waiting = undecoded_.size();
      undecoded_.resize(waiting + chunk_bytes);
      undecoded_.resize(waiting + unpack(undecoded_.data() + waiting, chunk_bytes));
      decode_more();
    }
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
  return with_plain_spaces(line);
}

std::string_view LineReader::with_plain_spaces(std::string_view line) {
  constexpr std::string_view no_break = "\u00A0";
  std::size_t found = line.find(no_break);
  if (found == std::string_view::npos) return line;
  for (plain_.clear(); found != std::string_view::npos; found = line.find(no_break)) {
    plain_.append(line.substr(0, found)).push_back(' ');
    line.remove_prefix(found + no_break.size());
  }
  return plain_.append(line);
}

}  // namespace carom
