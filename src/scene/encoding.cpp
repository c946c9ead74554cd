#include "scene/encoding.hpp"

#include <cstdint>

#include "scene/text.hpp"

namespace carom {
namespace {

std::uint32_t byte_at(std::string_view bytes, std::size_t i) { return static_cast<unsigned char>(bytes[i]); }

void append_utf8(std::string& text, std::uint32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  unsigned following = code < 0x800 ? 1 : (code < 0x10000 ? 2 : 3);
  text += static_cast<char>((0xFF80U >> following) | (code >> (6 * following)));
  while (following-- > 0) text += static_cast<char>(0x80U | ((code >> (6 * following)) & 0x3FU));
}

bool is_utf8(std::string_view bytes) {
  for (std::size_t i = 0; i < bytes.size();) {
    const std::uint32_t lead = byte_at(bytes, i++);
    if (lead < 0x80) continue;
    if (lead < 0xC2 || lead > 0xF4) return false;
    for (int following = lead < 0xE0 ? 1 : (lead < 0xF0 ? 2 : 3); following > 0; --following) {
      if (i == bytes.size() || (byte_at(bytes, i) & 0xC0U) != 0x80) return false;
      ++i;
    }
  }
  return true;
}

std::string from_windows_1252(std::string_view bytes) {
  // The code page is Latin-1 but for 0x80 to 0x9F.
  constexpr std::u16string_view extras = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const std::uint32_t code = byte_at(bytes, i);
    append_utf8(text, code >= 0x80 && code < 0xA0 ? extras[code - 0x80] : code);
  }
  return text;
}

std::string decoded(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return from_utf16(bytes.substr(2), false);
  if (bytes.starts_with("\xFE\xFF")) return from_utf16(bytes.substr(2), true);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  return is_utf8(bytes) ? std::string(bytes) : from_windows_1252(bytes);
}

}  // namespace

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t i) {
    return byte_at(bytes, big_endian ? i : i + 1) << 8U | byte_at(bytes, big_endian ? i + 1 : i);
  };
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    std::uint32_t code = unit(i);
    if (code >= 0xD800 && code < 0xDC00 && i + 3 < bytes.size()) {
      i += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(i) & 0x3FFU);
    }
    append_utf8(text, code);
  }
  return text;
}

std::string as_clean_text(std::string_view bytes) {
  std::string text = decoded(bytes);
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
