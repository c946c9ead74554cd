#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Small services for reading what people type and for telling them what went wrong.

namespace carom {

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);

/// The whole text as a number, or nothing.
std::optional<double> parse_number(std::string_view text);

/// "a, b or c"
std::string listed(const std::vector<std::string>& words);

/// A sentence that offers the candidate closest to a mistyped word, or else lists them.
std::string suggestion(std::string_view typed, const std::vector<std::string>& candidates);

/// The text cut to a length fit for a message, with no control characters.
std::string excerpt(std::string_view text);

/// A text file as editors save it (UTF-8, UTF-16 or Windows-1252; any line ends), as UTF-8 with plain newlines.
std::string as_clean_text(std::string_view bytes);
std::string with_plain_newlines(std::string text);

}  // namespace carom
