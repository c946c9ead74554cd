#include "carom/value.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"

namespace carom {
namespace {

/// Undoes \" and \\, as `quoted` writes them. Any other backslash is itself.
std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) == R"(\")" || text.substr(i, 2) == R"(\\)") ++i;
    plain += text[i];
  }
  return plain;
}

Value parse_item(std::string_view typed) {
  typed = trimmed(typed);
  if (typed.size() >= 2 && (typed.front() == '"' || typed.front() == '\'') && typed.back() == typed.front()) {
    const std::string_view inside = typed.substr(1, typed.size() - 2);
    return typed.front() == '"' ? unescaped(inside) : std::string(inside);
  }
  if (const auto number = parse_number(typed)) return *number;
  if (const std::size_t slash = typed.find('/'); slash != std::string_view::npos) {
    const auto numerator = parse_number(trimmed(typed.substr(0, slash)));
    const auto denominator = parse_number(trimmed(typed.substr(slash + 1)));
    if (numerator && denominator) return *numerator / *denominator;
  }
  const std::string word = lower_case(typed);
  if (word == "true" || word == "false") return word == "true";
  return std::string(typed);
}

/// The first comma that is inside no brackets.
std::size_t end_of_item(std::string_view items) {
  int depth = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (items[i] == '[') ++depth;
    if (items[i] == ']') --depth;
    if (items[i] == ',' && depth <= 0) return i;
  }
  return items.size();
}

Value parse_nested(std::string_view typed, int depth) {
  typed = trimmed(typed);
  if (!typed.starts_with('[') || !typed.ends_with(']') || depth == limits::nesting) return parse_item(typed);
  Value::List items;
  std::string_view rest = typed.substr(1, typed.size() - 2);
  while (!trimmed(rest).empty()) {
    const std::size_t end = end_of_item(rest);
    items.push_back(parse_nested(rest.substr(0, end), depth + 1));
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return items;
}

std::string quoted(const std::string& text) {
  std::string result = "\"";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == '"' || letter == '\\') result += '\\';
    if (code < 0x20 || code == 0x7F) {
      result += fmt::format("\\u{:04X}", code);
    } else {
      result += letter;
    }
  }
  return result + '"';
}

}  // namespace

Value::Value(const Vec& vector, int dimensions) {
  List components;
  for (int axis = 0; axis < dimensions; ++axis) components.emplace_back(vector[axis]);
  data = std::move(components);
}

Value parse_value(std::string_view typed) { return parse_nested(typed, 0); }

std::string to_string(const Value& value) {
  if (const bool* truth = value.truth()) return *truth ? "true" : "false";
  if (const double* number = value.number()) return fmt::format("{}", *number);
  if (const std::string* text = value.text()) return quoted(*text);
  if (const Value::List* items = value.list()) {
    std::string joined;
    for (const Value& item : *items) joined += (joined.empty() ? "" : ", ") + to_string(item);
    return '[' + joined + ']';
  }
  return "none";
}

}  // namespace carom
