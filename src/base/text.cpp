#include "base/text.hpp"

#include <fast_float/fast_float.h>
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace carom {
namespace {

/// Levenshtein's distance.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars(end - text.size(), end, number);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return number;
}

std::string listed(const std::vector<std::string>& words) {
  std::string list;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) list += i + 1 == words.size() ? " or " : ", ";
    list += words[i];
  }
  return list;
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& candidates) {
  constexpr std::size_t most_listed = 20;
  const std::string lower = lower_case(excerpt(typed));
  const std::string* closest = nullptr;
  std::size_t least = lower.size() / 3 + 2;
  for (const std::string& candidate : candidates) {
    if (candidate.size() >= lower.size() + least || lower.size() >= candidate.size() + least) continue;
    const std::size_t distance = edit_distance(lower, lower_case(candidate));
    if (distance < least && distance < candidate.size()) {
      least = distance;
      closest = &candidate;
    }
  }
  if (closest != nullptr) return fmt::format("Did you mean {}?", *closest);
  if (candidates.empty()) return "The scene has none.";
  if (candidates.size() <= most_listed) return fmt::format("Choose from {}.", listed(candidates));
  return fmt::format("Choose from {}, {}, {} and so on.", candidates[0], candidates[1], candidates[2]);
}

std::string excerpt(std::string_view text) {
  std::size_t length = std::min<std::size_t>(text.size(), 80);
  const auto inside_character = [&](std::size_t i) { return (static_cast<unsigned char>(text[i]) & 0xC0U) == 0x80U; };
  while (length > 0 && length < text.size() && inside_character(length)) --length;
  std::string shown(text.substr(0, length));
  std::replace_if(shown.begin(), shown.end(), [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; }, ' ');
  return length < text.size() ? shown + "..." : shown;
}

}  // namespace carom
