#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace carom {

/// Any bytes as the text of an XML element or attribute. Characters that XML forbids become blanks.
inline std::string escaped(std::string_view bytes) {
  std::string clean = as_clean_text(bytes);
  for (const std::string_view forbidden : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (std::size_t at = 0; (at = clean.find(forbidden, at)) != std::string::npos;) clean.replace(at, 3, " ");
  }
  std::string text;
  for (const char letter : clean) {
    if (std::string_view("&<>\"").find(letter) != std::string_view::npos) {
      text += letter == '&' ? "&amp;" : (letter == '<' ? "&lt;" : (letter == '>' ? "&gt;" : "&quot;"));
    } else {
      text += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return text;
}

}  // namespace carom
