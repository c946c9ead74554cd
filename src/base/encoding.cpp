#include "base/encoding.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdint>
#include <utility>

#include "base/text.hpp"
#include "carom/error.hpp"

namespace carom {

Decoder::Decoder(const char* encoding) : converter_(iconv_open("UTF-8", encoding)) {
  if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
    throw InputError(fmt::format("this system's iconv cannot read {}. Save the file as UTF-8.", encoding));
  }
}

std::string Decoder::decode(std::string_view bytes) {
  waiting_ += bytes;
  std::string text(3 * waiting_.size(), '\0');
  char* from = waiting_.data();
  char* to = text.data();
  std::size_t left = waiting_.size();
  std::size_t room = text.size();
  while (iconv(converter_, &from, &left, &to, &room) == SIZE_MAX && errno == EILSEQ) {
    is_faultless_ = false;
    *to++ = '?';
    --room;
    ++from;
    --left;
  }
  waiting_.erase(0, waiting_.size() - left);
  text.resize(text.size() - room);
  return text;
}

std::string as_clean_text(std::string_view bytes) {
  // Scenes of format 1 are in these three, and do not say which. A detector would go by the odds, and misread some.
  if (is_utf16(bytes)) return with_plain_newlines(Decoder("UTF-16").decode(bytes));
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  Decoder utf8("UTF-8");
  std::string text = utf8.decode(bytes);
  return with_plain_newlines(utf8.is_faultless() ? std::move(text) : Decoder("WINDOWS-1252").decode(bytes));
}

std::string with_plain_newlines(std::string text) {
  if (text.ends_with('\x1A')) text.pop_back();  // the end-of-file mark of DOS
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool carriage_return = text[i] == '\r';
    if (carriage_return && text[i + 1] == '\n') continue;
    text[kept++] = carriage_return ? '\n' : text[i];
  }
  text.resize(kept);
  return text;
}

}  // namespace carom
